//! Linear least squares for a few columns.

/// A column that keeps less than this share of its length, once the earlier ones are taken out of
/// it, adds nothing but rounding error.
const DEPENDENT: f64 = 1e-9;

/// The weights of `columns` whose sum is nearest to `target`, or `None` if the columns are dependent.
///
/// Uses modified Gram-Schmidt. The normal equations would square the condition number, which is
/// already large for curves as alike as n and n log n.
pub(super) fn solve(mut columns: Vec<Vec<f64>>, mut target: Vec<f64>) -> Option<Vec<f64>> {
    let count = columns.len();
    let mut triangle = vec![vec![0.0; count]; count];
    let mut weights = vec![0.0; count];
    for index in 0..count {
        let (earlier, later) = columns.split_at_mut(index);
        let column = &mut later[0];
        let full_length = dot(column, column).sqrt();
        for (row, unit) in triangle.iter_mut().zip(earlier) {
            row[index] = take_out(unit, column);
        }
        let length = dot(column, column).sqrt();
        if !length.is_normal() || length < DEPENDENT * full_length {
            return None;
        }
        column.iter_mut().for_each(|value| *value /= length);
        triangle[index][index] = length;
        weights[index] = take_out(column, &mut target);
    }
    for (index, row) in triangle.iter().enumerate().rev() {
        weights[index] =
            (weights[index] - dot(&row[index + 1..], &weights[index + 1..])) / row[index];
    }
    Some(weights)
}

/// Removes from `vector` its part along `unit`, and returns the size of that part.
fn take_out(unit: &[f64], vector: &mut [f64]) -> f64 {
    let part = dot(unit, vector);
    vector.iter_mut().zip(unit).for_each(|(value, unit)| *value -= part * unit);
    part
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_regression_line() {
        let columns = vec![vec![1.0; 4], vec![1.0, 2.0, 3.0, 4.0]];
        let weights = solve(columns, vec![6.0, 5.0, 7.0, 10.0]).unwrap();
        assert!(
            (weights[0] - 3.5).abs() < 1e-12 && (weights[1] - 1.4).abs() < 1e-12,
            "{weights:?}"
        );
    }

    #[test]
    fn refuses_dependent_columns() {
        assert_eq!(solve(vec![vec![1.0, 2.0, 3.0], vec![2.0, 4.0, 6.0]], vec![1.0; 3]), None);
    }
}
