//! What enters a world from outside.

use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::program::Program;
use crate::record::Parcel;
use crate::store::Store;

/// Something from outside the world, for one frame. A snapshot and the inputs since reproduce any frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A message from the host. It enters the mailbox after those from objects.
    Message {
        /// The receiver. If it has ended, or its class does not receive the type, the message is dropped.
        to: Ref,
        /// A message or an input record.
        message: Parcel,
    },
}

impl Input {
    pub(super) fn apply(&self, store: &mut Store) {
        let Input::Message { to, message } = self;
        store.deliver_if_received(*to, message.clone());
    }

    /// The canonical bytes of a frame's inputs.
    pub(crate) fn write_all(inputs: &[Input]) -> Vec<u8> {
        let mut out = Writer::default();
        out.sequence(inputs.iter(), |Input::Message { to, message }, out| {
            out.count(0);
            to.write(out);
            message.write(out);
        });
        out.bytes
    }

    pub(crate) fn read_all(bytes: &[u8], program: &Program) -> Result<Vec<Input>, Malformed> {
        let mut from = Reader::new(bytes, 0, &std::convert::identity);
        let inputs = from.sequence(|from| match from.count()? {
            0 => Ok(Input::Message { to: Ref::read(from)?, message: program.read_message(from)? }),
            _ => Err(Malformed("an unknown kind of input")),
        })?;
        from.finish().map(|()| inputs)
    }
}
