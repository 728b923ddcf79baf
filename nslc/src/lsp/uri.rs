//! Between the protocol's `file:` URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` for what is no file, such as a buffer that was never saved.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    Some(from_bytes(percent_decode_str(local.unwrap_or(rest)).collect()))
}

#[cfg(unix)]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    let has_drive = matches!(bytes[..], [b'/', _, b':', ..]);
    String::from_utf8_lossy(&bytes[usize::from(has_drive)..]).into_owned().into()
}

pub fn from_path(path: &Path) -> Uri {
    if cfg!(unix) {
        return Uri(format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)));
    }
    let text = path.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    let start = if text.starts_with("//") { "file:" } else { "file:///" };
    Uri(format!("{start}{}", percent_encode(text.as_bytes(), ESCAPED)))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_file_gives_its_path() {
        for uri in ["file:///a%20b/%c3%A9.nsl", "file:/a b/é.nsl", "FILE://localhost/a%20b/é.nsl"] {
            assert_eq!(to_path(&uri.into()), Some("/a b/é.nsl".into()), "{uri}");
        }
        assert_eq!(to_path(&"untitled:Untitled-1".into()), None);
    }

    #[test]
    fn a_path_keeps_what_a_uri_reserves() {
        assert_eq!(from_path(Path::new("/100%/a#b?é.nsl")).0, "file:///100%25/a%23b%3F%C3%A9.nsl");
    }
}
