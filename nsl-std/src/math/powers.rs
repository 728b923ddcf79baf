//! Exponentials, logarithms and powers.

use super::series::{ONE, Series, round_shift, scale, wide_product};
use crate::Float;
use crate::error::{Error, fail};

/// ln 2 in Q96.
const LN_2: u128 = 0xB172_17F7_D1CF_79AB_C9E3_B398;

/// √2 in Q63.
const SQRT_2: u64 = (1u128 << 127).isqrt() as u64;

/// An exponential is a whole number of these steps in Q96, each a 32nd of a doubling, and a small rest.
const STEP: u128 = LN_2 / STEPS_PER_DOUBLING as u128;
const STEPS_PER_DOUBLING: u64 = 32;

/// e²⁴ saturates, and e⁻²⁴ rounds to zero. In Q96.
const EXPONENT_LIMIT: u128 = 24 << 96;

/// Over one step, this leaves out less than 2⁻⁶⁸.
const EXPONENTIAL: Series<9> = Series::inverse_factorials(0, 1);

/// atanh(s) / s in s². Up to s = (√2 − 1) / (√2 + 1), this leaves out less than 2⁻⁶⁵.
const LOGARITHM_RATIO: Series<12> = Series::inverse_odd_numbers();

/// Whole exponents up to this size are multiplied out. No greater power is exact, except those of 0 and ±1.
const MULTIPLIED_EXPONENTS: u64 = 32;

/// The significant bits of `exp(y * log(x))` that are kept. The rest may be noise, which would spoil a result such
/// as `pow(1000000, 1.5)`.
const TRUSTED_BITS: u32 = 53;

/// The exponential of each step within a doubling, in Q63.
static STEP_POWERS: [u64; STEPS_PER_DOUBLING as usize] = {
    let series = Series::<20>::inverse_factorials(0, 1);
    let mut powers = [0; STEPS_PER_DOUBLING as usize];
    let mut step = 0;
    while step < powers.len() {
        powers[step] = series.sum(((step as u128 * STEP) >> 32) as u64);
        step += 1;
    }
    powers
};

/// The positive number `mantissa` × 2^`exponent`, where the mantissa's top bit is set.
#[derive(Clone, Copy)]
struct Scientific {
    mantissa: u64,
    exponent: i32,
}

impl Scientific {
    const ONE: Scientific = Scientific { mantissa: ONE, exponent: -63 };

    /// The top 64 bits of `value` × 2^`exponent`, where `value` is not zero.
    fn new(value: u128, exponent: i32) -> Scientific {
        let shift = value.leading_zeros();
        Scientific { mantissa: (value << shift >> 64) as u64, exponent: exponent + 64 - shift as i32 }
    }

    fn times(self, other: Scientific) -> Scientific {
        Scientific::new(wide_product(self.mantissa, other.mantissa), self.exponent + other.exponent)
    }

    fn reciprocal(self) -> Scientific {
        Scientific::new((1 << 127) / u128::from(self.mantissa), -127 - self.exponent)
    }

    fn raised_to(mut self, mut count: u64) -> Scientific {
        let mut power = if count % 2 == 1 { self } else { Scientific::ONE };
        while count > 1 {
            count /= 2;
            self = self.times(self);
            if count % 2 == 1 {
                power = power.times(self);
            }
        }
        power
    }

    /// The nearest `float` that has at most `significant_bits`, which is below 64.
    fn round(self, negative: bool, significant_bits: u32) -> Float {
        let Ok(fraction_shift) = u32::try_from(-32 - self.exponent) else {
            return Float::from_magnitude(negative, u128::MAX);
        };
        let shift = fraction_shift.max(64 - significant_bits);
        Float::from_magnitude(negative, round_shift(self.mantissa.into(), shift) << (shift - fraction_shift))
    }
}

/// e to the power of ±`magnitude`, which is in Q96.
fn exponential(negative: bool, magnitude: u128) -> Scientific {
    // Starting this many doublings down keeps the exponent positive.
    const BIAS: u64 = 35;
    const ORIGIN: u128 = (BIAS * STEPS_PER_DOUBLING) as u128 * STEP;
    let magnitude = magnitude.min(EXPONENT_LIMIT);
    let exponent = if negative { ORIGIN - magnitude } else { ORIGIN + magnitude };
    // Rounding the divisor up means that the steps never overshoot.
    let steps = (exponent >> 40) as u64 / ((STEP >> 40) as u64 + 1);
    let rest = ((exponent - u128::from(steps) * STEP) >> 32) as u64;
    let power = wide_product(STEP_POWERS[(steps % STEPS_PER_DOUBLING) as usize], EXPONENTIAL.sum(rest));
    Scientific::new(power, (steps / STEPS_PER_DOUBLING) as i32 - BIAS as i32 - 126)
}

/// The logarithm of a positive Q32 number, in signed Q96. Near 1 it keeps its significant bits, for `pow` to magnify.
fn logarithm(x: u64) -> i128 {
    let doublings = x.ilog2() + u32::from(x << x.leading_zeros() > SQRT_2);
    let nearest_power = 1u64 << doublings;
    let coarse = (i128::from(doublings) - 32) * LN_2 as i128;
    if x == nearest_power {
        return coarse;
    }
    // ln(x / p) = 2 atanh(s), where s = (x − p) / (x + p). The ratio is |s| in Q(64 + shift).
    let (difference, sum) = (x.abs_diff(nearest_power), x + nearest_power);
    let shift = difference.leading_zeros() - sum.leading_zeros() - 1;
    let ratio = ((u128::from(difference << shift) << 64) / u128::from(sum)) as u64;
    let series = LOGARITHM_RATIO.sum(scale(ratio >> shift, ratio >> shift));
    let fine = (wide_product(ratio, series) >> (30 + shift)) as i128;
    if x > nearest_power { coarse + fine } else { coarse - fine }
}

/// e to the power of `x`, which saturates from about 21.49 up.
pub fn exp(x: Float) -> Float {
    exponential(x.is_negative(), u128::from(x.magnitude()) << 64).round(false, 63)
}

/// The natural logarithm; `BadArgument` unless `x` is positive.
pub fn log(x: Float) -> Result<Float, Error> {
    if x <= Float::ZERO {
        return fail(Error::BadArgument);
    }
    let wide = logarithm(x.magnitude());
    Ok(Float::from_magnitude(wide < 0, round_shift(wide.unsigned_abs(), 64)))
}

/// `base` to the power of `exponent`, saturating. With a whole exponent it is exact whenever a `float` can be.
///
/// `pow(0, 0)` is 1. Zero to a negative power, and a negative base to a fractional one, are `BadArgument`.
pub fn pow(base: Float, exponent: Float) -> Result<Float, Error> {
    if base == Float::ZERO {
        return match exponent.to_bits() {
            ..0 => fail(Error::BadArgument),
            0 => Ok(Float::ONE),
            1.. => Ok(Float::ZERO),
        };
    }
    if base.is_negative() && !exponent.is_whole() {
        return fail(Error::BadArgument);
    }
    let count = exponent.magnitude() >> 32;
    let negative = base.is_negative() && count % 2 == 1;
    if exponent.is_whole() && count <= MULTIPLIED_EXPONENTS {
        let power = Scientific::new(base.magnitude().into(), -32).raised_to(count);
        return Ok(if exponent.is_negative() { power.reciprocal() } else { power }.round(negative, 63));
    }
    let wide = logarithm(base.magnitude());
    let (magnitude, factor) = (wide.unsigned_abs(), u128::from(exponent.magnitude()));
    let product =
        (magnitude >> 32).saturating_mul(factor).saturating_add((u128::from(magnitude as u32) * factor) >> 32);
    Ok(exponential((wide < 0) != exponent.is_negative(), product).round(negative, TRUSTED_BITS))
}
