//! Takes a snapshot, a replay or a log apart, and puts one together with the right checksums.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const PREAMBLE_BYTES: usize = 28;
const WORD: usize = 8;

/// The kind and contents of each section of a sound file.
pub fn open(file: &[u8]) -> Vec<(u8, &[u8])> {
    let (mut rest, mut sections) = (&file[PREAMBLE_BYTES + WORD..], Vec::new());
    while let Some(&header) = rest.first_chunk() {
        let (contents, after) = rest[2 * WORD..].split_at((u64::from_le_bytes(header) >> 8) as usize);
        sections.push((header[0], contents));
        rest = &after[WORD..];
    }
    sections
}

/// A file that begins like `model`, and has these sections.
pub fn seal<'a>(model: &[u8], sections: impl IntoIterator<Item = (u8, &'a [u8])>) -> Vec<u8> {
    let (mut file, mut checksum) = (Vec::new(), 0);
    let mut add = |bytes: &[u8]| {
        checksum = xxh3_64_with_seed(bytes, checksum);
        file.extend(bytes);
        file.extend(checksum.to_le_bytes());
    };
    add(&model[..PREAMBLE_BYTES]);
    for (kind, contents) in sections {
        add(&((contents.len() as u64) << 8 | u64::from(kind)).to_le_bytes());
        add(contents);
    }
    file
}
