//! Division and sums for Rust code, such as `native` functions. As with Rust's integers, dividing by zero panics.

use std::iter::Sum;
use std::ops::{Add, Div, DivAssign, Rem};

use crate::{Error, Float, Vec2, Vec3};

#[inline]
#[track_caller]
fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

macro_rules! operators {
    ($($name:ident),+) => {$(
        /// Panics if the divisor is zero, where `divide` gives an error.
        impl Div<Float> for $name {
            type Output = $name;

            #[inline]
            #[track_caller]
            fn div(self, divisor: Float) -> $name {
                or_panic(self.divide(divisor))
            }
        }

        impl DivAssign<Float> for $name {
            #[inline]
            #[track_caller]
            fn div_assign(&mut self, divisor: Float) {
                *self = *self / divisor;
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = $name>>(terms: I) -> $name {
                terms.fold($name::ZERO, Add::add)
            }
        }

        impl<'a> Sum<&'a $name> for $name {
            fn sum<I: Iterator<Item = &'a $name>>(terms: I) -> $name {
                terms.copied().sum()
            }
        }
    )+};
}

operators!(Float, Vec2, Vec3);

/// Panics if the divisor is zero, where `remainder` gives an error.
impl Rem for Float {
    type Output = Float;

    #[inline]
    #[track_caller]
    fn rem(self, divisor: Float) -> Float {
        or_panic(self.remainder(divisor))
    }
}
