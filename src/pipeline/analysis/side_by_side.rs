//! Reading the rows of two cells together, however each was cut.

use crate::model::spec::{Metric, Scale};
use crate::pipeline::results::CellSource;
use crate::stats::paired::{self, Difference};
use crate::stats::ratio::PairedSums;
use crate::stats::shares;
use crate::stats::tally::Tally;
use crate::support::error::Result;

/// b − a, for each metric.
pub fn differences(cells: [CellSource; 2], metrics: &[&Metric]) -> Result<Vec<Tally>> {
    let mut tallies = vec![Tally::default(); metrics.len()];
    scan(cells, metrics, |metric, _, a, b| {
        paired::tally(&mut tallies[metric], a, b)
    })?;
    Ok(tallies)
}

/// `ranges` are those of the values that the `differences` were taken between.
pub fn test(
    metric: &Metric,
    differences: &Tally,
    ranges: [Option<(f64, f64)>; 2],
    distinct: Option<u64>,
) -> Difference {
    if metric.scale == Scale::YesNo {
        return of_shares(differences, distinct);
    }
    let ends = ranges
        .into_iter()
        .flatten()
        .flat_map(|(min, max)| [min.abs(), max.abs()]);
    paired::test(differences, ends.fold(0.0, f64::max), distinct)
}

fn of_shares(differences: &Tally, distinct: Option<u64>) -> Difference {
    let all = differences.moments();
    let evidence = all.with_effective_count(distinct).count;
    let pairs = |is_wanted: fn(f64) -> bool| {
        let bins = differences
            .bins()
            .into_iter()
            .filter(|bin| is_wanted(bin.low));
        let share = bins.map(|bin| bin.count).sum::<u64>() as f64 / all.count as f64;
        (share * evidence as f64).round() as u64
    };
    let (gains, losses) = (pairs(|it| it > 0.0), pairs(|it| it < 0.0));
    let test = shares::paired(gains, losses.min(evidence - gains), evidence);
    Difference {
        count: all.count,
        mean: test.mean.and(Some(all.mean)),
        ..test
    }
}

/// For each metric.
pub fn sums(cells: [CellSource; 2], metrics: &[&Metric]) -> Result<Vec<PairedSums>> {
    let mut sums = vec![PairedSums::new(cells[0].trials().min(cells[1].trials())); metrics.len()];
    scan(cells, metrics, |metric, first, a, b| {
        sums[metric].add(first, a, b)
    })?;
    Ok(sums)
}

/// Gives `each` a metric's position, a trial, and the values of a and of b from that trial on.
fn scan(
    cells: [CellSource; 2],
    metrics: &[&Metric],
    mut each: impl FnMut(usize, u64, &[f64], &[f64]),
) -> Result<()> {
    let mut streams = cells.map(|cell| cell.rows(None));
    let mut held = [
        streams[0].next().transpose()?,
        streams[1].next().transpose()?,
    ];
    while let [Some(a), Some(b)] = &held {
        let first = a.trials.start.max(b.trials.start);
        for (index, metric) in metrics.iter().enumerate() {
            let [a, b] = [a, b].map(|rows| {
                rows.column(&metric.name)?
                    .get((first - rows.trials.start) as usize..)
            });
            each(index, first, a.unwrap_or_default(), b.unwrap_or_default());
        }
        let behind = usize::from(b.trials.end < a.trials.end);
        held[behind] = streams[behind].next().transpose()?;
    }
    Ok(())
}
