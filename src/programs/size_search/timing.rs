//! Timing a program at a ladder of sizes, round after round, so that drift hits all alike.

use super::ladder::Ladder;
use super::scout::scout;
use super::survey::{Survey, Sweep, extrapolate};

/// The share of the time left for the work of one run at the top rung.
const FOR_THE_TOP: f64 = 1.0 / 16.0;
const ROUNDS: usize = 10;
/// There are fewer sizes, down to the least, if start-up would not leave time for this many rounds.
const MIN_ROUNDS: f64 = 4.0;
const SIZES: (usize, usize) = (5, 12);
/// A step over which the work grows by more than this is cut in two.
const STEEP: f64 = 3.0;

pub fn time(survey: &mut Survey) -> Sweep {
    let target = FOR_THE_TOP * survey.left();
    scout(survey, target);
    let mut sizes = sizes(survey, target);
    // The scout's runs were taken in order of size, and the first of them cold.
    let scouted = std::mem::take(&mut survey.timed);
    let mut trials = 0;
    while trials < ROUNDS && round_cost(survey, &sizes) < survey.left() {
        let mut finished = sizes.clone();
        finished.retain(|&n| {
            survey
                .time(n, survey.left() / if trials == 0 { 3.0 } else { 1.0 })
                .is_ok()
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
    Sweep {
        sizes: sizes.into_iter().collect(),
        trials,
        counters: Vec::new(),
    }
}

/// The ladder, with one rung to show the start-up, and more where the time rises steeply.
fn sizes(survey: &Survey, target: f64) -> Vec<u64> {
    let (ladder, start_up) = (Ladder::new(survey, target), survey.start_up());
    let works = || {
        survey
            .timed
            .keys()
            .map(|&n| (n, survey.work(n).max(start_up / 100.0)))
    };
    let work = |n| extrapolate(works(), n);
    let mut sizes = ladder.rungs(SIZES.1);
    let top = sizes[sizes.len() - 1];
    let steps = sizes.iter().map(|&n| (n, ladder.above(n)));
    let steep = steps.filter(|&(n, above)| work(above) > STEEP * work(n).max(start_up / 4.0));
    let middles: Vec<u64> = steep.map(|(n, above)| n.midpoint(above)).collect();
    sizes.extend(
        middles
            .into_iter()
            .filter(|&n| n < top || survey.may_try(n) && work(n) < target),
    );
    sizes.sort();
    sizes.dedup();
    let affordable = (survey.left() / 3.0 / MIN_ROUNDS / start_up) as usize;
    while sizes.len() > affordable.clamp(SIZES.0, SIZES.1)
        || sizes.len() > SIZES.0 + 1 && work(sizes[1]) < start_up / 4.0
    {
        sizes.remove(1);
    }
    sizes
}

/// With some to spare, since a round that is cut short is lost.
fn round_cost(survey: &Survey, sizes: &[u64]) -> f64 {
    1.1 * sizes
        .iter()
        .filter_map(|n| Some(survey.timed.get(n)?.last()?.cost))
        .sum::<f64>()
}
