//! Records, and the parcels in which messages, events and exceptions travel.

use std::any::Any;
use std::fmt;

use nsl_std::{Array, Printer, Str, Value};
use smallbox::{SmallBox, smallbox};

use crate::client::Client;
use crate::codec::{Bytes, Data, Malformed, Reader, Writer};
use crate::id::Ref;

/// A struct, message, input, event or exception.
pub trait Record: Value + Data + fmt::Debug + Send + Sync + 'static {
    /// Its number in the schema.
    #[doc(hidden)]
    const NUMBER: u16;
}

/// Makes a struct a [`Record`]. Fields after the semicolon are not printed.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_record_v1 {
    ($name:ident, $number:literal, $text:literal $(, $field:ident: $ty:ty)* $(; $hidden:ident)?) => {
        impl $crate::abi::v1::Record for $name {
            const NUMBER: ::core::primitive::u16 = $number;
        }

        #[doc(hidden)]
        impl $crate::abi::v1::Value for $name {
            const FLAT: bool = $crate::abi::v1::all(&[$(<$ty as $crate::abi::v1::Value>::FLAT),*]);

            fn weight(&self, _cap: ::core::primitive::u64) -> ::core::primitive::u64 {
                let total = 0;
                $(let total = $crate::abi::v1::add_weight(total, &self.$field, _cap);)*
                total
            }

            fn show(&self, out: &mut $crate::abi::v1::Printer<'_>) {
                out.record($text, &[$(&|out| $crate::abi::v1::Value::show(&self.$field, out)),*]);
            }
        }

        $crate::nsl_data_v1!($name $(, $field)* $(, $hidden)?);
    };
}

/// Makes a struct [`Data`], field by field.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_data_v1 {
    ($name:ident) => {
        #[doc(hidden)]
        impl $crate::abi::v1::Data for $name {
            fn write(&self, out: &mut $crate::abi::v1::Writer) {
                out.count(0);
            }

            fn read(from: &mut $crate::abi::v1::Reader<'_>) -> $crate::abi::v1::Decoded<Self> {
                from.count().map(|_| Self {})
            }
        }
    };
    ($name:ident $(, $field:ident)+) => {
        #[doc(hidden)]
        impl $crate::abi::v1::Data for $name {
            fn write(&self, out: &mut $crate::abi::v1::Writer) {
                $($crate::abi::v1::Data::write(&self.$field, out);)+
            }

            fn read(from: &mut $crate::abi::v1::Reader<'_>) -> $crate::abi::v1::Decoded<Self> {
                Ok(Self { $($field: $crate::abi::v1::Data::read(from)?),+ })
            }
        }
    };
}

/// Makes an enum a value with canonical bytes.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_enum_v1 {
    ($name:ident $(, $member:ident = $text:literal)+) => {
        #[doc(hidden)]
        impl $crate::abi::v1::Value for $name {
            const FLAT: bool = true;

            fn show(&self, out: &mut $crate::abi::v1::Printer<'_>) {
                out.text([$($text),+][*self as ::core::primitive::usize]);
            }
        }

        #[doc(hidden)]
        impl $crate::abi::v1::Data for $name {
            fn write(&self, out: &mut $crate::abi::v1::Writer) {
                out.count(*self as ::core::primitive::u64);
            }

            fn read(from: &mut $crate::abi::v1::Reader<'_>) -> $crate::abi::v1::Decoded<Self> {
                $crate::abi::v1::member(&[$($name::$member),+], from)
            }
        }
    };
}

/// Whether every one is true.
pub const fn all(mut flags: &[bool]) -> bool {
    while let [true, rest @ ..] = flags {
        flags = rest;
    }
    flags.is_empty()
}

/// Adds the weight of a record's field, which needs counting only as far as the cap.
#[inline]
pub fn add_weight(total: u64, field: &impl Value, cap: u64) -> u64 {
    total.saturating_add(field.weight(cap.saturating_sub(total)))
}

/// Reads one of the members of an enum.
pub fn member<T: Copy>(members: &[T], from: &mut Reader<'_>) -> Result<T, Malformed> {
    let member = usize::try_from(from.count()?).ok().and_then(|number| members.get(number));
    member.copied().ok_or(Malformed::UNKNOWN_VARIANT)
}

macro_rules! built_in {
    ($($(#[$doc:meta])* $visibility:vis $name:ident, $number:literal, $text:literal { $($field:ident: $ty:ty),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        $visibility struct $name {
            $(#[doc = concat!("The `", stringify!($field), "` field.")] pub $field: $ty),*
        }

        nsl_record_v1!($name, $number, $text $(, $field: $ty)*);
    )*};
}

built_in! {
    /// A read, call, send or watch through `null`.
    pub NullReference, 0, "NullReference" {}
    /// A read of an object that has gone.
    pub MissingObject, 1, "MissingObject" {}
    /// A read of an object whose constructor is still running.
    pub NotReady, 2, "NotReady" {}
    /// An index outside an array or a string.
    pub IndexOutOfBounds, 3, "IndexOutOfBounds" {}
    /// A key that a map lacks.
    pub MissingKey, 4, "MissingKey" {}
    /// A zero divisor.
    pub DivideByZero, 5, "DivideByZero" {}
    /// An argument outside a function's domain.
    pub BadArgument, 6, "BadArgument" {}
    /// A question that got no answer.
    pub Unreachable, 7, "Unreachable" {}
    /// Tells a watcher that an object has ended.
    pub Ended, 8, "Ended" { who: Ref }
    /// A player has joined.
    pub ClientJoined, 9, "ClientJoined" { who: Client }
    /// A player has left.
    pub ClientLeft, 10, "ClientLeft" { who: Client }
    /// A player has gone to another region.
    pub ClientDeparted, 11, "ClientDeparted" { who: Client, to: Str }
    /// A player has come from another region.
    pub ClientArrived, 12, "ClientArrived" { who: Client, controls: Array<Ref> }
    /// What an `await` sends. It never enters a mailbox.
    pub(crate) Question, 13, "await" { method: Str, arguments: Bytes }
    /// What ends the `await` that began in the frame `asked`.
    pub(crate) Answer, 14, "await answer" { asked: i64, outcome: Bytes }
}

/// A record of any type, such as an event among a frame's [outputs](crate::Frame::outputs).
pub struct Parcel {
    number: u16,
    /// Up to 48 bytes, such as a reference and a `vec3`, need no allocation.
    contents: SmallBox<dyn Contents, [u64; 6]>,
}

trait Contents: Any + fmt::Debug + Send + Sync {
    fn copy(&self) -> Parcel;
    fn write(&self, out: &mut Writer);
    fn show(&self, out: &mut Printer<'_>);
}

impl<T: Record> Contents for T {
    fn copy(&self) -> Parcel {
        Parcel::new(self.clone())
    }

    fn write(&self, out: &mut Writer) {
        Data::write(self, out);
    }

    fn show(&self, out: &mut Printer<'_>) {
        Value::show(self, out);
    }
}

/// Reads one type of record, after its number.
pub type ReadParcel = fn(&mut Reader<'_>) -> Result<Parcel, Malformed>;

impl Parcel {
    /// Wraps a record.
    #[doc(hidden)]
    #[inline]
    pub fn new<T: Record>(record: T) -> Parcel {
        Parcel { number: T::NUMBER, contents: smallbox!(record) }
    }

    /// The number of the record's type in the schema.
    #[doc(hidden)]
    #[inline]
    pub fn number(&self) -> u16 {
        self.number
    }

    /// The record, if it is a `T`.
    pub fn get<T: Record>(&self) -> Option<&T> {
        (&*self.contents as &dyn Any).downcast_ref()
    }

    /// Reads a `T` into a parcel.
    #[doc(hidden)]
    pub fn read<T: Record>(from: &mut Reader<'_>) -> Result<Parcel, Malformed> {
        T::read(from).map(Parcel::new)
    }

    #[inline]
    pub(crate) fn take<T: Record>(&mut self) -> T {
        let contents = (&mut *self.contents as &mut dyn Any).downcast_mut();
        std::mem::take(contents.expect("generated code tests a parcel's type before it opens it"))
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        out.count(self.number.into());
        self.contents.write(out);
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::with_room();
        self.write(&mut out);
        out.bytes
    }

    pub(crate) fn show(&self, out: &mut Printer<'_>) {
        self.contents.show(out);
    }
}

impl Clone for Parcel {
    fn clone(&self) -> Parcel {
        self.contents.copy()
    }
}

impl PartialEq for Parcel {
    fn eq(&self, other: &Parcel) -> bool {
        self.number == other.number && self.to_bytes() == other.to_bytes()
    }
}

impl Eq for Parcel {}

impl fmt::Debug for Parcel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.contents.fmt(out)
    }
}

/// How to read each built-in record that travels, in order of number.
pub(crate) const BUILT_IN_MESSAGES: &[(u16, ReadParcel)] = &[
    (NullReference::NUMBER, Parcel::read::<NullReference>),
    (MissingObject::NUMBER, Parcel::read::<MissingObject>),
    (NotReady::NUMBER, Parcel::read::<NotReady>),
    (IndexOutOfBounds::NUMBER, Parcel::read::<IndexOutOfBounds>),
    (MissingKey::NUMBER, Parcel::read::<MissingKey>),
    (DivideByZero::NUMBER, Parcel::read::<DivideByZero>),
    (BadArgument::NUMBER, Parcel::read::<BadArgument>),
    (Unreachable::NUMBER, Parcel::read::<Unreachable>),
    (Ended::NUMBER, Parcel::read::<Ended>),
    (ClientJoined::NUMBER, Parcel::read::<ClientJoined>),
    (ClientLeft::NUMBER, Parcel::read::<ClientLeft>),
    (ClientDeparted::NUMBER, Parcel::read::<ClientDeparted>),
    (ClientArrived::NUMBER, Parcel::read::<ClientArrived>),
    (Answer::NUMBER, Parcel::read::<Answer>),
];
