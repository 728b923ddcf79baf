//! Between byte offsets and the protocol's positions, which count from 0 and in UTF-16 code units.

use lsp_types::{Position, Range};

use crate::source::SourceFile;

pub fn position(file: &SourceFile, offset: usize) -> Position {
    let offset = file.text().floor_char_boundary(offset);
    let line = file.line(offset as u32);
    Position { line: line - 1, character: utf16_length(&file.text()[file.line_range(line).start..offset]) }
}

pub fn range(file: &SourceFile, bytes: std::ops::Range<usize>) -> Range {
    Range { start: position(file, bytes.start), end: position(file, bytes.end) }
}

/// A position past the end of its line, or of the file, means that end.
pub fn offset(file: &SourceFile, position: Position) -> usize {
    if position.line >= file.line(file.text().len() as u32) {
        return file.text().len();
    }
    let line = file.line_range(position.line + 1);
    let mut units = 0;
    let inside = file.text()[line.clone()].char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > position.character as usize
    });
    inside.map_or(line.end, |(at, _)| line.start + at)
}

pub fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_after_every_kind_of_line_end() {
        let file = SourceFile::new("", "", "a\r\nb\ré色😀!\n");
        let mark = file.text().find('!').unwrap();
        assert_eq!(position(&file, mark), Position::new(2, 4));
        assert_eq!(offset(&file, Position::new(2, 4)), mark);
    }

    #[test]
    fn a_position_that_does_not_exist_falls_back() {
        let file = SourceFile::new("", "", "a\r\n😀");
        let offsets = [(0, 9), (1, 1), (2, 0), (u32::MAX, 0)].map(|(line, at)| offset(&file, Position::new(line, at)));
        assert_eq!(offsets, [1, 3, 7, 7]);
    }
}
