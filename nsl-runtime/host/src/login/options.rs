//! Logins on the command line, and the command `token`.

use std::env;
use std::path::PathBuf;

use clap::ArgMatches;
use nsl_runtime::Program;

use super::{Logins, Secret, Verifier, check_holder};
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::secrets::{read_key, without_line_end};
use crate::transport::Address;

const SECRET_VARIABLE: &str = "NSL_TOKEN_SECRET";

/// Who gets into `serve`. `public` is an address of it that is not on loopback, if it has one.
pub fn logins(program: &Program, matches: &ArgMatches, public: Option<&Address>) -> Result<Logins> {
    let audience = audience(program, matches);
    let tokens = match matches.get_one::<PathBuf>("token-public-key") {
        Some(path) => {
            Some(Verifier::with_public_key(&read_key(path)?, audience).map_err(Failure::cannot("use", path))?)
        }
        None => secret(matches)?.map(|secret| Verifier::with_secret(&secret, audience)),
    };
    let has_guests = matches.get_flag("guests");
    match (&tokens, public) {
        (None, _) if matches.contains_id("audience") => Err(no_secret("--audience needs a key for tokens")),
        (None, Some(address)) if !has_guests => Err(Failure::unusable(format!(
            "{address} is not on loopback, so the server must be told who gets in\n\
             Give --token-secret-file or --token-public-key to check tokens, or --guests to admit anyone."
        ))),
        (Some(_), Some(address)) if !matches.contains_id("audience") => Err(Failure::unusable(format!(
            "{address} is not on loopback, so the world needs a name of its own for tokens\n\
             Give --audience NAME. Another world with the same key and name would accept this one's tokens."
        ))),
        _ => Ok(Logins { has_guests: has_guests || tokens.is_none(), tokens }),
    }
}

pub fn token(program: &Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let secret = secret(matches)?.ok_or_else(|| no_secret("a token is signed with a secret"))?;
    let seconds = *matches.get_one("expires-in").expect("it has a default");
    let names = Vec::from_iter(matches.get_many::<String>("name").into_iter().flatten());
    for name in &names {
        check_holder(name).map_err(|cause| Failure::unusable(format!("{name:?} cannot have a token: {cause}")))?;
    }
    names.iter().for_each(|name| console.print(&secret.mint(name, audience(program, matches), seconds)));
    Ok(Status::Success)
}

fn no_secret(need: &str) -> Failure {
    Failure::unusable(format!("{need}: give --token-secret-file FILE, or set {SECRET_VARIABLE}"))
}

fn audience<'a>(program: &Program, matches: &'a ArgMatches) -> &'a str {
    matches.get_one::<String>("audience").map_or(program.name(), String::as_str)
}

fn secret(matches: &ArgMatches) -> Result<Option<Secret>> {
    let (bytes, source) = match (matches.get_one::<PathBuf>("token-secret-file"), env::var_os(SECRET_VARIABLE)) {
        (Some(path), _) => (read_key(path)?, path.display().to_string()),
        // An empty one is an error too: a deployment that lost its secret must not open to guests.
        (None, Some(text)) => (text.into_encoded_bytes(), SECRET_VARIABLE.into()),
        (None, None) => return Ok(None),
    };
    let secret = Secret::new(without_line_end(&bytes));
    secret.map(Some).map_err(|cause| Failure::unusable(format!("cannot use {source}: {cause}")))
}
