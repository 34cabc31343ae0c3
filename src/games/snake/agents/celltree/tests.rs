//! Tests that `celltree` always wins, both with random apples and with apples placed to kill it.

use super::lattice::{CROSS, STAY};
use super::route::PartialRoute;
use super::*;
use crate::games::snake::grid::SnakeGrid;
use crate::games::snake::{SnakeEnding, SnakeReferee, SnakeRules, Tail};
use crate::support::random::Stream;

const TAIL_RULES: [Tail; 2] = [Tail::Vacates, Tail::Blocks];

fn steps_to_win(size: usize, tail: Tail, seed: u64) -> u64 {
    let mut game = SnakeReferee::new(SnakeRules::new(size, tail), Stream::new(seed));
    let mut agent = CellTree::new(game.snake());
    while game.ending().is_none() {
        game.play(Some(agent.choose(game.board())));
    }
    assert_eq!(
        game.ending(),
        Some(SnakeEnding::Won),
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
fn the_agent_wins_on_every_even_size_under_both_tail_rules() {
    for size in (2..=32).step_by(2) {
        for tail in TAIL_RULES {
            for seed in 0..(2_000 / (size * size)) as u64 {
                steps_to_win(size, tail, seed);
            }
        }
    }
}

#[test]
fn the_agent_beats_the_published_records() {
    // Each mean has a standard error of about 1% of it.
    assert!(mean_steps(10, Tail::Vacates, 50) < 967);
    assert!(mean_steps(30, Tail::Blocks, 10) < 42_000);
}

/// Places an apple, usually right in front of the head, which keeps the tail still, and otherwise
/// on any empty square.
fn adversarial_apple(snake: &Snake, lattice: &Lattice, stream: &mut Stream) -> GridSquare {
    let exits = lattice
        .exits(lattice.site(snake.head()))
        .map(|site| lattice[site].square);
    let mut squares: Vec<GridSquare> = exits
        .into_iter()
        .filter(|&square| snake.is_empty(square))
        .collect();
    if squares.is_empty() || stream.below(8) == 0 {
        squares = snake
            .grid()
            .squares()
            .filter(|&square| snake.is_empty(square))
            .collect();
    }
    squares[stream.below(squares.len())]
}

/// Moves the snake along `route`, checking that each step is legal and only the last one eats.
fn eat(snake: &mut Snake, lattice: &Lattice, route: &[Site], apple: GridSquare) {
    for (index, &site) in route.iter().enumerate() {
        let square = lattice[site].square;
        assert!(snake.grid().distance(snake.head(), square) == 1 && snake.is_open_at(square, 1));
        assert_eq!(square == apple, index + 1 == route.len());
        snake.advance(square, square == apple);
    }
}

/// A random walk of up to 40 legal steps, if it happens to reach the apple. It may seal off
/// pockets.
fn random_route(position: &LatticeSnake, apple: Site, stream: &mut Stream) -> Option<Vec<Site>> {
    let mut route = PartialRoute::new(&position.lattice, 0);
    route.copy_from(&position.empty_route);
    for time in 1..=40 {
        let mut exits = position.lattice.exits(route.end(position).site);
        stream.shuffle(&mut exits);
        let site = exits
            .into_iter()
            .find(|&site| route.opens_at(site) <= time)?;
        route.extend(position, site);
        if site == apple {
            return Some(route.steps.iter().map(|step| step.site).collect());
        }
    }
    None
}

#[test]
fn after_any_route_proved_safe_the_tour_survives_adversarial_apples() {
    let mut stream = Stream::new(1);
    let mut taken = 0;
    let mut refused = 0;
    for game in 0..10_000 {
        let grid = SnakeGrid::new(4 + 2 * (game % 3));
        let tail = TAIL_RULES[usize::from(game % 5 > 0)];
        let mut snake = Snake::new(grid, tail, grid.square([1, 2]));
        let CellTree {
            mut position,
            mut tour,
            ..
        } = CellTree::new(&snake);
        let mut safety = safety::SafetyChecker::new(&position.lattice);
        while !snake.fills_board() {
            position.observe(&snake);
            let apple = adversarial_apple(&snake, &position.lattice, &mut stream);
            let site = position.lattice.site(apple);
            let random = random_route(&position, site, &mut stream).filter(|route| {
                let is_safe =
                    tail == Tail::Vacates || safety.is_safe_after(&position, route.iter().copied());
                if is_safe {
                    taken += 1;
                } else {
                    refused += 1;
                }
                is_safe
            });
            let route = random
                .as_deref()
                .unwrap_or_else(|| tour.plan(&position, site));
            assert!(random.is_some() || route.len() <= Tour::MAX_LAPS * grid.area());
            eat(&mut snake, &position.lattice, route, apple);
        }
    }
    assert!(
        taken > 10_000 && refused > 1_000,
        "{taken} taken, {refused} refused"
    );
}

#[test]
fn the_whole_agent_survives_adversarial_apples() {
    let mut stream = Stream::new(2);
    for game in 0..300 {
        let grid = SnakeGrid::new(4 + 2 * (game % 5));
        let mut snake = Snake::new(grid, Tail::Blocks, grid.square([0, 0]));
        let mut agent = CellTree::new(&snake);
        let mut apple = grid.square([3, 3]);
        while !snake.fills_board() {
            if !snake.is_empty(apple) {
                apple = adversarial_apple(&snake, &agent.position.lattice, &mut stream);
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

fn reachable_squares(position: &LatticeSnake, route: &PartialRoute) -> i32 {
    let mut seen = vec![route.end(position).site];
    let mut done = 0;
    while let Some(&site) = seen.get(done) {
        for exit in position.lattice.exits(site) {
            if route.opens_at(exit) == 0 && !seen.contains(&exit) {
                seen.push(exit);
            }
        }
        done += 1;
    }
    seen.len() as i32 - 1
}

#[test]
fn touching_a_face_again_seals_the_pocket_that_a_flood_fill_finds() {
    let grid = SnakeGrid::new(10);
    let mut stream = Stream::new(3);
    let mut pockets = 0;
    for _ in 0..500 {
        // The snake grows at every step, so no site opens again. The walk stops at its first
        // pocket.
        let mut snake = Snake::new(grid, Tail::Blocks, grid.square([stream.below(10), 4]));
        let mut position = LatticeSnake::new(Lattice::new(grid));
        loop {
            position.observe(&snake);
            let lattice = &position.lattice;
            let start = &position.empty_route;
            let exits = lattice.exits(position.head().site);
            let open: Vec<usize> = [STAY, CROSS]
                .into_iter()
                .filter(|&exit| start.opens_at(exits[exit]) == 0)
                .collect();
            let Some(&exit) = open.get(stream.below(open.len().max(1))) else {
                break;
            };
            let mut after = PartialRoute::new(lattice, 0);
            after.copy_from(start);
            after.extend(&position, exits[exit]);
            let sealed =
                (grid.area() - snake.length()) as i32 - 1 - reachable_squares(&position, &after);
            let touched = start.last_on_face(lattice, exit, exits[exit]);
            assert_eq!(sealed > 0, open.len() == 2 && start.opens_at(touched) > 0);
            if sealed > 0 {
                let estimate = start.pocket_size(&position, exit, exits[exit], touched);
                assert!(estimate.abs_diff(sealed) <= 4, "{estimate} for {sealed}");
                pockets += 1;
                break;
            }
            snake.advance(lattice[exits[exit]].square, true);
        }
    }
    assert!(pockets > 400, "{pockets}");
}
