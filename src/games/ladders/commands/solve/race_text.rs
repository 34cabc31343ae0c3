//! The race for a person to read: how long, how fair, how exciting, and where its pieces land.

use crate::games::ladders::exact::curve::visits;
use crate::games::ladders::leads::Leads;
use crate::games::ladders::model::Roll;
use crate::games::ladders::outlook::{Outlook, PERCENTILES, Sample};
use crate::games::ladders::setup::Setup;
use crate::games::ladders::story::{Walk, count, figures};
use crate::games::ladders::text::{grid, key};
use crate::model::spec::Metric;
use crate::model::wording;
use crate::stats::interval::{Estimate, Interval, NORMAL_QUANTILE};
use crate::support::console::{counted, grouped, outln, print_columns};

const SHADES: [&str; 5] = ["·", "░", "▒", "▓", "█"];
const SHADE_WIDTH: usize = 3;

pub fn print_race(race: &Outlook, min_turns: u64) {
    let races = race.sample.map(|sample| sample.races);
    let players = counted(race.win.len() as u64, "player");
    outln!(
        "\nA race of {players}, in the winner's turns ({})",
        source(race.sample)
    );
    let mean = race
        .lengths
        .as_ref()
        .map(|it| mean(it.mean_turns, race.sample, |sample| sample.turns_sd));
    print_spread(mean, race.percentiles.map(|all| all.map(Some)));
    if race.unfinished > 0.0 {
        outln!(
            "  These leave out the {} of races in which every piece is trapped.",
            share(race.unfinished, races)
        );
    }
    outln!("\nEach seat's chance ({})", source(race.sample));
    let headings = [
        "seat".to_owned(),
        "wins".to_owned(),
        format!("wins in {}", counted(min_turns, "turn")),
    ];
    let row = |(seat, (win, in_min)): (u64, (&f64, &f64))| {
        vec![grouped(seat), share(*win, races), share(*in_min, races)]
    };
    let rows = (1..).zip(race.win.iter().zip(&race.win_in_min)).map(row);
    print_columns(&Vec::from_iter([headings.to_vec()].into_iter().chain(rows)));
}

pub fn print_leads(leads: Leads, sample: Option<Sample>) {
    outln!("\nThe lead, judged after each round ({})", source(sample));
    outln!(
        "  It changes hands {} times in a race, on average.",
        mean(leads.changes, sample, |it| it.changes_sd)
    );
    outln!(
        "  In {} of races, the winner comes from behind in the last round.",
        share(leads.comeback, sample.map(|sample| sample.won))
    );
}

/// A mean, and the value at each of the `PERCENTILES`, which is `None` if it is never reached.
pub fn print_spread(mean: Option<String>, percentiles: Option<[Option<f64>; PERCENTILES.len()]>) {
    let mut columns = Vec::from_iter(mean.map(|mean| ("mean".to_owned(), mean)));
    for (&share, length) in PERCENTILES.iter().zip(percentiles.into_iter().flatten()) {
        let heading = if share == 50 {
            "median".to_owned()
        } else {
            format!("{share}%")
        };
        columns.push((heading, length.map_or("never".to_owned(), count)));
    }
    let (headings, values) = columns.into_iter().unzip();
    print_columns(&[headings, values]);
}

/// Nothing is printed of a board that does not fit a terminal.
pub fn print_landings(setup: &Setup) {
    if grid(&setup.board, SHADE_WIDTH, |_| Vec::new()).is_none() {
        return;
    }
    let landings = landings(setup);
    let most = landings.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let step = most / (SHADES.len() - 1) as f64;
    let shade = |place: u32| {
        vec![
            SHADES[(landings[place as usize] / step - 1e-9).ceil() as usize].to_owned();
            SHADE_WIDTH
        ]
    };
    let until = if setup.played().has_traps() {
        ", until it is trapped"
    } else {
        ""
    };
    outln!("\nWhere a lone piece lands, before any jump{until}");
    grid(&setup.board, SHADE_WIDTH, shade)
        .into_iter()
        .flatten()
        .for_each(|line| outln!("  {line}"));
    let keys = (1..SHADES.len()).map(|level| {
        format!(
            "{} up to {}",
            SHADES[level],
            wording::rounded(step * level as f64, 2)
        )
    });
    outln!(
        "  Times in a game: {} never  {}",
        SHADES[0],
        Vec::from_iter(keys).join("  ")
    );
    key(&setup.board).iter().for_each(|line| outln!("  {line}"));
}

/// For each place, how many of a lone piece's walks end there in a game.
fn landings(setup: &Setup) -> Vec<f64> {
    let (model, mut landings) = (setup.played(), vec![0.0; setup.board.places() as usize]);
    for (from, visits) in (0..).zip(visits(model)).filter(|&(_, visits)| visits > 0.0) {
        for &throw in model.throws() {
            for &taken in model.moves(from, throw) {
                if let Some(&stop) = Walk::of(setup, Roll { from, throw, taken }).route.last() {
                    landings[stop as usize] += visits * taken.weight() / model.ways();
                }
            }
        }
    }
    landings
}

fn source(sample: Option<Sample>) -> String {
    sample.map_or("exact".to_owned(), |it| {
        format!(
            "simulated: {}, with 95% intervals",
            counted(it.races, "race")
        )
    })
}

fn mean(mean: f64, sample: Option<Sample>, sd: fn(Sample) -> f64) -> String {
    let Some(sample) = sample else {
        return figures(mean);
    };
    let reach = NORMAL_QUANTILE * sd(sample) / (sample.won as f64).sqrt();
    let estimate = Estimate {
        value: Some(mean),
        low: Some(mean - reach),
        high: Some(mean + reach),
    };
    wording::estimate(&Metric::number("", "", ""), estimate)
}

/// `races` are those that it is a share of, unless it is exact.
fn share(share: f64, races: Option<u64>) -> String {
    let Some(races) = races else {
        return format!("{}%", figures(100.0 * share));
    };
    let estimate = Estimate::new(Some(share), Some(Interval::of_share(share, races)));
    wording::estimate(&Metric::yes_no("", ""), estimate)
}
