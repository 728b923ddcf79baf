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
#[derive(PartialEq)]
pub enum Runs {
    Natively,
    InThePage,
}

/// `game.json`. `name` is the one that a player is to try first.
pub fn about(program: &Program, runs: Runs, name: Option<&str>) -> Response {
    Response::json(&json!({ "title": program.name(), "isNative": runs == Runs::Natively, "name": name }))
}
