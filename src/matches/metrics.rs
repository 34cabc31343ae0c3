//! The metrics of a match. In each pair of names, the agent's comes first and its opponent's second.

use crate::model::experiment::Trial;
use crate::model::spec::{Metric, MetricRole, Scale};

pub const SCORE: &str = "score";
pub const ELO: &str = "elo";
/// The mean seconds for a move, under a clock.
pub const TIMES: [&str; 2] = ["agent_time", "opponent_time"];
/// The games lost by an illegal move.
pub const FORFEITS: [&str; 2] = ["forfeits", "opponent_forfeits"];
/// The games lost by a crash or on time.
pub const FAULTS: [&str; 2] = ["faults", "opponent_faults"];

/// In the order of their columns.
pub fn all() -> Vec<Metric> {
    vec![
        Metric::number(SCORE, "The agent's score", "")
            .role(MetricRole::Score)
            .higher_is_better()
            .headline(),
        games("wins", "Wins").higher_is_better(),
        games("draws", "Draws"),
        games("losses", "Losses").lower_is_better(),
        games(FORFEITS[0], "Games lost by an illegal move").role(MetricRole::Alarm),
        Metric::count("plies", "Length of both games", "plies"),
        elo("The agent's lead").headline(),
        games(FAULTS[0], "Games lost by a crash or on time").role(MetricRole::CountsFaults),
        games(FORFEITS[1], "Games won by the opponent's illegal move").role(MetricRole::Alarm),
        games(FAULTS[1], "Games won by the opponent's crash or on time")
            .role(MetricRole::CountsFaults),
        games("first_wins", "Wins of whoever moved first"),
        seconds(TIMES[0], "The agent's time for a move"),
        seconds(TIMES[1], "The opponent's time for a move"),
    ]
}

/// The metrics that follow from the results of a pair, with no knowledge of its moves.
pub fn of_results() -> Vec<Metric> {
    let of_moves = [&FORFEITS[..], &TIMES, &["plies"]].concat();
    let mut metrics = all();
    metrics.retain(|metric| !of_moves.contains(&metric.name.as_str()));
    metrics
}

/// Records the agent's results in a pair of games.
pub fn record_score(trial: &mut Trial, wins: usize, losses: usize) {
    trial.record(SCORE, (2 + wins - losses) as f64 / 4.0);
    trial.record("wins", wins);
    trial.record("draws", 2 - wins - losses);
    trial.record("losses", losses);
}

pub fn elo(label: &str) -> Metric {
    Metric::new(ELO, label, "Elo", Scale::Rating(SCORE.into()))
}

/// A count of games among the two of a pair.
fn games(name: &str, label: &str) -> Metric {
    Metric::count(name, label, "games of 2").at_most(2.0)
}

fn seconds(name: &str, label: &str) -> Metric {
    Metric::new(name, label, "s", Scale::Time).headline()
}
