//! The framing that snapshots, replays and logs share: a preamble, then sections, each with checksums.
//!
//! Every checksum is seeded with the one before it, so a section that is lost, doubled or moved shows too.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FileKind, LoadError};
use crate::codec::Malformed;

/// The version of the format that this release writes, and the highest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const LENGTH_SHIFT: u32 = 8;
pub(super) const BAD_CHECKSUM: Malformed = Malformed("a wrong checksum");

/// What a section holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Section(pub u8);

impl Section {
    pub const END: Section = Section(0);
    pub const NAME: Section = Section(1);
    pub const SETTINGS: Section = Section(2);
    pub const STATE: Section = Section(3);
    pub const FRESH_START: Section = Section(4);
    pub const FRAME: Section = Section(5);
    pub const UNCHANGED_FRAMES: Section = Section(6);
    pub const STOPPED_FRAME: Section = Section(7);
    pub const LOG_START: Section = Section(8);
    pub const LOGGED_FRAME: Section = Section(9);
    pub const SAMPLE: Section = Section(10);
    const LAST_KNOWN: Section = Section::SAMPLE;

    /// From here up are the sections that a reader may pass over.
    const FIRST_OPTIONAL: u8 = 128;
    pub const SOURCES: Section = Section(128);
    pub const SCHEMA: Section = Section(129);
}

pub(super) const OUT_OF_ORDER: Malformed = Malformed("a section in the wrong place");

impl FileKind {
    fn magic(self) -> [u8; 8] {
        match self {
            FileKind::Snapshot => *b"\x89NSLSAVE",
            FileKind::Replay => *b"\x89NSLPLAY",
            FileKind::Log => *b"\x89NSL-LOG",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct SectionWriter {
    /// What has not been taken yet.
    pub bytes: Vec<u8>,
    checksum: u64,
}

impl SectionWriter {
    pub fn new(kind: FileKind, version: u32, fingerprint: u128) -> SectionWriter {
        let mut writer = SectionWriter { bytes: Vec::new(), checksum: 0 };
        writer.checked(&[&kind.magic()[..], &version.to_le_bytes(), &fingerprint.to_le_bytes()].concat());
        writer
    }

    pub fn section(&mut self, section: Section, contents: &[u8]) {
        // The length has a checksum of its own, or damage to it would look like an early end.
        self.checked(&((contents.len() as u64) << LENGTH_SHIFT | u64::from(section.0)).to_le_bytes());
        self.checked(contents);
    }

    fn checked(&mut self, bytes: &[u8]) {
        self.checksum = xxh3_64_with_seed(bytes, self.checksum);
        self.bytes.extend_from_slice(bytes);
        self.bytes.extend_from_slice(&self.checksum.to_le_bytes());
    }
}

#[derive(Clone, Debug)]
pub(super) struct SectionReader<'a> {
    rest: &'a [u8],
    checksum: u64,
}

impl<'a> SectionReader<'a> {
    /// Reads the preamble, which is the same in every version, and gives the fingerprint.
    pub fn open(wanted: FileKind, bytes: &'a [u8]) -> Result<(SectionReader<'a>, u128), LoadError> {
        let begins_like = |kind: &FileKind| kind.magic().iter().zip(bytes).all(|(a, b)| a == b);
        if bytes.is_empty() {
            return Err(LoadError::Empty(wanted));
        } else if !begins_like(&wanted) {
            let found = [FileKind::Snapshot, FileKind::Replay, FileKind::Log].into_iter().find(begins_like);
            return Err(LoadError::WrongKind { wanted, found });
        }
        let mut reader = SectionReader { rest: bytes, checksum: 0 };
        let preamble = reader.checked(28)?;
        match u32::from_le_bytes(array(&preamble[8..])) {
            0 => Err(Malformed("an impossible version").into()),
            1..=FORMAT_VERSION => Ok((reader, u128::from_le_bytes(array(&preamble[12..])))),
            newer => Err(LoadError::NewerVersion(newer)),
        }
    }

    /// The next section that cannot be passed over.
    pub fn next(&mut self) -> Result<(Section, &'a [u8]), LoadError> {
        loop {
            let header = u64::from_le_bytes(array(self.checked(8)?));
            let contents = self.checked(usize::try_from(header >> LENGTH_SHIFT).unwrap_or(usize::MAX))?;
            match Section(header as u8) {
                Section::END if !self.rest.is_empty() => return Err(Malformed("bytes after its end").into()),
                section if section.0 <= Section::LAST_KNOWN.0 => return Ok((section, contents)),
                Section(kind @ ..Section::FIRST_OPTIONAL) => return Err(LoadError::NewerSection(kind)),
                _ => {}
            }
        }
    }

    pub fn expect(&mut self, wanted: Section) -> Result<&'a [u8], LoadError> {
        let (section, contents) = self.next()?;
        if section == wanted { Ok(contents) } else { Err(OUT_OF_ORDER.into()) }
    }

    /// How many bytes are yet to be read.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Whether a sound section stands anywhere after the next one. Each can be checked alone, since the seed of its
    /// contents precedes them.
    pub fn has_later_section(&self) -> bool {
        (1..self.rest.len().saturating_sub(16)).map(|start| &self.rest[start..]).any(|at| {
            let [header, checksum] = [at, &at[8..]].map(|bytes| u64::from_le_bytes(array(bytes)));
            let length = usize::try_from(header >> LENGTH_SHIFT).unwrap_or(usize::MAX);
            header as u8 <= Section::LAST_KNOWN.0 && SectionReader { rest: &at[16..], checksum }.checked(length).is_ok()
        })
    }

    fn checked(&mut self, length: usize) -> Result<&'a [u8], LoadError> {
        let (bytes, rest) = self.rest.split_at_checked(length).ok_or(LoadError::CutShort)?;
        let (stored, rest) = rest.split_first_chunk().ok_or(LoadError::CutShort)?;
        let checksum = xxh3_64_with_seed(bytes, self.checksum);
        if checksum != u64::from_le_bytes(*stored) {
            return Err(BAD_CHECKSUM.into());
        }
        (self.rest, self.checksum) = (rest, checksum);
        Ok(bytes)
    }
}

fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("the caller read enough")
}
