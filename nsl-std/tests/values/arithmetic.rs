//! `int` and `float` arithmetic against 128-bit integers.

use nsl_std::{Error, Float, int};

use crate::samples::{Samples, edges, float, saturate, wide};

const ONE: i128 = 1 << 32;

fn check_pair(a: Float, b: Float) {
    let (x, y) = (wide(a), wide(b));
    assert_eq!(a + b, saturate(x + y), "{a} + {b}");
    assert_eq!(a - b, saturate(x - y), "{a} - {b}");
    assert_eq!(a * b, saturate(x * y / ONE), "{a} * {b}");
    assert_eq!(a.divide(b), (x * ONE).checked_div(y).map(saturate).ok_or(Error::DivideByZero), "{a} / {b}");
    assert_eq!(a.remainder(b), x.checked_rem(y).map(saturate).ok_or(Error::DivideByZero), "{a} % {b}");
    assert_eq!(a.cmp(&b), x.cmp(&y));
}

#[test]
fn operators_round_toward_zero_and_saturate() {
    let edges = edges();
    for &a in &edges {
        edges.iter().for_each(|&b| check_pair(a, b));
    }
    let mut samples = Samples(1);
    for _ in 0..100_000 {
        check_pair(samples.float(), samples.float());
    }
}

#[test]
fn products_and_quotients_are_exact_next_to_the_limits() {
    for a in Samples(2).floats(5000).into_iter().filter(|&a| a != Float::ZERO) {
        for offset in -2..=2 {
            for sign in [-1, 1] {
                check_pair(a, saturate(sign * (1 << 95) / wide(a) + offset));
                check_pair(a, saturate(sign * wide(a) / (1 << 31) + offset));
            }
        }
    }
}

#[test]
fn functions_of_one_float_are_exact() {
    let halves = (-9..9).map(|count| Float::from_bits(count << 31));
    let largest_square = (-2..=2).map(|offset| saturate((1i128 << 95).isqrt() + offset));
    for a in edges().into_iter().chain(halves).chain(largest_square).chain(Samples(3).floats(20_000)) {
        let x = wide(a);
        assert_eq!(-a, saturate(-x));
        assert_eq!(a.abs(), saturate(x.abs()));
        assert_eq!(a.sign(), saturate(x.signum() * ONE));
        assert_eq!(a.squared(), saturate(x * x / ONE), "{a}");
        assert_eq!(a.floor(), saturate(x.div_euclid(ONE) * ONE), "{a}");
        assert_eq!(a.ceil(), saturate(-(-x).div_euclid(ONE) * ONE), "{a}");
        assert_eq!(a.round(), saturate(x.signum() * ((x.abs() + ONE / 2) / ONE) * ONE), "{a}");
        assert_eq!(i128::from(a.to_int()), x / ONE);
        assert_eq!(Float::from_int(a.to_bits()), saturate(x * ONE));
    }
}

#[test]
fn square_roots_round_down() {
    let mut samples = Samples(4);
    let squares = (0..20_000).map(|_| wide(samples.float()) >> 16).map(|root| root * root / ONE);
    let near_squares = squares.flat_map(|square| [-1, 0, 1].map(|offset| saturate(square + offset)));
    for a in near_squares.chain(edges()).chain(Samples(5).floats(50_000)) {
        assert_eq!(a.sqrt(), (wide(a) * ONE).checked_isqrt().map(saturate).ok_or(Error::BadArgument), "{a}");
    }
}

#[test]
fn floats_clamp_interpolate_and_convert() {
    assert_eq!(float("0.75").clamped(Float::ZERO, float("0.5")), Ok(float("0.5")));
    assert_eq!(float("-1").clamped(Float::ONE, Float::ONE), Ok(Float::ONE));
    assert_eq!(Float::ZERO.clamped(Float::ONE, Float::ZERO), Err(Error::BadArgument));
    assert_eq!(float("2").lerp(float("10"), float("0.25")), float("4"));
    assert_eq!((float("-2.5").to_f32(), Float::MIN.to_f64()), (-2.5, -2147483648.0));
    assert_eq!([Float::HALF_PI, Float::PI, Float::TWO_PI].map(Float::to_bits), [6746518852, 13493037705, 26986075409]);
}

#[test]
fn integers_wrap_truncate_and_mask_their_shifts() {
    assert_eq!([int::div(-7, 2), int::div(7, -2), int::div(i64::MIN, -1)], [Ok(-3), Ok(-3), Ok(i64::MIN)]);
    assert_eq!([int::rem(-7, 3), int::rem(7, -3), int::rem(i64::MIN, -1)], [Ok(-1), Ok(1), Ok(0)]);
    assert_eq!([int::div(1, 0), int::rem(1, 0)], [Err(Error::DivideByZero); 2]);
    assert_eq!([63, 64, 65, -1, 1 << 32].map(|count| int::shl(1, count)), [i64::MIN, 1, 2, i64::MIN, 1]);
    assert_eq!([int::shr(-16, 66), int::ushr(-1, 60), int::ushr(-1, 64)], [-4, 15, -1]);
    assert_eq!([int::abs(-4), int::abs(i64::MIN), int::sign(-7), int::sign(0)], [4, i64::MIN, -1, 0]);
    assert_eq!([int::clamp(9, 0, 5), int::clamp(-9, 0, 5)], [Ok(5), Ok(0)]);
    assert_eq!(int::clamp(0, 1, 0), Err(Error::BadArgument));
}
