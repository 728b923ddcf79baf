//! Makes, reads and keeps what nobody else may know.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use ring::rand::{SecureRandom, SystemRandom};

use crate::failure::{Failure, Result};

/// The extension that is added to a file's name while it is being written.
pub const DRAFT: &str = "tmp";
const KEY_FILE_BYTES: u64 = 64 << 10;

/// Fills an array from the system's source of secure random numbers.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has random numbers");
    bytes
}

/// Makes an empty file that only its owner can read.
pub fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

/// Puts such a file in place, whole or not at all. Its name lasts once its folder is synced.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(DRAFT);
    // One that is left over would keep its permissions.
    let _ = fs::remove_file(&draft);
    let written = create(&draft).and_then(|mut file| {
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    });
    // On a full disk, a log needs the room.
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Editors and `echo` add to a text what its backend does not sign with. Raw random bytes are left whole.
pub fn without_line_end(bytes: &[u8]) -> &[u8] {
    str::from_utf8(bytes)
        .map_or(bytes, |text| text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).as_bytes())
}

pub fn read_key(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| match file.take(KEY_FILE_BYTES).read_to_end(&mut bytes)? as u64 {
        KEY_FILE_BYTES => Err(io::Error::other("it is too large for a key")),
        _ => Ok(()),
    });
    read.map(|()| bytes).map_err(Failure::cannot("read", path))
}

#[test]
fn a_secret_is_its_text_without_what_an_editor_adds() {
    for text in ["a b ", "a b \n", "\u{feff}a b \r\n", "a b \n\n"] {
        assert_eq!(without_line_end(text.as_bytes()), b"a b ");
    }
    assert_eq!(without_line_end(b"\xff\n"), b"\xff\n");
}
