//! Groups items by a key, keeping their order.

use std::hash::Hash;

use indexmap::IndexMap;

/// Splits `items` into groups with equal keys. The groups are in order of first appearance,
/// and the items of each group keep their order.
pub fn group_by<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups.into_values().collect()
}
