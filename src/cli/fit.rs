//! `fit`: growth analysis of any CSV.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use crate::console::{counted, note, outln, print_columns};
use crate::error::{Error, Exit, Result};
use crate::input::read_text;
use crate::stats::growth::{Claim, Class, Growth, Judgement, Noise, Series, Verdict, analyse};
use crate::table::{CsvRow, CsvTable};
use crate::warnings::warning;

/// Columns that together mark a file as hyperfine's `--export-csv`.
const HYPERFINE_COLUMNS: [&str; 5] = ["command", "stddev", "median", "user", "system"];
/// A series with more sizes than this is summed up without its table.
const MOST_ROWS_SHOWN: usize = 24;

/// Repeats of one thing are seldom this far apart.
const MIXED_SPREAD: f64 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with a row for each measurement, or hyperfine's export of a parameter scan
    file: PathBuf,
    /// The column of sizes: the n of the claim
    #[arg(long, value_name = "COL")]
    x: String,
    /// The column of measurements; rows with the same size are repeats
    #[arg(long, value_name = "COL")]
    y: String,
    /// Analyse the rows for each value of this column apart
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// A claim to judge, such as "O(n^2)", "Theta(n log n)" or "exponential"
    #[arg(long)]
    claim: Option<Claim>,
    /// The measurements are times, which caches bend, so refuting a claim takes more evidence
    #[arg(long)]
    timing: bool,
    /// Print a JSON list with an object for each group
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = read_text(&args.file)?;
    let data = Data::read(&text, &args).map_err(|error| error.at(args.file.display()))?;
    let noise = if args.timing || data.is_hyperfine { Noise::Timing } else { Noise::Count };
    let groups = data.groups();
    if let [only] = &groups[..]
        && args.by.is_none()
        && only.seems_mixed()
    {
        warning!(
            "the rows of the largest size differ over {MIXED_SPREAD}×; if they measure different things, tell them apart with --by"
        );
    }
    let findings: Vec<Finding> =
        groups.into_iter().map(|group| Finding::new(group, noise, &args)).collect();
    if args.json {
        print_json(&findings)?;
    } else {
        for (index, finding) in findings.iter().enumerate() {
            if index > 0 {
                outln!();
            }
            finding.print(&args);
        }
    }
    let y = args.y.to_lowercase();
    if noise == Noise::Count && ["time", "seconds", "cpu"].iter().any(|word| y.contains(word)) {
        warning!("{:?} was judged as a count; if it holds times, add --timing", args.y);
    }
    Ok(Exit::Done)
}

struct Data {
    samples: Vec<Sample>,
    is_hyperfine: bool,
}

struct Sample {
    group: Option<String>,
    n: f64,
    value: f64,
}

struct Group {
    name: Option<String>,
    repeats: Vec<(f64, Vec<f64>)>,
}

impl Group {
    /// Quartiles are compared, so that a stray outlier raises no doubt.
    fn seems_mixed(&self) -> bool {
        let largest = self.repeats.iter().map(|size| size.0).fold(0.0, f64::max);
        let of_largest = self.repeats.iter().filter(|size| size.0 == largest);
        let mut values: Vec<f64> = of_largest.flat_map(|size| size.1.iter().copied()).collect();
        values.sort_by(f64::total_cmp);
        let quarter = values.len() / 4;
        values
            .get(quarter)
            .is_some_and(|low| values[values.len() - 1 - quarter] > MIXED_SPREAD * low)
    }
}

impl Data {
    fn read(text: &str, args: &Args) -> Result<Data> {
        let hyperfine = CsvTable::parse(text, &HYPERFINE_COLUMNS).ok();
        // hyperfine puts a prefix on the names of parameters, which users need not know.
        let column = |name: &String| match (&hyperfine, format!("parameter_{name}")) {
            (Some(table), prefixed) if table.has_column(&prefixed) => prefixed,
            _ => name.clone(),
        };
        let (x, y, by) = (column(&args.x), &args.y, args.by.as_ref().map(column));
        // Each row has its own size in its command, so commands are told apart by template instead.
        let by = by.filter(|by| hyperfine.is_none() || !by.eq_ignore_ascii_case("command"));
        let mut wanted = vec![x.as_str(), y];
        wanted.extend(by.as_deref());
        wanted.extend(hyperfine.is_some().then_some("command"));

        let table = CsvTable::parse(text, &wanted)?;
        let (rows, blanks): (Vec<CsvRow>, Vec<CsvRow>) =
            table.rows().partition(|row| !row.text(y).is_empty());
        if rows.is_empty() {
            return Err(Error::new(format!("there are no values in column {y:?}")));
        }
        let sample = |&row: &CsvRow| {
            let group = by.as_ref().map(|by| row.text(by).to_owned());
            Ok(Sample { group, n: magnitude(row, &x)?, value: magnitude(row, y)? })
        };
        let mut samples = rows.iter().map(sample).collect::<Result<Vec<_>>>()?;
        if hyperfine.is_some() {
            separate_commands(&mut samples, &rows, &x);
        }
        if let Some(first) = blanks.first() {
            let count = counted(blanks.len() as u64, "row");
            warning!("left out {count} with no {y:?}, starting at line {}", first.line());
        }
        Ok(Data { samples, is_hyperfine: hyperfine.is_some() })
    }

    /// The groups, in the order in which the file first has them.
    fn groups(self) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut places = BTreeMap::new();
        for Sample { group, n, value } in self.samples {
            let place = *places.entry(group).or_insert_with_key(|name| {
                groups.push(Group { name: name.clone(), repeats: Vec::new() });
                groups.len() - 1
            });
            groups[place].repeats.push((n, vec![value]));
        }
        groups
    }
}

fn magnitude(row: CsvRow, column: &str) -> Result<f64> {
    match row.number(column)? {
        ..0.0 => Err(row.error(column, "is negative; sizes and costs are 0 or more")),
        number => Ok(number),
    }
}

/// Puts each of hyperfine's commands in a group of its own, so that two programs are never taken
/// for repeats of one. hyperfine runs the commands in the same order at every size.
fn separate_commands(samples: &mut [Sample], rows: &[CsvRow], x: &str) {
    let placeholder = format!("{{{}}}", x.strip_prefix("parameter_").unwrap_or(x));
    let mut seen = BTreeMap::new();
    let mut templates = BTreeMap::new();
    let mut slots = Vec::new();
    for (sample, row) in samples.iter().zip(rows) {
        let earlier = seen
            .entry((sample.group.clone(), row.text(x)))
            .and_modify(|count| *count += 1)
            .or_insert(0);
        slots.push((sample.group.clone(), *earlier));
        // The last size is the longest, and so the least likely to be in the command by chance.
        let template = row.text("command").replace(row.text(x), &placeholder);
        templates.insert((sample.group.clone(), *earlier), template);
    }
    let commands: BTreeSet<_> =
        templates.iter().map(|((group, _), template)| (group, template)).collect();
    let groups: BTreeSet<_> = commands.iter().map(|(group, _)| group).collect();
    if commands.len() > groups.len() {
        for (sample, slot) in samples.iter_mut().zip(&slots) {
            let prefix = slot.0.as_ref().map_or(String::new(), |group| format!("{group}: "));
            sample.group = Some(prefix + &templates[slot]);
        }
    }
}

struct Finding {
    group: Option<String>,
    series: Series,
    growth: Growth,
    judgement: Option<Judgement>,
}

impl Finding {
    fn new(group: Group, noise: Noise, args: &Args) -> Finding {
        let series = Series::of_repeats(group.repeats, noise);
        let growth = analyse(&series);
        let judgement = args.claim.as_ref().map(|claim| claim.judge(&series, &growth));
        Finding { group: group.name, series, growth, judgement }
    }

    fn note(&self) -> String {
        self.judgement
            .as_ref()
            .map_or_else(|| self.growth.describe(&self.series), |it| it.note.clone())
    }

    fn print(&self, args: &Args) {
        let group = self.group.as_ref().map_or(String::new(), |group| format!(", for {group:?}"));
        outln!("{} against {}{group}", args.y, args.x);
        if self.series.points().len() <= MOST_ROWS_SHOWN {
            print_columns(&self.table(args));
        }
        if let Some(best) = self.growth.best {
            let exponent =
                self.growth.exponent.map(|exponent| format!(" (log-log slope {exponent:.2})"));
            outln!("Best class: {best}{}", exponent.unwrap_or_default());
        }
        match args.claim.as_ref().zip(self.judgement.as_ref()) {
            Some((claim, judgement)) => {
                outln!("{claim} is {}. {}", judgement.verdict, judgement.note)
            }
            None => outln!("{}", self.note()),
        }
    }

    /// The mean at each size and, where a curve is claimed, the cost of each of its operations.
    fn table(&self, args: &Args) -> Vec<Vec<String>> {
        let claim = args.claim.as_ref().filter(|claim| claim.ln_curve(1.0).is_some());
        let bend = claim.and_then(|claim| claim.bend(&self.series));
        let mut header = vec![args.x.clone(), args.y.clone()];
        header.extend(claim.map(|claim| format!("divided by {}", claim.curve())));
        let rows = self.series.points().iter().map(|point| {
            let mut row = vec![point.n.to_string(), rounded(point.mean)];
            let ln_curve = claim.and_then(|claim| claim.ln_curve(point.n));
            row.extend(ln_curve.map(|ln_curve| rounded(point.mean / libm::exp(ln_curve))));
            row.extend((bend == Some(point.n)).then(|| "<- rises from here".to_owned()));
            row
        });
        std::iter::once(header).chain(rows).collect()
    }
}

/// Four significant digits, or all of a longer whole part.
fn rounded(number: f64) -> String {
    match number {
        0.0 => "0".to_owned(),
        1e-3..1e12 => {
            let decimals = (3.0 - libm::log10(number).floor()).max(0.0) as usize;
            format!("{number:.decimals$}")
        }
        _ if number.is_finite() => format!("{number:.3e}"),
        _ => String::new(),
    }
}

fn print_json(findings: &[Finding]) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a> {
        group: Option<&'a str>,
        best: Option<String>,
        plausible: Vec<String>,
        exponent: Option<f64>,
        base: Option<f64>,
        verdict: Option<String>,
    }
    let mut objects = Vec::new();
    for finding in findings {
        let Finding { group, growth, judgement, .. } = finding;
        let verdict = judgement.as_ref().map(|judgement| judgement.verdict);
        // The objects have no place for the reason, and an open question needs one.
        if verdict.map_or(growth.best.is_none(), |verdict| verdict == Verdict::Inconclusive) {
            let group = group.as_ref().map_or(String::new(), |group| format!("{group:?}: "));
            note!("{group}{}", finding.note());
        }
        objects.push(Object {
            group: group.as_deref(),
            best: growth.best.as_ref().map(Class::to_string),
            plausible: growth.plausible.iter().map(Class::to_string).collect(),
            exponent: growth.exponent,
            base: growth.base,
            verdict: verdict.as_ref().map(Verdict::to_string),
        });
    }
    outln!("{}", serde_json::to_string_pretty(&objects)?);
    Ok(())
}
