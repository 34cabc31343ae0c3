//! The test that every game of two sides must pass, ours and anyone's.

use crate::matches::{Game, Outcome, Side};
use crate::pipeline::plan::{Design, Plan};
use crate::pipeline::registry::Registry;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

const GAMES_OF_A_CELL: u64 = 50;
/// A random game that is still going after this many moves is taken never to end.
const MAX_PLIES: usize = 100_000;
const MAX_QUOTED: usize = 200;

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
        for game in 0..GAMES_OF_A_CELL {
            let mut history = Vec::new();
            let stream = Stream::keyed(plan.study.seed, game);
            check_one(G::start(&cell)?, G::start(&cell)?, stream, &mut history).map_err(
                |fault| {
                    let label = plan.study.describe(id, &varying);
                    let with = if label.is_empty() {
                        label
                    } else {
                        format!(" with {label}")
                    };
                    Error::failure(format!("{}{with}, {}: {fault}", G::NAME, after(&history)))
                },
            )?;
        }
    }
    Ok(())
}

/// Plays one game on both `game` and its `twin`, with the moves' names going to `history`.
fn check_one<G: Game>(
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
        "`opening` differs for one stream",
    )?;
    for ply in 0..MAX_PLIES {
        let before = Look::of(&game);
        ensure(
            before == Look::of(&twin),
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
            before == Look::of(&game),
            "a move in a clone changed the game that it came from",
        )?;
        history.push(game.move_name(chosen).to_string());
        twin.play(chosen);
        game = copy;
    }
    Err("the game has not ended; give it a rule that draws endless play".to_owned())
}

fn check_names<G: Game>(game: &G, legal: &[G::Move]) -> Result<(), String> {
    for (index, &each) in legal.iter().enumerate() {
        let name = game.move_name(each).to_string();
        let fault = if legal[..index].contains(&each) {
            "is among the legal moves twice"
        } else if name.trim().is_empty() || name.contains(char::is_control) {
            "has a name that cannot be typed on one line"
        } else if game.parse_move(&name) != Ok(each) || game.parse_reply(&name) != Ok(each) {
            "is not what `parse_move` makes of its name; is that name shared?"
        } else {
            continue;
        };
        return Err(format!("the move {name:?} {fault}"));
    }
    ensure(
        game.parse_move("no such move").is_err(),
        "`parse_move` takes text that is no move",
    )
}

/// All that can be seen of a game from outside.
#[derive(PartialEq)]
struct Look<M> {
    outcome: Option<Outcome>,
    text: String,
    state: Option<String>,
    /// Who moves, among which moves, and how good it looks. A finished game is not asked.
    turn: Option<(Side, Vec<M>, i32)>,
}

impl<M> Look<M> {
    fn of<G: Game<Move = M>>(game: &G) -> Self {
        let outcome = game.outcome();
        Self {
            outcome,
            text: game.text(),
            state: outcome
                .is_none()
                .then(|| serde_json::to_string(&game.protocol_state()).ok())
                .flatten(),
            turn: outcome
                .is_none()
                .then(|| (game.to_move(), game.legal_moves(), game.evaluate())),
        }
    }
}

fn ensure(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn after(history: &[String]) -> String {
    match history.len() {
        0 => "at the start".to_owned(),
        1..=MAX_QUOTED => format!("after {}", history.join(" ")),
        plies => format!("after {plies} moves"),
    }
}
