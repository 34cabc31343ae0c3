//! The race sections of the text output of `ladders solve`: length, fairness, the lead and
//! landings.

use crate::games::ladders::exact::curve::visits;
use crate::games::ladders::leads::LeadStats;
use crate::games::ladders::model::Roll;
use crate::games::ladders::narration::Walk;
use crate::games::ladders::numbers::{format_count, six_figures};
use crate::games::ladders::race_summary::{PERCENTILES, RaceSummary, SampleStats};
use crate::games::ladders::setup::RaceSetup;
use crate::games::ladders::text::{grid, key};
use crate::model::spec::Metric;
use crate::model::wording;
use crate::stats::interval::{Estimate, Interval, NORMAL_QUANTILE};
use crate::support::console::{counted, grouped, outln, print_columns};

/// The characters of the landing map, from never to most often.
const SHADES: [&str; 5] = ["·", "░", "▒", "▓", "█"];
/// The number of characters that shade each place.
const SHADE_WIDTH: usize = 3;
/// Keeps rounding from pushing a value on the boundary between two shades into the darker one.
const SHADE_TOLERANCE: f64 = 1e-9;

/// Prints the length of a race and each seat's chances.
pub fn print_race(race: &RaceSummary, min_turns: u64) {
    let races = race.sample.map(|sample| sample.races);
    let players = counted(race.win.len() as u64, "player");
    outln!(
        "\nTurns needed to win a race of {players} ({})",
        source(race.sample)
    );
    let mean = race
        .lengths
        .as_ref()
        .map(|lengths| format_mean(lengths.mean_turns, race.sample, |sample| sample.turns_sd));
    print_spread(mean, race.percentiles.map(|all| all.map(Some)));
    if race.unfinished > 0.0 {
        outln!(
            "  These leave out the {} of races in which every piece is trapped.",
            format_share(race.unfinished, races)
        );
    }
    outln!("\nEach seat's chance of winning ({})", source(race.sample));
    let mut rows = vec![vec![
        "seat".to_owned(),
        "wins".to_owned(),
        format!("wins in {}", counted(min_turns, "turn")),
    ]];
    for (seat, &win) in race.win.iter().enumerate() {
        rows.push(vec![
            grouped(seat as u64 + 1),
            format_share(win, races),
            format_share(race.win_in_min[seat], races),
        ]);
    }
    print_columns(&rows);
}

/// Prints how often the lead changes, and how often the winner comes from behind.
pub fn print_leads(leads: LeadStats, sample: Option<SampleStats>) {
    outln!("\nThe lead, judged after each round ({})", source(sample));
    outln!(
        "  It changes hands {} times in a race, on average.",
        format_mean(leads.changes, sample, |sample| sample.changes_sd)
    );
    outln!(
        "  In {} of races, the winner comes from behind in the last round.",
        format_share(leads.comeback, sample.map(|sample| sample.won))
    );
}

/// Prints a table of a mean and the `PERCENTILES`. A percentile that is `None` is never reached.
pub fn print_spread(mean: Option<String>, percentiles: Option<[Option<f64>; PERCENTILES.len()]>) {
    let mut headings = Vec::new();
    let mut values = Vec::new();
    if let Some(mean) = mean {
        headings.push("mean".to_owned());
        values.push(mean);
    }
    for (&percent, length) in PERCENTILES.iter().zip(percentiles.into_iter().flatten()) {
        headings.push(if percent == 50 {
            "median".to_owned()
        } else {
            format!("{percent}%")
        });
        values.push(length.map_or("never".to_owned(), format_count));
    }
    print_columns(&[headings, values]);
}

/// Prints a map of where a lone piece lands, unless the board does not fit a terminal.
pub fn print_landings(setup: &RaceSetup) {
    if grid(&setup.board, SHADE_WIDTH, |_| Vec::new()).is_none() {
        return;
    }
    let landings = landings(setup);
    let max_landings = landings.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let step = max_landings / (SHADES.len() - 1) as f64;
    let shade = |place: u32| {
        vec![
            SHADES[(landings[place as usize] / step - SHADE_TOLERANCE).ceil() as usize].to_owned();
            SHADE_WIDTH
        ]
    };
    let until = if setup.played().has_traps() {
        ", until it is trapped"
    } else {
        ""
    };
    outln!("\nHow often a single piece lands on each square, before any jump{until}");
    for line in grid(&setup.board, SHADE_WIDTH, shade).into_iter().flatten() {
        outln!("  {line}");
    }
    let keys = (1..SHADES.len()).map(|level| {
        format!(
            "{} up to {}",
            SHADES[level],
            wording::rounded(step * level as f64, 2)
        )
    });
    outln!(
        "  Landings per game: {} never  {}",
        SHADES[0],
        keys.collect::<Vec<_>>().join("  ")
    );
    for line in key(&setup.board).iter() {
        outln!("  {line}");
    }
}

/// For each place, the expected number of a lone piece's walks that stop there in one game.
fn landings(setup: &RaceSetup) -> Vec<f64> {
    let model = setup.played();
    let mut landings = vec![0.0; setup.board.places() as usize];
    for (from, visits) in (0..).zip(visits(model)).filter(|&(_, visits)| visits > 0.0) {
        for &throw in model.throws() {
            for &taken in model.moves(from, throw) {
                if let Some(&stop) = Walk::new(setup, Roll { from, throw, taken }).route.last() {
                    landings[stop as usize] += visits * taken.weight() / model.ways();
                }
            }
        }
    }
    landings
}

/// Says whether values are exact or simulated.
fn source(sample: Option<SampleStats>) -> String {
    sample.map_or("exact".to_owned(), |sample| {
        format!(
            "simulated: {}, with 95% intervals",
            counted(sample.races, "race")
        )
    })
}

/// Formats a mean, with a 95% interval if it is simulated. `sd` selects its standard deviation.
fn format_mean(mean: f64, sample: Option<SampleStats>, sd: fn(SampleStats) -> f64) -> String {
    let Some(sample) = sample else {
        return six_figures(mean);
    };
    let half_width = NORMAL_QUANTILE * sd(sample) / (sample.won as f64).sqrt();
    let estimate = Estimate {
        value: Some(mean),
        low: Some(mean - half_width),
        high: Some(mean + half_width),
    };
    wording::estimate(&Metric::number("", "", ""), estimate)
}

/// Formats a share as a percentage, with a 95% interval if it is out of a number of simulated
/// `races`.
fn format_share(share: f64, races: Option<u64>) -> String {
    let Some(races) = races else {
        return format!("{}%", six_figures(100.0 * share));
    };
    let estimate = Estimate::new(Some(share), Some(Interval::of_share(share, races)));
    wording::estimate(&Metric::yes_no("", ""), estimate)
}
