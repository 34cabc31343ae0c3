//! Escapes text for LaTeX, and estimates how wide LaTeX sets it.

use unicode_width::UnicodeWidthChar;

/// The characters that pdfLaTeX can print only through a command, in its default font encoding.
#[rustfmt::skip]
const TEXT_COMMANDS: [(char, &str); 12] = [
    ('\\', r"\textbackslash{}"), ('~', r"\textasciitilde{}"), ('^', r"\textasciicircum{}"),
    ('<', r"\textless{}"), ('>', r"\textgreater{}"), ('|', r"\textbar{}"),
    ('`', r"\textasciigrave{}"), ('"', r"\texttt{\char34}"), ('–', "--"), ('…', r"\dots{}"),
    ('\u{2009}', r"\,"), ('\u{202f}', r"\,"),
];

/// The characters that pdfLaTeX has only in mathematics.
#[rustfmt::skip]
const MATH_COMMANDS: &[(char, &str)] = &[
    ('±', r"\pm"), ('−', "-"), ('×', r"\times"), ('÷', r"\div"), ('·', r"\cdot"), ('⋅', r"\cdot"),
    ('≤', r"\leq"), ('≥', r"\geq"), ('≠', r"\neq"), ('≈', r"\approx"), ('≡', r"\equiv"),
    ('∼', r"\sim"), ('∝', r"\propto"), ('≪', r"\ll"), ('≫', r"\gg"), ('∞', r"\infty"),
    ('√', r"\surd"), ('∑', r"\Sigma"), ('∆', r"\Delta"), ('∈', r"\in"), ('∗', "*"), ('′', "'"),
    ('⌊', r"\lfloor"), ('⌋', r"\rfloor"), ('⌈', r"\lceil"), ('⌉', r"\rceil"), ('ℓ', r"\ell"),
    ('→', r"\to"), ('←', r"\gets"), ('↔', r"\leftrightarrow"), ('⇒', r"\Rightarrow"),
    ('↑', r"\uparrow"), ('↓', r"\downarrow"), ('«', r"\ll"), ('»', r"\gg"), ('°', r"^\circ"),
    ('†', r"^\dagger"), ('‡', r"^\ddagger"), ('§', r"\S"), ('¶', r"\P"), ('µ', r"\mu"),
    ('⁰', "^0"), ('¹', "^1"), ('²', "^2"), ('³', "^3"), ('⁴', "^4"), ('⁵', "^5"), ('⁶', "^6"),
    ('⁷', "^7"), ('⁸', "^8"), ('⁹', "^9"), ('ⁿ', "^n"), ('⁻', "^-"), ('⁺', "^+"),
    ('₀', "_0"), ('₁', "_1"), ('₂', "_2"), ('₃', "_3"), ('₄', "_4"), ('₅', "_5"), ('₆', "_6"),
    ('₇', "_7"), ('₈', "_8"), ('₉', "_9"),
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('ϵ', r"\epsilon"), ('ζ', r"\zeta"), ('η', r"\eta"), ('θ', r"\theta"), ('ι', r"\iota"),
    ('κ', r"\kappa"), ('λ', r"\lambda"), ('μ', r"\mu"), ('ν', r"\nu"), ('ξ', r"\xi"), ('ο', "o"),
    ('π', r"\pi"), ('ρ', r"\rho"), ('σ', r"\sigma"), ('ς', r"\varsigma"), ('τ', r"\tau"),
    ('υ', r"\upsilon"), ('φ', r"\varphi"), ('ϕ', r"\phi"), ('χ', r"\chi"), ('ψ', r"\psi"),
    ('ω', r"\omega"), ('Γ', r"\Gamma"), ('Δ', r"\Delta"), ('Θ', r"\Theta"), ('Λ', r"\Lambda"),
    ('Ξ', r"\Xi"), ('Π', r"\Pi"), ('Σ', r"\Sigma"), ('Υ', r"\Upsilon"), ('Φ', r"\Phi"),
    ('Ψ', r"\Psi"), ('Ω', r"\Omega"), ('\u{2126}', r"\Omega"),
];

/// The Greek capitals that have no command, and the Latin letters that look the same.
const GREEK_LOOKALIKES: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX"];

/// Escapes `text` so that LaTeX prints it literally, even in the default font encoding.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // After `\\` or a rule, these would start an argument.
            '[' | '*' if escaped.is_empty() => escaped.extend(['{', character, '}']),
            // Two of these in a row would form a ligature.
            '-' | ',' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped += &spelling(character),
        }
    }
    escaped.replace("''", "'{}'")
}

fn spelling(character: char) -> String {
    let is_it = |(special, _): &&(char, &str)| *special == character;
    if let Some((_, command)) = TEXT_COMMANDS.iter().find(is_it) {
        return (*command).to_owned();
    }
    if let Some((_, command)) = MATH_COMMANDS.iter().find(is_it) {
        return format!("${command}$");
    }
    let [greek, latin] = GREEK_LOOKALIKES;
    let mut lookalikes = greek.chars().zip(latin.chars());
    let lookalike = lookalikes.find(|&(greek, _)| greek == character);
    lookalike.map_or(character, |(_, latin)| latin).to_string()
}

/// Like [`escape`], but lets a line break inside any word that is wider than `max_width`.
pub fn escape_for_wrapping(text: &str, max_width: f64) -> String {
    /// A long word may break after this many characters.
    const PIECE_CHARS: usize = 4;
    let mut words = Vec::new();
    for word in text.split(' ') {
        if width(word) <= max_width {
            words.push(escape(word));
            continue;
        }
        let characters: Vec<char> = word.chars().collect();
        let pieces = characters.chunks(PIECE_CHARS);
        let pieces: Vec<String> = pieces
            .map(|piece| escape(&String::from_iter(piece)))
            .collect();
        words.push(pieces.join(r"\allowbreak{}"));
    }
    words.join(" ")
}

/// The width of `text` in Computer Modern, in ems. It errs on the wide side.
pub fn width(text: &str) -> f64 {
    text.chars().map(character_width).sum()
}

fn character_width(character: char) -> f64 {
    match character {
        'i' | 'l' | ',' | '.' | ':' | ';' | '!' | '\'' | '[' | ']' | '|' => 0.28,
        ' ' | 'f' | 'j' | '-' => 0.34,
        'r' | 's' | 't' | 'I' | '(' | ')' => 0.4,
        'c' | 'e' | 'z' => 0.45,
        '0'..='9' | 'a' | 'g' | 'o' | '/' | '*' | '_' | '–' => 0.5,
        'm' | '%' | '#' => 0.84,
        'w' => 0.73,
        'a'..='z' => 0.56,
        'M' | 'W' | '—' | '…' | '→' | '←' | '∞' => 1.05,
        _ if character.width() == Some(2) => 1.0,
        _ => 0.79,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_characters_are_escaped() {
        assert_eq!(
            escape(r"[1] 50% a_b \x{y} --"),
            r"{[}1] 50\% a\_b \textbackslash{}x\{y\} -{}-"
        );
        assert_eq!(escape("−1.5 ± 0.2 µs"), r"$-$1.5 $\pm$ 0.2 $\mu$s");
        assert_eq!(escape("α ≤ Θ(n²)"), r"$\alpha$ $\leq$ $\Theta$(n$^2$)");
    }

    /// The widths, in points at 10 pt, are what pdfLaTeX reports.
    #[test]
    fn a_width_is_estimated_a_little_too_wide() {
        for (text, points) in [
            ("1,234.56 ± 0.07", 67.78),
            ("The agent's lead (Elo)", 97.69),
            ("alphabeta.eval", 62.78),
            ("50.78% (0.0 to 3.7)", 83.33),
        ] {
            let ratio = 10.0 * width(text) / points;
            assert!((1.0..1.15).contains(&ratio), "{text}: {ratio}");
        }
    }
}
