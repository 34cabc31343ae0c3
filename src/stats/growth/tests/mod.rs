//! Tests of growth analysis through its public face.

mod accuracy;
mod algorithms;
mod awkward;
mod claims;
mod sizes;
mod timings;

use super::*;

struct Data {
    measurements: Vec<Measurement>,
    noise: Noise,
    sizes: Vec<Size>,
}

impl Claim {
    fn ln_curve(&self, sizes: &[f64]) -> Option<f64> {
        self.formula.as_ref().map(|formula| formula.ln_at(sizes))
    }
}

impl Data {
    fn of_repeats(noise: Noise, repeats: impl IntoIterator<Item = (f64, Vec<f64>)>) -> Data {
        let mean =
            |(n, values): (f64, Vec<f64>)| Measurement::of(vec![n], values.into_iter(), Stat::Mean);
        let sizes = vec![Size { name: "n".into(), limit: None }];
        Data { measurements: repeats.into_iter().map(mean).collect(), noise, sizes }
    }

    fn judge(&self, claim: &str) -> Finding {
        let names: Vec<&String> = self.sizes.iter().map(|size| &size.name).collect();
        let claim = Claim::parse(claim, &names).unwrap();
        Finding::of(&self.measurements, self.noise, &self.sizes, Some(&claim))
    }

    fn growth(&self) -> Growth {
        Finding::of(&self.measurements, self.noise, &self.sizes, None).growth().clone()
    }

    #[track_caller]
    fn expect(&self, verdict: Verdict, claims: &[&str]) -> &Self {
        for claim in claims {
            let finding = self.judge(claim);
            assert_eq!(finding.verdict, Some(verdict), "{claim}: {}", finding.note);
        }
        self
    }

    #[track_caller]
    fn says(&self, claim: &str, words: &str) -> &Self {
        let note = self.judge(claim).note;
        assert!(note.contains(words), "{claim}: {note}");
        self
    }
}

/// One exact value for each size.
fn exact(
    noise: Noise,
    sizes: impl IntoIterator<Item = u64>,
    mut value: impl FnMut(f64) -> f64,
) -> Data {
    Data::of_repeats(noise, sizes.into_iter().map(|n| (n as f64, vec![value(n as f64)])))
}

fn counts(sizes: impl IntoIterator<Item = u64>, value: impl FnMut(f64) -> f64) -> Data {
    exact(Noise::Count, sizes, value)
}

fn doubling(from: u64, to: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(from), |n| Some(n * 2)).take_while(move |&n| n <= to)
}
