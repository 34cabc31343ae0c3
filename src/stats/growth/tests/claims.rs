//! Claims are read as people write them, and anything else is refused.

use super::super::claim::Bound;
use super::*;
use crate::random::Stream;

fn meaning(text: &str) -> (Bound, String) {
    let claim: Claim = text.parse().unwrap();
    assert_eq!(claim.to_string(), text.trim());
    (claim.bound, claim.curve())
}

#[test]
fn every_spelling_of_a_curve_means_the_same() {
    let spellings: [(&str, &[&str]); 9] = [
        ("1", &["O(1)", " O ( 1 ) "]),
        ("log n", &["O(log n)", "O(logN)", "O(lg(n))", "O(ln n)", "O(log₂ n)", "O(log_2(n))"]),
        ("sqrt n", &["O(sqrt(n))", "O(√n)", "O(n^0.5)", "O(n^(1/2))"]),
        (
            "n log n",
            &["O(n*log(n))", "O(nlogn)", "O(N·log N)", r"$\mathcal{O}(n \log n)$", "O(log(n) n)"],
        ),
        ("n^1.5", &["O(n sqrt n)", "O(n^{3/2})"]),
        ("n^2", &["O(N^2)", "O(n²)", "O(n**2)", "O(n*n)", "O(V^2)"]),
        ("n^2 log n", &["O(n^2 log n)", "O(n²lg n)"]),
        ("2^n", &["O(2^n)", "O(2ⁿ)", "O(2**N)", "O(2^{d})"]),
        ("exponential", &["O(b^d)", "O(c^n)"]),
    ];
    for (curve, texts) in spellings {
        for text in texts {
            assert_eq!(meaning(text), (Bound::Upper, curve.to_owned()), "{text}");
        }
    }
}

#[test]
fn bounds_are_named_in_either_alphabet() {
    for text in ["Θ(n)", "θ(n)", "Theta(n)", "theta(n lg n)", r"\Theta(n)", "Exponential"] {
        assert_eq!(meaning(text).0, Bound::Tight, "{text}");
    }
    for text in ["Ω(n)", "Omega(n)", "omega(e^n)"] {
        assert_eq!(meaning(text).0, Bound::Lower, "{text}");
    }
}

#[test]
fn a_claim_we_cannot_judge_is_refused_with_those_we_can() {
    let claims = [
        "",
        "n^2",
        "o(n)",
        "O()",
        "O(n",
        "O(n!)",
        "O(n^5)",
        "O(n^k)",
        "O(n^n)",
        "O(n*m)",
        "O(n log k)",
        "O(n + 1)",
        "O(log log n)",
        "O(log^2 n)",
        "O(log(n)^2)",
        "O(n 2^n)",
        "O(2^(n/2))",
        "O(1^n)",
        "O(0.5^n)",
        "O(n/log n)",
    ];
    for claim in claims {
        let refusal = claim.parse::<Claim>().expect_err(claim);
        assert!(refusal.contains("1, log n, sqrt n, n, n log n, n^1.5, n^2"), "{refusal}");
    }
}

#[test]
fn the_claimed_curve_is_given_by_its_logarithm() {
    let curve = |claim: &str, n| {
        claim.parse::<Claim>().unwrap().ln_curve(n).map(|ln| libm::exp(ln).round())
    };
    assert_eq!(curve("O(n^2 log n)", 8.0), Some(192.0));
    assert_eq!(curve("O(3^n)", 4.0), Some(81.0));
    assert_eq!(curve("O(log n)", 1.0), Some(1.0));
    assert_eq!(curve("exponential", 4.0), None);
}

#[test]
fn no_text_makes_the_parser_panic() {
    const PIECES: [&str; 14] =
        ["n", "2", "^", "(", ")", "log", "sqrt", "*", "/", ".", "²", "é", "İ", "0"];
    let mut stream = Stream::new(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let formula: String =
            (0..stream.below(6)).map(|_| PIECES[stream.below(PIECES.len())]).collect();
        if let Ok(claim) = format!("O({formula})").parse::<Claim>() {
            assert!(claim.ln_curve(3.0).is_some_and(f64::is_finite), "{claim}");
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
