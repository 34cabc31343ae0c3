//! The kernels against the plain game, each other, and a fair die.

use super::dice::Dice;
use super::lanes::LANES;
use super::*;
use crate::games::ladders::exact::means::Means;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::{MAX_FACES, Rules};
use crate::games::ladders::state::RaceState;
use crate::games::ladders::testing::{
    FINISHES, built_in, random_house_rules, random_rules, random_track, standard,
};

fn kernel(setup: &Setup, players: usize, portable: bool) -> Kernel {
    Kernel::new(setup, players, portable).unwrap()
}

fn endings(kernel: &Kernel, games: usize) -> Vec<Option<Ending>> {
    let mut endings = vec![None; games];
    kernel.play(Stream::new(9), games, |game, ending| {
        assert!(endings[game].replace(ending).is_none())
    });
    endings
        .into_iter()
        .map(|ending| ending.expect("every game is recorded"))
        .collect()
}

/// The classic board under each finish, extra roll and number of players, and then random ones on either side
/// of the vector kernel's limit.
fn races() -> impl Iterator<Item = (Setup, usize)> {
    let classic = (0..24).map(|index| {
        (
            built_in("classic"),
            Rules {
                finish: FINISHES[index % 3],
                extra_roll: index >= 12,
                ..Rules::STANDARD
            },
        )
    });
    let mut stream = Stream::new(1);
    let random = (0..500).map(move |index| {
        let rules = if index % 2 == 0 {
            random_rules(&mut stream, 20)
        } else {
            random_house_rules(&mut stream)
        };
        (random_track(&mut stream, 125), rules)
    });
    let setups = classic
        .chain(random)
        .map(|(board, rules)| Setup::new(board, rules, Policy::Optimal).unwrap());
    let is_brief = |(setup, players): &(Setup, usize)| {
        let mut race = RaceState::new(setup.allowed.start, *players, 0);
        let mut dice = Stream::new(1);
        race.most_rolls = 2_000;
        race.play_out(
            setup.played(),
            |_| setup.allowed.roll(&mut dice),
            &mut Stream::new(0),
            |_, _| {},
        );
        Means::of(setup.played()).unwrap().rolls < 500.0 && race.so_far.rolls < race.most_rolls
    };
    setups
        .zip([1, 2, 3, 4, 5, 6, 7, 8, 2].into_iter().cycle())
        .filter(is_brief)
}

/// Each lane's games by the plain rules, numbered as they begin.
fn plain_endings(setup: &Setup, players: usize, games: usize) -> Vec<Option<Ending>> {
    let (model, stretch, kernel) = (
        setup.played(),
        stretch(players),
        kernel(setup, players, true),
    );
    let play = |roll: &mut dyn FnMut() -> Throw| {
        RaceState::new(model.start, players, 0).play_out(
            model,
            |_| roll(),
            &mut Stream::new(0),
            |_, _| {},
        )
    };
    if let Engine::Serial(_) = kernel.engine {
        let mut throws = kernel.first_throws(Stream::new(9));
        return (0..games)
            .map(|_| play(&mut || throws.next().unwrap()))
            .collect();
    }
    let mut thrower = Thrower::new(&kernel.codes, Stream::new(9));
    let mut rows: Vec<DiceRow> = Vec::new();
    let mut free_lanes: std::collections::BTreeSet<_> = (0..LANES).map(|lane| (0, lane)).collect();
    let mut next_game = || {
        let (began, lane) = free_lanes.pop_first().unwrap();
        let mut clock = began;
        let ending = play(&mut || {
            while rows.len() <= clock {
                rows.extend(thrower.roll().chunks_exact(stretch).flatten());
            }
            clock += 1;
            kernel.codes.throws[usize::from(rows[clock - 1][lane])].unwrap()
        });
        free_lanes.insert((clock.max(began + 1).next_multiple_of(stretch), lane));
        ending
    };
    (0..games).map(|_| next_game()).collect()
}

#[test]
fn all_kernels_play_the_plain_game_roll_for_roll() {
    let mut unfinished = 0;
    for (setup, players) in races() {
        let plain = plain_endings(&setup, players, 300);
        unfinished += plain.iter().filter(|ending| ending.is_none()).count();
        let kernels = [
            Kernel {
                pairs: None,
                ..kernel(&setup, players, true)
            },
            kernel(&setup, players, true),
            #[cfg(target_arch = "x86_64")]
            Kernel {
                wide: None,
                ..kernel(&setup, players, false)
            },
            kernel(&setup, players, false),
        ];
        for kernel in kernels {
            let fast = endings(&kernel, 300);
            assert!(
                fast == plain,
                "{players} players, {:?}, {:?}",
                setup.rules,
                setup.board
            );
        }
    }
    assert!(unfinished > 0);
}

#[test]
fn a_game_is_the_same_however_many_follow_it() {
    let kernel = kernel(&standard(built_in("classic")), 2, false);
    let all = endings(&kernel, 5_000);
    for games in [0, 1, 127, 129, 1_000] {
        assert_eq!(endings(&kernel, games), all[..games]);
    }
}

#[test]
fn the_first_dice_are_those_of_the_first_game() {
    let setup = standard(built_in("classic"));
    let kernel = kernel(&setup, 3, false);
    let mut dice = kernel.first_throws(Stream::new(9));
    let replayed = RaceState::new(0, 3, 0).play_out(
        setup.played(),
        |_| dice.next().unwrap(),
        &mut Stream::new(0),
        |_, _| {},
    );
    assert_eq!([replayed], endings(&kernel, 1)[..]);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_classic_board_takes_the_vector_kernel_where_there_is_one() {
    let changes: [fn(&mut Rules); _] = [
        |_| {},
        |it| it.dice = 3,
        |it| it.spinner = vec![1, 2, 8],
        |it| (it.dice, it.enter) = (2, 7),
    ];
    for change in changes {
        let mut rules = Rules::STANDARD;
        change(&mut rules);
        let setup = Setup::new(built_in("classic"), rules, Policy::Optimal).unwrap();
        let has_lanes = |portable| {
            let kernel = kernel(&setup, 8, portable);
            kernel.proof.and(kernel.bytes).is_some()
        };
        assert_eq!(
            (has_lanes(false), has_lanes(true)),
            (is_x86_feature_detected!("avx2"), false)
        );
    }
}

#[test]
fn each_throw_comes_as_often_as_its_ways_say() {
    let mut stream = Stream::new(4);
    for rules in (0..40).map(|_| random_house_rules(&mut stream)) {
        let codes = Codes::new(&rules, &rules.throws()).unwrap();
        let (mut thrower, mut counts) = (
            Thrower::new(&codes, Stream::new(5)),
            vec![0.0; codes.throws.len()],
        );
        for _ in 0..20 {
            thrower
                .roll()
                .as_flattened()
                .iter()
                .for_each(|&code| counts[usize::from(code)] += 1.0);
        }
        let ways = Vec::from_iter(
            codes
                .throws
                .iter()
                .map(|it| it.map_or(0.0, |it| f64::from(it.ways))),
        );
        let per_way = counts.iter().sum::<f64>() / ways.iter().sum::<f64>();
        for (count, ways) in counts.iter().zip(ways) {
            assert!(
                (count - ways * per_way).abs() <= 5.0 * (ways * per_way).sqrt(),
                "{rules:?}"
            );
        }
    }
}

/// Neighbouring lanes take their dice from one word, so pairs are where a flaw would show.
#[test]
fn every_pair_of_faces_is_equally_likely() {
    for faces in [2, 6, 7, 9, 20, 91, MAX_FACES] {
        let mut dice = Dice::new(faces, &mut Stream::new(2));
        let mut counts = vec![0.0; usize::from(faces).pow(2)];
        for _ in 0..200 {
            for &[first, second] in dice.roll().as_flattened().as_chunks().0 {
                counts[usize::from(first) * usize::from(faces) + usize::from(second)] += 1.0;
            }
        }
        let (expected, freedom) = (
            counts.iter().sum::<f64>() / counts.len() as f64,
            counts.len() as f64 - 1.0,
        );
        let chi_squared: f64 = counts
            .iter()
            .map(|count| (count - expected).powi(2) / expected)
            .sum();
        assert!(
            chi_squared < freedom + 5.0 * (2.0 * freedom).sqrt(),
            "{faces} faces: {chi_squared}"
        );
    }
}
