//! The kernels against the plain game, each other, and a fair die.

use super::lanes::DiceRow;
use super::*;
use crate::games::ladders::board::Board;
use crate::games::ladders::exact::means::Means;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::MAX_FACES;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::state::RaceState;
use crate::games::ladders::testing::{FINISHES, built_in, random_rules, random_track, standard};

fn kernel(setup: &Setup, players: usize, portable: bool) -> Kernel {
    let Board::Track(track) = &setup.board else { panic!("only a track has a kernel") };
    Kernel::new(track, setup.rules, setup.played(), players, portable)
}

fn endings(kernel: &Kernel, games: usize) -> Vec<Option<Ending>> {
    let mut endings = vec![None; games];
    kernel.play(Stream::new(9), games, |game, ending| {
        assert!(endings[game].replace(ending).is_none())
    });
    endings.into_iter().map(|ending| ending.expect("every game is recorded")).collect()
}

/// The classic board under each finish, extra roll and number of players, and then random ones on either side
/// of the vector kernel's limit.
fn races() -> impl Iterator<Item = (Setup, usize)> {
    let classic = (0..24).map(|index| {
        (
            built_in("classic"),
            Rules { finish: FINISHES[index % 3], faces: 6, extra_roll: index >= 12 },
        )
    });
    let mut stream = Stream::new(1);
    let random =
        (0..300).map(move |_| (random_track(&mut stream, 125), random_rules(&mut stream, 20)));
    let setups = classic
        .chain(random)
        .map(|(board, rules)| Setup::new(board, rules, Policy::Optimal).unwrap());
    setups.filter(|setup| Means::of(setup.played()).unwrap().rolls < 1_000.0).zip((1..=4).cycle())
}

/// Each lane's games by the plain rules, numbered as they begin.
fn plain_endings(setup: &Setup, players: usize, games: usize) -> Vec<Option<Ending>> {
    let (model, stretch) = (setup.played(), ROUNDS * players);
    let mut dice = Dice::new(model.faces, &mut Stream::new(9));
    let mut rows: Vec<DiceRow> = Vec::new();
    let mut free_lanes: std::collections::BTreeSet<_> = (0..LANES).map(|lane| (0, lane)).collect();
    let mut next_game = || {
        let (began, lane) = free_lanes.pop_first().unwrap();
        let mut clock = began;
        let roll = |_| {
            while rows.len() <= clock {
                rows.extend(dice.roll());
            }
            clock += 1;
            rows[clock - 1][lane] + 1
        };
        let ending = RaceState::new(model.start, players, 0).play_out(
            model,
            roll,
            &mut Stream::new(0),
            |_, _| {},
        );
        free_lanes.insert((clock.max(began + 1).next_multiple_of(stretch), lane));
        ending
    };
    (0..games).map(|_| next_game()).collect()
}

#[test]
fn both_kernels_play_the_plain_game_roll_for_roll() {
    let mut unfinished = 0;
    for (setup, players) in races() {
        let plain = plain_endings(&setup, players, 500);
        unfinished += plain.iter().filter(|ending| ending.is_none()).count();
        for portable in [true, false] {
            let fast = endings(&kernel(&setup, players, portable), 500);
            assert!(fast == plain, "{players} players, {:?}, {:?}", setup.rules, setup.board);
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
    let mut dice = kernel.first_dice(Stream::new(9));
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
    let setup = standard(built_in("classic"));
    let has_lanes = |portable| {
        kernel(&setup, 2, portable).vectors.and_then(|each| each.lanes::<2, false>()).is_some()
    };
    assert_eq!((has_lanes(false), has_lanes(true)), (is_x86_feature_detected!("avx2"), false));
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
        let (expected, freedom) =
            (counts.iter().sum::<f64>() / counts.len() as f64, counts.len() as f64 - 1.0);
        let chi_squared: f64 =
            counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        assert!(
            chi_squared < freedom + 5.0 * (2.0 * freedom).sqrt(),
            "{faces} faces: {chi_squared}"
        );
    }
}
