//! Tests of growth analysis through its public face.

mod accuracy;
mod algorithms;
mod awkward;
mod claims;

use super::*;

/// One exact value for each size.
fn series(
    noise: Noise,
    sizes: impl IntoIterator<Item = u64>,
    mut value: impl FnMut(f64) -> f64,
) -> Series {
    let repeats = sizes.into_iter().map(|n| (n as f64, vec![value(n as f64)]));
    Series::of_repeats(repeats.collect(), noise)
}

fn counts(sizes: impl IntoIterator<Item = u64>, value: impl FnMut(f64) -> f64) -> Series {
    series(Noise::Count, sizes, value)
}

fn doubling(from: u64, to: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), |n| Some(n * 2)).take_while(move |&n| n <= to)
}

fn judge(claim: &str, series: &Series) -> Judgement {
    claim.parse::<Claim>().unwrap().judge(series, &analyse(series))
}

#[track_caller]
fn expect(series: &Series, verdict: Verdict, claims: &[&str]) {
    for claim in claims {
        let judgement = judge(claim, series);
        assert_eq!(judgement.verdict, verdict, "{claim}: {}", judgement.note);
    }
}
