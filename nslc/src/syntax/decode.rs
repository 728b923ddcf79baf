//! From bytes to text, or to the reason why they are not text.

use super::codes::NOT_UTF8;
use crate::diagnostics::Diagnostic;
use crate::source::{FileId, Span};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) struct Undecodable {
    /// Completes "this file is …".
    pub problem: String,
    /// As much of the file as can be shown.
    pub excerpt: String,
    /// Where in `excerpt` the trouble starts.
    offset: u32,
}

impl Undecodable {
    pub fn diagnostic(&self, file: FileId) -> Diagnostic {
        let span = Span { file, start: self.offset, end: self.offset };
        NOT_UTF8.at(span, format!("this file is {}", self.problem)).hint("save it again, with UTF-8 as its encoding")
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<&str, Undecodable> {
    // Without a byte order mark, a wide encoding shows in the zeros beside the ASCII that a source file starts with.
    let wide = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            Some("UTF-16")
        }
        _ => None,
    };
    if let Some(encoding) = wide {
        return Err(Undecodable { problem: format!("{encoding}, not UTF-8"), excerpt: String::new(), offset: 0 });
    }
    str::from_utf8(bytes).map_err(|error| {
        let mark = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        Undecodable {
            problem: format!("not UTF-8: it holds a stray byte 0x{:02X}", bytes[error.valid_up_to()]),
            excerpt: String::from_utf8_lossy(bytes).into_owned(),
            offset: (error.valid_up_to() - mark) as u32,
        }
    })
}
