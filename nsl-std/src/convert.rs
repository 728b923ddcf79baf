//! To and from the types of a host program. No world depends on these: what a host sends is logged as fixed point.

use std::ops::Deref;

use fixed::types::I32F32;

use crate::{Array, Float, Vec2, Vec3};

/// A [`Vec2`] from any numbers.
///
/// ```
/// assert_eq!(nsl_std::vec2(1, 0.5).to_f32(), [1.0, 0.5]);
/// ```
pub fn vec2(x: impl Into<Float>, y: impl Into<Float>) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

/// A [`Vec3`] from any numbers.
///
/// ```
/// assert_eq!(nsl_std::vec3(1, 0.5, -2).to_string(), "(1, 0.5, -2)");
/// ```
pub fn vec3(x: impl Into<Float>, y: impl Into<Float>, z: impl Into<Float>) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

impl From<i32> for Float {
    fn from(whole: i32) -> Float {
        Float::from_int(whole.into())
    }
}

/// The nearest value. It saturates, and NaN becomes 0.
impl From<f64> for Float {
    fn from(value: f64) -> Float {
        if value.is_nan() { Float::ZERO } else { Float::from_bits(I32F32::saturating_from_num(value).to_bits()) }
    }
}

/// The nearest value. It saturates, and NaN becomes 0.
impl From<f32> for Float {
    fn from(value: f32) -> Float {
        f64::from(value).into()
    }
}

/// A host reads an array as it does a slice.
impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

macro_rules! vector_conversions {
    ($name:ident[$size:literal] { $($part:ident),+ }, $($mint:ident),+) => {
        impl From<[f32; $size]> for $name {
            fn from([$($part),+]: [f32; $size]) -> $name {
                $name::new($($part.into()),+)
            }
        }

        impl From<$name> for [f32; $size] {
            fn from(vector: $name) -> [f32; $size] {
                vector.to_f32()
            }
        }

        $(
            #[cfg(feature = "mint")]
            impl From<mint::$mint<f32>> for $name {
                fn from(vector: mint::$mint<f32>) -> $name {
                    <[f32; $size]>::into(vector.into())
                }
            }

            #[cfg(feature = "mint")]
            impl From<$name> for mint::$mint<f32> {
                fn from(vector: $name) -> Self {
                    vector.to_f32().into()
                }
            }
        )+
    };
}

vector_conversions!(Vec2[2] { x, y }, Vector2, Point2);
vector_conversions!(Vec3[3] { x, y, z }, Vector3, Point3);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_binary_float_is_refused() {
        let converted = [f64::NAN, f64::INFINITY, -1e300, 0.1].map(Float::from);
        assert_eq!(converted, [Float::ZERO, Float::MAX, Float::MIN, Float::lit("0.1")]);
    }

    #[test]
    fn vectors_go_to_arrays_and_back() {
        assert_eq!(Vec3::from(<[f32; 3]>::from(vec3(1, -0.25, 8))), vec3(1, -0.25, 8));
    }

    #[cfg(feature = "mint")]
    #[test]
    fn vectors_go_to_mint_and_back() {
        assert_eq!(mint::Vector2::from(vec2(1, 0.5)), mint::Vector2 { x: 1.0, y: 0.5 });
        assert_eq!(Vec3::from(mint::Point3 { x: 1.0, y: 2.0, z: -3.0 }), vec3(1, 2, -3));
    }
}
