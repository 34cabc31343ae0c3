//! The expected totals of a lone piece's game.

/// Expected totals up to the moment when a piece wins or is trapped.
#[derive(Clone, Copy, Debug, Default)]
pub struct SoloMeans {
    pub rolls: f64,
    pub turns: f64,
    /// The probability that the piece wins.
    pub won: f64,
    /// The probability that the piece becomes trapped.
    pub trapped: f64,
}

/// A mean game length, or a difference between two, in both units.
#[derive(Clone, Copy, Debug)]
pub struct MeanLength {
    pub rolls: f64,
    pub turns: f64,
}

impl SoloMeans {
    /// The mean game in rolls and in turns, which is infinite if the piece may never win.
    pub fn to_win(self) -> MeanLength {
        let unless_trapped = |mean| {
            if self.trapped > 0.0 {
                f64::INFINITY
            } else {
                mean
            }
        };
        MeanLength {
            rolls: unless_trapped(self.rolls),
            turns: unless_trapped(self.turns),
        }
    }

    /// Adds `other`, multiplied by `weight`, to these totals.
    pub fn add(&mut self, other: Self, weight: f64) {
        self.rolls += other.rolls * weight;
        self.turns += other.turns * weight;
        self.won += other.won * weight;
        self.trapped += other.trapped * weight;
    }
}
