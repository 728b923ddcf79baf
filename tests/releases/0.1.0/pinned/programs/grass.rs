//! Value noise. It uses integers and `Float` alone, so every machine grows the same grass.

/// The distance between the points whose values are random, as a power of two.
const SPACING_BITS: u32 = 2;

pub fn lushness(at: Vec2) -> Float {
    let ((column, across), (row, down)) = (split(at.x), split(at.y));
    let along = |row| corner(column, row).lerp(corner(column + 1, row), across);
    along(row).lerp(along(row + 1), down)
}

/// The lattice line before a coordinate, and the eased fraction of the way to the next.
fn split(coordinate: Float) -> (i64, Float) {
    let scaled = Float::from_bits(coordinate.to_bits() >> SPACING_BITS);
    let fraction = scaled - scaled.floor();
    (scaled.floor().to_int(), fraction * fraction * (Float::from_int(3) - fraction - fraction))
}

fn corner(column: i64, row: i64) -> Float {
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = stir(stir(stir(!column as u64).wrapping_add(row as u64)));
    Float::from_bits((hash >> 32) as i64)
}
