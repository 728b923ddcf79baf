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
    /// From this version of the module, and with what it shows to a cluster's other nodes.
    InThePage {
        pass: Option<&'a str>,
        version: u64,
    },
}

/// `game.json`. `name` is the one that a player is to try first.
pub fn about(program: &Program, runs: Runs<'_>, name: Option<&str>) -> Response {
    let (module, pass) = match runs {
        Runs::Natively => (None, None),
        Runs::InThePage { pass, version } => (Some(format!("{version:x}")), pass),
    };
    let (title, is_native) = (program.name(), module.is_none());
    Response::json(&json!({ "title": title, "isNative": is_native, "module": module, "name": name, "pass": pass }))
}
