//! Which bots the command line asks for.

use std::path::PathBuf;
use std::{env, fs, iter};

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::net::Login;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::script::{Line, Script};
use crate::secrets::random_bytes;
use crate::transport::Address;

const TOKEN_VARIABLE: &str = "NSL_TOKEN";

pub struct Role {
    pub login: Login,
    pub is_light: bool,
    /// They begin with a join, unless there are none.
    pub lines: Vec<Line>,
}

/// The scripted players in order of name, and then as many others as it takes. The last ones are light.
pub fn roles(program: &Program, matches: &ArgMatches, address: &Address, console: &Console) -> Result<Vec<Role>> {
    let number = |name| matches.get_one::<u32>(name).map(|&number| number as usize);
    let script = matches.get_one::<PathBuf>("inputs").map(|path| Script::read(path, program, &[], console));
    let script = script.transpose()?;
    let light = number("light").unwrap_or(0);
    let count = light + number("count").unwrap_or(usize::from(script.is_none() && light == 0));

    let players = script.unwrap_or_default().by_player().into_values();
    let mut players: Vec<_> = players.map(|own| (own.lines()[0].name().to_owned(), own.lines().to_vec())).collect();
    let others = names(matches.get_one("name"), count.saturating_sub(players.len()));
    players.extend(others.into_iter().map(|name| (name, Vec::new())));
    if players.is_empty() {
        return Err(Failure::unusable("there is no bot to run; give --count, --light or a file with players"));
    }
    let first_light = players.len() - light;
    let tokens = tokens(matches, players.len(), address, console)?.into_iter().map(Some).chain(iter::repeat(None));
    let role = |(place, ((name, lines), token))| Role {
        login: Login::new(name, token),
        is_light: place >= first_light,
        lines,
    };
    Ok(players.into_iter().zip(tokens).enumerate().map(role).collect())
}

fn names(stem: Option<&String>, count: usize) -> Vec<String> {
    let stem = match stem {
        Some(name) if count == 1 => return vec![name.clone()],
        Some(stem) => stem.clone(),
        // So that the bots of several commands can share a server.
        None => format!("bot-{:08x}", u32::from_le_bytes(random_bytes())),
    };
    (1..=count).map(|number| format!("{stem}-{number}")).collect()
}

/// None, or at least one for each player. No message may show one.
pub fn tokens(matches: &ArgMatches, players: usize, address: &Address, console: &Console) -> Result<Vec<String>> {
    let (bytes, source) = match (matches.get_one::<PathBuf>("token-file"), env::var_os(TOKEN_VARIABLE)) {
        (Some(path), _) => (fs::read(path).map_err(Failure::cannot("read", path))?, path.display().to_string()),
        (None, Some(text)) if !text.is_empty() => (text.into_encoded_bytes(), TOKEN_VARIABLE.to_owned()),
        (None, _) => return Ok(Vec::new()),
    };
    let text = str::from_utf8(&bytes).map_err(|_| Failure::unusable(format!("{source} is not text in UTF-8")))?;
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    let tokens: Vec<_> = lines.filter(|line| !line.is_empty()).map(String::from).collect();
    if tokens.len() < players {
        let found = tokens.len();
        return Err(Failure::unusable(format!(
            "each player needs a line with its token, and {source} has {found} for {players}"
        )));
    }
    if !address.is_encrypted() && !address.is_loopback() {
        console.warning(&format!("{address} is not encrypted, so anyone on the way can read the tokens"));
    }
    Ok(tokens)
}
