//! Writes counts, words and lists.

use super::Data;

/// Collects canonical bytes.
#[derive(Debug, Default)]
pub struct Writer {
    pub(crate) bytes: Vec<u8>,
}

impl Writer {
    /// Takes a small record or object without growing.
    pub(crate) fn with_room() -> Writer {
        Writer { bytes: Vec::with_capacity(128) }
    }

    /// Writes a length or the number of a variant.
    pub fn count(&mut self, mut count: u64) {
        while count >= 0x80 {
            self.bytes.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.bytes.push(count as u8);
    }

    /// Writes bytes after their length.
    pub(crate) fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes the number of a variant, and what it holds.
    pub(crate) fn variant(&mut self, number: u64, contents: &impl Data) {
        self.count(number);
        contents.write(self);
    }

    pub(crate) fn word(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    pub(crate) fn sequence<T>(&mut self, items: impl ExactSizeIterator<Item = T>, write: impl Fn(T, &mut Writer)) {
        self.count(items.len() as u64);
        items.for_each(|item| write(item, self));
    }
}
