//! `ladders.race`: who wins a race, and how long it lasts.

mod lengths;
mod theory;

use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::exact::shortest::fewest_turns;
use crate::games::ladders::kernel::Kernel;
use crate::games::ladders::params::{self, StartOrder};
use crate::games::ladders::rules::MAX_PLAYERS;
use crate::games::ladders::scene;
use crate::games::ladders::setup::{RaceSetup, is_large_with_short_games};
use crate::games::ladders::state::{RaceLength, RaceState, roll_for_start};
use crate::model::experiment::{Batch, Cell, CellProperties, Experiment, Outline, Trial};
use crate::model::spec::{Chart, Kind, Metric, MetricRole, Theory};
use crate::pipeline::registry::RegisteredKind;
use crate::support::error::Result;
use crate::support::random::Stream;
use lengths::LengthHistogram;

/// For each seat, the name of the metric that says whether it won.
const WIN: [&str; MAX_PLAYERS] = [
    "win_1", "win_2", "win_3", "win_4", "win_5", "win_6", "win_7", "win_8",
];
/// For each seat, the name of the metric that says whether it won in the fewest possible turns.
const WIN_IN_MIN: [&str; MAX_PLAYERS] = [
    "win_in_min_1",
    "win_in_min_2",
    "win_in_min_3",
    "win_in_min_4",
    "win_in_min_5",
    "win_in_min_6",
    "win_in_min_7",
    "win_in_min_8",
];

/// One cell of `ladders.race`.
pub struct RaceExperiment {
    setup: RaceSetup,
    players: usize,
    is_order_rolled: bool,
    /// The fewest turns that can win, or `None` if the goal is unreachable.
    min_turns: Option<u64>,
    /// The kernel that plays a track with a fixed order in bulk. Other races are played trial by
    /// trial.
    kernel: Option<Kernel>,
}

/// How a race was won.
#[derive(Clone, Copy)]
struct RaceWinner {
    seat: usize,
    /// The winner's own turns.
    turns: u64,
}

impl Experiment for RaceExperiment {
    fn kind() -> Kind {
        let about = "Snakes and ladders: who wins and how soon, beside the exact answers";
        let kind = Kind::new("ladders.race", about).trials(1_000_000);
        let kind = params::declare(kind, 2, StartOrder::Fixed);
        let kind = with_seat_metrics(kind, WIN, "wins");
        with_seat_metrics(kind, WIN_IN_MIN, "wins in the fewest turns")
            .metric(Metric::count("rolls", "The total of all seats", "rolls"))
            .metric(
                Metric::count("turns", "Game length", "turns")
                    .lower_is_better()
                    .headline(),
            )
            .metric(
                Metric::yes_no("unfinished", "Every piece is trapped")
                    .role(MetricRole::MarksUnfinished),
            )
            .fact("min_rolls", "Fewest rolls")
            .fact("min_dice", "Dice of a game with fewest rolls")
            .fact("min_turns", "Fewest turns")
            .fact("shortest_sequences", "Dice sequences with fewest rolls")
            .chart(Chart::histogram("turns").mark("min_turns"))
            .chart(Chart::means("Chance of winning, by seat", &WIN))
            .chart(Chart::means(
                "Chance of winning in the fewest turns, by seat",
                &WIN_IN_MIN,
            ))
            .chart(Chart::mean("turns"))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        let players = cell.get("players");
        let is_order_rolled = cell.values.choice::<StartOrder>("order") == StartOrder::Rolled;
        let setup = params::setup(cell, cell.values.choice("policy"), players)?;
        let kernel = if is_order_rolled {
            None
        } else {
            Kernel::new(&setup, players, cell.portable)
        };
        let min_turns = fewest_turns(&setup.allowed);
        Ok(Self {
            setup,
            players,
            is_order_rolled,
            min_turns,
            kernel,
        })
    }

    fn has_metric(&self, name: &str) -> bool {
        empty_seats(self.players).all(|metric| metric != name)
    }

    fn theory(&self) -> Theory {
        theory::exact_values(self)
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        let model = self.setup.played();
        let mut world = trial.world();
        let first = if self.is_order_rolled {
            roll_for_start(self.players, &mut world, |_| {})
        } else {
            0
        };
        // Each seat has its own dice, so its rolls do not depend on the other seats' extra rolls.
        let mut dice: Vec<_> = (0..self.players)
            .map(|_| Stream::new(world.next_u64()))
            .collect();
        let is_shown = trial.is_sample(1);
        let mut rolls = Vec::new();
        let ending = RaceState::new(model.start, self.players, first).play_out(
            model,
            |seat| model.roll(&mut dice[seat]),
            &mut trial.agent_stream(0),
            |race, roll| {
                if is_shown {
                    rolls.push((race.mover, roll));
                }
            },
        );
        if is_shown && scene::fits(&self.setup.board) {
            trial.show(|| Some(scene::replay(&self.setup, self.players, &rolls)));
        }
        let win = ending.map(|ending| self.win(ending.all_turns, first));
        self.for_each_flag_metric(|metric, answer| trial.record(metric, answer(win)));
        trial.record("rolls", ending.map(|ending| ending.rolls));
        trial.record("turns", win.map(|win| win.turns));
        Ok(())
    }

    fn properties(&self) -> CellProperties {
        CellProperties {
            is_batch: self.kernel.is_some(),
            ..CellProperties::default()
        }
    }

    fn batch(&self, batch: &mut Batch) {
        let kernel = self
            .kernel
            .as_ref()
            .expect("only a cell with a kernel is a batch");
        if scene::fits(&self.setup.board) {
            batch.show(|| {
                let model = self.setup.played();
                let mut rolls = Vec::new();
                let mut dice = kernel.first_throws(batch.stream());
                RaceState::new(model.start, self.players, 0).play_out(
                    model,
                    |_| dice.next().expect("the dice never run out"),
                    &mut batch.stream(),
                    |race, roll| rolls.push((race.mover, roll)),
                );
                Some(scene::replay(&self.setup, self.players, &rolls))
            });
        }
        if batch.keeps_rows() {
            self.record_rows(kernel, batch);
        } else {
            self.record_counts(kernel, batch);
        }
    }
}

/// Adds one yes-or-no metric for each seat. `outcome` completes its label, as in "Seat 1 wins".
fn with_seat_metrics(mut kind: Kind, names: [&str; MAX_PLAYERS], outcome: &str) -> Kind {
    for (seat, name) in (1..).zip(names) {
        kind = kind.metric(Metric::yes_no(name, &format!("Seat {seat} {outcome}")).headline());
    }
    kind
}

/// The names of the metrics of unoccupied seats.
fn empty_seats(players: usize) -> impl Iterator<Item = &'static str> {
    WIN[players..].iter().chain(&WIN_IN_MIN[players..]).copied()
}

impl RaceExperiment {
    /// The kind, together with its way of planning a cell without building it.
    pub fn registered() -> RegisteredKind {
        RegisteredKind {
            outline: Self::outline,
            ..RegisteredKind::of::<Self>()
        }
    }

    /// Describes a cell whose board is large but quick to play, so that planning need not prepare it.
    fn outline(cell: &Cell) -> Result<Option<Outline>> {
        let rules = params::rules(cell)?;
        let LaddersBoard::Track(track) = params::board(cell, &rules)? else {
            return Ok(None);
        };
        if !is_large_with_short_games(&track, &rules) {
            return Ok(None);
        }
        let is_batch = cell.values.choice::<StartOrder>("order") == StartOrder::Fixed;
        Ok(Some(Outline {
            lacks: empty_seats(cell.get("players"))
                .map(str::to_owned)
                .collect(),
            properties: CellProperties {
                is_batch,
                ..CellProperties::default()
            },
        }))
    }

    /// The winner of a race that seat `first` started, and that lasted `all_turns` turns of all
    /// seats.
    fn win(&self, all_turns: u64, first: usize) -> RaceWinner {
        let earlier = all_turns - 1;
        let players = self.players as u64;
        RaceWinner {
            seat: ((earlier + first as u64) % players) as usize,
            turns: earlier / players + 1,
        }
    }

    /// Calls `visit` with each yes-or-no metric's name, and a function that computes it from a
    /// race's result.
    #[inline]
    fn for_each_flag_metric(
        &self,
        mut visit: impl FnMut(&'static str, &dyn Fn(Option<RaceWinner>) -> bool),
    ) {
        for (seat, metric) in WIN[..self.players].iter().enumerate() {
            visit(metric, &|win| win.is_some_and(|win| win.seat == seat));
        }
        for (seat, metric) in WIN_IN_MIN[..self.players].iter().enumerate() {
            visit(metric, &|win| {
                win.is_some_and(|win| win.seat == seat && Some(win.turns) == self.min_turns)
            });
        }
        visit("unfinished", &|win| win.is_none());
    }

    /// Plays a batch and records one row for each game.
    fn record_rows(&self, kernel: &Kernel, batch: &mut Batch) {
        let mut endings: Vec<Option<RaceLength>> = vec![None; batch.trials()];
        kernel.play(batch.stream(), batch.trials(), |game, ending| {
            endings[game] = ending
        });
        batch.record_rows(&endings, |endings, rows| {
            let win =
                |ending: &Option<RaceLength>| ending.map(|ending| self.win(ending.all_turns, 0));
            let wins: Vec<Option<RaceWinner>> = endings.iter().map(win).collect();
            self.for_each_flag_metric(|metric, answer| {
                rows.record(metric, wins.iter().map(|&win| answer(win)))
            });
            rows.record(
                "rolls",
                endings
                    .iter()
                    .map(|ending| ending.map(|ending| ending.rolls)),
            );
            rows.record("turns", wins.iter().map(|win| win.map(|win| win.turns)));
        });
    }

    /// Plays a batch and records only the number of games with each value.
    fn record_counts(&self, kernel: &Kernel, batch: &mut Batch) {
        let mut rolls = LengthHistogram::new();
        let mut all_turns = LengthHistogram::new();
        if self.setup.rules.extra_roll {
            kernel.play(batch.stream(), batch.trials(), |_, ending| {
                if let Some(ending) = ending {
                    rolls.add(ending.rolls);
                    all_turns.add(ending.all_turns);
                }
            });
        } else {
            // Turns equal rolls here, and counting only one saves the fastest kernel a few percent.
            kernel.play(batch.stream(), batch.trials(), |_, ending| {
                if let Some(ending) = ending {
                    rolls.add(ending.rolls);
                }
            });
            all_turns.clone_from(&rolls);
        }
        let unfinished =
            batch.trials() as u64 - rolls.counts().map(|(_, games)| games).sum::<u64>();
        let wins = all_turns
            .counts()
            .map(|(length, games)| (Some(self.win(length, 0)), games));
        for (win, games) in wins.chain((unfinished > 0).then_some((None, unfinished))) {
            self.for_each_flag_metric(|metric, answer| batch.count(metric, answer(win), games));
            batch.count("turns", win.map(|win| win.turns), games);
        }
        for (length, games) in rolls.counts() {
            batch.count("rolls", length, games);
        }
    }
}
