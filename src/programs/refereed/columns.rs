//! What a trial records at a table of more than two seats.

use super::game::PlayedGame;
use crate::model::experiment::Trial;
use crate::model::spec::{Metric, MetricRole};
use crate::stats::ratings::tables::pairs;

/// The results of a table are recorded twice: for each of its players, and for each of its seats.
#[derive(Clone, Copy)]
pub enum Subject {
    Player,
    Seat,
}

impl Subject {
    /// Such as `player_1`, for the `index` 0. A player's is also the name of its parameter.
    pub fn name(self, index: usize) -> String {
        format!("{}_{}", self.noun(), index + 1)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Seat => "seat",
        }
    }

    pub fn wins(self, index: usize) -> String {
        self.name(index) + "_wins"
    }

    pub fn rank(self, index: usize) -> String {
        self.name(index) + "_rank"
    }

    /// For each two of the `seats`, the hidden column with the first one's score against the second.
    pub fn pair_columns(self, seats: usize) -> Vec<String> {
        pairs(seats)
            .map(|[first, second]| format!("#{} v {}", self.name(first), second + 1))
            .collect()
    }
}

const SUBJECTS: [Subject; 2] = [Subject::Player, Subject::Seat];

/// The metric that counts the games in which a player crashed or ran out of time.
pub fn faults(player: usize) -> String {
    Subject::Player.name(player) + "_faults"
}

pub fn metrics(seats: usize) -> Vec<Metric> {
    let max = seats as f64;
    let mut metrics = Vec::new();
    for subject in SUBJECTS {
        for index in 0..seats {
            let owner = format!("{} {}", subject.noun(), index + 1);
            let wins = Metric::count(
                &subject.wins(index),
                &format!("The wins of {owner}"),
                "of the games",
            );
            let mut wins = wins.at_most(1.0).higher_is_better();
            wins.is_headline = matches!(subject, Subject::Player);
            metrics.push(wins);
            let rank = Metric::number(
                &subject.rank(index),
                &format!("The mean rank of {owner}"),
                "",
            );
            metrics.push(rank.at_least(1.0).at_most(max).lower_is_better());
        }
    }
    for player in 0..seats {
        let label = format!("Crashes and time-outs of player {}", player + 1);
        metrics.push(
            Metric::count(&faults(player), &label, "games")
                .at_most(max)
                .role(MetricRole::CountsFaults),
        );
    }
    metrics
}

pub fn hidden(seats: usize) -> Vec<String> {
    SUBJECTS.map(|subject| subject.pair_columns(seats)).concat()
}

/// The names of all that [`record`] records, in its order.
pub fn names(seats: usize) -> Vec<String> {
    let declared = metrics(seats).into_iter().map(|metric| metric.name);
    declared.chain(hidden(seats)).collect()
}

/// Records the `games` of one trial, which has one for each seat, under the [`names`].
pub fn record(games: &[PlayedGame], names: &[String], trial: &mut Trial) {
    let seats = games.len();
    let mean =
        |value: &dyn Fn(&PlayedGame) -> f64| games.iter().map(value).sum::<f64>() / seats as f64;
    let seat = |game: &PlayedGame, subject, index| match subject {
        Subject::Player => game.seat_of(index),
        Subject::Seat => index,
    };
    let mut values = Vec::with_capacity(names.len());
    for subject in SUBJECTS {
        for index in 0..seats {
            values.push(mean(&|game| game.win_share(seat(game, subject, index))));
            values.push(mean(&|game| game.rank(seat(game, subject, index))));
        }
    }
    for player in 0..seats {
        values.push(games.iter().filter(|game| game.has_fault(player)).count() as f64);
    }
    for subject in SUBJECTS {
        for [first, second] in pairs(seats) {
            values.push(mean(&|game| {
                game.points(seat(game, subject, first), seat(game, subject, second))
            }));
        }
    }
    for (name, value) in names.iter().zip(values) {
        trial.record_extra(name, value);
    }
}
