//! The directions in which a function's sizes are made to grow.

use crate::programs::functions::arguments::Arguments;
use crate::programs::functions::inputs::SPARSE_DEGREE;

/// While one size grows alone, the others have this value.
const FIXED_SIZE: u64 = 8;
/// A dense graph has its vertices squared over this many edges, which is about half of all there can be.
const DENSE_DIVISOR: u64 = 4;
/// With fewer vertices than these, a graph has no room for a sparse one's edges, or is not dense.
const MIN_SPARSE_VERTICES: u64 = 8;
const MIN_DENSE_VERTICES: u64 = 12;

/// Gives every size from one number, n.
#[derive(Clone, Copy)]
pub enum Ray {
    /// The first size is n and the others are half of that, since a pattern as long as its text, or
    /// a k as large as n, is often a special case.
    Together,
    /// The size at this index is n, and the others stay small.
    Alone(usize),
    /// The size at this index is the number of edges of a graph with n vertices. The others are n.
    Sparse(usize),
    Dense(usize),
}

impl Ray {
    /// The rays along which a claim about `arguments` must hold.
    pub fn all(arguments: &Arguments) -> Vec<Self> {
        let names = arguments.size_names();
        let edges = arguments
            .generated()
            .find_map(|call| match &call.sizes[..] {
                [vertices, edges]
                    if call.generator.makes_a_graph() && vertices.name()? != edges.name()? =>
                {
                    names
                        .iter()
                        .position(|name| Some(name.as_str()) == edges.name())
                }
                _ => None,
            });
        match edges {
            Some(index) if names.len() == 2 => vec![Self::Sparse(index), Self::Dense(index)],
            _ if names.len() == 1 => vec![Self::Together],
            _ => [Self::Together]
                .into_iter()
                .chain((0..names.len()).map(Self::Alone))
                .collect(),
        }
    }

    /// The least n that makes sense.
    pub fn min_size(self) -> u64 {
        match self {
            Self::Together | Self::Alone(_) => 1,
            Self::Sparse(_) => MIN_SPARSE_VERTICES,
            Self::Dense(_) => MIN_DENSE_VERTICES,
        }
    }

    /// The value of each of `count` sizes at `n`.
    pub fn sizes(self, n: u64, count: usize) -> Vec<u64> {
        let mut sizes = vec![n; count];
        match self {
            Self::Together => sizes[1..].fill(n.div_ceil(2)),
            Self::Alone(index) => {
                sizes.fill(FIXED_SIZE);
                sizes[index] = n;
            }
            Self::Sparse(index) => sizes[index] = n.saturating_mul(SPARSE_DEGREE),
            Self::Dense(index) => sizes[index] = n.saturating_mul(n) / DENSE_DIVISOR,
        }
        sizes
    }
}
