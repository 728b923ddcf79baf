//! The formatter's result, as an edit.

use lsp_types::TextEdit;

use super::buffers::Buffer;
use super::{Answer, positions};
use crate::fmt::{self, Refusal};

pub fn format(buffer: &Buffer) -> Answer<Vec<TextEdit>> {
    let old = buffer.file.text();
    let mark = usize::from(buffer.has_byte_order_mark);
    let new = match fmt::format(&old[mark..]) {
        Ok(formatted) => [&old[..mark], &formatted].concat(),
        // The diagnostics say why, and an error here would interrupt every save.
        Err(Refusal::Syntax(_)) => return Ok(None),
        Err(Refusal::Unfaithful) => return Err("formatting would change this code, which is a fault of nslc".into()),
    };
    if new == old {
        return Ok(Some(Vec::new()));
    }
    // Whole lines, so that no edit parts a character or a CRLF. What lies outside keeps the editor's marks.
    let start = common_length(old.split_inclusive('\n'), new.split_inclusive('\n')).max(mark);
    let end = common_length(old[start..].split_inclusive('\n').rev(), new[start..].split_inclusive('\n').rev());
    let range = positions::range(&buffer.file, start..old.len() - end);
    Ok(Some(vec![TextEdit { range, new_text: new[start..new.len() - end].to_owned() }]))
}

fn common_length<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}
