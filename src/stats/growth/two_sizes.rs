//! Names the class of a cost in two sizes, such as n*m or v + e, from its class along each line.

use itertools::iproduct;

use super::analysis::Growth;
use super::finding::Finding;
use super::formula::Formula;
use super::formula_text::number_text;
use super::lines::Line;
use super::parse;

/// The curves in one size from which the candidates are built. `#` stands for the size.
const FACTORS: [&str; 5] = ["#", "log(#)", "#*log(#)", "#^2", "#^3"];

/// A class in two sizes.
pub struct JointClass {
    /// The class, such as `n*m`.
    pub name: String,
    /// The class times its coefficient at the largest sizes, such as `2.5*(n + m)`.
    pub formula: String,
}

impl Finding {
    /// The simplest class in the two `sizes` that agrees with the best class of every line.
    pub fn joint_class(&self, sizes: &[String]) -> Option<JointClass> {
        let [a, b] = sizes else { return None };
        let lower_case = [a.to_lowercase(), b.to_lowercase()];
        if self.lines.len() < 2 {
            return None;
        }
        for name in candidates(a, b) {
            let curve = parse::formula(&parse::plain(&name), &lower_case).ok()?;
            if self
                .lines
                .iter()
                .all(|(line, growth)| agrees(&curve, line, growth))
            {
                let (line, _) = self.steepest();
                let last = line.series.points().last()?;
                let coefficient = last.value / libm::exp(curve.along(&line.path).ln_at(&[last.n]));
                let coefficient = number_text(coefficient);
                let formula = match name.as_str() {
                    "1" => coefficient,
                    sum if sum.contains('+') => format!("{coefficient}*({sum})"),
                    product => format!("{coefficient}*{product}"),
                };
                return Some(JointClass { name, formula });
            }
        }
        None
    }
}

/// The classes to try, the most usual first.
fn candidates(a: &str, b: &str) -> Vec<String> {
    let of_a = FACTORS.map(|factor| factor.replace('#', a));
    let of_b = FACTORS.map(|factor| factor.replace('#', b));
    let mut names = vec!["1".to_owned(), format!("{a} + {b}")];
    names.extend(of_a.iter().chain(&of_b).cloned());
    names.extend(iproduct!(&of_a, &of_b).map(|(f, g)| format!("{f}*{g}")));
    names.extend(iproduct!(&of_a, &of_b).map(|(f, g)| format!("{f} + {g}")));
    names.push(format!("min({a}, {b})"));
    names.push(format!("{a}*{b}*({a} + {b})"));
    names.push(format!("{a}*{b}*log({a}*{b})"));
    names
}

fn agrees(curve: &Formula, line: &Line, growth: &Growth) -> bool {
    let best = growth
        .curves
        .iter()
        .find(|best| best.class() == growth.best.as_deref());
    !line.path.is_empty()
        && growth.best.is_some()
        && best.is_some_and(|best| {
            curve
                .along(&line.path)
                .growth_against(&best.formula)
                .is_eq()
        })
}
