//! Claims are read as people write them, and anything else is refused.

use super::super::claim::Bound;
use super::*;

fn one(text: &str) -> Result<Claim, String> {
    Claim::parse(text, &["side"])
}

#[track_caller]
fn assert_value(claim: Result<Claim, String>, sizes: &[f64], right: f64) {
    let claim = claim.unwrap();
    let value = claim.ln_curve(sizes).unwrap().exp();
    assert!(
        (value / right - 1.0).abs() < 1e-9,
        "{claim} is {value}, not {right}"
    );
}

#[test]
fn every_spelling_of_a_curve_has_its_value_at_16() {
    let spellings: [(f64, &[&str]); 16] = [
        (1.0, &["O(1)", " O ( 1 ) "]),
        (
            2.0,
            &["O(log log n)", "O(loglogn)", "O(log_4 n)", "O(lg(lg(n)))"],
        ),
        (
            4.0,
            &[
                "O(log n)",
                "O(logN)",
                "O(lg(n))",
                "O(log₂ n)",
                "O(log_2(n))",
                "O(log_{2} n)",
            ],
        ),
        (
            4.0,
            &[
                "O(sqrt(n))",
                "O(√n)",
                "O(n^0.5)",
                "O(n^(1/2))",
                "O(n^1/2)",
                "O(n/log n)",
            ],
        ),
        (
            16.0,
            &[
                "O(E)",
                "O(|V|)",
                "O(side)",
                "O(log^2 n)",
                "O(log(n)^2)",
                "O(log²n)",
                "O((log n)^2)",
            ],
        ),
        (
            64.0,
            &[
                "O(n*log(n))",
                "O(nlogn)",
                "O(N·log N)",
                r"$\mathcal{O}(n \log n)$",
                "O(log(n) n)",
            ],
        ),
        (
            64.0,
            &[
                "O(n sqrt n)",
                "O(n^{3/2})",
                "O(n^3/2)",
                "O(E log E)",
                "O(4n)",
            ],
        ),
        (81.0, &["O(n^log2(3))", "O(n^(lg 3))", r"O(n^{\log_2 3})"]),
        (120.0, &["O(n(n-1)/2)", "O(n^2/2 - n/2)"]),
        (
            256.0,
            &[
                "O(N^2)",
                "O(n²)",
                "O(n**2)",
                "O(n*n)",
                "O(E^2)",
                "O(2^(n/2))",
                "O(n log^2 n)",
            ],
        ),
        (1024.0, &["O(n^2 log n)", "O(n²lg n)", "O(n^2logn)"]),
        (
            65_536.0,
            &["O(2^n)", "O(2ⁿ)", "O(2**N)", "O(2^{d})", "O(n^4)"],
        ),
        (1_048_576.0, &["O(n 2^n)", "O(n2^n)", "O(2^n n)", "O(n·2ⁿ)"]),
        (16_777_216.0, &["O(n^2 2^n)", "O(n²2ⁿ)"]),
        (8_886_110.520_507_872, &["O(e^n)", "O(exp(n))", "O(e^(n))"]),
        (20_922_789_888_000.0, &["O(n!)", "O(n (n-1)!)"]),
    ];
    for (value, texts) in spellings {
        texts
            .iter()
            .for_each(|text| assert_value(one(text), &[16.0], value));
    }
}

#[test]
fn an_exponential_may_leave_its_base_open() {
    for text in [
        "O(b^d)",
        "O(c^n)",
        "O(k^{m})",
        "exponential",
        "Theta(exponential)",
    ] {
        assert_eq!(one(text).unwrap().ln_curve(&[4.0]), None, "{text}");
    }
}

#[test]
fn a_curve_can_be_divided_by_at_a_size_of_one() {
    for text in ["O(log n)", "O(n log log n)", "O(n(n-1))"] {
        assert_value(one(text), &[1.0], 1.0);
    }
}

#[test]
fn several_sizes_go_by_their_names_in_any_case() {
    let cases = [
        ("O(V + E)", 10.0),
        ("O((v+e) log V)", 30.0),
        ("O(VE)", 16.0),
        ("O(e^v)", 256.0),
        ("O(min(V, E))", 2.0),
    ];
    for (text, value) in cases {
        assert_value(Claim::parse(text, &["V", "e"]), &[8.0, 2.0], value);
    }
    assert_value(Claim::parse("O(b^d)", &["b", "d"]), &[3.0, 4.0], 81.0);
    assert_value(
        Claim::parse("O(rows log cols)", &["rows", "cols"]),
        &[3.0, 4.0],
        6.0,
    );
    let refusal = Claim::parse("O(n + E)", &["v", "e"]).unwrap_err();
    assert!(
        refusal.ends_with("n is not one of the sizes, which are v, e"),
        "{refusal}"
    );
}

#[test]
fn bounds_are_named_in_either_alphabet() {
    for text in [
        "Θ(n)",
        "θ(n)",
        "Theta(n)",
        "theta(n lg n)",
        r"\Theta(n)",
        "Exponential",
    ] {
        assert_eq!(one(text).unwrap().bound, Bound::Tight, "{text}");
    }
    for text in ["Ω(n)", "Omega(n)", "omega(e^n)"] {
        assert_eq!(one(text).unwrap().bound, Bound::Lower, "{text}");
    }
}

#[test]
fn a_claim_that_cannot_be_judged_is_refused_with_the_reason() {
    let long = format!("O({}n{})", "(".repeat(500), ")".repeat(500));
    let cases = [
        ("", "write O(f)"),
        ("n^2", "write O(f)"),
        ("O(n", "write O(f)"),
        ("o(n)", "use a capital"),
        ("O()", "ends too soon"),
        ("O((n)", "\")\" is missing"),
        ("O(n % 2)", "formula: \"% 2\""),
        ("O(n^k)", "the letters n and k"),
        ("O(n*m)", "the letters n and m"),
        ("O(2^2n)", "put brackets"),
        ("O(n log* n)", "leave it out"),
        ("O(0.5^n)", "falls to 0"),
        ("O(1/n)", "falls to 0"),
        ("O(0)", "zero or negative"),
        ("O(2^2^n)", "too steep"),
        (&long, "200 characters"),
    ];
    for (claim, reason) in cases {
        let refusal = one(claim).expect_err(claim);
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    const PIECES: [&str; 19] = [
        "n", "2", "^", "(", ")", "log", "sqrt", "*", "/", ".", "²", "é", "İ", "0", "e", "!", "-",
        "max(", ",",
    ];
    let mut stream = Stream::new(1);
    let mut accepted = 0;
    for _ in 0..30_000 {
        let formula: String = (0..stream.below(7))
            .map(|_| PIECES[stream.below(PIECES.len())])
            .collect();
        if let Ok(claim) = one(&format!("O({formula})")) {
            assert!(
                claim.ln_curve(&[3.0]).is_some_and(f64::is_finite),
                "{claim}"
            );
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}

#[test]
fn the_curve_of_a_claim_in_latex_has_none_of_its_brackets() {
    assert_eq!(one(r"\Theta\left( n^2 \right)").unwrap().curve(), "n^2");
}
