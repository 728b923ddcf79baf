//! `--web`: the game's page and its module, for anyone, on the ports that the game is played on.

use hyper::body::Bytes;
use miniz_oxide::deflate::compress_to_vec_zlib;
use nsl_runtime::Program;

use super::game::{self, Runs};
use super::{CLUSTER_POLICY, confined, file};
use crate::http::{Request, Response, StatusCode};

const COMPRESSION_LEVEL: u8 = 6;

pub struct PublicSite {
    program: &'static Program,
    module: &'static [u8],
    deflated: Bytes,
    /// Lets the page of one node of a cluster open a WebSocket to another. No other site's page can read it.
    pass: Option<String>,
}

impl PublicSite {
    pub fn new(program: &'static Program, module: &'static [u8]) -> PublicSite {
        PublicSite { program, module, deflated: compress_to_vec_zlib(module, COMPRESSION_LEVEL).into(), pass: None }
    }

    #[cfg(feature = "cluster")]
    pub fn with_pass(self, pass: String) -> PublicSite {
        PublicSite { pass: Some(pass), ..self }
    }

    /// A WebSocket, at any path, is left to the caller.
    pub fn answer(&self, request: &Request) -> Response {
        let is_welcome = || is_from_here(request) || self.pass.is_some() && request.query("pass") == self.pass;
        let response = confined(match request.path() {
            _ if request.wants_socket() && is_welcome() => Response::socket(|_| async {}),
            _ if request.wants_socket() => Response::text(StatusCode::FORBIDDEN, "this game has a page of its own"),
            "/game.json" => game::about(self.program, Runs::InThePage { pass: self.pass.as_deref() }, None),
            "/world.wasm" => self.module(request).with_header("vary", "accept-encoding"),
            _ => file(game::PAGE, request),
        });
        if self.pass.is_some() { response.with_header("content-security-policy", CLUSTER_POLICY) } else { response }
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
