//! `--web`: the game's page and its module, for anyone, on the ports that the game is played on.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Once};

use hyper::body::Bytes;
use miniz_oxide::deflate::compress_to_vec_zlib;
use nsl_runtime::Program;
use tracing::warn;

use super::game::{self, Runs};
use super::{CLUSTER_POLICY, confined, file, names_loopback};
use crate::http::{Request, Response, Routes, StatusCode};

const COMPRESSION_LEVEL: u8 = 6;

const OTHER_HOST: &str = "this game is only for the machine that it runs on; to serve it under another name, \
                          give it --guests or a key for tokens";
const OTHER_ORIGIN: &str = "this game is only for its own page; a proxy has to pass on the browser's Host, \
                            in that header or in X-Forwarded-Host";

pub struct PublicSite {
    program: &'static Program,
    module: &'static [u8],
    deflated: Bytes,
    /// Lets the page of one node of a cluster open a WebSocket to another. No other site's page can read it.
    pass: Option<String>,
    /// It changes with the module, even if the fingerprint does not, as after a change to drawing.
    version: u64,
    is_for_this_machine: bool,
    refusal_logged: Once,
}

impl PublicSite {
    /// `is_for_this_machine` if only listening on loopback keeps strangers out. Another site could then get in by giving
    /// its own name this machine's address.
    pub fn new(program: &'static Program, module: &'static [u8], is_for_this_machine: bool) -> PublicSite {
        let deflated = compress_to_vec_zlib(module, COMPRESSION_LEVEL).into();
        let mut hasher = DefaultHasher::new();
        hasher.write(module);
        PublicSite {
            program,
            module,
            deflated,
            pass: None,
            version: hasher.finish(),
            is_for_this_machine,
            refusal_logged: Once::new(),
        }
    }

    #[cfg(feature = "cluster")]
    pub fn with_pass(self, pass: String) -> PublicSite {
        PublicSite { pass: Some(pass), ..self }
    }

    /// A WebSocket, at any path, is left to the caller.
    pub fn into_routes(self) -> Routes {
        Arc::new(move |request| self.answer(request))
    }

    fn answer(&self, request: &Request) -> Response {
        let is_welcome = || is_from_here(request) || self.pass.is_some() && request.query("pass") == self.pass;
        let response = confined(match request.path() {
            _ if self.is_for_this_machine && !names_loopback(request) => self.refuse(request, OTHER_HOST),
            _ if request.wants_socket() && is_welcome() => Response::socket(|_| async {}),
            _ if request.wants_socket() => self.refuse(request, OTHER_ORIGIN),
            "/game.json" => {
                game::about(self.program, Runs::InThePage { pass: self.pass.as_deref(), version: self.version }, None)
            }
            "/world.wasm" => self.module(request).with_header("vary", "accept-encoding"),
            _ => file(game::PAGE, request),
        });
        if self.pass.is_some() { response.with_header("content-security-policy", CLUSTER_POLICY) } else { response }
    }

    /// A page cannot read why its WebSocket was refused, so the log has to say.
    fn refuse(&self, request: &Request, why: &str) -> Response {
        let (host, origin) = (request.header("host"), request.header("origin"));
        self.refusal_logged.call_once(|| warn!(host, origin, "refused a browser, and logs no more of those: {why}"));
        Response::text(StatusCode::FORBIDDEN, why)
    }

    fn module(&self, request: &Request) -> Response {
        let mut encodings = request.header("accept-encoding").unwrap_or_default().split(',');
        match encodings.any(|encoding| encoding.trim() == "deflate") {
            true => Response::new("application/wasm", self.deflated.clone()).with_header("content-encoding", "deflate"),
            false => Response::new("application/wasm", self.module),
        }
    }
}

/// Another site must not join its visitors to a game on their own machine or network. Native clients name no origin.
fn is_from_here(request: &Request) -> bool {
    let Some(origin) = request.header("origin") else { return true };
    let hosts = ["host", "x-forwarded-host"].map(|name| request.header(name));
    origin.split_once("://").is_some_and(|(_, host)| hosts.contains(&Some(host)))
}
