//! Records a game and turns it into a replay for the report, marking the moment at which it was
//! lost.

use std::collections::VecDeque;

use super::agents::DeadEndChecker;
use super::body::Snake;
use super::grid::{GridSquare, SnakeGrid};
use super::referee::{SnakeEnding, SnakeReferee};
use crate::model::scene::{Change, Look, Moment, PALETTE, PieceId, Replay, Shape, Spot, Trail};
use crate::support::console::grouped;

/// The replay of a longer game shows only this many final steps, to keep the page small.
const MAX_REPLAY_STEPS: usize = 6_000;

/// The largest tree of moves that is searched to show that a snake had no way out.
const MAX_TRAP_NODES: u64 = 50_000;

const APPLE_PIECE: PieceId = PieceId(0);
const APPLE_LOOK: Look = Look(0);
const HEAD_LOOK: Look = Look(1);

/// The state of the game after one step.
#[derive(Clone, Copy)]
struct StepSnapshot {
    head: GridSquare,
    apple: GridSquare,
    length: u16,
}

/// Keeps the latest steps of a game: those to show, and enough earlier ones to reconstruct the body
/// in the first frame.
pub(super) struct GameRecorder {
    snapshots: VecDeque<StepSnapshot>,
    max_snapshots: usize,
}

impl GameRecorder {
    pub fn new(game: &SnakeReferee) -> Self {
        let max_snapshots = MAX_REPLAY_STEPS + game.snake().grid().area();
        let mut recorder = Self {
            snapshots: VecDeque::with_capacity(max_snapshots),
            max_snapshots,
        };
        recorder.observe(game);
        recorder
    }

    /// Records the current state. Must be called after every step.
    #[inline]
    pub fn observe(&mut self, game: &SnakeReferee) {
        if self.snapshots.len() == self.max_snapshots {
            self.snapshots.pop_front();
        }
        let head = game.snake().head();
        let length = game.snake().length() as u16;
        self.snapshots.push_back(StepSnapshot {
            head,
            apple: game.apple(),
            length,
        });
    }

    pub fn replay(&self, title: &str, game: &SnakeReferee) -> Replay {
        let grid = game.snake().grid();
        let last = self.snapshots.len() - 1;
        let first = last.saturating_sub(MAX_REPLAY_STEPS);
        let mut frames: Vec<Vec<Change>> = vec![self.first_frame(grid, first)];
        frames.extend((first + 1..=last).map(|index| self.next_frame(grid, index)));
        if game.ending() == Some(SnakeEnding::Won) {
            frames[last - first].push(Change::Remove(APPLE_PIECE));
        }
        frames[last - first].push(Change::Say(game.summary()));
        let mut moment = None;
        if let Some((label, index)) = self.turning_point(game, first) {
            if index < last {
                let score = self.snapshots[index].length - 1;
                frames[index - first].push(Change::Say(format!("Score {score}. {label}.")));
            }
            moment = Some(Moment {
                label: label.to_owned(),
                frame: index - first,
            });
        }
        let title = match first {
            0 => title.to_owned(),
            _ => format!("{title}, last {} steps", grouped(MAX_REPLAY_STEPS as u64)),
        };
        let board = super::text::draw_whole(game.board());
        let text = Some(format!("{board}\n{}", game.summary()));
        Replay {
            title,
            frames,
            moment,
            text,
            ..empty_replay(grid)
        }
    }

    /// The squares of the body at snapshot `index`, tail first.
    fn body(&self, index: usize) -> impl Iterator<Item = GridSquare> {
        let tail = index + 1 - usize::from(self.snapshots[index].length);
        self.snapshots
            .range(tail..=index)
            .map(|snapshot| snapshot.head)
    }

    /// The changes that draw snapshot `index` on an empty board.
    fn first_frame(&self, grid: SnakeGrid, index: usize) -> Vec<Change> {
        let body = self
            .body(index)
            .map(|square| Change::Advance(spot(grid, square)));
        apple_and_score_changes(grid, self.snapshots[index])
            .into_iter()
            .chain(body)
            .collect()
    }

    /// The changes that lead to snapshot `index` from the one before.
    fn next_frame(&self, grid: SnakeGrid, index: usize) -> Vec<Change> {
        let snapshot = self.snapshots[index];
        let mut changes = Vec::new();
        if self.has_eaten(index) {
            changes.extend(apple_and_score_changes(grid, snapshot));
        }
        changes.push(Change::Advance(spot(grid, snapshot.head)));
        changes
    }

    fn has_eaten(&self, index: usize) -> bool {
        self.snapshots[index].length > self.snapshots[index - 1].length
    }

    /// The label and index of the snapshot, after `first`, at which a lost game went wrong.
    fn turning_point(&self, game: &SnakeReferee, first: usize) -> Option<(&'static str, usize)> {
        let shown = first + 1..self.snapshots.len();
        match game.ending()? {
            SnakeEnding::Won => None,
            SnakeEnding::Forfeited => Some(("Illegal move", shown.end - 1)),
            SnakeEnding::Looped => {
                let last_meal = shown.rev().find(|&index| self.has_eaten(index))?;
                Some(("Last apple", last_meal))
            }
            SnakeEnding::Trapped => {
                let grid = game.snake().grid();
                let rule = game.snake().tail_rule();
                let mut dead_ends = DeadEndChecker::new(game.snake(), MAX_TRAP_NODES);
                let doomed = shown.rev().take_while(|&index| {
                    let snake = Snake::from_squares(grid, rule, self.body(index));
                    dead_ends.is_dead_end(&snake, &[], self.snapshots[index].apple)
                });
                Some(("Trapped", doomed.last()?))
            }
        }
    }
}

/// The changes that draw a game's present position on the board of an [`empty_replay`].
pub(super) fn position_changes(game: &SnakeReferee) -> Vec<Change> {
    let snake = game.snake();
    let grid = snake.grid();
    let mut changes = vec![Change::Length(snake.length())];
    if game.ending() != Some(SnakeEnding::Won) {
        changes.push(Change::Place(
            APPLE_PIECE,
            APPLE_LOOK,
            spot(grid, game.apple()),
        ));
    }
    let tail_first = snake.body().iter().rev();
    changes.extend(tail_first.map(|&square| Change::Advance(spot(grid, square))));
    changes
}

fn spot(grid: SnakeGrid, square: GridSquare) -> Spot {
    let [x, y] = grid.xy(square);
    Spot(y * grid.size() + x)
}

/// The changes that set the snake's length, the apple and the score.
fn apple_and_score_changes(grid: SnakeGrid, snapshot: StepSnapshot) -> [Change; 3] {
    [
        Change::Length(snapshot.length.into()),
        Change::Place(APPLE_PIECE, APPLE_LOOK, spot(grid, snapshot.apple)),
        Change::Say(format!("Score {}", snapshot.length - 1)),
    ]
}

/// A replay with the board and the shapes of the pieces, but no frames yet.
pub(super) fn empty_replay(grid: SnakeGrid) -> Replay {
    let size = grid.size();
    let extent = [size as f32; 2];
    let lines: String = (1..size)
        .map(|position| format!("M{position} 0V{size}M0 {position}H{size}"))
        .collect();
    let [body, apple, leaf, ..] = PALETTE;
    Replay {
        size: extent,
        board: vec![
            Shape::rect([0.0; 2], extent).fill("#f7f6f1"),
            Shape::path(lines).stroke("#e2e0d6", 0.04),
            Shape::rect([0.0; 2], extent).stroke("#8a887e", 0.08),
        ],
        spots: grid
            .squares()
            .map(|square| grid.xy(square).map(|position| position as f32 + 0.5))
            .collect(),
        looks: vec![
            vec![
                Shape::circle([0.0, 0.05], 0.33).fill(apple),
                Shape::path("M0 -.24Q.04 -.38 .18 -.38").stroke(leaf, 0.1),
            ],
            vec![
                Shape::circle([0.0; 2], 0.44).fill("#003d61"),
                Shape::circle([0.0; 2], 0.15).fill("#ffffff"),
            ],
        ],
        trail: Some(Trail {
            colour: body.to_owned(),
            width: 0.62,
            head: HEAD_LOOK,
        }),
        pace: (3 * size / 2).clamp(6, 60) as f32,
        ..Replay::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::{SnakeRules, Tail, default_agent};
    use crate::support::random::Stream;

    /// Plays a game, and returns its replay and the snake after each step.
    fn record(agent: &str, size: usize, seed: u64) -> (Replay, Vec<Snake>) {
        let mut game = SnakeReferee::new(SnakeRules::new(size, Tail::Vacates), Stream::new(seed));
        let mut agent = default_agent(agent, game.board(), Stream::new(0));
        let mut recorder = GameRecorder::new(&game);
        let mut snakes = vec![game.snake().clone()];
        while game.ending().is_none() {
            game.play(Some(agent.choose(game.board())));
            recorder.observe(&game);
            snakes.push(game.snake().clone());
        }
        (recorder.replay("Game", &game), snakes)
    }

    #[test]
    fn every_frame_shows_the_body_where_it_lay_even_in_a_game_cut_short() {
        for (agent, size, is_cut) in [("greedy", 8, false), ("hamilton", 14, true)] {
            let (replay, snakes) = record(agent, size, 1);
            assert_eq!(replay.frames.len() < snakes.len(), is_cut);
            let mut trail = VecDeque::new();
            let mut length = 0;
            for (frame, snake) in replay
                .frames
                .iter()
                .zip(&snakes[snakes.len() - replay.frames.len()..])
            {
                for change in frame {
                    match *change {
                        Change::Advance(spot) => trail.push_front(spot),
                        Change::Length(new) => length = new,
                        _ => {}
                    }
                }
                trail.truncate(length);
                assert!(
                    snake
                        .body()
                        .iter()
                        .map(|&square| spot(snake.grid(), square))
                        .eq(trail.clone())
                );
            }
        }
    }

    fn can_survive(snake: &Snake, steps: usize) -> bool {
        steps == 0
            || snake.legal_moves().any(|direction| {
                let mut next = snake.clone();
                next.advance(snake.ahead(direction), false);
                can_survive(&next, steps - 1)
            })
    }

    #[test]
    fn the_trap_is_marked_at_the_step_after_which_there_was_no_way_out() {
        for seed in 0..20 {
            let (replay, snakes) = record("greedy", 6, seed);
            let frame = replay.moment.unwrap().frame;
            assert!(
                can_survive(&snakes[frame - 1], 40) && !can_survive(&snakes[frame], 40),
                "seed {seed}"
            );
        }
    }
}
