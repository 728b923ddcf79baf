//! Reads a region's log with code of its own, so that the judge does not take a node's word for what is in it.

use nsl_runtime::cluster::{FORMAT_VERSION, NodeId};

pub(crate) struct Batch {
    pub writer: NodeId,
    pub epoch: u64,
    pub frames: Vec<Frame>,
}

pub(crate) struct Frame {
    pub number: u64,
    pub inputs: Vec<u8>,
    pub hash: Option<u64>,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn of(bytes: &'a [u8]) -> Bytes<'a> {
        Bytes(bytes.strip_prefix(&[FORMAT_VERSION]).expect("it begins with the format's version"))
    }

    fn number(&mut self) -> u64 {
        let length = self.0.iter().position(|&byte| byte < 0x80).expect("a number ends") + 1;
        self.take(length).iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
    }

    fn flag(&mut self) -> bool {
        self.number() == 1
    }

    fn blob(&mut self) -> &'a [u8] {
        let length = self.number();
        self.take(length as usize)
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("the record is long enough")
    }

    fn frame(&mut self) -> Frame {
        let (number, inputs, _population) = (self.number(), self.blob().to_vec(), self.number());
        Frame { number, inputs, hash: self.flag().then(|| self.number()) }
    }
}

/// The pieces so far of a log's last batch.
#[derive(Default)]
pub(crate) struct Transcript {
    writer: NodeId,
    bytes: Vec<u8>,
}

impl Transcript {
    /// Gives the batch that this record completes.
    pub fn add(&mut self, record: &[u8]) -> Option<Batch> {
        let mut from = Bytes::of(record);
        let (_previous, writer, is_first, is_last) = (from.number(), NodeId(from.number()), from.flag(), from.flag());
        if is_first {
            *self = Transcript { writer, bytes: Vec::new() };
        }
        assert_eq!(writer, self.writer, "two owners write one batch");
        self.bytes.extend(from.blob());
        is_last.then(|| {
            let mut from = Bytes::of(&self.bytes);
            Batch { writer, epoch: from.number(), frames: (0..from.number()).map(|_| from.frame()).collect() }
        })
    }
}
