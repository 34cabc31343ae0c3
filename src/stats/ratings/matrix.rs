//! The little algebra that ratings need, in a fixed order so that every machine gets the same bits.

use crate::stats::dot;

/// By row.
pub type Matrix = Vec<Vec<f64>>;

pub fn zeros(size: usize) -> Matrix {
    vec![vec![0.0; size]; size]
}

/// Adds `weight` times xxᵀ, where x is 1 at `a` and −1 at `b`.
pub fn link(matrix: &mut Matrix, [a, b]: [usize; 2], weight: f64) {
    for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
        matrix[row][column] += sign * weight;
    }
}

pub fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The pseudo-inverse of a matrix of [`link`]s that joins everyone, by Gauss-Jordan elimination.
pub fn pseudo_inverse(mut matrix: Matrix) -> Matrix {
    // The same number in every place makes it positive definite, and comes out as its inverse.
    let size = matrix.len();
    let filler = (size as f64).recip();
    matrix
        .iter_mut()
        .flatten()
        .for_each(|entry| *entry += filler);
    for step in 0..size {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        matrix[step].iter_mut().for_each(|entry| *entry /= pivot);
        let leading = matrix[step].clone();
        for (_, row) in matrix
            .iter_mut()
            .enumerate()
            .filter(|(row, _)| *row != step)
        {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut()
                .zip(&leading)
                .for_each(|(entry, leading)| *entry -= factor * leading);
        }
    }
    matrix
        .iter_mut()
        .flatten()
        .for_each(|entry| *entry -= filler);
    matrix
}
