//! Claims about two sizes.

use super::Verdict::{Inconclusive, Refuted, Supported};
use super::*;

fn graphs(sizes: impl IntoIterator<Item = (u64, u64)>, cost: fn(f64, f64) -> f64) -> TestSeries {
    let measurement = |(v, e): (u64, u64)| Measurement {
        sizes: vec![v as f64, e as f64],
        value: cost(v as f64, e as f64),
        error: 0.0,
    };
    let names = ["v", "e"].map(Size::named);
    TestSeries {
        measurements: sizes.into_iter().map(measurement).collect(),
        noise: Noise::Count,
        sizes: names.into(),
    }
}

fn grid(cost: fn(f64, f64) -> f64) -> TestSeries {
    graphs(
        doubling(16, 1024).flat_map(|v| doubling(64, 2048).map(move |e| (v, e))),
        cost,
    )
}

#[test]
fn a_sum_holds_whatever_the_weights_of_its_terms() {
    for search in [
        grid(|v, e| 900.0 + 50.0 * v + e),
        grid(|v, e| v + 300.0 * e),
    ] {
        search.expect(
            Supported,
            &["Θ(V + E)", "O(V E)", "O((V+E) log V)", "Θ(max(V, E))"],
        );
        search.expect(Refuted, &["O(V)", "O(E)", "Θ(V*E)", "Θ(V + E^2)"]);
    }
}

#[test]
fn only_the_diagonal_tells_a_product_from_a_sum() {
    let product = grid(|v, e| v * e);
    product
        .expect(Supported, &["Θ(V E)"])
        .expect(Refuted, &["O(V + E)"]);
    product.says("O(V + E)", "With v = n, e = 4n, the cost grows as n^2.");
}

#[test]
fn a_log_factor_on_one_size_is_seen() {
    let dijkstra = grid(|v, e| (3.0 * v + e) * v.log2());
    dijkstra
        .expect(Supported, &["Θ((V + E) log V)"])
        .expect(Refuted, &["O(V + E)"]);
}

#[test]
fn sizes_that_only_grow_together_can_refute_a_claim_and_not_support_it() {
    let sparse = graphs(doubling(16, 1024).map(|v| (v, 4 * v)), |v, e| v + e);
    sparse
        .expect(Inconclusive, &["O(V + E)"])
        .says("O(V + E)", "always change together");
    sparse.expect(Refuted, &["O(log V + log E)"]);
}

#[test]
fn sizes_off_any_grid_are_judged_against_the_claimed_curve() {
    let mut stream = Stream::new(1);
    let mut size = || (8.0 * 2000_f64.powf(stream.unit())) as u64;
    let sizes: Vec<_> = (0..150).map(|_| (size(), size())).collect();
    graphs(sizes.clone(), |v, e| 3.0 * v + 2.0 * e).expect(Supported, &["O(V + E)"]);
    assert_ne!(
        graphs(sizes.clone(), |v, _| v).judge("Θ(V + E)").verdict,
        Some(Supported)
    );
    graphs(sizes, |v, e| v * v + e * e).expect(Refuted, &["O(V + E)"]);
}
