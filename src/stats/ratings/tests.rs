//! Tests of the ratings against published figures and by simulation.

use super::*;
use crate::support::random::Stream;

fn pairing(players: [usize; 2], scores: Vec<f32>) -> PairingScores {
    let known = scores
        .iter()
        .filter(|score| !score.is_nan())
        .map(|&score| f64::from(score));
    let count = known.clone().count() as u64;
    PairingScores {
        players,
        count,
        score: known.sum::<f64>() / count as f64,
        scores,
        distinct: None,
    }
}

fn half_width(rating: &Estimate) -> f64 {
    (rating.high.unwrap() - rating.low.unwrap()) / 2.0
}

/// Ordo gives the same ratings with `-z 200.24`.
#[test]
fn independent_games_give_the_published_ratings() {
    let results = [
        ([0, 1], [45, 30, 25]),
        ([0, 2], [60, 20, 20]),
        ([0, 3], [75, 15, 10]),
        ([1, 2], [40, 30, 30]),
        ([1, 3], [55, 25, 20]),
        ([2, 3], [50, 20, 30]),
    ];
    let on_separate_trials =
        |(index, (players, [wins, draws, losses])): (usize, (_, [usize; 3]))| {
            let scores = [
                vec![f32::NAN; 100 * index],
                vec![1.0; wins],
                vec![0.5; draws],
                vec![0.0; losses],
            ];
            pairing(players, scores.concat())
        };
    let pairings: Vec<PairingScores> = results
        .into_iter()
        .enumerate()
        .map(on_separate_trials)
        .collect();
    let published = [
        (118.51, 27.74),
        (22.87, 26.02),
        (-27.74, 26.77),
        (-113.64, 28.01),
    ];
    // Those intervals have the normal quantile, and the population's variance.
    let widening = 1.963_93 / 1.959_96 * (600.0f64 / 599.0).sqrt();
    for (rating, (value, margin)) in rate(4, &pairings, None).iter().zip(published) {
        assert!((rating.value.unwrap() - value).abs() < 0.006, "{rating:?}");
        assert!(
            (half_width(rating) / widening - margin).abs() < 0.01,
            "{rating:?}"
        );
    }
    let anchored = rate(4, &pairings, Some(3));
    assert!((anchored[0].value.unwrap() - 232.15).abs() < 0.01);
    assert_eq!(
        (anchored[3].value, half_width(&anchored[3])),
        (Some(0.0), 0.0)
    );
}

#[test]
fn intervals_cover_where_an_opening_suits_a_player_in_all_its_pairings() {
    let mut stream = Stream::new(1);
    let mut covered = 0;
    for _ in 0..1_000 {
        let form: Vec<[f64; 4]> = (0..40)
            .map(|_| [(); 4].map(|()| 600.0 * stream.unit()))
            .collect();
        let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(|[a, b]| {
            let mut wins = |form: &[f64; 4]| stream.unit() < elo::expected(form[a] - form[b]);
            let score = |form| f32::from(u8::from(wins(form)) + u8::from(wins(form))) / 2.0;
            pairing([a, b], form.iter().map(score).collect())
        });
        let rating = rate(4, &pairings, None)[0];
        covered += u32::from(rating.value.unwrap().abs() <= half_width(&rating));
    }
    assert!((930..=970).contains(&covered), "{covered}");
}

#[test]
fn a_clean_sweep_has_a_bound_and_leaves_the_rest_their_ratings() {
    let sweep = vec![1.0; 50];
    let close = [1.0, 0.5, 0.5, 0.0].repeat(10);
    let pairings = [
        pairing([0, 1], sweep.clone()),
        pairing([0, 2], sweep.clone()),
        pairing([1, 2], close),
    ];
    for anchor in [None, Some(0)] {
        let ratings = rate(4, &pairings, anchor);
        // Wilson's interval for 100 of 100 starts at 0.963.
        assert!(ratings[0].value.or(ratings[0].high).is_none());
        assert!((ratings[0].low.unwrap() - 566.2).abs() < 0.1);
        assert!(ratings[1].value.unwrap().abs() < 1e-9 && half_width(&ratings[1]) > 10.0);
        assert!(
            ratings[3]
                .value
                .or(ratings[3].low)
                .or(ratings[3].high)
                .is_none()
        );
    }
    let two = rate(2, &[pairing([0, 1], sweep)], None);
    assert!(two[0].value.or(two[1].value).is_none() && two[0].low > Some(200.0));
    assert_eq!(two[0].low.map(|low| -low), two[1].high);
}

#[test]
fn repeated_pairs_and_equal_scores_give_no_false_certainty() {
    let all_draws = || pairing([0, 1], vec![0.5; 500]);
    let [varied, copied] = [
        all_draws(),
        PairingScores {
            distinct: Some(1),
            ..all_draws()
        },
    ]
    .map(|pairing| half_width(&rate(2, &[pairing], Some(0))[1]));
    assert!(
        (25.0..35.0).contains(&varied) && copied > 600.0,
        "{varied} {copied}"
    );
}
