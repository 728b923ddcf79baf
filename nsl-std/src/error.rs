//! The ways in which a built-in can fail.

use std::fmt;

/// Why a built-in failed: an exception that a script may catch, or a broken limit, which it may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// An index or the bounds of a slice lie outside the collection.
    IndexOutOfBounds,
    /// The map does not hold the key.
    MissingKey,
    /// The divisor is zero.
    DivideByZero,
    /// An argument lies outside the function's domain.
    BadArgument,
    /// The budget has no steps left.
    StepLimit,
    /// An array, map or string would outgrow the size limit.
    SizeLimit,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Error::IndexOutOfBounds => "the index is out of bounds",
            Error::MissingKey => "the map does not hold the key",
            Error::DivideByZero => "the divisor is zero",
            Error::BadArgument => "an argument is outside the function's domain",
            Error::StepLimit => "the step limit was reached",
            Error::SizeLimit => "an array, map or string outgrew the size limit",
        })
    }
}

impl std::error::Error for Error {}

/// Tells the optimiser that the calling branch is rare.
#[cold]
#[inline]
pub(crate) const fn rarely() {}

/// `Err(error)`, laid out away from the hot path.
#[inline(always)]
pub(crate) const fn fail<T>(error: Error) -> Result<T, Error> {
    rarely();
    Err(error)
}
