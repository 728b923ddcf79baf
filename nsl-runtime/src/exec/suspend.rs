//! Suspended calls.

use std::any::Any;
use std::marker::PhantomData;

use nsl_std::{Budget, Map, Value};

use super::Trap;
use crate::codec::{Data, Malformed, Reader, Writer};

/// How far a function that can suspend has got.
#[derive(Debug)]
pub enum Run<T, Call> {
    /// It has returned.
    Done(T),
    /// It goes on in a later frame, from this state.
    Paused(Call),
}

/// How a call ended that was resumed where it is stored. Its caller takes this in the same run, so it is never saved.
pub struct Outcome<T>(Option<Result<T, Trap>>);

impl<T> Outcome<T> {
    /// Stands in for a call while that runs.
    pub const PENDING: Outcome<T> = Outcome(None);

    /// What the call gave.
    #[inline]
    pub fn open<Call>(self) -> Result<Run<T, Call>, Trap> {
        self.0.expect("the call has ended").map(Run::Done)
    }
}

impl<T> Clone for Outcome<T> {
    fn clone(&self) -> Self {
        Outcome::PENDING
    }
}

/// Stores how far a call has got, and says whether it goes on in a later frame.
#[inline(always)]
pub fn store_run<T, Call>(call: &mut Call, run: Result<Run<T, Call>, Trap>, ended: fn(Outcome<T>) -> Call) -> bool {
    let (state, goes_on) = match run {
        Ok(Run::Paused(state)) => (state, true),
        Ok(Run::Done(result)) => (ended(Outcome(Some(Ok(result)))), false),
        Err(trap) => (ended(Outcome(Some(Err(trap)))), false),
    };
    // What was there owns nothing.
    std::mem::forget(std::mem::replace(call, state));
    goes_on
}

/// A suspended call on the heap, for recursion and long chains of calls.
///
/// The type is erased inside, or rustc would follow the whole chain to prove it `Send`, and give up.
pub struct Boxed<Call>(Box<dyn Erased>, PhantomData<fn() -> Call>);

trait Erased: Any + Send + Sync {
    fn copy(&self) -> Box<dyn Erased>;
    fn write(&self, out: &mut Writer);
}

impl<Call: Data + Clone + Send + Sync + 'static> Erased for Call {
    fn copy(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn write(&self, out: &mut Writer) {
        Data::write(self, out);
    }
}

impl<Call: Data + Clone + Send + Sync + 'static> Boxed<Call> {
    /// Moves the call to the heap.
    pub fn new(call: Call) -> Self {
        Boxed(Box::new(call), PhantomData)
    }

    /// The call, to be resumed where it is.
    #[inline]
    pub fn get_mut(&mut self) -> &mut Call {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("the box was made from this type")
    }

    /// Takes the call back.
    pub fn open(self) -> Call {
        *(self.0 as Box<dyn Any>).downcast().expect("the box was made from this type")
    }
}

impl<Call> Clone for Boxed<Call> {
    fn clone(&self) -> Self {
        Boxed(Erased::copy(&*self.0), PhantomData)
    }
}

impl<Call: Data + Clone + Send + Sync + 'static> Data for Boxed<Call> {
    fn write(&self, out: &mut Writer) {
        Erased::write(&*self.0, out);
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        from.nested(Call::read).map(Boxed::new)
    }
}

/// The next key for a loop that can suspend, which keeps the entries yet to come.
pub fn first_key<K: Value, V: Value>(rest: &Map<K, V>) -> K {
    rest.entry_after(None).map(|(key, _)| key.clone()).unwrap_or_default()
}

/// Removes the entry of [`first_key`] and gives its value. Like any other iteration, this costs no further steps.
pub fn take_first<K: Value, V: Value>(rest: &mut Map<K, V>) -> V {
    let (key, value) = rest.entry_after(None).map(|(key, value)| (key.clone(), value.clone())).unwrap_or_default();
    rest.try_remove(&key, &mut Budget::new(u64::MAX, u32::MAX)).expect("the budget has no end");
    value
}

/// Gives the enum of a function's resume points canonical bytes: the point's number, then what it holds. After the
/// semicolon comes the variant for an [`Outcome`].
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_resume_points_v1 {
    ($name:ident $(, $number:literal => $variant:ident { $($field:ident),* })+ $(; $ended:ident)?) => {
        impl $crate::abi::v1::Data for $name {
            fn write(&self, out: &mut $crate::abi::v1::Writer) {
                match self {
                    $($name::$variant { $($field),* } => {
                        out.count($number);
                        $($crate::abi::v1::Data::write($field, out);)*
                    })+
                    $($name::$ended(_) => ::core::unreachable!("a call that has ended is never saved"),)?
                }
            }

            fn read(from: &mut $crate::abi::v1::Reader<'_>) -> $crate::abi::v1::Decoded<Self> {
                match from.count()? {
                    $($number => Ok($name::$variant { $($field: $crate::abi::v1::Data::read(from)?),* }),)+
                    _ => Err($crate::abi::v1::Malformed::UNKNOWN_VARIANT),
                }
            }
        }
    };
}
