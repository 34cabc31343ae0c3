//! The agent's promises, held against fair apples and against apples placed to kill.

use super::lattice::{CROSS, STAY};
use super::trail::Trail;
use super::*;
use crate::games::snake::grid::Grid;
use crate::games::snake::{Ending, Referee, Rules, Tail};
use crate::support::random::Stream;

const RULES: [Tail; 2] = [Tail::Vacates, Tail::Blocks];

fn steps_to_win(size: usize, tail: Tail, seed: u64) -> u64 {
    let mut game = Referee::new(Rules::new(size, tail), Stream::new(seed));
    let mut agent = CellTree::new(game.snake());
    while game.ending().is_none() {
        game.play(Some(agent.choose(game.board())));
    }
    assert_eq!(
        game.ending(),
        Some(Ending::Won),
        "size {size}, {tail:?}, seed {seed}"
    );
    game.steps()
}

fn mean_steps(size: usize, tail: Tail, games: u64) -> u64 {
    (0..games)
        .map(|seed| steps_to_win(size, tail, seed))
        .sum::<u64>()
        / games
}

#[test]
fn it_wins_on_every_even_size_under_both_tail_rules() {
    for size in (2..=32).step_by(2) {
        for tail in RULES {
            for seed in 0..(2_000 / (size * size)) as u64 {
                steps_to_win(size, tail, seed);
            }
        }
    }
}

#[test]
fn it_beats_the_published_records() {
    // Each mean has a standard error of about 1% of it.
    assert!(mean_steps(10, Tail::Vacates, 50) < 967);
    assert!(mean_steps(30, Tail::Blocks, 10) < 42_000);
}

/// Mostly right before the head, which keeps the tail still; otherwise anywhere.
fn cruel_apple(snake: &Snake, lattice: &Lattice, stream: &mut Stream) -> Square {
    let exits = lattice[lattice.site(snake.head())]
        .exits
        .map(|site| lattice[site].square);
    let mut squares: Vec<Square> = exits
        .into_iter()
        .filter(|&each| snake.is_empty(each))
        .collect();
    if squares.is_empty() || stream.below(8) == 0 {
        squares = snake
            .grid()
            .squares()
            .filter(|&each| snake.is_empty(each))
            .collect();
    }
    squares[stream.below(squares.len())]
}

fn eat(snake: &mut Snake, lattice: &Lattice, route: &[Site], apple: Square) {
    for (index, &site) in route.iter().enumerate() {
        let square = lattice[site].square;
        assert!(snake.grid().distance(snake.head(), square) == 1 && snake.is_open_at(square, 1));
        assert_eq!(square == apple, index + 1 == route.len());
        snake.advance(square, square == apple);
    }
}

/// Up to 40 legal steps at random, if they happen to reach the apple. They seal pockets freely.
fn reckless_route(present: &Present, apple: Site, stream: &mut Stream) -> Option<Vec<Site>> {
    let mut trail = Trail::new(&present.lattice, 0);
    trail.copy(&present.start);
    for time in 1..=40 {
        let mut exits = present.lattice[trail.end(present).site].exits;
        stream.shuffle(&mut exits);
        let site = exits.into_iter().find(|&site| trail.opens(site) <= time)?;
        trail.extend(present, site);
        if site == apple {
            return Some(trail.steps.iter().map(|step| step.site).collect());
        }
    }
    None
}

#[test]
fn after_any_route_proved_safe_the_tour_survives_cruel_apples() {
    let mut stream = Stream::new(1);
    let (mut taken, mut refused) = (0, 0);
    for game in 0..10_000 {
        let (grid, tail) = (
            Grid::new(4 + 2 * (game % 3)),
            RULES[usize::from(game % 5 > 0)],
        );
        let mut snake = Snake::new(grid, tail, grid.square([1, 2]));
        let CellTree {
            mut present,
            mut tour,
            ..
        } = CellTree::new(&snake);
        let mut inspector = safety::Inspector::new(&present.lattice);
        while !snake.fills_board() {
            present.observe(&snake);
            let apple = cruel_apple(&snake, &present.lattice, &mut stream);
            let site = present.lattice.site(apple);
            let reckless = reckless_route(&present, site, &mut stream).filter(|route| {
                let is_safe = tail == Tail::Vacates
                    || inspector.is_safe_after(&present, route.iter().copied());
                *(if is_safe { &mut taken } else { &mut refused }) += 1;
                is_safe
            });
            let route = reckless
                .as_deref()
                .unwrap_or_else(|| tour.plan(&present, site));
            assert!(reckless.is_some() || route.len() <= Tour::MAX_LAPS * grid.area());
            eat(&mut snake, &present.lattice, route, apple);
        }
    }
    assert!(
        taken > 10_000 && refused > 1_000,
        "{taken} taken, {refused} refused"
    );
}

#[test]
fn the_whole_agent_survives_cruel_apples() {
    let mut stream = Stream::new(2);
    for game in 0..300 {
        let grid = Grid::new(4 + 2 * (game % 5));
        let mut snake = Snake::new(grid, Tail::Blocks, grid.square([0, 0]));
        let mut agent = CellTree::new(&snake);
        let mut apple = grid.square([3, 3]);
        while !snake.fills_board() {
            if !snake.is_empty(apple) {
                apple = cruel_apple(&snake, &agent.present.lattice, &mut stream);
            }
            let direction = agent.choose(&Board {
                snake: snake.clone(),
                apple,
            });
            assert!(snake.allows(direction), "game {game}");
            snake.advance(snake.ahead(direction), snake.ahead(direction) == apple);
        }
    }
}

fn squares_within_reach(present: &Present, trail: &Trail) -> i32 {
    let mut seen = vec![trail.end(present).site];
    let mut done = 0;
    while let Some(&site) = seen.get(done) {
        for exit in present.lattice[site].exits {
            if trail.opens(exit) == 0 && !seen.contains(&exit) {
                seen.push(exit);
            }
        }
        done += 1;
    }
    seen.len() as i32 - 1
}

#[test]
fn touching_a_face_again_seals_the_pocket_that_a_flood_fill_finds() {
    let (grid, mut stream) = (Grid::new(10), Stream::new(3));
    let mut pockets = 0;
    for _ in 0..500 {
        // It grows at every step, so nothing opens again, and it stops at its first pocket.
        let mut snake = Snake::new(grid, Tail::Blocks, grid.square([stream.below(10), 4]));
        let mut present = Present::new(Lattice::new(grid));
        loop {
            present.observe(&snake);
            let (lattice, start) = (&present.lattice, &present.start);
            let exits = lattice[present.head().site].exits;
            let open: Vec<usize> = [STAY, CROSS]
                .into_iter()
                .filter(|&exit| start.opens(exits[exit]) == 0)
                .collect();
            let Some(&exit) = open.get(stream.below(open.len().max(1))) else {
                break;
            };
            let mut after = Trail::new(lattice, 0);
            after.copy(start);
            after.extend(&present, exits[exit]);
            let sealed =
                (grid.area() - snake.length()) as i32 - 1 - squares_within_reach(&present, &after);
            let touched = start.last_on_face(lattice, exit, exits[exit]);
            assert_eq!(sealed > 0, open.len() == 2 && start.opens(touched) > 0);
            if sealed > 0 {
                let estimate = start.pocket(&present, exit, exits[exit], touched);
                assert!(estimate.abs_diff(sealed) <= 4, "{estimate} for {sealed}");
                pockets += 1;
                break;
            }
            snake.advance(lattice[exits[exit]].square, true);
        }
    }
    assert!(pockets > 400, "{pockets}");
}
