//! Converts between a match's mean score and a difference in Elo rating.

use super::interval::Interval;
use super::tally::Moments;

/// The Elo lead that gives an expected `score`, or `None` for a score of 0 or 1.
pub fn lead(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

/// The score that a lead is expected to give.
pub fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-lead / 400.0))
}

/// The 95% interval of the mean score of pairs of games, which stays within 0 to 1.
pub fn score_interval(scores: &Moments) -> Interval {
    // If all pairs had the same score, or nearly all an extreme one, the sample variance is
    // unreliable. Wilson's interval assumes the largest variance that scores from 0 to 1 can have.
    let student =
        Interval::of_mean(scores).filter(|t| 0.0 < t.low && t.low < t.high && t.high < 1.0);
    student.unwrap_or_else(|| Interval::of_share(scores.mean, scores.count))
}

/// The lower and upper 95% bounds on the lead. One is missing if a player won every game.
pub fn bounds(scores: &Moments) -> (Option<f64>, Option<f64>) {
    let interval = score_interval(scores);
    (lead(interval.low), lead(interval.high))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::tally::Tally;

    fn scores(wins: u64, draws: u64, losses: u64) -> Moments {
        let mut tally = Tally::default();
        tally.add(1.0, wins);
        tally.add(0.5, draws);
        tally.add(0.0, losses);
        tally.moments()
    }

    #[test]
    fn the_lead_and_its_margin_match_fastchess() {
        let scores = scores(136, 111, 96);
        let (low, high) = bounds(&scores);
        assert!((lead(scores.mean).unwrap() - 40.70).abs() < 0.005);
        // fastchess has 30.43, from the normal quantile and the population's variance.
        let margin = 30.43 * (1.9669 / 1.96) * (343.0f64 / 342.0).sqrt();
        assert!(((high.unwrap() - low.unwrap()) / 2.0 - margin).abs() < 0.02);
    }

    #[test]
    fn a_clean_sweep_gives_one_bound_and_all_draws_give_two() {
        let (low, high) = bounds(&scores(100, 0, 0));
        assert!((low.unwrap() - 566.2).abs() < 0.1 && high.is_none());
        let (low, high) = bounds(&scores(0, 100, 0));
        assert!(low.unwrap() < -50.0 && high.unwrap() > 50.0);
    }
}
