//! The web pages, whose sources are in `pages/`. They are embedded as they are, and load nothing from elsewhere.

pub mod game;
mod local;
mod public;

pub use self::local::LocalSite;
pub use self::public::PublicSite;
use crate::http::{Request, Response, StatusCode};
use crate::transport::Address;

/// Files in `pages/`, each with its path from there.
pub type Files = &'static [(&'static str, &'static [u8])];

/// Embeds [`Files`].
macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/pages/", $path)))),*]
    };
}
pub(crate) use files;

const SHARED: Files =
    files!["shared/dom.js", "shared/icon.svg", "shared/painter.js", "shared/scene.js", "shared/style.css"];

/// No inline code or style, no file from another origin, and no text that becomes markup.
macro_rules! policy {
    ($sockets:literal) => {
        concat!(
            "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; ",
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; ",
            "connect-src ",
            $sockets
        )
    };
}
const POLICY: &str = policy!("'self'");
/// A node's page may be sent to a node that did not exist when it was loaded.
const CLUSTER_POLICY: &str = policy!("'self' ws: wss:");

/// Answers from a page's files and the shared ones. The first of the page's is at `/`.
pub fn file(page: Files, request: &Request) -> Response {
    let wanted = if request.path() == "/" { page[0].0 } else { request.path().trim_start_matches('/') };
    let Some(&(path, bytes)) = page.iter().chain(SHARED).find(|(path, _)| *path == wanted) else {
        return Response::text(StatusCode::NOT_FOUND, "there is no such file");
    };
    let content_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Response::new(content_type, bytes)
}

/// Keeps other sites from using an answer, and the page from using other sites.
pub fn confined(response: Response) -> Response {
    response
        .with_header("content-security-policy", POLICY)
        .with_header("cross-origin-resource-policy", "same-origin")
        .with_header("x-content-type-options", "nosniff")
        .with_header("referrer-policy", "no-referrer")
        .with_header("cache-control", "no-cache")
}

/// Whether a request is addressed to this machine, at any port, since that may have been forwarded.
fn names_loopback(request: &Request) -> bool {
    request.header("host").is_some_and(|host| format!("ws://{host}").parse().is_ok_and(|it: Address| it.is_loopback()))
}
