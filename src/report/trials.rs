//! `trials.csv` and `samples.csv`, which can run to gigabytes, written as their rows are read.

use std::io::{self, Write};

use super::sheet::{Lead, Sheet, push_number, rendered};
use crate::pipeline::results::Results;
use crate::support::error::Error;

const BYTES_AT_ONCE: usize = 1 << 17;

/// `trials.csv`, or with `measured`, `samples.csv`.
pub fn write(results: &Results, out: &mut dyn Write, measured: bool) -> io::Result<()> {
    let metrics = results
        .metrics
        .iter()
        .filter(|metric| metric.is_measured() == measured && !metric.is_derived());
    let names: Vec<&str> = metrics.map(|metric| metric.name.as_str()).collect();
    let runs = Vec::from_iter(results.runs(&if measured {
        results.study.all_cells()
    } else {
        Vec::new()
    }));
    let run_heading = (runs.len() > 1).then_some("run");
    let header = ["trial"].into_iter().chain(measured.then_some("host"));
    let header = header.chain(names.iter().copied()).chain(run_heading);
    Sheet::new(out, &results.study, header)?.finish()?;
    if measured && names.is_empty() {
        return Ok(());
    }
    // Text is quoted once for many lines, and numbers need no quotes, so the lines are put together here.
    let mut lines = Vec::new();
    for cell in results.cells.keys() {
        let lead = Lead::of_cell(&results.study, cell).rendered()?;
        for rows in results.source(cell).rows(None) {
            let rows = rows.map_err(Error::into_io)?;
            let host = if measured {
                rendered(rows.host)?
            } else {
                Vec::new()
            };
            let ending = match runs.binary_search(&rows.run) {
                Ok(place) if run_heading.is_some() => Some(format!(",{}", place + 1)),
                _ => None,
            };
            let columns: Vec<Option<&[f64]>> = names.iter().map(|name| rows.column(name)).collect();
            // The lead and all but the last digit of the trial's number serve ten lines.
            let mut opening = Vec::new();
            for (row, trial) in rows.trials.clone().enumerate() {
                if row == 0 || trial % 10 == 0 {
                    opening.clone_from(&lead);
                    opening.extend_from_slice(itoa::Buffer::new().format(trial).as_bytes());
                    opening.pop();
                }
                lines.extend_from_slice(&opening);
                lines.push(b'0' + (trial % 10) as u8);
                if measured {
                    lines.extend_from_slice(&host);
                }
                for column in &columns {
                    lines.push(b',');
                    push_number(&mut lines, column.map_or(f64::NAN, |values| values[row]));
                }
                if let Some(ending) = &ending {
                    lines.extend_from_slice(ending.as_bytes());
                }
                lines.push(b'\n');
                if lines.len() >= BYTES_AT_ONCE {
                    out.write_all(&lines)?;
                    lines.clear();
                }
            }
        }
    }
    out.write_all(&lines)
}
