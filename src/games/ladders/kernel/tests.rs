//! Tests of each kernel against the reference simulation, and of the dice against a fair die.

use std::io::Write;

use super::dice::Dice;
use super::lanes::LANES;
use super::*;
use crate::games::ladders::exact::means::SoloMeans;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::{MAX_FACES, RaceRules};
use crate::games::ladders::state::RaceState;
use crate::games::ladders::testing::{
    FINISHES, built_in, random_house_rules, random_rules, random_track, standard,
};

fn kernel(setup: &RaceSetup, players: usize, portable: bool) -> Kernel {
    Kernel::new(setup, players, portable).unwrap()
}

/// The lengths of games `0..games`, checking that each is recorded exactly once.
fn endings(kernel: &Kernel, games: usize) -> Vec<Option<RaceLength>> {
    let mut endings = vec![None; games];
    kernel.play(Stream::new(9), games, |game, ending| {
        assert!(endings[game].replace(ending).is_none())
    });
    endings
        .into_iter()
        .map(|ending| ending.expect("every game is recorded"))
        .collect()
}

/// Setups with their numbers of players: the classic board under each finish and extra-roll rule,
/// and then random tracks on both sides of the vector kernels' size limit.
fn races() -> impl Iterator<Item = (RaceSetup, usize)> {
    let classic = (0..24).map(|index| {
        (
            built_in("classic"),
            RaceRules {
                finish: FINISHES[index % 3],
                extra_roll: index >= 12,
                ..RaceRules::STANDARD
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
        .map(|(board, rules)| RaceSetup::new(board, rules, Policy::Optimal).unwrap());

    setups
        .zip([1, 2, 3, 4, 5, 6, 7, 8, 2].into_iter().cycle())
        .filter(|(setup, players)| is_short(setup, *players))
}

/// Whether races are short enough for a test to play hundreds of them.
fn is_short(setup: &RaceSetup, players: usize) -> bool {
    let mut race = RaceState::new(setup.allowed.start, players, 0);
    let mut dice = Stream::new(1);
    race.max_rolls = 2_000;
    race.play_out(
        setup.played(),
        |_| setup.allowed.roll(&mut dice),
        &mut Stream::new(0),
        |_, _| {},
    );
    SoloMeans::solve(setup.played()).unwrap().rolls < 500.0 && race.so_far.rolls < race.max_rolls
}

/// Plays each lane's games with the reference simulation, numbering them as they begin.
fn reference_endings(setup: &RaceSetup, players: usize, games: usize) -> Vec<Option<RaceLength>> {
    let model = setup.played();
    let stretch = stretch(players);
    let kernel = kernel(setup, players, true);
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
    let mut code_source = CodeSource::new(&kernel.codes, Stream::new(9));
    let mut rows: Vec<DiceRow> = Vec::new();
    let mut free_lanes: std::collections::BTreeSet<_> = (0..LANES).map(|lane| (0, lane)).collect();
    let mut next_game = || {
        let (began, lane) = free_lanes.pop_first().unwrap();
        let mut clock = began;
        let ending = play(&mut || {
            while rows.len() <= clock {
                rows.extend(code_source.roll().chunks_exact(stretch).flatten());
            }
            clock += 1;
            kernel.codes.throws[usize::from(rows[clock - 1][lane])].unwrap()
        });
        free_lanes.insert((clock.max(began + 1).next_multiple_of(stretch), lane));
        ending
    };
    (0..games).map(|_| next_game()).collect()
}

/// Checks a kernel against the reference simulation, roll for roll, on every test race for which
/// `build` returns one.
fn assert_matches_reference(build: impl Fn(&RaceSetup, usize) -> Option<Kernel>) {
    const GAMES: usize = 300;
    let mut races_checked = 0;
    let mut unfinished = 0;
    for (setup, players) in races() {
        let Some(kernel) = build(&setup, players) else {
            continue;
        };
        let expected = reference_endings(&setup, players, GAMES);
        assert!(
            endings(&kernel, GAMES) == expected,
            "{players} players, {:?}, {:?}",
            setup.rules,
            setup.board
        );
        races_checked += 1;
        unfinished += expected.iter().filter(|ending| ending.is_none()).count();
    }
    assert!(
        races_checked >= 50,
        "only {races_checked} races use this kernel"
    );
    assert!(unfinished > 0, "no game ended in a trap");
}

/// Reports that the current test was skipped because the processor lacks `feature`.
///
/// Rust cannot mark a test as ignored at run time. The test runner hides `eprintln!` output from
/// tests that pass, so this writes to the standard error stream directly.
fn report_skipped(feature: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a kernel test");
    let line = format!("\nSKIPPED {test}: this processor lacks {feature}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

#[test]
fn the_table_and_serial_kernels_match_the_reference() {
    assert_matches_reference(|setup, players| {
        Some(Kernel {
            pairs: None,
            automaton: None,
            ..kernel(setup, players, true)
        })
    });
}

#[test]
fn the_pair_kernel_matches_the_reference() {
    assert_matches_reference(|setup, players| {
        Some(kernel(setup, players, true)).filter(|kernel| kernel.pairs.is_some())
    });
}

#[test]
fn the_automaton_matches_the_reference_across_its_segments() {
    // On the classic board, this many games take more than one round of segments.
    const GAMES: usize = 10_000;
    let mut stream = Stream::new(4);
    let mut races_checked = 0;
    for index in 0..60 {
        let rules = RaceRules {
            capture: true,
            finish: FINISHES[index % 3],
            enter: [0, 6][index % 2],
            ..RaceRules::STANDARD
        };
        let board = match index {
            0..6 => built_in("classic"),
            _ => random_track(&mut stream, 100),
        };
        let setup = RaceSetup::new(board, rules, Policy::Optimal).unwrap();
        let kernel = kernel(&setup, 2, true);
        if kernel.automaton.is_some() && is_short(&setup, 2) {
            let expected = reference_endings(&setup, 2, GAMES);
            assert!(endings(&kernel, GAMES) == expected, "{:?}", setup.board);
            races_checked += 1;
        }
    }
    assert!(races_checked >= 20, "only {races_checked} races");
}

/// Tracks that are too large for the AVX2 lanes still use AVX2 dice, so every race is checked.
#[test]
fn the_avx2_kernel_matches_the_reference() {
    #[cfg(target_arch = "x86_64")]
    if avx2::Avx2Proof::detect().is_some() {
        return assert_matches_reference(|setup, players| {
            Some(Kernel {
                avx512: None,
                ..kernel(setup, players, false)
            })
        });
    }
    report_skipped("AVX2");
}

#[test]
fn the_avx512_kernel_matches_the_reference() {
    #[cfg(target_arch = "x86_64")]
    if avx512::Avx512Proof::detect().is_some() {
        return assert_matches_reference(|setup, players| {
            Some(kernel(setup, players, false)).filter(suits_avx512)
        });
    }
    report_skipped("AVX-512 (BW and VBMI)");
}

/// Whether a kernel's track and rules are ones that the AVX-512 lanes play.
#[cfg(target_arch = "x86_64")]
fn suits_avx512(kernel: &Kernel) -> bool {
    matches!(kernel.engine, Engine::Lanes(_))
        && kernel.bytes.is_some()
        && kernel.codes.first_extra_roll_code.is_none()
}

/// This runs on any x86-64 processor, so the AVX-512 test's inputs are checked even where that test
/// is skipped.
#[cfg(target_arch = "x86_64")]
#[test]
fn the_races_that_suit_avx512_match_the_reference_without_it() {
    assert_matches_reference(|setup, players| {
        Some(kernel(setup, players, true)).filter(suits_avx512)
    });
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
    let changes: [fn(&mut RaceRules); _] = [
        |_| {},
        |rules| rules.dice = 3,
        |rules| rules.spinner = vec![1, 2, 8],
        |rules| (rules.dice, rules.enter) = (2, 7),
    ];
    for change in changes {
        let mut rules = RaceRules::STANDARD;
        change(&mut rules);
        let setup = RaceSetup::new(built_in("classic"), rules, Policy::Optimal).unwrap();
        let has_lanes = |portable| {
            let kernel = kernel(&setup, 8, portable);
            kernel.avx2.and(kernel.bytes).is_some()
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
        let mut code_source = CodeSource::new(&codes, Stream::new(5));
        let mut counts = vec![0.0; codes.throws.len()];
        for _ in 0..20 {
            for &code in code_source.roll().as_flattened().iter() {
                counts[usize::from(code)] += 1.0;
            }
        }
        let ways: Vec<_> = codes
            .throws
            .iter()
            .map(|throw| throw.map_or(0.0, |throw| f64::from(throw.ways)))
            .collect();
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
        let expected = counts.iter().sum::<f64>() / counts.len() as f64;
        let degrees_of_freedom = counts.len() as f64 - 1.0;
        let chi_squared: f64 = counts
            .iter()
            .map(|count| (count - expected).powi(2) / expected)
            .sum();
        assert!(
            chi_squared < degrees_of_freedom + 5.0 * (2.0 * degrees_of_freedom).sqrt(),
            "{faces} faces: {chi_squared}"
        );
    }
}
