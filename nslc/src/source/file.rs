//! One file's text, indexed by line and by code point.

use std::ops::Range;

use super::Position;

/// Code points are counted ahead for chunks of this size, so that a column costs no more on a long line.
const CHUNK_BYTES: usize = 256;

#[derive(Debug)]
pub struct SourceFile {
    name: String,
    portable_name: String,
    text: String,
    line_starts: Vec<u32>,
    code_points_before_chunk: Vec<u32>,
}

impl SourceFile {
    /// A byte order mark is dropped, so offsets count from after it.
    pub fn new(name: impl Into<String>, portable_name: impl Into<String>, text: &str) -> SourceFile {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let line_starts =
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect();

        let mut code_points_before_chunk = vec![0];
        let mut total = 0;
        for chunk in bytes.chunks(CHUNK_BYTES) {
            total += count_code_points(chunk);
            code_points_before_chunk.push(total);
        }
        let (name, portable_name) = (name.into(), portable_name.into());
        SourceFile { name, portable_name, text: text.to_owned(), line_starts, code_points_before_chunk }
    }

    /// The path to show in diagnostics, which leads to the file from where the compiler was started.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name for generated code: relative to the main file's folder, with forward slashes.
    pub fn portable_name(&self) -> &str {
        &self.portable_name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let line_start = self.line_starts[line as usize - 1];
        Position { line, column: self.code_points_before(offset) - self.code_points_before(line_start) + 1 }
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let start = self.line_starts[line as usize - 1] as usize;
        let next = self.line_starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    fn code_points_before(&self, offset: u32) -> u32 {
        let offset = (offset as usize).min(self.text.len());
        let chunk = offset / CHUNK_BYTES;
        self.code_points_before_chunk[chunk] + count_code_points(&self.text.as_bytes()[chunk * CHUNK_BYTES..offset])
    }
}

fn count_code_points(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0b1100_0000 != 0b1000_0000).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of(text: &str, mark: char) -> (u32, u32) {
        let file = SourceFile::new("a.nsl", "a.nsl", text);
        let Position { line, column } = file.position(file.text().find(mark).unwrap() as u32);
        (line, column)
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        assert_eq!(position_of("a\nb\r\nc\rd!", '!'), (4, 2));
        assert_eq!(position_of("\n\r\r\n!", '!'), (4, 1));
    }

    #[test]
    fn columns_count_code_points_and_skip_the_byte_order_mark() {
        assert_eq!(position_of("\u{feff}é色😀!", '!'), (1, 4));
        assert_eq!(position_of(&format!("{}\n{}!", "é".repeat(333), "色".repeat(1000)), '!'), (2, 1001));
    }

    #[test]
    fn a_line_excludes_its_end() {
        let file = SourceFile::new("a.nsl", "a.nsl", "ab\r\n\rc\n");
        assert_eq!([1, 2, 3, 4].map(|line| file.line_range(line)), [0..2, 4..4, 5..6, 7..7]);
    }
}
