//! The game's page, which `play` and `serve --web` share.

use nsl_runtime::Program;
use serde_json::json;

use super::{Files, files};
use crate::http::Response;

pub const PAGE: Files = files![
    "play/index.html",
    "play/banner.js",
    "play/input.js",
    "play/link.js",
    "play/login.js",
    "play/main.js",
    "play/notices.js",
    "play/overlay.js",
    "play/stage.js",
    "play/style.css",
    "play/wasm.js",
];

/// Where a tab's client runs.
pub enum Runs<'a> {
    Natively,
    /// With what it shows to a cluster's other nodes.
    InThePage {
        pass: Option<&'a str>,
    },
}

/// `game.json`. `name` is the one that a player is to try first.
pub fn about(program: &Program, runs: Runs<'_>, name: Option<&str>) -> Response {
    let (is_native, pass) = match runs {
        Runs::Natively => (true, None),
        Runs::InThePage { pass } => (false, pass),
    };
    Response::json(&json!({ "title": program.name(), "isNative": is_native, "name": name, "pass": pass }))
}
