//! Finding, by plain runs, the size at which a program's work takes a given time.

use super::survey::Survey;

/// In a longer run, an exponential could fill the memory before its time was up.
const LONGEST_SECONDS: f64 = 3.0;
/// The shares of the budget for getting through sizes that are all start-up, and for all scouting.
const FOR_START_UPS: f64 = 0.1;
const FOR_SCOUTING: f64 = 0.25;
/// Below this, a program may be exponential. Sizes only double, and not even that once work shows.
const SMALL: u64 = 64;

/// Runs larger and larger sizes until one takes `target` seconds beyond start-up, or none can be
/// tried. The first size must have been timed.
pub fn scout(survey: &mut Survey, target: f64) {
    let must_leave = survey.left() - FOR_SCOUTING * survey.budget();
    let mut too_slow = None;
    while survey.left() > must_leave.max(0.0)
        && let Some(n) = next_size(survey, target, too_slow)
    {
        let longest = LONGEST_SECONDS.max(if n > SMALL { 2.0 * target } else { 0.0 });
        let limit = 3.0 * least_cost(survey) + (5.0 * target).clamp(0.5, longest);
        if survey.time(n, limit).is_err() {
            too_slow = Some(n);
        } else if (target..3.0 * target).contains(&survey.work(n)) {
            // One hiccup must not end the search.
            let _ = survey.time(n, limit);
        }
    }
}

/// Making an input takes from the budget too.
pub fn effort(survey: &Survey, n: u64) -> f64 {
    let generating = survey.least(n, |timed| timed.cost - timed.sample.load.wall);
    survey.work(n).max(generating / 4.0)
}

fn least_cost(survey: &Survey) -> f64 {
    survey
        .timed
        .values()
        .flatten()
        .map(|timed| timed.cost)
        .fold(f64::MAX, f64::min)
}

fn next_size(survey: &Survey, target: f64, too_slow: Option<u64>) -> Option<u64> {
    let (n, last) = (survey.largest(), *survey.question.sizes.end());
    let bound = too_slow.or(survey.ceiling().map(|ceiling| ceiling.0));
    let next = match bound {
        _ if effort(survey, n) >= target => return None,
        Some(bound) if effort(survey, n) >= target / 4.0 || bound - n <= (n / 8).max(1) => {
            return None;
        }
        Some(bound) => ((n as f64 * bound as f64).sqrt().round() as u64).clamp(n + 1, bound - 1),
        None if n < SMALL && survey.work(n) > survey.start_up() => (n + n / 4).max(n + 1).min(last),
        None => {
            let doublings = (last as f64 / n as f64).log2();
            let stride = doublings * least_cost(survey) / (FOR_START_UPS * survey.budget());
            let stride = if n < SMALL {
                1.0
            } else {
                stride.ceil().clamp(1.0, 8.0)
            };
            n.saturating_mul(1 << stride as u32).min(last)
        }
    };
    (next > n && survey.may_try(next)).then_some(next)
}
