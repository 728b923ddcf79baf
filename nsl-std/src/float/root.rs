//! Exact square roots: guessed with an `f64` and settled in integers, so the result never depends on the guess.

use super::Float;

/// Below this, the few roundings in a guess add up to less than a quarter of a unit.
const TRUSTED_GUESS: f64 = (1u64 << 49) as f64;

/// The square root of a number that is not negative, rounded down.
#[inline(always)]
pub(super) fn square_root(x: Float) -> Float {
    settle((x.to_bits() as f64).sqrt() * 65536.0, x.to_bits() << 32)
}

/// The root of the sum of the exact squares, rounded down.
#[inline(always)]
pub(crate) fn hypotenuse<const N: usize>(sides: [Float; N]) -> Float {
    // Adding to −0 is free, while adding to +0 is not.
    let (mut rough, mut wrapped) = (-0.0, 0i64);
    for side in sides {
        let bits = side.to_bits();
        rough += bits as f64 * bits as f64;
        wrapped = wrapped.wrapping_add(bits.wrapping_mul(bits));
    }
    let guess = rough.sqrt();
    if guess < TRUSTED_GUESS { settle(guess, wrapped) } else { long_hypotenuse(sides) }
}

#[cold]
#[inline(never)]
fn long_hypotenuse<const N: usize>(sides: [Float; N]) -> Float {
    let squares: u128 = sides.iter().map(|side| u128::from(side.magnitude()).pow(2)).sum();
    Float::from_magnitude(false, squares.isqrt())
}

/// The floor of a root, from a guess within half a unit of it and the low 64 bits of its square.
#[inline(always)]
fn settle(guess: f64, wrapped_square: i64) -> Float {
    // From 2⁵² up an `f64` counts in whole numbers, so this rounds the guess and leaves it in the low bits.
    const WHOLE: f64 = (1u64 << 52) as f64;
    let nearest = ((guess + WHOLE).to_bits() - WHOLE.to_bits()) as i64;
    // That is the floor or one more. The two squares are close, so their low bits tell which is greater.
    let too_high = wrapped_square.wrapping_sub(nearest.wrapping_mul(nearest)) < 0;
    Float::from_bits(nearest - i64::from(too_high))
}
