//! Connects to NATS as the command line says. No secret is taken from there, or put into a message.

use std::env;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_nats::{Client, ClientError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, ServerInfo};
use clap::ArgMatches;
use tracing::{debug, warn};

use crate::failure::{Failure, Result};
use crate::secrets::{read_key, without_line_end};
use crate::transport::provider;

/// Older servers have let several racing appends win, and have acknowledged one that had no quorum.
const LEAST_VERSION: (u32, u32) = (2, 15);
/// A server that misses a few pings in a row is given up for another.
const PING_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_PAUSE_MS: u64 = 500;

pub struct Access {
    servers: Vec<ServerAddr>,
    options: ConnectOptions,
}

impl Access {
    pub fn new(matches: &ArgMatches) -> Result<Access> {
        let urls = matches.get_many::<String>("cluster").into_iter().flatten().flat_map(|urls| urls.split(','));
        let servers = urls.map(|url| server(url.trim())).collect::<Result<Vec<_>>>()?;
        let path = |name| matches.get_one::<PathBuf>(name);
        let last_failure = Mutex::default();
        let mut options = log_in(matches)?
            .name("nsl")
            .retain_servers_order()
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(|tries| Duration::from_millis((tries as u64 * 20).min(LONGEST_PAUSE_MS)))
            .event_callback(move |event| {
                log(event, &last_failure);
                async {}
            });
        for file in ["nats-ca", "nats-cert", "nats-key"].into_iter().filter_map(path) {
            std::fs::File::open(file).map_err(Failure::cannot("read", file))?;
            options = options.require_tls(true);
        }
        if let Some(authorities) = path("nats-ca") {
            options = options.add_root_certificates(authorities.clone());
        }
        if let Some(chain) = path("nats-cert") {
            options = options.add_client_certificate(chain.clone(), path("nats-key").unwrap_or(chain).clone());
        }
        Ok(Access { servers, options })
    }

    /// The servers, for a message.
    pub fn place(&self) -> String {
        Vec::from_iter(self.servers.iter().map(|it| format!("{}:{}", it.host(), it.port()))).join(", ")
    }

    pub async fn connect(self) -> Result<Client> {
        // The client asks rustls for the process's provider, which panics if crates have enabled two and none is chosen.
        let _ = provider().install_default();
        let place = self.place();
        let client = self.options.connect(self.servers).await.map_err(|error| {
            let hint = match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    "\nLog in with --nats-creds, --nats-user or --nats-token-file."
                }
                _ if error.to_string().contains("UnknownIssuer") => "\nName the server's authority with --nats-ca.",
                _ => "",
            };
            Failure::unusable(format!("cannot connect to NATS at {place}: {error}{hint}"))
        })?;
        let checked = check_version(&client.server_info());
        checked.map(|()| client).map_err(|cause| Failure::unusable(format!("cannot use NATS at {place}: {cause}")))
    }
}

/// The client tries to connect again for ever, even with a login that has expired, and only its events say why it fails.
fn log(event: Event, last_failure: &Mutex<Option<ClientError>>) {
    let mut last_failure = last_failure.lock().unwrap_or_else(PoisonError::into_inner);
    match event {
        Event::Disconnected => {
            *last_failure = None;
            warn!("lost the connection to NATS");
        }
        Event::ClientError(cause) if last_failure.as_ref() != Some(&cause) => {
            warn!(%cause, "cannot connect to NATS again");
            *last_failure = Some(cause);
        }
        Event::ServerError(cause) => warn!(%cause, "NATS reported an error"),
        event => debug!(%event, "news of NATS"),
    }
}

pub fn check_version(ServerInfo { version, .. }: &ServerInfo) -> std::result::Result<(), String> {
    let mut numbers = version.trim_start_matches('v').split('.').map(|number| number.parse().unwrap_or(0));
    if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) >= LEAST_VERSION {
        return Ok(());
    }
    let ((major, minor), version) = (LEAST_VERSION, version.escape_debug());
    Err(format!(
        "it has version {version}, and a cluster needs {major}.{minor} or later\n\
         Older servers can let two conditional writes both win, which would give a region two owners."
    ))
}

fn server(url: &str) -> Result<ServerAddr> {
    if url.contains('@') {
        return Err(Failure::unusable(
            "--cluster has a login in its URL, where every user of this machine can read it\n\
             Use --nats-user with --nats-password-file, or --nats-token-file, or --nats-creds.",
        ));
    }
    let address = url.parse::<ServerAddr>().ok().filter(|it| !it.is_websocket() && !it.host().is_empty());
    address
        .ok_or_else(|| Failure::unusable(format!("--cluster takes nats://HOST:PORT or tls://HOST:PORT, not {url:?}")))
}

fn log_in(matches: &ArgMatches) -> Result<ConnectOptions> {
    let options = ConnectOptions::new();
    if let Some(path) = matches.get_one::<PathBuf>("nats-creds") {
        let text = secret(matches, "nats-creds", None)?.unwrap_or_default();
        if text.starts_with("SU") && !text.contains(char::is_whitespace) {
            return Ok(options.nkey(text));
        }
        // The parser's own error might quote the file.
        let cause = "it holds neither a user's JWT and seed, nor a seed alone";
        return options.credentials(&format!("{text}\n")).map_err(|_| Failure::cannot("use", path)(cause));
    }
    if let Some(user) = matches.get_one::<String>("nats-user") {
        let missing = || Failure::unusable("--nats-user needs --nats-password-file, or NSL_NATS_PASSWORD");
        let password = secret(matches, "nats-password-file", Some("NSL_NATS_PASSWORD"))?.ok_or_else(missing)?;
        return Ok(options.user_and_password(user.clone(), password));
    }
    Ok(match secret(matches, "nats-token-file", Some("NSL_NATS_TOKEN"))? {
        Some(token) => options.token(token),
        None => options,
    })
}

fn secret(matches: &ArgMatches, option: &str, variable: Option<&str>) -> Result<Option<String>> {
    let bytes = match matches.get_one::<PathBuf>(option) {
        Some(path) => Some(read_key(path)?),
        None => variable.and_then(env::var_os).map(|text| text.into_encoded_bytes()),
    };
    let text = bytes.map(|bytes| String::from_utf8(without_line_end(&bytes).to_vec())).transpose();
    text.map_err(|_| Failure::unusable(format!("the secret for --{option} is not UTF-8")))
}

#[test]
fn versions_are_compared_as_numbers() {
    let is_taken = |version: &str| check_version(&ServerInfo { version: version.into(), ..Default::default() }).is_ok();
    assert_eq!(["2.15.0", "2.15.0-RC.1", "2.100.3", "3.0.0"].map(is_taken), [true; 4]);
    assert_eq!(["2.14.9", "2.9.10", "1.99.0", ""].map(is_taken), [false; 4]);
}
