//! From the bytes of a file to its lines.

use std::borrow::Cow;

use super::Mistake;

/// Takes UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Mistake> {
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let valid = valid.split('\0').next().unwrap_or_default();
            return if valid.len() == bytes.len() { Ok(valid.into()) } else { Err(undecodable(valid, "UTF-8")) };
        }
    };
    let (pairs, odd) = units.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = character.ok().filter(|&character| character != '\0');
        text.push(character.ok_or_else(|| undecodable(&text, "UTF-16"))?);
    }
    if odd.is_empty() { Ok(text.into()) } else { Err(undecodable(&text, "UTF-16")) }
}

fn undecodable(before: &str, encoding: &str) -> Mistake {
    Mistake { line: split(before).count(), cause: format!("this is not {encoding} text; save the file as UTF-8") }
}

/// The lines that are not blank, each with its number. Files that were joined have byte order marks in the middle.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = split(text).map(|line| line.trim_start_matches('\u{feff}').trim_end());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}
