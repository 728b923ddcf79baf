//! The transcendental functions against 192-bit values, and the bits that must never change.

use astro_float_num::{BigFloat, Consts, RoundingMode};
use nsl_std::math::{acos, asin, atan, atan2, cos, exp, log, pow, sin, tan};
use nsl_std::{Error, Float, keyed_hash};

use crate::samples::{Samples, edges, float, saturate, wide};

const PRECISION: usize = 192;
const NEAREST: RoundingMode = RoundingMode::ToEven;
const SAMPLES: usize = 200;

type Reference = fn(&BigFloat, usize, RoundingMode, &mut Consts) -> BigFloat;

fn big(value: Float) -> BigFloat {
    BigFloat::from_i64(value.to_bits(), PRECISION).div(&BigFloat::from_u64(1 << 32, PRECISION), PRECISION, NEAREST)
}

/// Allows 0.501 of the last bit, plus 2⁻⁵² of the result: far less than the language does.
#[track_caller]
fn assert_close(result: Float, truth: &BigFloat, call: &str) {
    assert!(!truth.is_nan(), "{call} has no true value");
    let truth = truth.clamp(&big(Float::MIN), &big(Float::MAX));
    let error = big(result).sub(&truth, PRECISION, NEAREST).abs();
    let allowed = 0.501 / 2f64.powi(32) + result.to_f64().abs() / 2f64.powi(52);
    assert!(error <= BigFloat::from_f64(allowed, PRECISION), "{call} gave {result}, not {truth}");
}

#[track_caller]
fn check(function: fn(Float) -> Float, reference: Reference, inputs: impl IntoIterator<Item = Float>) {
    let mut constants = Consts::new().unwrap();
    for x in inputs {
        assert_close(function(x), &reference(&big(x), PRECISION, NEAREST, &mut constants), &format!("f({x})"));
    }
}

/// Edges, values of every magnitude, and values spread evenly up to `limit`.
fn inputs(limit: i64) -> Vec<Float> {
    let mut samples = Samples(limit as u64);
    let mut inputs = [edges(), samples.floats(SAMPLES)].concat();
    inputs.extend((0..SAMPLES).map(|_| samples.within(limit)));
    inputs
}

/// The floats around multiples of π / 2 of every magnitude.
fn near_quarter_turns() -> Vec<Float> {
    const HALF_PI_TIMES_2_TO_THE_96: i128 = 0x1_921F_B544_42D1_8469_898C_C517;
    let mut samples = Samples(7);
    let counts = (1..5).chain((0..60).map(|shift| i128::from(samples.below(1 << 30) >> (shift / 2))));
    let multiples = counts.map(|count| (count * HALF_PI_TIMES_2_TO_THE_96) >> 64);
    multiples.flat_map(|bits| [-2, 0, 1, 2, 1000].map(|offset| saturate(bits + offset))).collect()
}

#[test]
fn sine_and_cosine_are_accurate() {
    check(sin, BigFloat::sin, [inputs(7), near_quarter_turns()].concat());
    check(cos, BigFloat::cos, [inputs(7), near_quarter_turns()].concat());
}

#[test]
fn tangent_is_accurate_even_next_to_its_poles() {
    check(tan, BigFloat::tan, [inputs(7), near_quarter_turns()].concat());
}

#[test]
fn inverse_functions_are_accurate() {
    let near_one = (0..32).map(|power| Float::ONE - Float::from_bits(1 << power));
    let sines: Vec<_> = inputs(1).into_iter().filter(|x| x.abs() <= Float::ONE).chain(near_one).collect();
    check(asin, BigFloat::asin, sines.clone());
    check(acos, BigFloat::acos, sines);
    check(atan, BigFloat::atan, inputs(2));
    assert_eq!([asin(Float::MAX), asin(Float::MIN)], [Float::HALF_PI, -Float::HALF_PI]);
    assert_eq!([acos(float("1.5")), acos(float("-1.5"))], [Float::ZERO, Float::PI]);
}

#[test]
fn directions_are_accurate_on_axes_extremes_and_between() {
    let mut constants = Consts::new().unwrap();
    let mut samples = Samples(8);
    let extremes = [i64::MIN, -1 << 32, -1, 0, 1, 1 << 32, i64::MAX].map(Float::from_bits);
    let mut points: Vec<_> = extremes.iter().flat_map(|&y| extremes.map(|x| (y, x))).collect();
    for _ in 0..SAMPLES {
        points.extend([(samples.float(), samples.float()), (samples.within(100), samples.within(100))]);
    }
    for (y, x) in points {
        if x == Float::ZERO {
            assert_eq!(atan2(y, x), y.sign() * Float::HALF_PI);
            continue;
        }
        let mut truth = big(y).div(&big(x), PRECISION, NEAREST).atan(PRECISION, NEAREST, &mut constants);
        if x < Float::ZERO {
            let pi = constants.pi(PRECISION, NEAREST);
            truth = truth.add(&if y < Float::ZERO { pi.neg() } else { pi }, PRECISION, NEAREST);
        }
        assert_close(atan2(y, x), &truth, &format!("atan2({y}, {x})"));
    }
}

#[test]
fn exponentials_and_logarithms_are_accurate() {
    let (moderate, extreme): (Vec<_>, Vec<_>) = inputs(25).into_iter().partition(|x| x.abs() < float("100"));
    check(exp, BigFloat::exp, moderate);
    for x in extreme {
        assert_eq!(exp(x), if x > Float::ZERO { Float::MAX } else { Float::ZERO });
    }
    check(|x| log(x).unwrap(), BigFloat::ln, inputs(3).into_iter().filter(|&x| x > Float::ZERO));
    assert_eq!([Float::ZERO, Float::MIN].map(log), [Err(Error::BadArgument); 2]);
}

#[test]
fn powers_are_accurate() {
    let mut constants = Consts::new().unwrap();
    let mut samples = Samples(9);
    for _ in 0..SAMPLES {
        let near_one = Float::ONE + Float::from_bits(samples.float().to_bits() >> 32);
        for base in [samples.float().abs().max(Float::from_bits(1)), near_one] {
            // This keeps most results in range, however large the exponent has to be.
            let exponent = samples.within(24).divide(log(base).unwrap()).unwrap_or(Float::MAX);
            let logarithm = big(base).ln(PRECISION, NEAREST, &mut constants);
            for exponent in [exponent, exponent.floor(), samples.within(34).floor()] {
                let truth = logarithm.mul(&big(exponent), PRECISION, NEAREST).exp(PRECISION, NEAREST, &mut constants);
                assert_close(pow(base, exponent).unwrap(), &truth, &format!("pow({base}, {exponent})"));
            }
        }
    }
}

#[test]
fn powers_are_exact_where_a_float_can_be() {
    for base in -40..=40i64 {
        for exponent in 0..=70 {
            let exact = Float::from_int(base.saturating_pow(exponent));
            assert_eq!(pow(Float::from_int(base), Float::from_int(exponent.into())), Ok(exact), "{base}^{exponent}");
        }
    }
    for root in 1..1290 {
        assert_eq!(pow(Float::from_int(root * root), float("1.5")), Ok(Float::from_int(root.pow(3))));
        assert_eq!(pow(Float::from_int(root * root), float("0.5")), Ok(Float::from_int(root)));
    }
    for x in inputs(10) {
        assert_eq!([pow(x, Float::ONE), pow(x, Float::ZERO)], [Ok(x), Ok(Float::ONE)]);
        assert_eq!(pow(Float::ONE, x), Ok(Float::ONE));
    }
    assert_eq!(pow(float("2"), float("-32")), Ok(Float::from_bits(1)));
    assert_eq!(pow(float("-0.5"), float("-3")), Ok(float("-8")));
}

#[test]
fn powers_saturate_and_refuse_what_has_no_value() {
    assert_eq!(pow(Float::MAX, Float::MAX), Ok(Float::MAX));
    assert_eq!(pow(Float::MIN, Float::MAX.floor()), Ok(Float::MIN));
    assert_eq!(pow(Float::MAX, Float::MIN), Ok(Float::ZERO));
    assert_eq!(pow(Float::from_bits(1), Float::MIN), Ok(Float::MAX));
    assert_eq!(pow(Float::ZERO, float("0.5")), Ok(Float::ZERO));
    assert_eq!(pow(Float::ZERO, float("-1")), Err(Error::BadArgument));
    assert_eq!(pow(float("-8"), float("0.5")), Err(Error::BadArgument));
}

#[test]
fn symmetries_and_plain_values_are_exact() {
    for x in [inputs(7), near_quarter_turns()].concat().into_iter().filter(|&x| x != Float::MIN) {
        for odd in [sin, tan, asin, atan] {
            assert_eq!(odd(-x), -odd(x), "{x}");
        }
        assert_eq!(cos(-x), cos(x), "{x}");
    }
    assert_eq!([sin, tan, asin, atan].map(|function| function(Float::ZERO)), [Float::ZERO; 4]);
    assert_eq!([cos(Float::ZERO), exp(Float::ZERO), sin(Float::HALF_PI), -cos(Float::PI)], [Float::ONE; 4]);
    assert_eq!([sin(Float::PI), cos(Float::HALF_PI), log(Float::ONE).unwrap()], [Float::ZERO; 3]);
}

/// Saved worlds and replays depend on these bits, so a change that alters a hash is wrong.
#[test]
fn the_bits_never_change() {
    let mut samples = Samples(10);
    let mut sweep = edges();
    sweep.extend((0..10_000).flat_map(|_| [samples.float(), samples.within(24), samples.within(1)]));
    let digest = |function: fn(Float, Float) -> Float| {
        let results = sweep.iter().zip(sweep.iter().skip(2)).map(|(&a, &b)| wide(function(a, b)) as u64);
        keyed_hash([0, 0], &results.collect::<Vec<_>>()) as u64
    };
    assert_eq!(digest(|x, _| sin(x)), 0x9F9B40938152491E);
    assert_eq!(digest(|x, _| cos(x)), 0x9BFAFF62FCC86A63);
    assert_eq!(digest(|x, _| tan(x)), 0x331EE319F77AF8FF);
    assert_eq!(digest(|x, _| asin(x)), 0x082A78C9C63C6915);
    assert_eq!(digest(|x, _| acos(x)), 0x326C8AC90B981667);
    assert_eq!(digest(|x, _| atan(x)), 0xB2AE70FF57A2EB94);
    assert_eq!(digest(atan2), 0x572767A80F6BE351);
    assert_eq!(digest(|x, _| exp(x)), 0x28EA608A5D8EE32C);
    assert_eq!(digest(|x, _| log(x).unwrap_or(Float::MIN)), 0xC57ADD04D380FCCB);
    assert_eq!(digest(|x, y| pow(x.abs(), y).unwrap_or(Float::MIN)), 0xD841C6C22E876648);
    assert_eq!(digest(|x, y| pow(y, x.floor()).unwrap_or(Float::MIN)), 0x60DFE8191790139E);
}
