//! The conformance test that every game of two sides must pass, whether built in or a user's.

use crate::matches::{Game, Outcome, Side};
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

const GAMES_PER_CELL: u64 = 50;
/// A random game that is still going after this many moves is taken never to end.
const MAX_PLIES: usize = 100_000;
/// An error lists the moves that lead to it only if there are at most this many.
const MAX_QUOTED_MOVES: usize = 200;

/// Plays seeded random games in each cell of `design`, whose kind is `NAME.match`, and checks at
/// every move what the harness relies on:
///
/// - the first side starts, and every game ends;
/// - a game that goes on has legal moves, none of them twice;
/// - each move has a name of its own, on one line, that reads back as that move;
/// - an opening has only legal moves, and depends on nothing but its stream;
/// - the same moves give the same game, in a copy and from a new start.
///
/// The error names the broken rule and the moves that lead to it. [`Game`] has a whole example.
///
/// ```
/// use ludometer::{Design, check_game, hex::Hex};
///
/// check_game::<Hex>(Design::new("hex.match").param("side", [1, 4]).param("swap", [false, true]))?;
/// # Ok::<(), ludometer::Error>(())
/// ```
pub fn check_game<G: Game>(design: Design) -> Result<()> {
    let plan = Plan::new(&design, &Registry::builtin().with_game::<G>())?;
    if plan.study.kind != format!("{}.match", G::NAME) {
        return Err(Error::new(format!(
            "to check {0}, give a design of {0}.match",
            G::NAME
        )));
    }
    let varying = plan.study.varying(&plan.study.all_cells());
    for id in plan.study.cells.keys() {
        let cell = plan.cell(id);
        for game in 0..GAMES_PER_CELL {
            let mut history = Vec::new();
            let stream = Stream::keyed(plan.study.seed, game);
            let checked =
                check_random_game(G::start(&cell)?, G::start(&cell)?, stream, &mut history);
            if let Err(fault) = checked {
                let mut subject = G::NAME.to_owned();
                let label = plan.study.describe(id, &varying);
                if !label.is_empty() {
                    subject += &format!(" with {label}");
                }
                let place = describe_history(&history);
                return Err(Error::failure(format!("{subject}, {place}: {fault}")));
            }
        }
    }
    Ok(())
}

/// Plays the same random game on `game` and on `twin`, a separately created start, and checks the
/// rules at each move. The name of each move is pushed to `history`.
fn check_random_game<G: Game>(
    mut game: G,
    mut twin: G,
    mut stream: Stream,
    history: &mut Vec<String>,
) -> Result<(), String> {
    ensure(
        game.to_move() == Side::First,
        "`to_move` must be Side::First at the start",
    )?;
    let opening = game.opening(&mut stream.clone());
    ensure(
        opening == twin.opening(&mut stream),
        "`opening` gave two different results for the same random stream",
    )?;
    for ply in 0..MAX_PLIES {
        let before = PositionSnapshot::of(&game);
        ensure(
            before == PositionSnapshot::of(&twin),
            "the same moves gave two different games",
        )?;
        if before.outcome.is_some() {
            return ensure(
                ply >= opening.len(),
                "`opening` goes on after the end of the game",
            );
        }
        let legal = game.legal_moves();
        ensure(
            !legal.is_empty(),
            "there is no legal move, yet `outcome` is None",
        )?;
        check_names(&game, &legal)?;
        let chosen = opening
            .get(ply)
            .copied()
            .unwrap_or_else(|| legal[stream.below(legal.len())]);
        ensure(
            legal.contains(&chosen),
            "the next move of `opening` is not legal",
        )?;
        let mut copy = game.clone();
        copy.play(chosen);
        ensure(
            before == PositionSnapshot::of(&game),
            "playing a move in a clone changed the original game",
        )?;
        history.push(game.move_name(chosen).to_string());
        twin.play(chosen);
        game = copy;
    }
    Err("the game has not ended; add a rule that ends a very long game as a draw".to_owned())
}

/// Checks that each legal move has a unique name that parses back to it.
fn check_names<G: Game>(game: &G, legal: &[G::Move]) -> Result<(), String> {
    for (index, &legal_move) in legal.iter().enumerate() {
        let name = game.move_name(legal_move).to_string();
        let fault = if legal[..index].contains(&legal_move) {
            "is among the legal moves twice"
        } else if name.trim().is_empty() || name.contains(char::is_control) {
            "has a name that cannot be typed on one line"
        } else if game.parse_move(&name) != Ok(legal_move)
            || game.parse_reply(&name) != Ok(legal_move)
        {
            "is not what `parse_move` returns for its name; do two moves share that name?"
        } else {
            continue;
        };
        return Err(format!("the move {name:?} {fault}"));
    }
    ensure(
        game.parse_move("no such move").is_err(),
        "`parse_move` accepts text that is not a move",
    )
}

/// Everything that the traits reveal about a position, for comparing two games.
#[derive(PartialEq)]
struct PositionSnapshot<M> {
    outcome: Option<Outcome>,
    text: String,
    /// The rest of the position. These methods are never called on a finished game.
    turn: Option<TurnSnapshot<M>>,
}

/// The part of a [`PositionSnapshot`] that only an unfinished game has.
#[derive(PartialEq)]
struct TurnSnapshot<M> {
    protocol_state: Option<String>,
    to_move: Side,
    legal_moves: Vec<M>,
    evaluation: i32,
}

impl<M> PositionSnapshot<M> {
    fn of<G: Game<Move = M>>(game: &G) -> Self {
        let outcome = game.outcome();
        let turn = match outcome {
            Some(_) => None,
            None => Some(TurnSnapshot {
                protocol_state: serde_json::to_string(&game.protocol_state()).ok(),
                to_move: game.to_move(),
                legal_moves: game.legal_moves(),
                evaluation: game.evaluate(),
            }),
        };
        Self {
            outcome,
            text: game.text(),
            turn,
        }
    }
}

/// Returns `fault` as an error unless the condition `holds`.
fn ensure(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

/// A phrase that locates a fault by the moves before it.
fn describe_history(history: &[String]) -> String {
    match history.len() {
        0 => "at the start".to_owned(),
        1..=MAX_QUOTED_MOVES => format!("after {}", history.join(" ")),
        plies => format!("after {plies} moves"),
    }
}
