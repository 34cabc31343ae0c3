//! A solution for a person to read.

use clap::ValueEnum;

use super::race_text::{print_landings, print_leads, print_race, print_spread};
use super::solution::Solution;
use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::exact::means::{Length, Means};
use crate::games::ladders::exact::shortest::Shortest;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::story::{Walk, count, ending_in_doubt, figures, summary};
use crate::model::spec::choice_name;
use crate::support::console::{counted, grouped, outln, print_columns};

const MAX_ROWS: usize = 70;

pub fn print(name: &str, setup: &Setup, solution: &Solution) {
    outln!("{name}: {}", summary(setup));
    if let Some(doubt) = ending_in_doubt(setup, solution.means) {
        outln!("\n{doubt}");
    }
    let Some(shortest) = &solution.shortest else {
        return;
    };
    if let Some(race) = &solution.race {
        print_race(race, shortest.turns);
        solution
            .leads
            .filter(|_| race.win.len() > 1)
            .inspect(|&(leads, sample)| print_leads(leads, sample));
    }
    if let Some(effects) = solution
        .effects
        .as_ref()
        .filter(|effects| !effects.is_empty())
    {
        print_effects(setup, effects);
    }
    print_landings(setup);
    if solution.means.is_some() || solution.percentiles.is_some() {
        outln!("\nRolls that a lone player needs (exact)");
        print_spread(
            solution.means.map(|means| length(means.to_win().rolls)),
            solution.percentiles,
        );
    }
    if setup.allowed.has_choices() {
        print_policies(setup);
    }
    print_shortest(setup, shortest);
}

fn print_shortest(setup: &Setup, shortest: &Shortest) {
    let rolls = shortest.rolls.len() as u64;
    let turns = shortest.own_turns();
    let turns = if turns == rolls {
        String::new()
    } else {
        format!(", in {}", counted(turns, "turn"))
    };
    outln!("\nShortest game: {}{turns}", counted(rolls, "roll"));
    let rows = (1..).zip(&shortest.rolls).map(|(number, &roll)| {
        let walk = Walk::of(setup, roll);
        vec![grouped(number), walk.pips(), walk.tell(&setup.board, &[])]
    });
    print_table(&["roll", "die", "move"], rows, rolls as usize);
    if let Some(sequences) = shortest.sequences {
        outln!("  Sequences of dice as short: {}", count(sequences));
    }
    if shortest.turns < shortest.own_turns() {
        outln!("  Fewest turns, by other dice: {}", grouped(shortest.turns));
    }
}

fn print_policies(setup: &Setup) {
    outln!("\nA lone player's means, by policy at forks (all other figures are for optimal)");
    let rows = Policy::value_variants().iter().filter_map(|policy| {
        let narrowed = policy.narrow(&setup.board, &setup.allowed).ok()?;
        let mean = Means::of(narrowed.as_ref().unwrap_or(&setup.allowed))?.to_win();
        Some(vec![
            choice_name(policy),
            length(mean.turns),
            length(mean.rolls),
        ])
    });
    print_table(
        &["policy", "turns", "rolls"],
        rows,
        Policy::value_variants().len(),
    );
}

fn print_effects(setup: &Setup, effects: &[(Jump, Length)]) {
    if effects.iter().all(|(_, added)| added.turns.is_nan()) {
        return outln!(
            "\nSome games never end whichever jump is removed, so no jump has a mean effect."
        );
    }
    outln!("\nThe jumps that matter most: what each adds to a lone player's mean (exact)");
    let headings = ["jump", "from", "to", "turns", "rolls"];
    let headings = &headings[..if setup.allowed.is_one_roll_a_turn() {
        4
    } else {
        5
    }];
    let mut effects = effects.to_vec();
    let size = |added: Length| {
        if added.turns.is_nan() {
            0.0
        } else {
            added.turns.abs()
        }
    };
    effects.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
    let rows = effects.iter().map(|&(jump, added)| {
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
    print_table(headings, rows, effects.len());
}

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

fn length(mean: f64) -> String {
    if mean.is_finite() {
        figures(mean)
    } else {
        "infinite".to_owned()
    }
}
