//! The operations on `int` that differ from Rust's wrapping ones.

use crate::error::{Error, fail};

/// `a / b`, toward zero. The least `int` divided by −1 wraps to itself.
#[inline(always)]
pub const fn div(a: i64, b: i64) -> Result<i64, Error> {
    if b == 0 { fail(Error::DivideByZero) } else { Ok(a.wrapping_div(b)) }
}

/// `a % b`, with the sign of `a`.
#[inline(always)]
pub const fn rem(a: i64, b: i64) -> Result<i64, Error> {
    if b == 0 { fail(Error::DivideByZero) } else { Ok(a.wrapping_rem(b)) }
}

/// `a << count`, by the low six bits of the count.
#[inline(always)]
pub const fn shl(a: i64, count: i64) -> i64 {
    a.wrapping_shl(count as u32)
}

/// `a >> count`, by the low six bits of the count, keeping the sign.
#[inline(always)]
pub const fn shr(a: i64, count: i64) -> i64 {
    a.wrapping_shr(count as u32)
}

/// `a >>> count`, by the low six bits of the count, filling with zeros.
#[inline(always)]
pub const fn ushr(a: i64, count: i64) -> i64 {
    (a as u64).wrapping_shr(count as u32) as i64
}

/// The magnitude of `x`. That of the least `int` wraps to itself.
#[inline(always)]
pub const fn abs(x: i64) -> i64 {
    x.wrapping_abs()
}

/// −1, 0 or 1.
#[inline(always)]
pub const fn sign(x: i64) -> i64 {
    x.signum()
}

/// The number from `low` to `high` that is nearest to `x`; `BadArgument` if `low` exceeds `high`.
#[inline(always)]
pub fn clamp(x: i64, low: i64, high: i64) -> Result<i64, Error> {
    if low > high { fail(Error::BadArgument) } else { Ok(x.max(low).min(high)) }
}
