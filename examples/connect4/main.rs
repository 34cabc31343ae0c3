//! Connect Four. Its rules alone give `connect4.match`, `play connect4`, three agents and replays.

#[cfg(test)]
mod tests;

use std::fmt::Display;

use ludometer::{
    Cell, Game, GameState, Kind, Outcome, Param, Picture, Registry, Result, Shape, Side,
};

const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone)]
struct Connect4 {
    width: usize,
    height: usize,
    /// Row by row, from the bottom left.
    discs: Vec<Option<Side>>,
    mover: Side,
    winner: Option<Side>,
}

impl Connect4 {
    fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            discs: vec![None; width * height],
            mover: Side::First,
            winner: None,
        }
    }

    fn disc(&self, column: usize, row: usize) -> Option<Side> {
        if column < self.width && row < self.height {
            self.discs[row * self.width + column]
        } else {
            None
        }
    }

    /// How many of the mover's discs follow this one in an unbroken line.
    fn run(&self, column: usize, row: usize, (across, up): (isize, isize)) -> usize {
        let ahead = |steps: isize| {
            self.disc(
                column.checked_add_signed(across * steps)?,
                row.checked_add_signed(up * steps)?,
            )
        };
        (1..4)
            .take_while(|&steps| ahead(steps) == Some(self.mover))
            .count()
    }
}

impl GameState for Connect4 {
    /// A column, from 0.
    type Move = usize;
    const NAME: &str = "connect4";

    fn legal_moves(&self) -> Vec<usize> {
        (0..self.width)
            .filter(|&column| self.disc(column, self.height - 1).is_none())
            .collect()
    }

    fn move_name(&self, column: usize) -> impl Display {
        column + 1
    }
}

impl Game for Connect4 {
    const SIDES: [&str; 2] = ["Red", "Yellow"];

    fn declare(kind: Kind) -> Kind {
        kind.param(Param::int("width", 7, 4..=9).about("Columns"))
            .param(Param::int("height", 6, 4..=9).about("Discs in a full column"))
    }

    fn start(cell: &Cell) -> Result<Self> {
        Ok(Self::new(cell.get("width"), cell.get("height")))
    }

    fn to_move(&self) -> Side {
        self.mover
    }

    fn play(&mut self, column: usize) {
        let row = (0..self.height)
            .take_while(|&row| self.disc(column, row).is_some())
            .count();
        self.discs[row * self.width + column] = Some(self.mover);
        let makes_four = |(across, up): (isize, isize)| {
            1 + self.run(column, row, (across, up)) + self.run(column, row, (-across, -up)) >= 4
        };
        self.winner = DIRECTIONS.into_iter().any(makes_four).then_some(self.mover);
        self.mover = self.mover.other();
    }

    fn outcome(&self) -> Option<Outcome> {
        let top_row = &self.discs[(self.height - 1) * self.width..];
        self.winner
            .map(Outcome::Win)
            .or((!top_row.contains(&None)).then_some(Outcome::Draw))
    }

    /// A disc near the middle lies on more lines of four.
    fn evaluate(&self) -> i32 {
        let worth = |(index, disc): (usize, &Option<Side>)| {
            let from_edge = (index % self.width).min(self.width - 1 - index % self.width) as i32;
            Some(if (*disc)? == self.mover {
                from_edge
            } else {
                -from_edge
            })
        };
        self.discs.iter().enumerate().filter_map(worth).sum()
    }

    fn text(&self) -> String {
        let letter = |disc: &Option<Side>| disc.map_or(" .", |side| [" R", " Y"][side as usize]);
        let rows = self
            .discs
            .chunks(self.width)
            .rev()
            .map(|row| row.iter().map(letter).collect());
        let numbers = (1..=self.width)
            .map(|column| format!(" {column}"))
            .collect();
        rows.chain([numbers]).collect::<Vec<String>>().join("\n")
    }

    fn picture(&self) -> Option<Picture> {
        let size = [self.width as f32, self.height as f32];
        let hole = |(index, disc): (usize, &Option<Side>)| {
            let (column, row) = ((index % self.width) as f32, (index / self.width) as f32);
            let colour = disc.map_or("white", |side| ["#c8322b", "#f4c430"][side as usize]);
            Shape::circle([column + 0.5, size[1] - row - 0.5], 0.4).fill(colour)
        };
        let frame = Shape::rect([0.0, 0.0], size).fill("#1f4e9c");
        Some(Picture::new(
            size,
            [frame]
                .into_iter()
                .chain(self.discs.iter().enumerate().map(hole)),
        ))
    }
}

fn main() -> std::process::ExitCode {
    ludometer::main(Registry::builtin().with_game::<Connect4>())
}
