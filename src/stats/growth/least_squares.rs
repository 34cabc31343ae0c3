//! Linear least squares for a few columns.

use crate::stats::dot;

/// A column that keeps less than this share of its length, once the earlier ones are taken out of
/// it, adds nothing but rounding error.
const MIN_INDEPENDENT_SHARE: f64 = 1e-9;

/// The weights of some columns whose sum is nearest to a target.
#[derive(Debug, PartialEq)]
pub(super) struct LeastSquaresFit {
    pub weights: Vec<f64>,
    /// The standard errors of the weights, if each value of the target has an error of 1.
    pub errors: Vec<f64>,
    /// The length of each column once its projections on the earlier ones are removed.
    pub independent_lengths: Vec<f64>,
    /// The sum of the squared residuals.
    pub squared_residuals: f64,
}

/// Finds the weights of `columns` that best fit `target`, or `None` if the columns are dependent.
///
/// Uses modified Gram-Schmidt. The normal equations would square the condition number, which is
/// already large for curves as similar as n and n log n.
pub(super) fn solve(mut columns: Vec<Vec<f64>>, mut target: Vec<f64>) -> Option<LeastSquaresFit> {
    let count = columns.len();
    let mut triangle = vec![vec![0.0; count]; count];
    let mut weights = vec![0.0; count];
    for index in 0..count {
        let (earlier, later) = columns.split_at_mut(index);
        let column = &mut later[0];
        let full_length = dot(column, column).sqrt();
        for (row, unit) in triangle.iter_mut().zip(earlier) {
            row[index] = remove_projection(unit, column);
        }
        let length = dot(column, column).sqrt();
        if !length.is_normal() || length < MIN_INDEPENDENT_SHARE * full_length {
            return None;
        }
        column.iter_mut().for_each(|value| *value /= length);
        triangle[index][index] = length;
        weights[index] = remove_projection(column, &mut target);
    }
    let mut variances = vec![0.0; count];
    for index in 0..count {
        let unit = (0..count).map(|place| f64::from(place == index)).collect();
        let inverse = substitute_back(&triangle, unit);
        variances
            .iter_mut()
            .zip(inverse)
            .for_each(|(sum, entry)| *sum += entry * entry);
    }
    Some(LeastSquaresFit {
        weights: substitute_back(&triangle, weights),
        errors: variances.into_iter().map(f64::sqrt).collect(),
        independent_lengths: (0..count).map(|index| triangle[index][index]).collect(),
        squared_residuals: dot(&target, &target),
    })
}

fn substitute_back(triangle: &[Vec<f64>], mut values: Vec<f64>) -> Vec<f64> {
    for (index, row) in triangle.iter().enumerate().rev() {
        values[index] = (values[index] - dot(&row[index + 1..], &values[index + 1..])) / row[index];
    }
    values
}

/// Removes from `vector` its part along `unit`, and returns the size of that part.
fn remove_projection(unit: &[f64], vector: &mut [f64]) -> f64 {
    let part = dot(unit, vector);
    vector
        .iter_mut()
        .zip(unit)
        .for_each(|(value, unit)| *value -= part * unit);
    part
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_regression_line() {
        let columns = vec![vec![1.0; 4], vec![1.0, 2.0, 3.0, 4.0]];
        let LeastSquaresFit {
            weights,
            errors,
            squared_residuals,
            ..
        } = solve(columns, vec![6.0, 5.0, 7.0, 10.0]).unwrap();
        let found = [
            weights[0],
            weights[1],
            errors[0].powi(2),
            errors[1].powi(2),
            squared_residuals,
        ];
        for (found, right) in found.into_iter().zip([3.5, 1.4, 1.5, 0.2, 4.2]) {
            assert!((found - right).abs() < 1e-12, "{found} is not {right}");
        }
    }

    #[test]
    fn refuses_dependent_columns() {
        assert_eq!(
            solve(vec![vec![1.0, 2.0, 3.0], vec![2.0, 4.0, 6.0]], vec![1.0; 3]),
            None
        );
    }
}
