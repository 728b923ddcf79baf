//! What a tab tells its page of itself. `Report` in `pages/play/link.js` has the same fields.

use std::fmt::Write;
use std::time::Duration;

use super::Tab;
use crate::net::Status;

pub(super) fn json(tab: &Tab, now: Duration) -> String {
    let Tab { session, controls, .. } = tab;
    let (stats, world) = (session.stats(), session.world());
    let (state, goodbye) = match session.status() {
        Status::Playing => ("playing", None),
        Status::Closed(goodbye) => ("closed", Some(goodbye)),
        _ if world.is_none() => ("connecting", None),
        // It is following a redirect.
        _ if tab.trouble.is_none() => ("playing", None),
        Status::Offline | Status::Greeting => ("reconnecting", None),
    };
    let texts = [
        ("state", Some(state.to_owned())),
        ("reason", goodbye.map(|goodbye| format!("{:?}", goodbye.reason))),
        ("cause", goodbye.map(ToString::to_string).or_else(|| tab.trouble.clone())),
        ("name", session.name().map(String::from)),
        ("lastDesync", tab.last_desync.clone()),
    ];
    let numbers = [
        ("timeMs", now.as_millis() as u64),
        ("fps", world.map_or(0, |world| world.fps().into())),
        ("frame", session.frame()),
        ("objects", world.map_or(0, |world| world.population() as u64)),
        ("controls", session.controls().len() as u64),
        ("roundTripMs", stats.round_trip_ms),
        ("leadFrames", stats.lead_frames),
        ("rollbacks", stats.rollbacks),
        ("desyncs", stats.desyncs),
        ("bytesIn", stats.bytes_in),
        ("bytesOut", stats.bytes_out),
    ];
    let texts = texts.map(|(key, text)| format!("\"{key}\":{},", quoted(&text.unwrap_or_default())));
    let numbers = numbers.map(|(key, number)| format!("\"{key}\":{number},"));
    format!("{{{}{}\"isPlayable\":{}}}", texts.concat(), numbers.concat(), controls.is_playable())
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | ..' ' => write!(quoted, "\\u{:04x}", u32::from(character)).expect("a string takes any text"),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

#[test]
fn no_text_ends_its_string() {
    assert_eq!(quoted("é \"\\\n"), r#""é \u0022\u005c\u000a""#);
}
