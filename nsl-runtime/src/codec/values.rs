//! The bytes of each type.

use nsl_std::{Array, Float, Map, Str, Value, Vec2, Vec3};

use super::{Data, Malformed, Reader, Writer, unzigzag, zigzag};
use crate::client::Client;
use crate::id::Ref;

impl Data for bool {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    fn read(from: &mut Reader<'_>) -> Result<bool, Malformed> {
        match from.array()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            _ => Err(Malformed("a bool that is neither true nor false")),
        }
    }
}

impl Data for i64 {
    fn write(&self, out: &mut Writer) {
        out.count(zigzag(*self));
    }

    fn read(from: &mut Reader<'_>) -> Result<i64, Malformed> {
        from.count().map(unzigzag)
    }
}

impl Data for Float {
    fn write(&self, out: &mut Writer) {
        out.word(self.to_bits() as u64);
    }

    fn read(from: &mut Reader<'_>) -> Result<Float, Malformed> {
        from.word().map(|bits| Float::from_bits(bits as i64))
    }
}

impl Data for Vec2 {
    fn write(&self, out: &mut Writer) {
        [self.x, self.y].iter().for_each(|part| part.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec2, Malformed> {
        Ok(Vec2::new(Data::read(from)?, Data::read(from)?))
    }
}

impl Data for Vec3 {
    fn write(&self, out: &mut Writer) {
        [self.x, self.y, self.z].iter().for_each(|part| part.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec3, Malformed> {
        Ok(Vec3::new(Data::read(from)?, Data::read(from)?, Data::read(from)?))
    }
}

impl Data for Str {
    fn write(&self, out: &mut Writer) {
        out.blob(self.as_bytes());
    }

    fn read(from: &mut Reader<'_>) -> Result<Str, Malformed> {
        from.text().map(Str::from)
    }
}

impl<T: Value + Data> Data for Array<T> {
    fn write(&self, out: &mut Writer) {
        out.sequence(self.as_slice().iter(), T::write);
    }

    fn read(from: &mut Reader<'_>) -> Result<Array<T>, Malformed> {
        from.sequence(T::read).map(Array::from)
    }
}

impl<K: Value + Data, V: Value + Data> Data for Map<K, V> {
    fn write(&self, out: &mut Writer) {
        out.count(self.length() as u64);
        for (key, value) in self.iter() {
            key.write(out);
            value.write(out);
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Map<K, V>, Malformed> {
        Ok(from.sequence(|from| Ok((K::read(from)?, V::read(from)?)))?.into_iter().collect())
    }
}

impl Data for Ref {
    fn write(&self, out: &mut Writer) {
        (!self.is_null()).write(out);
        if !self.is_null() {
            out.bytes.extend_from_slice(&self.to_bytes());
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Ref, Malformed> {
        if !bool::read(from)? {
            return Ok(Ref::NULL);
        }
        let id = Ref::from_bytes(from.array()?);
        if id.is_null() { Err(Malformed("a reference without an identifier")) } else { Ok((from.locate)(id)) }
    }
}

impl Data for Client {
    fn write(&self, out: &mut Writer) {
        self.0.is_some().write(out);
        self.0.iter().for_each(|name| name.write(out));
    }

    fn read(from: &mut Reader<'_>) -> Result<Client, Malformed> {
        from.optional(Str::read).map(Client)
    }
}

impl Data for u64 {
    fn write(&self, out: &mut Writer) {
        out.count(*self);
    }

    fn read(from: &mut Reader<'_>) -> Result<u64, Malformed> {
        from.count()
    }
}

/// It takes no bytes, so it is never a whole element of a list.
impl Data for () {
    fn write(&self, _: &mut Writer) {}

    fn read(_: &mut Reader<'_>) -> Result<(), Malformed> {
        Ok(())
    }
}

impl<A: Data, B: Data> Data for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(from: &mut Reader<'_>) -> Result<(A, B), Malformed> {
        Ok((A::read(from)?, B::read(from)?))
    }
}

impl<T: Data> Data for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.sequence(self.iter(), T::write);
    }

    fn read(from: &mut Reader<'_>) -> Result<Vec<T>, Malformed> {
        from.sequence(T::read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::{from_bytes as read, to_bytes as bytes};

    #[test]
    fn the_bytes_never_change() {
        assert_eq!(bytes(&Array::from([0, -1, 1, 64_i64])), [4, 0, 1, 2, 0x80, 1]);
        assert_eq!(bytes(&Float::ONE), [0, 0, 0, 0, 1, 0, 0, 0]);
        assert_eq!(bytes(&Map::from_iter([(Str::from("é"), true)])), [1, 2, 0xc3, 0xa9, 1]);
        assert_eq!((bytes(&Ref::NULL), bytes(&Client::NULL)), (vec![0], vec![0]));
    }

    #[test]
    fn ints_read_back_at_every_size() {
        for value in (0..64).flat_map(|bit| [1_i64 << bit, (1_i64 << bit).wrapping_sub(1), -1 << bit]) {
            assert_eq!(read(&bytes(&value)), Ok(value));
        }
    }

    #[test]
    fn forged_bytes_are_refused() {
        assert_eq!(read::<Array<i64>>(&[0xff, 0xff, 0xff, 0x7f, 0]), Err(Malformed("a length that runs past its end")));
        assert_eq!(read::<i64>(&[0xff; 10]), Err(Malformed("a number that is too large")));
        assert_eq!(read::<Str>(&[1, 0xff]), Err(Malformed("text that is not UTF-8")));
        assert_eq!(read::<Float>(&[0; 7]), Err(Malformed("an early end")));
        assert_eq!(read::<bool>(&[1, 1]), Err(Malformed("bytes after its end")));
    }
}
