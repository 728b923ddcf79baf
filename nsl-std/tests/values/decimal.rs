//! Reading and writing floats.

use nsl_std::{Float, ParseFloatError};

use crate::samples::{Samples, edges, float, wide};

#[test]
fn known_values_print_and_read() {
    for text in ["0", "1", "2.5", "-0.25", "0.1", "123456.789", "0.000001", "-2147483648", "2147483647.9999999998"] {
        assert_eq!(float(text).to_string(), text);
    }
    assert_eq!(["0.1", "0.2", "0.3"].map(|text| float(text).to_bits()), [429496730, 858993459, 1288490189]);
    assert_eq!(Float::from_bits(-1).to_string(), "-0.0000000002");
    assert_eq!(float("0.00048828125").to_string(), "0.0004882812", "a tie goes to the even digit");
    assert_eq!(format!("{:6}|{:<+5}|{:.2}", float("-2.5"), Float::ONE, Float::PI), "  -2.5|+1   |3.14");
}

#[test]
fn printing_gives_the_nearest_of_the_shortest_decimals_that_read_back() {
    for value in edges().into_iter().chain(Samples(1).floats(10_000)) {
        let text = value.to_string();
        assert_eq!(Float::lit(&text), value);
        let Some((_, decimals)) = text.split_once('.') else { continue };
        let count = decimals.len() as u32;
        let digits: i128 = text.replace('.', "").parse().unwrap();
        assert!(((digits << 32) - wide(value) * 10i128.pow(count)).abs() <= 1 << 31, "{text} is not the nearest");
        let below = (wide(value) * 10i128.pow(count - 1)) >> 32;
        for shorter in [below, below + 1] {
            assert_ne!(format!("{shorter}e-{}", count - 1).parse(), Ok(value), "{text} is not the shortest");
        }
    }
}

#[test]
fn midpoints_go_to_even_and_any_later_digit_breaks_the_tie() {
    for value in Samples(2).floats(3000) {
        let bits = value.abs().to_bits().min(i64::MAX - 1);
        let (whole, decimals) = (bits >> 32, (2 * u128::from(bits as u32) + 1) * 5u128.pow(33));
        assert_eq!(float(&format!("{whole}.{decimals:033}")).to_bits(), bits + bits % 2);
        assert_eq!(float(&format!("-{whole}{decimals:033}e-33")).to_bits(), -(bits + bits % 2));
        assert_eq!(float(&format!("{whole}.{decimals:033}{:040}", 1)).to_bits(), bits + 1);
        assert_eq!(float(&format!("{whole}.{:033}99999", decimals - 1)).to_bits(), bits);
    }
}

#[test]
fn every_form_of_a_number_reads() {
    for text in ["100", "100.", "+1e2", "1E+2", ".1e3", "1_0_0.0_0", "0000100", "1_000e-1", "1e0_2"] {
        assert_eq!(float(text), Float::from_int(100), "{text}");
    }
    let zeros = "0".repeat(100_000);
    assert_eq!(float(&format!("0.{zeros}1e100001")), Float::ONE);
    assert_eq!(float(&format!("1{zeros}e-100000")), Float::ONE);
    for text in ["-0", "0e99999999999999999999999", "1e-99999999999999999999999", ".001e-9223372036854775807"] {
        assert_eq!(float(text), Float::ZERO, "{text}");
    }
    assert_eq!(float("-2147483648.0000000001"), Float::MIN);
}

#[test]
fn bad_text_is_refused_with_the_reason() {
    for text in ["", "-", ".", "_", "e3", "1e", "1e+", "1e_", "1.2.3", "1e2.5", "--1", " 1", "1f", "0x10", "١", "inf"]
    {
        assert_eq!(text.parse::<Float>(), Err(ParseFloatError::Malformed), "{text}");
    }
    for text in ["2147483648", "2147483647.9999999999", "-2147483648.0000000002", "1e10", "1e99999999999999999999"] {
        assert_eq!(text.parse::<Float>(), Err(ParseFloatError::OutOfRange), "{text}");
    }
}
