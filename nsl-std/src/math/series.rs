//! Power series and rounding, on more bits than a `float` has.

/// 1 in Q63.
pub(super) const ONE: u64 = 1 << 63;

/// π in Q62, which is also π / 2 in Q63.
pub(super) const PI: u64 = 0xC90F_DAA2_2168_C235;

#[inline(always)]
pub(super) const fn wide_product(a: u64, b: u64) -> u128 {
    a as u128 * b as u128
}

/// `a` times the Q64 number `fraction`, in the format of `a`.
#[inline(always)]
pub(super) const fn scale(a: u64, fraction: u64) -> u64 {
    (wide_product(a, fraction) >> 64) as u64
}

/// `value` / 2^`shift` to the nearest whole number, for a shift of at least one.
#[inline(always)]
pub(super) const fn round_shift(value: u128, shift: u32) -> u128 {
    if shift > 128 { 0 } else { (value >> (shift - 1)).div_ceil(2) }
}

/// The coefficients of a power series, in Q63.
pub(super) struct Series<const TERMS: usize>([u64; TERMS]);

impl<const TERMS: usize> Series<TERMS> {
    /// 1 / `first`!, 1 / (`first` + `stride`)!, and so on.
    pub(super) const fn inverse_factorials(first: usize, stride: usize) -> Self {
        let mut coefficients = [0; TERMS];
        let (mut term, mut factor, mut inverse) = (0, 0, ONE);
        while term < TERMS {
            while factor < first + term * stride {
                factor += 1;
                inverse /= factor as u64;
            }
            coefficients[term] = inverse;
            term += 1;
        }
        Series(coefficients)
    }

    /// 1, 1/3, 1/5, and so on.
    pub(super) const fn inverse_odd_numbers() -> Self {
        let mut coefficients = [0; TERMS];
        let mut term = 0;
        while term < TERMS {
            coefficients[term] = ONE / (2 * term as u64 + 1);
            term += 1;
        }
        Series(coefficients)
    }

    /// c₀ + c₁x + c₂x² + … in Q63, for `x` in Q64. The sum must be below 2.
    #[inline(always)]
    pub(super) const fn sum(&self, x: u64) -> u64 {
        let (mut total, mut term) = (0, TERMS);
        while term > 0 {
            term -= 1;
            total = self.0[term] + scale(total, x);
        }
        total
    }

    /// c₀ − c₁x + c₂x² − … in Q63, for `x` in Q64.
    #[inline(always)]
    pub(super) const fn alternating_sum(&self, x: u64) -> u64 {
        let (mut total, mut term) = (0, TERMS);
        while term > 0 {
            term -= 1;
            total = self.0[term] - scale(total, x);
        }
        total
    }
}
