//! Bytes for plain records that belong to no program: what nodes store and say, and what they tell clients.

use std::time::Duration;

use nsl_std::Str;

use crate::codec::{Data, Malformed, Reader, Writer};

pub(crate) trait Packed: Sized {
    fn pack(&self, out: &mut Writer);

    fn unpack(from: &mut Reader<'_>) -> Result<Self, Malformed>;

    /// Its bytes, after one that says what they are.
    fn to_bytes_after(&self, first: u8) -> Vec<u8> {
        let mut out = Writer { bytes: vec![first] };
        self.pack(&mut out);
        out.bytes
    }

    fn unpack_all(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut from = Reader::plain(bytes);
        let value = Self::unpack(&mut from)?;
        from.finish().map(|()| value)
    }
}

/// A struct is its fields in the order given. An enum is the number of its variant, and then that one's fields.
macro_rules! packed {
    (struct $name:ident { $($field:tt),* }) => {
        impl $crate::packed::Packed for $name {
            fn pack(&self, out: &mut $crate::codec::Writer) {
                $($crate::packed::Packed::pack(&self.$field, out);)*
            }

            fn unpack(from: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Malformed> {
                Ok($name { $($field: $crate::packed::Packed::unpack(from)?),* })
            }
        }
    };
    (enum $name:ident { $($number:literal => $variant:ident { $($field:ident),* }),* $(,)? }) => {
        impl $crate::packed::Packed for $name {
            fn pack(&self, out: &mut $crate::codec::Writer) {
                match self {$(
                    $name::$variant { $($field),* } => {
                        out.count($number);
                        $($crate::packed::Packed::pack($field, out);)*
                    }
                )*}
            }

            fn unpack(from: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Malformed> {
                match from.count()? {
                    $($number => Ok($name::$variant { $($field: $crate::packed::Packed::unpack(from)?),* }),)*
                    _ => Err($crate::codec::Malformed("an unknown kind of record")),
                }
            }
        }
    };
}

pub(crate) use packed;

macro_rules! packed_as {
    ($($ty:ty: |$value:ident, $out:ident| $pack:expr, |$from:ident| $unpack:expr;)*) => {$(
        impl Packed for $ty {
            fn pack(&self, $out: &mut Writer) {
                let $value = self;
                $pack;
            }

            fn unpack($from: &mut Reader<'_>) -> Result<Self, Malformed> {
                $unpack
            }
        }
    )*};
}

packed_as! {
    bool: |it, out| it.write(out), |from| bool::read(from);
    u32: |it, out| out.count((*it).into()),
        |from| from.count()?.try_into().map_err(|_| Malformed("a number that is too large"));
    u64: |it, out| out.count(*it), |from| from.count();
    u128: |it, out| out.bytes.extend(it.to_le_bytes()), |from| from.array().map(u128::from_le_bytes);
    Duration: |it, out| out.count(it.as_micros() as u64), |from| from.count().map(Duration::from_micros);
    Str: |it, out| it.write(out), |from| Str::read(from);
    String: |it, out| out.blob(it.as_bytes()), |from| from.text().map(String::from);
    Vec<u8>: |it, out| out.blob(it), |from| from.blob().map(Vec::from);
}

impl<T: Packed> Packed for Vec<T> {
    fn pack(&self, out: &mut Writer) {
        out.sequence(self.iter(), T::pack);
    }

    fn unpack(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        from.sequence(T::unpack)
    }
}

impl<T: Packed> Packed for Option<T> {
    fn pack(&self, out: &mut Writer) {
        out.sequence(self.iter(), T::pack);
    }

    fn unpack(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        from.optional(T::unpack)
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    fn pack(&self, out: &mut Writer) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok((A::unpack(from)?, B::unpack(from)?))
    }
}
