//! Exceptions, faults and `quit`, on their way up the stack.
//!
//! They are `Result`s, since a browser build cannot unwind.

use std::mem::ManuallyDrop;

use nsl_std::{Error, Str};

use crate::output::Location;
use crate::record::{self, Parcel, Record};

/// An NSL function, as faults name it.
#[derive(Debug)]
pub struct Source {
    /// `function` or `Class.method`.
    pub function: &'static str,
    /// Relative to the main file.
    pub file: &'static str,
}

/// Why a function did not return. One pointer wide, so that a `Result` stays in registers.
///
/// It has no destructor, which spares rustc a path of drops at every `?`. Each one ends in a [`Caught`] or a fault.
#[derive(Debug)]
#[must_use]
pub struct Trap(ManuallyDrop<Box<Unwinding>>);

#[derive(Debug)]
pub(crate) struct Unwinding {
    pub reason: Reason,
    pub stack: Vec<Location>,
}

#[derive(Debug)]
pub(crate) enum Reason {
    Thrown(Parcel),
    Quit,
    Assertion(Option<Str>),
    NativePanic(String),
    StepLimit,
    DepthLimit,
    SizeLimit,
    /// The whole world is stopping.
    ObjectLimit,
    /// A client needs an object that it does not have.
    Lacking,
}

/// What the runtime's own operations raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Raised {
    /// The exception of that name.
    NullReference,
    /// The exception of that name.
    MissingObject,
    /// The exception of that name.
    NotReady,
    /// Too many steps.
    StepLimit,
    /// Too many calls.
    DepthLimit,
    /// On a client, the running object holds still.
    Lacking,
}

impl Trap {
    #[cold]
    pub(crate) fn new(reason: Reason) -> Trap {
        Trap(ManuallyDrop::new(Box::new(Unwinding { reason, stack: Vec::new() })))
    }

    /// `throw`.
    pub fn throw(exception: impl Record) -> Trap {
        Trap::new(Reason::Thrown(Parcel::new(exception)))
    }

    /// `quit`.
    pub fn quit() -> Trap {
        Trap::new(Reason::Quit)
    }

    /// A failed `assert`.
    pub fn assertion(message: Option<Str>) -> Trap {
        Trap::new(Reason::Assertion(message))
    }

    /// Notes a line that it passes through.
    #[cold]
    #[inline(never)]
    pub fn at(mut self, source: &'static Source, line: u32) -> Trap {
        if !self.is_quit() {
            self.0.stack.push(Location { function: source.function, file: source.file, line });
        }
        self
    }

    /// Whether it is an exception, which `catch` sees and for which `inout` arguments are copied back.
    pub fn is_exception(&self) -> bool {
        matches!(self.0.reason, Reason::Thrown(_))
    }

    pub(crate) fn is_quit(&self) -> bool {
        matches!(self.0.reason, Reason::Quit)
    }

    pub(crate) fn open(self) -> Unwinding {
        *ManuallyDrop::into_inner(self.0)
    }
}

impl From<Error> for Trap {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Trap {
        match error {
            Error::IndexOutOfBounds => Trap::throw(record::IndexOutOfBounds {}),
            Error::MissingKey => Trap::throw(record::MissingKey {}),
            Error::DivideByZero => Trap::throw(record::DivideByZero {}),
            Error::BadArgument => Trap::throw(record::BadArgument {}),
            Error::StepLimit => Trap::new(Reason::StepLimit),
            Error::SizeLimit => Trap::new(Reason::SizeLimit),
            _ => unreachable!("nsl-std is of this release"),
        }
    }
}

impl From<Raised> for Trap {
    #[cold]
    #[inline(never)]
    fn from(raised: Raised) -> Trap {
        match raised {
            Raised::NullReference => Trap::throw(record::NullReference {}),
            Raised::MissingObject => Trap::throw(record::MissingObject {}),
            Raised::NotReady => Trap::throw(record::NotReady {}),
            Raised::StepLimit => Trap::new(Reason::StepLimit),
            Raised::DepthLimit => Trap::new(Reason::DepthLimit),
            Raised::Lacking => Trap::new(Reason::Lacking),
        }
    }
}

/// Ties a failure to its line of NSL.
pub trait At<T> {
    /// Passes a success on, and notes this line in a failure.
    fn at(self, source: &'static Source, line: u32) -> Result<T, Trap>;
}

#[cold]
#[inline(never)]
fn raise(error: impl Into<Trap>, source: &'static Source, line: u32) -> Trap {
    error.into().at(source, line)
}

impl<T, E: Into<Trap>> At<T> for Result<T, E> {
    #[inline(always)]
    fn at(self, source: &'static Source, line: u32) -> Result<T, Trap> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(raise(error, source, line)),
        }
    }
}

/// What left a `try` block or a call, if anything.
#[derive(Debug, Default)]
pub struct Caught(pub Option<Trap>);

impl Caught {
    fn exception(&self) -> Option<&Parcel> {
        match &self.0.as_ref()?.0.reason {
            Reason::Thrown(exception) => Some(exception),
            _ => None,
        }
    }

    /// Whether it is a `T`.
    pub fn is<T: Record>(&self) -> bool {
        self.exception().is_some_and(|exception| exception.number() == T::NUMBER)
    }

    /// Whether it is any exception.
    pub fn is_any(&self) -> bool {
        self.exception().is_some()
    }

    /// Whether it ends the running object, whatever catches there are.
    pub fn is_fatal(&self) -> bool {
        self.0.as_ref().is_some_and(|trap| !trap.is_exception())
    }

    /// The exception, which [is](Caught::is) a `T`.
    pub fn open<T: Record>(&mut self) -> T {
        self.exception().and_then(Parcel::get).cloned().expect("generated code tests the type first")
    }

    /// Sends it on its way again.
    #[inline]
    pub fn pass_on(&mut self) -> Result<(), Trap> {
        self.0.take().map_or(Ok(()), Err)
    }
}

impl Drop for Caught {
    #[inline]
    fn drop(&mut self) {
        drop(self.0.take().map(Trap::open));
    }
}
