//! Messages on a stream of bytes: each comes after its length, in LEB128.

use crate::codec::{Malformed, Reader, Writer};

/// Enough for any length that fits 32 bits.
const LENGTH_BYTES: usize = 5;
/// An empty buffer that is larger than this gives its memory back.
const KEPT_BYTES: usize = 64 << 10;

/// Appends a message to a stream.
pub fn frame(message: &[u8], stream: &mut Vec<u8>) {
    let mut out = Writer { bytes: std::mem::take(stream) };
    out.blob(message);
    *stream = out.bytes;
}

/// Cuts a stream into its messages. It holds only bytes that have arrived, whatever a length says.
#[derive(Debug)]
pub struct Deframer {
    buffer: Vec<u8>,
    /// How much of the buffer has been taken.
    taken: usize,
    max_bytes: usize,
}

impl Deframer {
    /// For messages of up to `max_bytes`.
    pub fn new(max_bytes: usize) -> Deframer {
        Deframer { buffer: Vec::new(), taken: 0, max_bytes }
    }

    /// Adds what has arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.taken));
        if self.buffer.is_empty() {
            self.buffer.shrink_to(KEPT_BYTES);
        }
        self.buffer.extend_from_slice(bytes);
    }

    /// Takes the next message, if all of it has arrived. After an error the stream is of no more use.
    pub fn next_message(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        const TOO_LONG: Malformed = Malformed("a message above the limit on size");
        let waiting = &self.buffer[self.taken..];
        if waiting.iter().take(LENGTH_BYTES).all(|&byte| byte >= 0x80) {
            return if waiting.len() < LENGTH_BYTES { Ok(None) } else { Err(TOO_LONG) };
        }
        let mut from = Reader::plain(waiting);
        let length = usize::try_from(from.count()?).ok().filter(|&length| length <= self.max_bytes).ok_or(TOO_LONG)?;
        let Some((message, rest)) = from.rest().split_at_checked(length) else { return Ok(None) };
        self.taken = self.buffer.len() - rest.len();
        Ok(Some(message.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_of_every_size_survive_any_cutting() {
        let messages: Vec<Vec<u8>> = (0..300).chain(16_380..16_390).map(|size| vec![size as u8; size]).collect();
        let mut stream = Vec::new();
        messages.iter().for_each(|message| frame(message, &mut stream));
        for piece in [1, 2, 7, 1200, stream.len()] {
            let (mut deframer, mut found) = (Deframer::new(16_389), Vec::new());
            for bytes in stream.chunks(piece) {
                deframer.push(bytes);
                found.extend(std::iter::from_fn(|| deframer.next_message().unwrap()));
            }
            assert_eq!(found, messages);
        }
    }

    #[test]
    fn a_forged_length_is_refused_before_its_bytes_come() {
        for stream in [&[101][..], &[0xff, 0xff, 0xff, 0xff, 0x0f], &[0x80; 5]] {
            let mut deframer = Deframer::new(100);
            deframer.push(stream);
            assert!(deframer.next_message().is_err());
        }
    }
}
