//! Reading and writing a `float` in decimal.

use std::fmt;
use std::str::FromStr;

use super::Float;

/// Every midpoint between two values is a multiple of 2⁻³³, and so has at most this many decimals.
const DECIDING_DECIMALS: u32 = 33;

/// Why a text is not a `float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseFloatError {
    /// It is not a decimal number.
    Malformed,
    /// It rounds to a number below −2³¹, or from 2³¹ up.
    OutOfRange,
}

impl fmt::Display for ParseFloatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            ParseFloatError::Malformed => "not a decimal number",
            ParseFloatError::OutOfRange => "outside the range of a float, -2147483648 to just under 2147483648",
        })
    }
}

impl std::error::Error for ParseFloatError {}

impl Float {
    /// The value nearest to a decimal number. Use it in a constant, as in `const { Float::lit("0.1") }`.
    ///
    /// # Panics
    ///
    /// If the text is malformed or out of range.
    pub const fn lit(text: &str) -> Float {
        match parse(text.as_bytes()) {
            Ok(value) => value,
            Err(ParseFloatError::Malformed) => panic!("the float literal is not a decimal number"),
            Err(ParseFloatError::OutOfRange) => panic!("the float literal is out of range"),
        }
    }
}

/// Reads forms such as `-1.5`, `.5`, `100.` and `1_000e-3` as the nearest value, ties to even.
impl FromStr for Float {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Float, ParseFloatError> {
        parse(text.as_bytes())
    }
}

const fn parse(text: &[u8]) -> Result<Float, ParseFloatError> {
    let (negative, unsigned) = split_sign(text);
    let (whole_digits, mut rest) = skip_digits(unsigned);
    let mut decimals = 0;
    if let [b'.', tail @ ..] = rest {
        (decimals, rest) = skip_digits(tail);
    }
    let (mantissa, _) = unsigned.split_at(unsigned.len() - rest.len());
    let Some(exponent) = parse_exponent(rest) else { return Err(ParseFloatError::Malformed) };
    if whole_digits + decimals == 0 {
        return Err(ParseFloatError::Malformed);
    }
    match nearest_magnitude(mantissa, exponent.saturating_add(whole_digits)) {
        Some(magnitude) if magnitude < (1 << 63) + negative as u128 => Ok(Float::from_magnitude(negative, magnitude)),
        _ => Err(ParseFloatError::OutOfRange),
    }
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// How many digits the text starts with, underscores aside, and what follows them.
const fn skip_digits(mut text: &[u8]) -> (i64, &[u8]) {
    let mut count = 0;
    while let [byte @ (b'0'..=b'9' | b'_'), rest @ ..] = text {
        count += (*byte != b'_') as i64;
        text = rest;
    }
    (count, text)
}

/// The value of a suffix such as `e-3`, saturated; zero for no suffix.
const fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (negative, mut digits) = match text {
        [] => return Some(0),
        [b'e' | b'E', rest @ ..] => split_sign(rest),
        _ => return None,
    };
    let (1.., []) = skip_digits(digits) else { return None };
    let mut exponent = 0i64;
    while let [byte, rest @ ..] = digits {
        if byte.is_ascii_digit() {
            exponent = exponent.saturating_mul(10).saturating_add((*byte - b'0') as i64);
        }
        digits = rest;
    }
    Some(if negative { -exponent } else { exponent })
}

/// The bits nearest to 0.`digits` × 10^`place`, or `None` from 10¹⁰ up.
const fn nearest_magnitude(mut digits: &[u8], mut place: i64) -> Option<u128> {
    let (mut whole, mut decimals, mut inexact) = (0u128, 0u128, false);
    while let [byte, rest @ ..] = digits {
        digits = rest;
        if !byte.is_ascii_digit() {
            continue;
        }
        place = place.saturating_sub(1);
        let digit = (*byte - b'0') as u128;
        match place {
            _ if digit == 0 => {}
            10.. => return None,
            0.. => whole += digit * 10u128.pow(place as u32),
            _ if place < -(DECIDING_DECIMALS as i64) => inexact = true,
            _ => decimals += digit * 10u128.pow((DECIDING_DECIMALS as i64 + place) as u32),
        }
    }
    // 2⁻³³ in units of 10⁻³³.
    const HALF_UNIT: u128 = 5u128.pow(DECIDING_DECIMALS);
    Some((whole << 32) + divide_to_even(decimals, 2 * HALF_UNIT, inexact))
}

/// The nearest quotient, ties to even. `inexact` says that the true dividend is a fraction greater.
const fn divide_to_even(dividend: u128, divisor: u128, inexact: bool) -> u128 {
    let (quotient, twice_rest) = (dividend / divisor, dividend % divisor * 2);
    quotient + (twice_rest > divisor || (twice_rest == divisor && (inexact || quotient % 2 == 1))) as u128
}

/// Writes the nearest of the shortest decimals that read back the same. With a precision, as in `{:.2}`, it rounds
/// to that many decimals instead.
impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if formatter.precision().is_some() {
            return fmt::Display::fmt(&self.0, formatter);
        }
        let (decimals, count) = shortest_decimals(self.magnitude() as u32);
        let whole = self.magnitude() >> 32;
        let digits =
            if count == 0 { ecow::eco_format!("{whole}") } else { ecow::eco_format!("{whole}.{decimals:0count$}") };
        formatter.pad_integral(!self.is_negative(), "", &digits)
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The decimals of `fraction` / 2³² as a number, and how many they are. Ten always suffice.
fn shortest_decimals(fraction: u32) -> (u64, usize) {
    let (mut scale, mut count) = (1u128, 0);
    loop {
        let exact = u128::from(fraction) * scale;
        let decimals = divide_to_even(exact, 1 << 32, false);
        if 2 * (decimals << 32).abs_diff(exact) < scale {
            return (decimals as u64, count);
        }
        scale *= 10;
        count += 1;
    }
}
