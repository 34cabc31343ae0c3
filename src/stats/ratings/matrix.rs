//! The linear algebra for ratings. Its operations have a fixed order, so every machine gets the
//! same bits.

use crate::stats::dot;

/// A square matrix, stored as a list of rows.
pub type Matrix = Vec<Vec<f64>>;

pub fn zeros(size: usize) -> Matrix {
    vec![vec![0.0; size]; size]
}

/// Adds an edge to a graph's Laplacian matrix: `weight` times xxᵀ, where x is 1 at `a` and −1 at
/// `b`.
pub fn add_edge(matrix: &mut Matrix, [a, b]: [usize; 2], weight: f64) {
    for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
        matrix[row][column] += sign * weight;
    }
}

pub fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The pseudo-inverse of a connected graph's Laplacian matrix, by Gauss-Jordan elimination.
pub fn pseudo_inverse(mut matrix: Matrix) -> Matrix {
    // Adding 1/n to every entry makes the matrix positive definite. Its inverse is the
    // pseudo-inverse plus that same offset.
    let size = matrix.len();
    let offset = (size as f64).recip();
    for entry in matrix.iter_mut().flatten() {
        *entry += offset;
    }
    for step in 0..size {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        for entry in &mut matrix[step] {
            *entry /= pivot;
        }
        let leading = matrix[step].clone();
        for (index, row) in matrix.iter_mut().enumerate() {
            if index == step {
                continue;
            }
            let factor = std::mem::take(&mut row[step]);
            for (entry, leading) in row.iter_mut().zip(&leading) {
                *entry -= factor * leading;
            }
        }
    }
    for entry in matrix.iter_mut().flatten() {
        *entry -= offset;
    }
    matrix
}
