//! `vec2` and `vec3`.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::error::{Error, fail};
use crate::float::hypotenuse;
use crate::{Float, Printer, Value, math};

/// Defines a vector type with everything that works the same in any number of dimensions.
macro_rules! vector {
    ($(#[$doc:meta])* $name:ident[$size:literal] { $first:ident $(, $other:ident)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            #[doc = concat!("The `", stringify!($first), "` component.")]
            pub $first: Float,
            $(
                #[doc = concat!("The `", stringify!($other), "` component.")]
                pub $other: Float,
            )+
        }

        impl $name {
            /// The vector of length zero.
            pub const ZERO: $name = $name { $first: Float::ZERO $(, $other: Float::ZERO)+ };

            /// The vector with these components.
            #[inline(always)]
            pub const fn new($first: Float $(, $other: Float)+) -> $name {
                $name { $first $(, $other)+ }
            }

            /// Each component divided by `divisor`.
            #[inline(always)]
            pub fn divide(self, divisor: Float) -> Result<$name, Error> {
                if divisor == Float::ZERO { fail(Error::DivideByZero) } else { Ok(self.divide_by_nonzero(divisor)) }
            }

            /// The exact length, rounded down. Nothing overflows on the way.
            #[inline]
            pub fn length(self) -> Float {
                hypotenuse([self.$first $(, self.$other)+])
            }

            /// `self.dot(self)`, which saturates beyond a length of 46,340.
            #[inline(always)]
            pub fn length_squared(self) -> Float {
                self.$first.squared() $(+ self.$other.squared())+
            }

            /// The length, or perhaps `Float::MAX` if that is more than `bound`.
            #[doc(hidden)]
            #[inline(always)]
            pub fn length_up_to(self, bound: Float) -> Float {
                if self.exceeds(bound.to_bits().max(0)) { Float::MAX } else { self.length() }
            }

            /// Likewise for the square of the length.
            #[doc(hidden)]
            #[inline(always)]
            pub fn square_up_to(self, bound: Float) -> Float {
                if self.exceeds(bound.beyond_root()) { Float::MAX } else { self.length_squared() }
            }

            /// Whether the bits of any component have a greater magnitude. One test of all is easier to predict than one
            /// of each.
            #[inline(always)]
            fn exceeds(self, reach: i64) -> bool {
                let shifted = |component: Float| component.to_bits().wrapping_add(reach) as u64;
                shifted(self.$first)$(.max(shifted(self.$other)))+ > 2 * reach as u64
            }

            /// The sum of the products of the components.
            #[inline(always)]
            pub fn dot(self, other: $name) -> Float {
                self.$first * other.$first $(+ self.$other * other.$other)+
            }

            /// The length of `self - other`.
            #[inline]
            pub fn distance(self, other: $name) -> Float {
                (self - other).length()
            }

            /// The vector divided by its length, or zero if it has none.
            #[inline]
            pub fn normalize(self) -> $name {
                let length = self.length();
                if length == Float::ZERO { $name::ZERO } else { self.divide_by_nonzero(length) }
            }

            /// `self + (to - self) * t`.
            #[inline(always)]
            pub fn lerp(self, to: $name, t: Float) -> $name {
                self + (to - self) * t
            }

            /// The nearest `f32` to each component, for drawing.
            #[inline]
            pub const fn to_f32(self) -> [f32; $size] {
                [self.$first.to_f32() $(, self.$other.to_f32())+]
            }

            #[inline(always)]
            fn divide_by_nonzero(self, divisor: Float) -> $name {
                $name::new(self.$first.divide_by_nonzero(divisor) $(, self.$other.divide_by_nonzero(divisor))+)
            }
        }

        impl Add for $name {
            type Output = $name;

            #[inline(always)]
            fn add(self, other: $name) -> $name {
                $name::new(self.$first + other.$first $(, self.$other + other.$other)+)
            }
        }

        impl Sub for $name {
            type Output = $name;

            #[inline(always)]
            fn sub(self, other: $name) -> $name {
                $name::new(self.$first - other.$first $(, self.$other - other.$other)+)
            }
        }

        impl Neg for $name {
            type Output = $name;

            #[inline(always)]
            fn neg(self) -> $name {
                $name::ZERO - self
            }
        }

        impl Mul<Float> for $name {
            type Output = $name;

            #[inline(always)]
            fn mul(self, factor: Float) -> $name {
                $name::new(self.$first * factor $(, self.$other * factor)+)
            }
        }

        impl Mul<$name> for Float {
            type Output = $name;

            #[inline(always)]
            fn mul(self, vector: $name) -> $name {
                vector * self
            }
        }

        impl AddAssign for $name {
            #[inline(always)]
            fn add_assign(&mut self, other: $name) {
                *self = *self + other;
            }
        }

        impl SubAssign for $name {
            #[inline(always)]
            fn sub_assign(&mut self, other: $name) {
                *self = *self - other;
            }
        }

        impl MulAssign<Float> for $name {
            #[inline(always)]
            fn mul_assign(&mut self, factor: Float) {
                *self = *self * factor;
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("(")?;
                self.$first.fmt(formatter)?;
                $(
                    formatter.write_str(", ")?;
                    self.$other.fmt(formatter)?;
                )+
                formatter.write_str(")")
            }
        }

        impl Value for $name {
            const FLAT: bool = true;

            fn show(&self, out: &mut Printer<'_>) {
                out.display(self);
            }
        }
    };
}

vector! {
    /// A point or direction in the plane.
    Vec2[2] { x, y }
}

vector! {
    /// A point or direction in space.
    Vec3[3] { x, y, z }
}

impl Vec2 {
    /// The signed area of the parallelogram: positive if `other` lies counterclockwise of `self`.
    #[inline(always)]
    pub fn cross(self, other: Vec2) -> Float {
        self.x * other.y - self.y * other.x
    }

    /// The vector turned counterclockwise by `angle` radians.
    #[inline]
    pub fn rotate(self, angle: Float) -> Vec2 {
        let (sine, cosine) = math::sin_cos(angle);
        Vec2::new(self.x * cosine - self.y * sine, self.x * sine + self.y * cosine)
    }

    /// The direction from the point `self` to the point `other`, from −π to π.
    #[inline]
    pub fn angle_to(self, other: Vec2) -> Float {
        math::atan2(other.y - self.y, other.x - self.x)
    }
}

impl Vec3 {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Vec3) -> Vec3 {
        Vec3::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }
}
