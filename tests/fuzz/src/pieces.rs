//! A fuzzer's input as a list of pieces, each a kind and some bytes.
//!
//! A mark divides them. With lengths instead, a mutation that inserts a byte would spoil every later piece.

const MARK: [u8; 3] = [0xfe, 0xca, 0xfb];

pub type Piece<'a> = (u8, &'a [u8]);

pub fn split(input: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = Some(input);
    let parts = std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.windows(MARK.len()).position(|window| window == MARK);
        rest = end.map(|end| &bytes[end + MARK.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    });
    parts.filter_map(|part| part.split_first().map(|(&kind, bytes)| (kind, bytes)))
}

pub fn push(input: &mut Vec<u8>, (kind, bytes): Piece<'_>) {
    input.push(kind);
    input.extend(bytes);
    input.extend(MARK);
}
