//! `ludometer ladders draw`: writes a picture of a board to print and play on.

use std::path::PathBuf;

use super::flags::BoardFlags;
use crate::games::ladders::rules::RaceRules;
use crate::games::ladders::scene;
use crate::report::output_file::OutputFile;
use crate::report::render::Format;
use crate::support::console::{grouped, outln};
use crate::support::error::{Error, Exit, Result};

/// The size of the largest board that is drawn. Printed, it is 60 cm wide.
const MAX_PLACES: u32 = 2_500;

#[derive(clap::Args)]
pub struct DrawBoardArgs {
    #[command(flatten)]
    board: BoardFlags,
    /// The file to write: .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    /// Squares in a row [default: as many as there are rows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PLACES)))]
    columns: Option<u32>,
}

pub fn run(args: DrawBoardArgs) -> Result<Exit> {
    let format = Format::of(&args.to)?;
    let board = args.board.load(&RaceRules::STANDARD)?;
    if board.places() > MAX_PLACES + 1 {
        let limit = grouped(MAX_PLACES.into());
        return Err(
            Error::new(format!("cannot draw a board of more than {limit} squares"))
                .at(&args.board.name),
        );
    }
    let printed = scene::for_print(&board, args.columns);
    let [width, height] = printed.size;
    OutputFile::new(&args.to, args.force)?.write(&format.convert(&printed.svg)?)?;
    outln!("wrote {}, {width:.0} × {height:.0} mm", args.to.display());
    Ok(Exit::Done)
}
