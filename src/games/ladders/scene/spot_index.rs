//! Finds the spaces in a part of a board, without going through all of them.

use super::geometry::BoardPoint;

/// The centres of a board's spaces, sorted into the square buckets of a grid.
pub struct SpotIndex {
    origin: BoardPoint,
    /// The side of a bucket.
    pub side: f32,
    /// The number of buckets across, and down.
    extent: [usize; 2],
    /// The place and the centre of each space, bucket by bucket and row by row.
    spots: Vec<(usize, BoardPoint)>,
    /// Where each bucket starts in `spots`, and lastly where that ends.
    starts: Vec<usize>,
}

impl SpotIndex {
    pub fn new(spots: &[BoardPoint]) -> Self {
        let coordinates = |axis: usize| spots.iter().map(move |spot| spot[axis]);
        let origin = [0, 1].map(|axis| coordinates(axis).fold(f32::MAX, f32::min));
        let size = [0, 1].map(|axis| coordinates(axis).fold(f32::MIN, f32::max) - origin[axis]);
        // This gives about one bucket for each space, even on a board that is long and thin.
        let count = spots.len() as f32;
        let side = (size[0] * size[1] / count).sqrt();
        let side = side.max((size[0] + size[1]) / count).max(1.0);
        let mut index = Self {
            origin,
            side,
            extent: size.map(|length| (length / side) as usize + 1),
            spots: Vec::new(),
            starts: Vec::new(),
        };
        let bucket = |spot: BoardPoint| {
            let [column, row] = index.column_and_row(spot);
            row * index.extent[0] + column
        };
        let mut sorted: Vec<_> = spots.iter().copied().enumerate().collect();
        sorted.sort_by_key(|&(_, spot)| bucket(spot));
        let starts = (0..=index.extent[0] * index.extent[1])
            .map(|first| sorted.partition_point(|&(_, spot)| bucket(spot) < first))
            .collect();
        index.starts = starts;
        index.spots = sorted;
        index
    }

    /// The spaces within `margin` of the rectangle that has the corners `a` and `b`, and some more.
    pub fn around(
        &self,
        a: BoardPoint,
        b: BoardPoint,
        margin: f32,
    ) -> impl Iterator<Item = (usize, BoardPoint)> {
        let [left, top] = self.column_and_row([0, 1].map(|axis| a[axis].min(b[axis]) - margin));
        let [right, bottom] = self.column_and_row([0, 1].map(|axis| a[axis].max(b[axis]) + margin));
        (top..=bottom).flat_map(move |row| {
            let first = row * self.extent[0];
            let range = self.starts[first + left]..self.starts[first + right + 1];
            self.spots[range].iter().copied()
        })
    }

    /// The bucket that holds `point`, or the nearest one.
    fn column_and_row(&self, point: BoardPoint) -> [usize; 2] {
        [0, 1].map(|axis| {
            let position = (point[axis] - self.origin[axis]) / self.side;
            (position as usize).min(self.extent[axis] - 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn no_space_in_a_rectangle_is_missed() {
        let mut stream = Stream::new(1);
        for size in [[1, 1], [900, 1], [1, 900], [90, 70], [9_000, 9_000]] {
            let mut point = || size.map(|side| (stream.next_u64() % side) as f32 / 4.0 - 5.0);
            let spots: Vec<BoardPoint> = (0..60).map(|_| point()).collect();
            let index = SpotIndex::new(&spots);
            for _ in 0..100 {
                let [a, b] = [point(), point()];
                let found: Vec<usize> = index.around(a, b, 0.5).map(|(place, _)| place).collect();
                for (place, spot) in spots.iter().enumerate() {
                    let is_inside = (0..2).all(|axis| {
                        let range = a[axis].min(b[axis]) - 0.5..=a[axis].max(b[axis]) + 0.5;
                        range.contains(&spot[axis])
                    });
                    assert!(!is_inside || found.contains(&place));
                }
            }
        }
    }
}
