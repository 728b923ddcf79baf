//! The transcendental functions, in integer arithmetic only.
//!
//! Each is within 2⁻²⁸ of the true result over its whole domain (relative, where the result exceeds 1), and nearly
//! always gives the nearest value to a result below 2¹⁶. Their exact bits never change between releases.

// "Qn" in these modules is an unsigned integer that stands for itself divided by 2ⁿ.
mod angles;
mod powers;
mod series;
mod waves;

pub use angles::{acos, asin, atan, atan2};
pub use powers::{exp, log, pow};
pub(crate) use waves::sin_cos;
pub use waves::{cos, sin, tan};
