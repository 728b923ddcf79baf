//! The options of the commands that open a web page.

use clap::Arg;

use super::flag;

/// What `web::LocalSite` reads.
pub fn page_options() -> [Arg; 2] {
    [
        Arg::new("listen")
            .long("listen")
            .value_name("ADDR")
            .help("Where the page is: PORT or HOST:PORT, on loopback [default: a free port]"),
        flag("no-open").help("Do not open the page in a browser"),
    ]
}
