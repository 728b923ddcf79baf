//! Blending between two frames, for drawing.

use nsl_std::{Float, Vec2, Vec3};

/// A value that an object's `lerp` can blend between two frames. Implement it for colours, angles and the like.
///
/// ```
/// use nsl_runtime::Lerp;
///
/// /// Degrees, which take the short way round.
/// struct Heading(f32);
///
/// impl Lerp for Heading {
///     fn blend(Heading(from): Heading, Heading(to): Heading, fraction: f32) -> Heading {
///         Heading(from + ((to - from + 180.0).rem_euclid(360.0) - 180.0) * fraction)
///     }
/// }
///
/// assert_eq!(Heading::blend(Heading(350.0), Heading(10.0), 0.25).0, 355.0);
/// ```
pub trait Lerp {
    /// The value that lies `fraction` (from 0 to 1) of the way from `from` to `to`.
    fn blend(from: Self, to: Self, fraction: f32) -> Self;
}

macro_rules! fixed_point {
    ($($ty:ty),*) => {$(
        impl Lerp for $ty {
            fn blend(from: $ty, to: $ty, fraction: f32) -> $ty {
                from.lerp(to, fraction.into())
            }
        }
    )*};
}

fixed_point!(Float, Vec2, Vec3);

impl Lerp for f32 {
    fn blend(from: f32, to: f32, fraction: f32) -> f32 {
        from * (1.0 - fraction) + to * fraction
    }
}

impl<T: Lerp + Copy, const N: usize> Lerp for [T; N] {
    fn blend(from: [T; N], to: [T; N], fraction: f32) -> [T; N] {
        std::array::from_fn(|place| T::blend(from[place], to[place], fraction))
    }
}

#[cfg(test)]
mod tests {
    use nsl_std::vec2;

    use super::*;

    #[test]
    fn the_ends_are_exact() {
        assert_eq!(
            [0.0, 0.25, 1.0].map(|at| Vec2::blend(vec2(2, 0), vec2(6, -8), at)),
            [vec2(2, 0), vec2(3, -2), vec2(6, -8)]
        );
        assert_eq!([0.0, 1.0].map(|at| Lerp::blend([0.1_f32, 1e9], [0.7, 0.3], at)), [[0.1, 1e9], [0.7, 0.3]]);
    }
}
