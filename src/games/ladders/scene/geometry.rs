//! Points along and beside a line.

/// An x and a y coordinate, with y increasing downwards.
pub type BoardPoint = [f32; 2];

/// A coordinate system along and across the line from one point to another.
pub struct LineAxis {
    start: BoardPoint,
    direction: BoardPoint,
    pub length: f32,
}

impl LineAxis {
    /// The minimum length of an axis, which avoids dividing by zero. Closer points count as the
    /// same.
    pub const MIN_LENGTH: f32 = 1e-4;

    pub fn new(start: BoardPoint, end: BoardPoint) -> Self {
        let [across, down] = [end[0] - start[0], end[1] - start[1]];
        let length = (across * across + down * down).sqrt().max(Self::MIN_LENGTH);
        Self {
            start,
            direction: [across / length, down / length],
            length,
        }
    }

    /// The point that is `along` the axis and `across` to one side of it.
    pub fn point(&self, along: f32, across: f32) -> BoardPoint {
        let [x, y] = self.start;
        let [dx, dy] = self.direction;
        [x + along * dx - across * dy, y + along * dy + across * dx]
    }

    /// Like [`Self::point`], but formatted as SVG path data.
    pub fn at(&self, along: f32, across: f32) -> String {
        let [x, y] = self.point(along, across);
        format!("{x:.2} {y:.2}")
    }

    /// The distance along the axis at which it first enters a square around `centre`, or `None` if
    /// it ends without doing so.
    pub fn entry(&self, centre: BoardPoint, half_side: f32) -> Option<f32> {
        let mut enters = 0.0;
        let mut leaves = self.length;
        for axis in [0, 1] {
            let sides = [-half_side, half_side]
                .map(|side| (centre[axis] + side - self.start[axis]) / self.direction[axis]);
            enters = sides[0].min(sides[1]).max(enters);
            leaves = sides[0].max(sides[1]).min(leaves);
        }
        (enters < leaves).then_some(enters)
    }
}
