//! The raw bits of a float, and exact results worked out apart from the runtime.

pub fn bits(value: Float) -> i64 {
    value.to_bits()
}

pub fn raw(bits: i64) -> Float {
    Float::from_bits(bits)
}

pub fn product(a: Float, b: Float) -> Float {
    saturated(wide(a) * wide(b) / (1 << 32))
}

pub fn quotient(a: Float, b: Float) -> Float {
    saturated((wide(a) << 32) / wide(b))
}

pub fn root(a: Float) -> Float {
    saturated((wide(a) << 32).isqrt())
}

pub fn hypotenuse(a: Float, b: Float) -> Float {
    saturated((wide(a).unsigned_abs().pow(2) + wide(b).unsigned_abs().pow(2)).isqrt().cast_signed())
}

fn wide(value: Float) -> i128 {
    value.to_bits().into()
}

fn saturated(bits: i128) -> Float {
    Float::from_bits(bits.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}
