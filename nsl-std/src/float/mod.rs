//! The `float` type and its arithmetic.

mod decimal;
mod root;

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::types::I32F32;

use crate::error::{Error, fail, rarely};
use crate::int;

pub use decimal::ParseFloatError;
pub(crate) use root::hypotenuse;

const FRACTION_MASK: i64 = 0xFFFF_FFFF;

/// A fixed-point number with 32 integer and 32 fraction bits.
///
/// Overflow saturates. Products and quotients round toward zero, so that mirrored motion stays mirrored.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Float(I32F32);

impl Float {
    /// 0.
    pub const ZERO: Float = Float::from_bits(0);
    /// 1.
    pub const ONE: Float = Float::from_int(1);
    /// The least value, −2³¹.
    pub const MIN: Float = Float::from_bits(i64::MIN);
    /// The greatest value, 2³¹ − 2⁻³².
    pub const MAX: Float = Float::from_bits(i64::MAX);
    /// The value nearest to π.
    pub const PI: Float = Float::lit("3.14159265358979323846");
    /// The value nearest to π / 2.
    pub const HALF_PI: Float = Float::lit("1.57079632679489661923");
    /// The value nearest to 2π.
    pub const TWO_PI: Float = Float::lit("6.28318530717958647693");

    /// The number `bits` / 2³².
    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Float {
        Float(I32F32::from_bits(bits))
    }

    /// The number times 2³².
    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// The value nearest to `whole`.
    #[inline(always)]
    pub const fn from_int(whole: i64) -> Float {
        if whole as i32 as i64 == whole { Float::from_bits(whole << 32) } else { Float::saturated(whole < 0) }
    }

    /// The whole part, toward zero.
    #[inline(always)]
    pub const fn to_int(self) -> i64 {
        self.to_bits() / (1 << 32)
    }

    /// The nearest `f32`, for drawing.
    #[inline]
    pub const fn to_f32(self) -> f32 {
        self.to_bits() as f32 / (1u64 << 32) as f32
    }

    /// The nearest `f64`.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        self.to_bits() as f64 / (1u64 << 32) as f64
    }

    /// `self / divisor`, toward zero.
    #[inline(always)]
    pub fn divide(self, divisor: Float) -> Result<Float, Error> {
        if divisor == Float::ZERO { fail(Error::DivideByZero) } else { Ok(self.divide_by_nonzero(divisor)) }
    }

    /// `self % divisor`: exact, with the sign of `self`.
    #[inline(always)]
    pub fn remainder(self, divisor: Float) -> Result<Float, Error> {
        int::rem(self.to_bits(), divisor.to_bits()).map(Float::from_bits)
    }

    /// `self * self`, which is cheaper because it cannot be negative.
    #[inline(always)]
    pub const fn squared(self) -> Float {
        let wide = self.to_bits() as i128 * self.to_bits() as i128;
        if ((wide >> 64) as u64) < 1 << 31 { Float::from_bits((wide >> 32) as i64) } else { Float::saturated(false) }
    }

    /// The magnitude.
    #[inline(always)]
    pub const fn abs(self) -> Float {
        match self.to_bits().checked_abs() {
            Some(bits) => Float::from_bits(bits),
            None => Float::saturated(false),
        }
    }

    /// −1, 0 or 1.
    #[inline(always)]
    pub const fn sign(self) -> Float {
        Float::from_bits(self.to_bits().signum() << 32)
    }

    /// The greatest whole number that is not above `self`.
    #[inline(always)]
    pub const fn floor(self) -> Float {
        Float::from_bits(self.to_bits() & !FRACTION_MASK)
    }

    /// The least whole number that is not below `self`, or [`Float::MAX`] if there is none.
    #[inline(always)]
    pub const fn ceil(self) -> Float {
        self.floor_after_adding(FRACTION_MASK)
    }

    /// The nearest whole number, with halves going away from zero, or [`Float::MAX`] if that is out of range.
    #[inline(always)]
    pub const fn round(self) -> Float {
        self.floor_after_adding((1 << 31) - self.is_negative() as i64)
    }

    /// The number from `low` to `high` that is nearest to `self`; `BadArgument` if `low` exceeds `high`.
    #[inline(always)]
    pub fn clamped(self, low: Float, high: Float) -> Result<Float, Error> {
        int::clamp(self.to_bits(), low.to_bits(), high.to_bits()).map(Float::from_bits)
    }

    /// The square root, rounded down; `BadArgument` below zero.
    #[inline]
    pub fn sqrt(self) -> Result<Float, Error> {
        if self.is_negative() { fail(Error::BadArgument) } else { Ok(root::square_root(self)) }
    }

    /// `self + (to - self) * t`.
    #[inline(always)]
    pub fn lerp(self, to: Float, t: Float) -> Float {
        self + (to - self) * t
    }

    #[inline(always)]
    pub(crate) fn divide_by_nonzero(self, divisor: Float) -> Float {
        // Most divisors are counts, rates or constants. Those need no wide division, and constants none at all.
        if divisor.is_whole() && divisor.to_bits() > 0 {
            return Float::from_bits(self.to_bits() / (divisor.to_bits() >> 32));
        }
        let quotient = (u128::from(self.magnitude()) << 32) / u128::from(divisor.magnitude());
        Float::from_magnitude(self.is_negative() != divisor.is_negative(), quotient)
    }

    /// The bits of a number whose square, rounded down, is more than this. It is hardly more than the root.
    #[inline(always)]
    pub(crate) fn beyond_root(self) -> i64 {
        ((self.to_bits().max(0) as f64 + 1.0).sqrt() * 65536.0) as i64 + 2
    }

    #[inline(always)]
    pub(crate) const fn is_negative(self) -> bool {
        self.to_bits() < 0
    }

    #[inline(always)]
    pub(crate) const fn is_whole(self) -> bool {
        self.to_bits() & FRACTION_MASK == 0
    }

    /// The bits without their sign.
    #[inline(always)]
    pub(crate) const fn magnitude(self) -> u64 {
        self.to_bits().unsigned_abs()
    }

    /// The value nearest to ±`magnitude` / 2³².
    #[inline(always)]
    pub(crate) const fn from_magnitude(negative: bool, magnitude: u128) -> Float {
        if magnitude > i64::MAX as u128 {
            return Float::saturated(negative);
        }
        Float::from_bits(if negative { -(magnitude as i64) } else { magnitude as i64 })
    }

    #[inline(always)]
    const fn saturated(negative: bool) -> Float {
        rarely();
        if negative { Float::MIN } else { Float::MAX }
    }

    /// Given the wrapped bits of a sum. Left to itself, LLVM works out both results and selects one, which takes twice as
    /// many instructions as a branch.
    #[inline(always)]
    fn overflowed(wrapped: i64) -> Float {
        Float::saturated(std::hint::black_box(wrapped) >= 0)
    }

    #[inline(always)]
    const fn floor_after_adding(self, bias: i64) -> Float {
        match self.to_bits().checked_add(bias) {
            Some(bits) => Float::from_bits(bits).floor(),
            None => Float::saturated(false),
        }
    }
}

// Written over the bits because the comparisons of `fixed` are generic over both types, and slow until optimised.
impl Ord for Float {
    #[inline(always)]
    fn cmp(&self, other: &Float) -> std::cmp::Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

impl PartialOrd for Float {
    #[inline(always)]
    fn partial_cmp(&self, other: &Float) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Float {
    type Output = Float;

    #[inline(always)]
    fn add(self, other: Float) -> Float {
        match self.to_bits().overflowing_add(other.to_bits()) {
            (bits, false) => Float::from_bits(bits),
            (wrapped, true) => Float::overflowed(wrapped),
        }
    }
}

impl Sub for Float {
    type Output = Float;

    #[inline(always)]
    fn sub(self, other: Float) -> Float {
        match self.to_bits().overflowing_sub(other.to_bits()) {
            (bits, false) => Float::from_bits(bits),
            (wrapped, true) => Float::overflowed(wrapped),
        }
    }
}

impl Mul for Float {
    type Output = Float;

    #[inline(always)]
    fn mul(self, other: Float) -> Float {
        let exact = i128::from(self.to_bits()) * i128::from(other.to_bits());
        // A shift rounds down, so a negative product is first raised by just under one unit.
        let wide = exact + ((exact >> 127) & i128::from(FRACTION_MASK));
        let whole = (wide >> 64) as i64;
        if i64::from(whole as i32) == whole {
            Float::from_bits((wide >> 32) as i64)
        } else {
            Float::saturated(whole < 0)
        }
    }
}

impl Neg for Float {
    type Output = Float;

    #[inline(always)]
    fn neg(self) -> Float {
        Float::ZERO - self
    }
}

impl AddAssign for Float {
    #[inline(always)]
    fn add_assign(&mut self, other: Float) {
        *self = *self + other;
    }
}

impl SubAssign for Float {
    #[inline(always)]
    fn sub_assign(&mut self, other: Float) {
        *self = *self - other;
    }
}

impl MulAssign for Float {
    #[inline(always)]
    fn mul_assign(&mut self, other: Float) {
        *self = *self * other;
    }
}
