//! A finished game as a replay for the report, with the moment at which it was lost.

use std::collections::VecDeque;

use super::agents::DeadEnds;
use super::body::Snake;
use super::grid::{Grid, Square};
use super::state::{Ending, Referee};
use crate::model::scene::{Change, Look, Moment, PALETTE, PieceId, Replay, Shape, Spot, Trail};
use crate::support::console::grouped;

/// A longer game is shown from this many steps before its end, to keep the page small.
const MAX_STEPS: usize = 6_000;

/// The largest tree of moves that is searched to show that a snake had no way out.
const TRAP_NODES: u64 = 50_000;

const APPLE_PIECE: PieceId = PieceId(0);
const APPLE_LOOK: Look = Look(0);
const HEAD_LOOK: Look = Look(1);

/// The game after one step.
#[derive(Clone, Copy)]
struct Still {
    head: Square,
    apple: Square,
    length: u16,
}

/// The end of a game: the steps to show, and enough before them to tell where the body lay.
pub(super) struct Recorder {
    stills: VecDeque<Still>,
    most_stills: usize,
}

impl Recorder {
    pub fn new(game: &Referee) -> Self {
        let most_stills = MAX_STEPS + game.snake().grid().area();
        let mut recorder = Self {
            stills: VecDeque::with_capacity(most_stills),
            most_stills,
        };
        recorder.watch(game);
        recorder
    }

    /// Call it after every step.
    #[inline]
    pub fn watch(&mut self, game: &Referee) {
        if self.stills.len() == self.most_stills {
            self.stills.pop_front();
        }
        let (head, length) = (game.snake().head(), game.snake().length() as u16);
        self.stills.push_back(Still {
            head,
            apple: game.apple(),
            length,
        });
    }

    pub fn replay(&self, title: &str, game: &Referee) -> Replay {
        let grid = game.snake().grid();
        let last = self.stills.len() - 1;
        let first = last.saturating_sub(MAX_STEPS);
        let mut frames: Vec<Vec<Change>> = vec![self.scene(grid, first)];
        frames.extend((first + 1..=last).map(|index| self.changes(grid, index)));
        if game.ending() == Some(Ending::Won) {
            frames[last - first].push(Change::Remove(APPLE_PIECE));
        }
        frames[last - first].push(Change::Say(game.verdict()));
        let moment = self.turning_point(game, first).map(|(label, index)| {
            if index < last {
                let score = self.stills[index].length - 1;
                frames[index - first].push(Change::Say(format!("Score {score}. {label}.")));
            }
            Moment {
                label: label.to_owned(),
                frame: index - first,
            }
        });
        let title = match first {
            0 => title.to_owned(),
            _ => format!("{title}, last {} steps", grouped(MAX_STEPS as u64)),
        };
        let board = super::text::whole(game.board());
        let text = Some(format!("{board}\n{}", game.verdict()));
        Replay {
            title,
            frames,
            moment,
            text,
            ..stage(grid)
        }
    }

    /// Where the body lay at a still, tail first.
    fn body(&self, index: usize) -> impl Iterator<Item = Square> {
        let tail = index + 1 - usize::from(self.stills[index].length);
        self.stills.range(tail..=index).map(|still| still.head)
    }

    fn scene(&self, grid: Grid, index: usize) -> Vec<Change> {
        let body = self
            .body(index)
            .map(|square| Change::Advance(spot(grid, square)));
        standing(grid, self.stills[index])
            .into_iter()
            .chain(body)
            .collect()
    }

    fn changes(&self, grid: Grid, index: usize) -> Vec<Change> {
        let still = self.stills[index];
        let growth = self.has_eaten(index).then(|| standing(grid, still));
        growth
            .into_iter()
            .flatten()
            .chain([Change::Advance(spot(grid, still.head))])
            .collect()
    }

    fn has_eaten(&self, index: usize) -> bool {
        self.stills[index].length > self.stills[index - 1].length
    }

    /// The still, from `first` on, at which a lost game went wrong.
    fn turning_point(&self, game: &Referee, first: usize) -> Option<(&'static str, usize)> {
        let shown = first + 1..self.stills.len();
        match game.ending()? {
            Ending::Won => None,
            Ending::Forfeited => Some(("Illegal move", shown.end - 1)),
            Ending::Looped => Some((
                "Last apple",
                shown.rev().find(|&index| self.has_eaten(index))?,
            )),
            Ending::Trapped => {
                let (grid, rule) = (game.snake().grid(), game.snake().rule());
                let mut dead_ends = DeadEnds::new(game.snake(), TRAP_NODES);
                let doomed = shown.rev().take_while(|&index| {
                    let snake = Snake::along(grid, rule, self.body(index));
                    dead_ends.is_dead_end(&snake, &[], self.stills[index].apple)
                });
                Some(("Trapped", doomed.last()?))
            }
        }
    }
}

fn spot(grid: Grid, square: Square) -> Spot {
    let [x, y] = grid.xy(square);
    Spot(y * grid.size() + x)
}

/// What changes when an apple is eaten.
fn standing(grid: Grid, still: Still) -> [Change; 3] {
    [
        Change::Length(still.length.into()),
        Change::Place(APPLE_PIECE, APPLE_LOOK, spot(grid, still.apple)),
        Change::Say(format!("Score {}", still.length - 1)),
    ]
}

/// All of a replay that is the same for every game on a board.
fn stage(grid: Grid) -> Replay {
    let size = grid.size();
    let extent = [size as f32; 2];
    let lines: String = (1..size)
        .map(|at| format!("M{at} 0V{size}M0 {at}H{size}"))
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
            .map(|square| grid.xy(square).map(|at| at as f32 + 0.5))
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
    use crate::games::snake::{Rules, Tail, default_agent};
    use crate::support::random::Stream;

    /// The replay of a game, and the snake at each of its steps.
    fn record(agent: &str, size: usize, seed: u64) -> (Replay, Vec<Snake>) {
        let mut game = Referee::new(Rules::new(size, Tail::Vacates), Stream::new(seed));
        let mut agent = default_agent(agent, game.board(), Stream::new(0));
        let (mut recorder, mut snakes) = (Recorder::new(&game), vec![game.snake().clone()]);
        while game.ending().is_none() {
            game.play(Some(agent.choose(game.board())));
            recorder.watch(&game);
            snakes.push(game.snake().clone());
        }
        (recorder.replay("Game", &game), snakes)
    }

    #[test]
    fn every_frame_shows_the_body_where_it_lay_even_in_a_game_cut_short() {
        for (agent, size, is_cut) in [("greedy", 8, false), ("hamilton", 14, true)] {
            let (replay, snakes) = record(agent, size, 1);
            assert_eq!(replay.frames.len() < snakes.len(), is_cut);
            let (mut trail, mut length) = (VecDeque::new(), 0);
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

    fn can_last(snake: &Snake, steps: usize) -> bool {
        steps == 0
            || snake.legal_moves().any(|direction| {
                let mut next = snake.clone();
                next.advance(snake.ahead(direction), false);
                can_last(&next, steps - 1)
            })
    }

    #[test]
    fn the_trap_is_marked_at_the_step_after_which_there_was_no_way_out() {
        for seed in 0..20 {
            let (replay, snakes) = record("greedy", 6, seed);
            let frame = replay.moment.unwrap().frame;
            assert!(
                can_last(&snakes[frame - 1], 40) && !can_last(&snakes[frame], 40),
                "seed {seed}"
            );
        }
    }
}
