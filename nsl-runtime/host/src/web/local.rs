//! A page for this machine's user alone.

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs};

use clap::ArgMatches;

use super::{confined, names_loopback};
use crate::arguments::BOOKMARK_VARIABLE;
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::http::{HttpServer, Request, Response, StatusCode};
use crate::transport::Address;

/// A socket on loopback that waits for its page. It is bound early, so that a bad `--listen` costs no work.
pub struct LocalSite {
    listener: TcpListener,
    opens_browser: bool,
    bookmark: Option<PathBuf>,
}

impl LocalSite {
    /// Follows `--listen` and `--no-open`.
    pub fn bind(matches: &ArgMatches) -> Result<LocalSite> {
        let bookmark = env::var_os(BOOKMARK_VARIABLE).map(PathBuf::from);
        let earlier = bookmark.as_ref().and_then(|path| fs::read_to_string(path).ok());
        let given = earlier.as_ref().or(matches.get_one("listen")).map_or("0", String::as_str);
        let place = given.strip_prefix("http://").unwrap_or(given);
        let address = place.parse::<Address>().ok().filter(|_| !place.contains("://")).ok_or_else(|| {
            Failure::unusable(format!("`{}` is no address for a page; write PORT or HOST:PORT", given.escape_debug()))
        })?;
        if !address.is_loopback() {
            return Err(Failure::unusable(format!(
                "the page has no login, so it listens only on loopback, which {address} is not\n\
                 To reach it from another machine, forward its port: ssh -L PORT:127.0.0.1:PORT HOST"
            )));
        }
        let host = if address.host == "localhost" { "127.0.0.1" } else { &address.host };
        let listener = TcpListener::bind((host, address.port))
            .map_err(|cause| Failure::unusable(format!("cannot listen on {address}: {cause}")))?;
        Ok(LocalSite { listener, opens_browser: earlier.is_none() && !matches.get_flag("no-open"), bookmark })
    }

    /// Announces the page, and serves it until the result is dropped. `routes` hears from the page alone.
    pub fn serve(
        self,
        console: &Console,
        routes: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Result<HttpServer> {
        let guarded = move |request: &Request| {
            confined(match is_own(request) {
                true => routes(request),
                false => Response::text(StatusCode::FORBIDDEN, "this page is only for the machine that it runs on"),
            })
        };
        let server = HttpServer::start(self.listener, Arc::new(guarded))
            .map_err(|cause| Failure::unusable(format!("cannot serve the page: {cause}")))?;
        if let Some(path) = &self.bookmark {
            fs::write(path, server.address.to_string()).map_err(Failure::cannot("write", path))?;
        }
        let url = format!("http://{}/", server.address);
        console.hide_progress();
        console.report(&format!("listening {}\n", server.address));
        console.note(&format!("the page is at {url}, until Ctrl-C"));
        if self.opens_browser && open::that_detached(&url).is_err() {
            console.note("no browser could be started; open that address in one");
        }
        Ok(server)
    }
}

/// Another site can send a browser here, and can give its own name this machine's address.
fn is_own(request: &Request) -> bool {
    let Some(host) = request.header("host") else { return false };
    let is_same_origin = request.header("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
    let is_link = request.path() == "/" && request.header("sec-fetch-dest") == Some("document");
    let is_same_site = matches!(request.header("sec-fetch-site"), None | Some("same-origin" | "none"));
    names_loopback(request) && is_same_origin && (is_same_site || is_link)
}
