//! The rules that a board leaves open: the die, the finish and the extra roll.

pub(super) const MAX_FACES: u8 = 100;
pub(super) const MAX_PLAYERS: usize = 4;

/// What a roll that would pass the last square does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Finish {
    /// It is forfeited.
    Exact,
    /// It wins.
    Overshoot,
    /// The piece walks back by the pips left over.
    Bounce,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub finish: Finish,
    pub faces: u8,
    /// The top face rolls again, in the same turn.
    pub extra_roll: bool,
}

impl Rules {
    pub const STANDARD: Self = Self { finish: Finish::Exact, faces: 6, extra_roll: false };

    pub fn dice(self) -> impl DoubleEndedIterator<Item = u8> {
        1..=self.faces
    }

    pub fn rolls_again(self, die: u8) -> bool {
        self.extra_roll && die == self.faces
    }
}
