//! Seeded inputs and other things that the tests share.

use nsl_std::{Budget, Float, Printer, Value};

/// SplitMix64, so that the inputs do not depend on the code under test.
pub struct Samples(pub u64);

impl Samples {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: i64) -> i64 {
        (self.word() % bound as u64) as i64
    }

    /// A value of either sign, with every order of magnitude equally likely. One in eight is whole.
    pub fn float(&mut self) -> Float {
        let value = Float::from_bits(self.word() as i64 >> self.below(64));
        if self.below(8) == 0 { value.floor() } else { value }
    }

    /// A value spread evenly between −`limit` and `limit`.
    pub fn within(&mut self, limit: i64) -> Float {
        Float::from_bits(self.below(limit << 33) - (limit << 32))
    }

    pub fn floats(&mut self, count: usize) -> Vec<Float> {
        (0..count).map(|_| self.float()).collect()
    }
}

/// Every power of two with its neighbours, of both signs, and the ends of the range.
pub fn edges() -> Vec<Float> {
    let magnitudes = (0..64).flat_map(|power| [-1, 0, 1].map(|offset| (1i128 << power) + offset));
    magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).map(saturate).collect()
}

pub fn saturate(bits: i128) -> Float {
    Float::from_bits(bits.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

pub fn wide(value: Float) -> i128 {
    value.to_bits().into()
}

pub fn float(text: &str) -> Float {
    text.parse().unwrap()
}

pub fn ample() -> Budget {
    Budget::new(u64::MAX, u32::MAX)
}

pub fn shown(value: &impl Value) -> String {
    let mut out = Printer::new(u32::MAX, &[]);
    value.show(&mut out);
    out.finish(&mut ample()).unwrap().to_string()
}
