//! Timing a program at a ladder of sizes, round after round, so that drift hits all alike.

use super::ladder::Ladder;
use super::scout::scout;
use super::survey::{Survey, Sweep};

/// The share of the time left for the work of one run at the top rung.
const FOR_THE_TOP: f64 = 1.0 / 30.0;
const ROUNDS: usize = 10;
/// There are fewer sizes, down to the least, if start-up would not leave time for this many rounds.
const FEWEST_ROUNDS: f64 = 4.0;
const SIZES: (usize, usize) = (5, 12);

pub fn time(survey: &mut Survey) -> Sweep {
    let target = FOR_THE_TOP * survey.left();
    scout(survey, target);
    let affordable = survey.left() / 2.0 / FEWEST_ROUNDS / survey.start_up();
    let mut sizes =
        Ladder::new(survey, target).rungs((affordable as usize).clamp(SIZES.0, SIZES.1));
    // The scout's runs were taken in order of size, and the first of them cold.
    let scouted = std::mem::take(&mut survey.timed);
    let mut trials = 0;
    while trials < ROUNDS && round_cost(survey, &sizes) < survey.left() {
        let mut finished = sizes.clone();
        finished.retain(|&n| {
            survey.time(n, survey.left() / if trials == 0 { 3.0 } else { 1.0 }).is_ok()
        });
        if trials > 0 && survey.left() == 0.0 || finished.is_empty() {
            break;
        }
        (sizes, trials) = (finished, trials + 1);
    }
    if trials == 0 {
        (sizes, trials) = (scouted.keys().copied().collect(), 1);
        survey.timed = scouted;
    }
    Sweep { sizes: sizes.into_iter().collect(), trials, counters: Vec::new() }
}

/// With some to spare, since a round that is cut short is lost.
fn round_cost(survey: &Survey, sizes: &[u64]) -> f64 {
    1.1 * sizes.iter().filter_map(|n| Some(survey.timed.get(n)?.last()?.cost)).sum::<f64>()
}
