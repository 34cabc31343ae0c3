//! `hex.match`: two agents in pairs of games, and one such game in the terminal.

use crate::arena::{Contest, play_in_terminal};
use crate::error::Result;
use crate::experiment::{Cell, Experiment, Playable, Trial};
use crate::games::hex::game::Hex;
use crate::games::hex::{agents, position};
use crate::spec::{Kind, Param};

pub const PLAYABLE: Playable = Playable {
    name: "hex",
    kind: Match::kind,
    default_seats: &["human", "mcts"],
    min_seats: 2,
    max_seats: 2,
    play: |sitting| play_in_terminal(empty_board(&sitting.cell), sitting),
};

pub struct Match {
    contest: Contest,
    opening: Hex,
}

impl Experiment for Match {
    fn kind() -> Kind {
        let kind =
            Kind::new("hex.match", "Two Hex agents in colour-swapped pairs of games, with Elo")
                .param(super::random_games::side(position::MAX_SIDE))
                .param(
                    Param::flag("swap", false).about("whether Blue may take over Red's first move"),
                )
                .param(Param::agent("agent", "mcts").about("the player whose results are reported"))
                .param(Param::agent("opponent", "random").about("the other player"));
        Contest::declare(agents::kinds().into_iter().fold(kind, Kind::agent))
    }

    fn prepare(cell: &Cell) -> Result<Self> {
        Ok(Self { contest: Contest::new(cell), opening: empty_board(cell) })
    }

    fn trial(&self, trial: &mut Trial) -> Result<()> {
        self.contest.play_pair(&self.opening, trial)
    }
}

fn empty_board(cell: &Cell) -> Hex {
    Hex::new(cell.get("side"), cell.get("swap"))
}
