//! Boards and replays in a form that fits any game, so that the page can show one it does not know.
//!
//! Lengths are in a game's own units, with y downwards. Colours are CSS colours.

mod kept;
mod picture;
mod replay;
mod shape;
mod still;

pub use kept::KeptGame;
pub use picture::Picture;
pub use replay::{Change, Look, Moment, Overlay, PieceId, Replay, Spot, Trail, Transcript};
pub use shape::{PALETTE, Shape};
pub use still::{FONT_FAMILIES, last_position, on_paper};
