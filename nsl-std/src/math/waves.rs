//! Sine, cosine and tangent.

use super::series::{PI, Series, round_shift, scale, wide_product};
use crate::Float;

/// 2 / π in Q128. The greatest angle uses up 31 of its bits, and a tangent near a pole needs the rest.
const TWO_OVER_PI: u128 = 0xA2F9_836E_4E44_1529_FC27_57D1_F534_DDC0;

// Up to π / 4, these leave out less than 2⁻⁴⁵.
const SINE_RATIO: Series<7> = Series::inverse_factorials(1, 2);
const COSINE: Series<8> = Series::inverse_factorials(0, 2);

// A tangent can have 63 significant bits.
const FINE_SINE_RATIO: Series<9> = Series::inverse_factorials(1, 2);
const FINE_COSINE: Series<10> = Series::inverse_factorials(0, 2);

/// The magnitude of an angle, as the nearest whole number of quarter turns and the distance from there.
struct Reduced {
    quarter_turns: u32,
    falls_short: bool,
    /// In quarter turns, Q128; at most a half.
    distance: u128,
}

impl Reduced {
    #[inline(always)]
    fn new(angle: Float) -> Reduced {
        let high = wide_product(angle.magnitude(), (TWO_OVER_PI >> 64) as u64);
        let low = wide_product(angle.magnitude(), TWO_OVER_PI as u64);
        // Quarter turns in Q126, so whole turns overflow and vanish.
        let turns = (high << 30).wrapping_add(low >> 34);
        let offset = (turns << 2) as i128;
        Reduced {
            quarter_turns: (turns >> 126) as u32 + u32::from(offset < 0),
            falls_short: offset < 0,
            distance: offset.unsigned_abs(),
        }
    }

    /// The distance in radians, Q64.
    #[inline(always)]
    fn radians(&self) -> u64 {
        scale((self.distance >> 64) as u64, PI) << 1
    }

    /// The sine of the angle after `further` more quarter turns, negated on request.
    #[inline(always)]
    fn sine(&self, further: u32, negate: bool) -> Float {
        let quarter_turns = self.quarter_turns + further;
        let radians = self.radians();
        let square = scale(radians, radians);
        let (magnitude, flipped) = if quarter_turns.is_multiple_of(2) {
            (scale(SINE_RATIO.alternating_sum(square), radians), self.falls_short)
        } else {
            (COSINE.alternating_sum(square), false)
        };
        Float::from_magnitude(negate ^ flipped ^ (quarter_turns % 4 >= 2), round_shift(magnitude.into(), 31))
    }
}

/// The sine of an angle in radians.
pub fn sin(angle: Float) -> Float {
    Reduced::new(angle).sine(0, angle.is_negative())
}

/// The cosine of an angle in radians.
pub fn cos(angle: Float) -> Float {
    Reduced::new(angle).sine(1, false)
}

/// `(sin(angle), cos(angle))`, for less than the price of both.
pub(crate) fn sin_cos(angle: Float) -> (Float, Float) {
    let reduced = Reduced::new(angle);
    (reduced.sine(0, angle.is_negative()), reduced.sine(1, false))
}

/// The tangent of an angle in radians. Next to a pole it saturates at ±[`Float::MAX`].
pub fn tan(angle: Float) -> Float {
    let reduced = Reduced::new(angle);
    let square = scale(reduced.radians(), reduced.radians());
    // Near a pole the sine is tiny and is the divisor, so it is scaled up to keep its significant bits.
    let shift = reduced.distance.leading_zeros().min(40);
    let scaled_radians = scale((reduced.distance << shift >> 64) as u64, PI);
    // The sine is in Q(63 + shift), and the cosine in Q63.
    let sine = wide_product(scaled_radians, FINE_SINE_RATIO.alternating_sum(square)) >> 63;
    let cosine = u128::from(FINE_COSINE.alternating_sum(square));

    let near_pole = reduced.quarter_turns % 2 == 1;
    let bits = if !near_pole {
        round_shift((sine << 62) / cosine, 30 + shift)
    } else if shift < 32 {
        round_shift((cosine << (33 + shift)) / sine, 1)
    } else {
        u128::MAX
    };
    let magnitude = Float::from_magnitude(false, bits);
    if angle.is_negative() ^ reduced.falls_short ^ near_pole { -magnitude } else { magnitude }
}
