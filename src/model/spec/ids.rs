//! Positions in a study, typed so that a cell cannot be taken for a factor.

macro_rules! ids {
    ($($(#[$about:meta])* $name:ident),*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}

ids!(
    /// The index of a cell in its study.
    CellId,
    /// The index of a factor among the leading columns of its study's tables.
    FactorId
);

/// A vector with one item for each cell.
pub type ByCell<T> = typed_index_collections::TiVec<CellId, T>;
/// A vector with one item for each factor.
pub type ByFactor<T> = typed_index_collections::TiVec<FactorId, T>;
