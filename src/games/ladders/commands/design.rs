//! `ludometer ladders design`: searches for a board whose race has a requested length, and writes
//! it.

use std::path::PathBuf;

use clap::value_parser;

use super::flags::RuleFlags;
use crate::games::ladders::design::{self, DesignRequest, DesignedBoard, GOALS};
use crate::games::ladders::narration::summary;
use crate::model::wording::{fixed, rounded};
use crate::report::output_file::OutputFile;
use crate::report::render::extension;
use crate::support::console::{counted, note, outln, quoted};
use crate::support::error::{Error, Exit, Result};

/// A smaller share of unfinished races than this is not mentioned.
const MIN_UNFINISHED_REPORTED: f64 = 0.0005;

#[derive(clap::Args)]
pub struct DesignArgs {
    /// The last square
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(GOALS))]
    goal: u32,
    /// The mean number of turns that the winner should need
    #[arg(long, value_name = "MEAN", value_parser = parse_turns, allow_negative_numbers = true)]
    turns: f64,
    /// 95% of games should end within this many turns
    #[arg(long, value_name = "TURNS", value_parser = parse_turns, allow_negative_numbers = true)]
    p95: Option<f64>,
    /// The number of snakes [default: about one per 12 squares, adjusted to reach --turns]
    #[arg(long, value_name = "N")]
    snakes: Option<u16>,
    /// The number of ladders [default: about one per 12 squares, adjusted to reach --turns]
    #[arg(long, value_name = "N")]
    ladders: Option<u16>,
    /// The random seed; a different seed gives a different board
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The file to write the board to
    #[arg(long, value_name = "FILE.toml")]
    to: PathBuf,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

/// Parses the value of `--turns` or `--p95`.
fn parse_turns(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|turns| (0.1..=1e6).contains(turns))
        .ok_or("give a number from 0.1 to 1,000,000")
}

pub fn run(args: DesignArgs) -> Result<Exit> {
    if extension(&args.to) != "toml" {
        return Err(
            Error::new("the board is written as TOML, so the file must end in .toml").at("--to"),
        );
    }
    let file = OutputFile::new(&args.to, args.force)?;
    let DesignArgs {
        goal,
        turns,
        p95,
        snakes,
        ladders,
        seed,
        ..
    } = args;
    let p95 = p95.map(|turns| turns.floor().max(1.0));
    let rules = args.rules.rules()?;
    let players = args.rules.players.into();
    let design = design::search(&DesignRequest {
        goal,
        turns,
        p95,
        snakes,
        ladders,
        seed,
        rules,
        players,
    })?;
    let rules = summary(&design.setup);
    let length = describe_length(&design, players).ok_or_else(|| {
        Error::new("no board was found on which a race ever ends, so none was written; try other dice or rules")
    })?;
    // A board that misses the request does not replace an existing file.
    let keeps_earlier_file = !design.meets_request
        && !args.force
        && args.to.metadata().is_ok_and(|metadata| metadata.len() > 0);
    if keeps_earlier_file {
        outln!(
            "kept {}; add --force to replace it with this board: {rules}\n{length}",
            args.to.display()
        );
    } else {
        file.write(format!("# For {rules}.\n# {length}\n{}", as_toml(&design, goal)).as_bytes())?;
        outln!("wrote {}: {rules}\n{length}", args.to.display());
    }
    if design.meets_request {
        outln!(
            "To print it: ludometer ladders draw {} --to board.pdf",
            quoted(&args.to.to_string_lossy())
        );
        return Ok(Exit::Done);
    }
    let bound = p95
        .map(|p95| format!(" and 95% within {}", rounded(p95, 6)))
        .unwrap_or_default();
    note!(
        "error: no board was found with a mean length of {}{bound}, and this is the nearest found; \
         try another --goal, other dice, or other numbers of --snakes and --ladders",
        rounded(turns, 6)
    );
    Ok(Exit::Failed)
}

/// Describes the length of a race on the designed board. Returns `None` if no race ends.
fn describe_length(design: &DesignedBoard, players: usize) -> Option<String> {
    let length = design.length?;
    let how = if length.is_exact {
        ""
    } else {
        ", by simulation"
    };
    let unfinished = if length.unfinished >= MIN_UNFINISHED_REPORTED {
        format!(
            " In {}% of races, every piece is trapped.",
            rounded(100.0 * length.unfinished, 2)
        )
    } else {
        String::new()
    };
    Some(format!(
        "A race of {} lasts {} turns on average, and 95% are over within {}{how}.{unfinished}",
        counted(players as u64, "player"),
        fixed(length.mean, 2),
        fixed(length.p95.ceil(), 0)
    ))
}

/// The text of the designed board's file.
fn as_toml(design: &DesignedBoard, goal: u32) -> String {
    let jumps = design.setup.board.jumps();
    let lines = |are_snakes: bool| {
        let of_kind = jumps.iter().filter(|jump| jump.is_snake == are_snakes);
        of_kind
            .map(|jump| format!("{} = {}\n", jump.from, jump.to))
            .collect::<String>()
    };
    format!(
        "goal = {goal}\n\n[jumps]\n# Ladders\n{}# Snakes\n{}",
        lines(false),
        lines(true)
    )
}
