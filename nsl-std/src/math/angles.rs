//! The inverse trigonometric functions.

use super::series::{ONE, PI, Series, round_shift, scale};
use crate::Float;

/// Slopes from 0 to 1 are cut into this many intervals.
const INTERVALS: u64 = 32;

/// Up to a slope of 1 / 32, this leaves out less than 2⁻⁵⁸.
const ARCTANGENT_RATIO: Series<5> = Series::inverse_odd_numbers();

/// The angle at the start of each interval, in Q62, summed from the angles that the intervals span.
static INTERVAL_ANGLES: [u64; INTERVALS as usize + 1] = {
    let mut angles = [0; INTERVALS as usize + 1];
    let mut start = 0;
    while start < INTERVALS {
        let span = ((INTERVALS as u128) << 64) / (INTERVALS * INTERVALS + start * (start + 1)) as u128;
        angles[start as usize + 1] = angles[start as usize] + small_angle(span as u64);
        start += 1;
    }
    angles
};

/// The arctangent in Q62 of a Q64 slope of at most 1 / 32.
const fn small_angle(slope: u64) -> u64 {
    scale(ARCTANGENT_RATIO.alternating_sum(scale(slope, slope)), slope) >> 1
}

/// The arctangent of `rise` / `run` in Q62, where `rise` is at most `run`.
fn shallow_angle(rise: u64, run: u64) -> u64 {
    if rise == 0 {
        return 0;
    }
    const WIDTH: u64 = ONE / INTERVALS;
    let slope = ((u128::from(rise) << 63) / u128::from(run)) as u64;
    let interval = slope / WIDTH;
    // atan(s) = atan(c) + atan((s − c) / (1 + sc)), with the divisor in Q62.
    let divisor = ONE / 2 + scale(slope, interval * WIDTH);
    let rest = (u128::from(slope % WIDTH) << 63) / u128::from(divisor);
    INTERVAL_ANGLES[interval as usize] + small_angle(rest as u64)
}

/// The direction of a point, given as the sign and magnitude of each coordinate.
fn direction((down, rise): (bool, u64), (left, run): (bool, u64)) -> Float {
    let acute = if rise <= run { shallow_angle(rise, run) } else { PI / 2 - shallow_angle(run, rise) };
    let angle = if left { PI - acute } else { acute };
    Float::from_magnitude(down, round_shift(angle.into(), 30))
}

/// The legs in Q62 of a right triangle with hypotenuse 1: `x`, clamped, and the other one.
fn legs(x: Float) -> ((bool, u64), (bool, u64)) {
    let given = x.magnitude().min(1 << 32) << 30;
    let other = ((1 << 124) - u128::from(given).pow(2)).isqrt();
    ((x.is_negative(), given), (false, other as u64))
}

/// The direction of the point (`x`, `y`), from −π to π. That of the origin is 0.
pub fn atan2(y: Float, x: Float) -> Float {
    direction((y.is_negative(), y.magnitude()), (x.is_negative(), x.magnitude()))
}

/// The angle from −π / 2 to π / 2 whose tangent is `x`.
pub fn atan(x: Float) -> Float {
    atan2(x, Float::ONE)
}

/// The angle from −π / 2 to π / 2 whose sine is `x`, after clamping `x` to [−1, 1].
pub fn asin(x: Float) -> Float {
    let (sine, cosine) = legs(x);
    direction(sine, cosine)
}

/// The angle from 0 to π whose cosine is `x`, after clamping `x` to [−1, 1].
pub fn acos(x: Float) -> Float {
    let (cosine, sine) = legs(x);
    direction(sine, cosine)
}
