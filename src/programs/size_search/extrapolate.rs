//! Predicts a cost at a size that has not been measured.

/// The value at `n` on the log-log line through the two nearest `points`, which are in order of size.
/// The line never falls. Points that are not positive are ignored, and with none the value is 0.
pub fn extrapolate(points: impl Iterator<Item = (u64, f64)>, n: u64) -> f64 {
    let points: Vec<(u64, f64)> = points.filter(|&(_, value)| value > 0.0).collect();
    match points[..] {
        [] => return 0.0,
        [(_, only_value)] => return only_value,
        _ => {}
    }
    let above = points
        .partition_point(|&(size, _)| size < n)
        .clamp(1, points.len() - 1);
    let (small, low) = points[above - 1];
    let (large, high) = points[above];
    let power = (high / low).ln() / (large as f64 / small as f64).ln();
    high * (n as f64 / large as f64).powf(power.max(0.0))
}
