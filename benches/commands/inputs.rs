//! The files that the jobs read, made for any size.

use std::fmt::Write;

use ludometer::Stream;

/// The name and text of each file that a job needs.
pub type Files = Vec<(&'static str, String)>;

const MODEL: &str = "import random
def play(p: float = 0.5) -> float:
    return sum(random.random() < p for _ in range(100))
def referee(players: list, seed: int) -> list:
    return [random.random() for _ in players]
def total(items: list[int]) -> int:
    return sum(item for item in items if item > 0)
";

pub fn none(_: u64) -> Files {
    Vec::new()
}

/// A config named `x.toml`, beside `model.py`.
pub fn config(text: impl Into<String>) -> Files {
    vec![("x.toml", text.into()), ("model.py", MODEL.to_owned())]
}

/// A sweep of `cells` short games of Snake, followed by the lines `more`.
pub fn many_cells(cells: u64, more: &str) -> Files {
    config(format!(
        "kind = 'snake.scores'\ntrials = 2\n[params]\nsize = 4\nagent = ['greedy', 'astar']\n\
         patience = {{ from = 1, to = {} }}\n{more}",
        cells / 2
    ))
}

pub fn round_robin(players: u64) -> Files {
    let names: Vec<String> = (0..players).map(|player| format!("p{player}")).collect();
    let mut text = format!("kind = 'hex.match'\ntrials = 1\nplayers = {names:?}\n");
    text.push_str("[params]\nside = 3\n");
    for (playouts, name) in (1..).zip(names) {
        writeln!(
            text,
            "[agents.{name}]\nbase = 'mcts'\nplayouts = {playouts}"
        )
        .unwrap();
    }
    config(text)
}

/// A track with a snake or a ladder in every hundred squares, and a config with 144 sets of rules
/// for it.
pub fn long_board(squares: u64) -> Files {
    let mut board = String::from("from,to\n");
    for hundred in 1..squares / 100 - 1 {
        let from = 100 * hundred + 37;
        let to = if hundred % 2 == 0 {
            from + 40
        } else {
            from - 25
        };
        writeln!(board, "{from},{to}").unwrap();
    }
    let mut files = config(format!(
        "kind = 'ladders.race'\ntrials = 1_000\n[params]\nboard = 'long.csv'\ngoal = {squares}\n\
         players = [1, 2, 3, 4]\nfaces = [4, 5, 6, 8, 10, 12]\n\
         finish = ['exact', 'overshoot', 'bounce']\nextra_roll = [false, true]"
    ));
    files.push(("long.csv", board));
    files
}

/// A graph in which every third space has a second road to any other.
pub fn long_roads(spaces: u64) -> Files {
    let mut stream = Stream::new(1);
    let mut text = String::new();
    for space in 0..spaces - 1 {
        writeln!(text, "[[spaces]]\nid = {space}").unwrap();
        let other = stream.below(spaces as usize) as u64;
        if space % 3 == 0 && other.abs_diff(space) > 1 {
            writeln!(text, "next = [{}, {other}]", space + 1).unwrap();
        }
    }
    writeln!(text, "[[spaces]]\nid = {}\ngoal = true", spaces - 1).unwrap();
    vec![("graph.toml", text)]
}

/// Noisy timings of an n log n algorithm at 20 sizes.
pub fn timings(rows: u64) -> Files {
    let mut stream = Stream::new(1);
    let mut text = String::from("n,time\n");
    for row in 0..rows {
        let size = f64::from(16 << (row % 20));
        writeln!(
            text,
            "{size},{}",
            size * size.ln() * (1.0 + stream.unit() / 10.0)
        )
        .unwrap();
    }
    vec![("times.csv", text)]
}

/// A file of short games of checkers.
pub fn games(count: u64) -> Files {
    let game = "[Event \"Test\"]\n1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 4. 15-18 24-20 *\n\n";
    vec![("games.pdn", game.repeat(count as usize))]
}
