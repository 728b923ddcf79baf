//! The sections that follow a replay's start.

use super::LoadError;
use super::container::{OUT_OF_ORDER, Section, SectionReader};
use super::envelope::unpack;
use crate::codec::Malformed;
use crate::id::LAST_FRAME;

pub(super) enum Recorded<'a> {
    Frame {
        hash: u64,
        inputs: &'a [u8],
    },
    /// So many frames without inputs, which leave the hash as it is.
    Unchanged(u64),
    /// A frame that passed the limit on objects.
    Stopped {
        inputs: &'a [u8],
    },
    End,
}

impl<'a> Recorded<'a> {
    /// Reads what comes after `last_frame`.
    pub fn read(from: &mut SectionReader<'a>, last_frame: u64) -> Result<Recorded<'a>, LoadError> {
        let (recorded, frames) = match from.next()? {
            (Section::FRAME, contents) => {
                unpack(contents).map(|(hash, inputs)| (Recorded::Frame { hash, inputs }, 1))?
            }
            (Section::UNCHANGED_FRAMES, contents) => {
                unpack(contents).map(|count| (Recorded::Unchanged(count), count))?
            }
            (Section::STOPPED_FRAME, contents) => (Recorded::Stopped { inputs: unpack(contents)? }, 0),
            (Section::END, _) => (Recorded::End, 0),
            _ => return Err(OUT_OF_ORDER.into()),
        };
        if frames <= LAST_FRAME - last_frame { Ok(recorded) } else { Err(Malformed("too many frames").into()) }
    }
}
