//! A value whose type is known only later.

use std::ops::Deref;
use std::sync::Arc;

use nsl_std::{Printer, Value};

use super::{Data, Malformed, Reader, Writer};

/// Canonical bytes inside others, to be read when their type is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(Arc<[u8]>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Bytes {
        Bytes(bytes.into())
    }
}

impl From<Writer> for Bytes {
    fn from(written: Writer) -> Bytes {
        written.bytes.into()
    }
}

impl Value for Bytes {
    const FLAT: bool = false;

    fn show(&self, out: &mut Printer<'_>) {
        out.text(&format!("{} bytes", self.len()));
    }
}

impl Data for Bytes {
    fn write(&self, out: &mut Writer) {
        out.blob(self);
    }

    fn read(from: &mut Reader<'_>) -> Result<Bytes, Malformed> {
        from.blob().map(|bytes| Bytes(bytes.into()))
    }
}
