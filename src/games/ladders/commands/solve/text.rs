//! The text output of `ladders solve`.

use clap::ValueEnum;

use super::race_text::{print_landings, print_leads, print_race, print_spread};
use super::solution::BoardSolution;
use crate::games::ladders::effects::JumpEffect;
use crate::games::ladders::exact::means::{MeanLength, SoloMeans};
use crate::games::ladders::exact::shortest::ShortestGames;
use crate::games::ladders::narration::{Walk, summary, trap_warning};
use crate::games::ladders::numbers::{format_count, six_figures};
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::RaceSetup;
use crate::model::spec::choice_name;
use crate::support::console::{counted, grouped, outln, print_columns};

/// The maximum number of rows printed in a table.
const MAX_ROWS: usize = 70;

/// Prints every section that the solution has.
pub fn print(name: &str, setup: &RaceSetup, solution: &BoardSolution) {
    outln!("{name}: {}", summary(setup));
    if let Some(warning) = trap_warning(setup, solution.means) {
        outln!("\n{warning}");
    }
    let Some(shortest) = &solution.shortest else {
        return;
    };
    if let Some(race) = &solution.race {
        print_race(race, shortest.turns);
        if race.win.len() > 1
            && let Some(leads) = solution.leads
        {
            print_leads(leads.stats, leads.sample);
        }
    }
    if let Some(effects) = &solution.effects
        && !effects.is_empty()
    {
        print_effects(setup, effects);
    }
    print_landings(setup);
    if solution.means.is_some() || solution.percentiles.is_some() {
        outln!("\nRolls needed in a one-player game (exact)");
        print_spread(
            solution
                .means
                .map(|means| format_length(means.to_win().rolls)),
            solution.percentiles,
        );
    }
    if setup.allowed.has_choices() {
        print_policies(setup);
    }
    print_shortest(setup, shortest);
}

/// Prints a shortest game, roll by roll.
fn print_shortest(setup: &RaceSetup, shortest: &ShortestGames) {
    let rolls = shortest.rolls.len() as u64;
    let turns = shortest.own_turns();
    let turns = if turns == rolls {
        String::new()
    } else {
        format!(", in {}", counted(turns, "turn"))
    };
    outln!("\nShortest game: {}{turns}", counted(rolls, "roll"));
    let rows = (1..).zip(&shortest.rolls).map(|(number, &roll)| {
        let walk = Walk::new(setup, roll);
        vec![
            grouped(number),
            walk.pips(),
            walk.describe(&setup.board, &[]),
        ]
    });
    print_table(&["roll", "die", "move"], rows, rolls as usize);
    if let Some(sequences) = shortest.sequences {
        outln!(
            "  Dice sequences of this length that win: {}",
            format_count(sequences)
        );
    }
    if shortest.turns < shortest.own_turns() {
        outln!(
            "  Fewest turns, with different dice: {}",
            grouped(shortest.turns)
        );
    }
}

/// Prints a lone player's mean game under each policy.
fn print_policies(setup: &RaceSetup) {
    outln!(
        "\nMean length of a one-player game, by policy at forks (all other figures use optimal)"
    );
    let rows = Policy::value_variants().iter().filter_map(|policy| {
        let narrowed = policy.narrow(&setup.board, &setup.allowed).ok()?;
        let mean = SoloMeans::solve(narrowed.as_ref().unwrap_or(&setup.allowed))?.to_win();
        Some(vec![
            choice_name(policy),
            format_length(mean.turns),
            format_length(mean.rolls),
        ])
    });
    print_table(
        &["policy", "turns", "rolls"],
        rows,
        Policy::value_variants().len(),
    );
}

/// Prints each jump's effect on the mean game, the largest first.
fn print_effects(setup: &RaceSetup, effects: &[JumpEffect]) {
    if effects.iter().all(|effect| effect.added.turns.is_nan()) {
        return outln!(
            "\nSome games never end, whichever jump is removed, so the effects of jumps cannot be computed."
        );
    }
    outln!("\nThe jumps that matter most: what each adds to the mean one-player game (exact)");
    let mut headings = vec!["jump", "from", "to", "turns"];
    if !setup.allowed.is_one_roll_per_turn() {
        headings.push("rolls");
    }
    let mut effects = effects.to_vec();
    let size = |added: MeanLength| {
        if added.turns.is_nan() {
            0.0
        } else {
            added.turns.abs()
        }
    };
    effects.sort_by(|a, b| size(b.added).total_cmp(&size(a.added)));
    let rows = effects.iter().map(|&JumpEffect { jump, added }| {
        let kind = if jump.is_snake { "snake" } else { "ladder" };
        let mut row = vec![
            kind.to_owned(),
            setup.board.name(jump.from),
            setup.board.name(jump.to),
        ];
        match added.turns {
            f64::INFINITY => row.push("without it, every game ends".to_owned()),
            f64::NEG_INFINITY => row.push("without it, some games never end".to_owned()),
            turns if turns.is_nan() => {
                row.push("some games never end, with it or without".to_owned())
            }
            turns => row.extend([turns, added.rolls].map(|more| format!("{more:+.3}"))),
        }
        row.truncate(headings.len());
        row
    });
    print_table(&headings, rows, effects.len());
}

/// Prints the first `MAX_ROWS` of a table's `total` rows, and says how many are left out.
fn print_table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>, total: usize) {
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    print_columns(
        &[headings]
            .into_iter()
            .chain(rows.take(MAX_ROWS))
            .collect::<Vec<_>>(),
    );
    if total > MAX_ROWS {
        outln!(
            "  … and {} more, which --json lists",
            grouped((total - MAX_ROWS) as u64)
        );
    }
}

/// Formats a mean game length, which may be infinite.
fn format_length(mean: f64) -> String {
    if mean.is_finite() {
        six_figures(mean)
    } else {
        "infinite".to_owned()
    }
}
