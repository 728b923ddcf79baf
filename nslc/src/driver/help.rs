//! `nslc explain` and `nslc completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::Command;
use super::error::{Error, Result};
use super::terminal;
use crate::diagnostics::{Explanation, explanations};

/// Without a code, lists them all.
pub fn explain(code: Option<&str>) -> Result<ExitCode> {
    let text = match code {
        None => explanations().map(|Explanation { id, title, .. }| format!("{id}: {title}\n")).collect(),
        Some(code) => {
            let wanted = in_full(code);
            let Some(Explanation { id, title, body }) = explanations().find(|it| it.id == wanted) else {
                let code = code.escape_debug();
                return Err(Error::Unusable(format!("there is no code `{code}`; `nslc explain` lists them all")));
            };
            format!("{id}: {title}\n\n{body}\n")
        }
    };
    terminal::print(text)?;
    Ok(ExitCode::SUCCESS)
}

/// `301`, `e301` and `error[E0301]` all mean `E0301`.
fn in_full(code: &str) -> String {
    let code = code.rsplit('[').next().unwrap_or(code).trim_matches([' ', ']', ':']).to_ascii_uppercase();
    let (letter, digits) = if code.starts_with(['E', 'W']) { code.split_at(1) } else { ("E", code.as_str()) };
    format!("{letter}{digits:0>4}")
}

pub fn completions(shell: Shell) -> Result<ExitCode> {
    // Written straight to a pipe that has closed, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "nslc", &mut script);
    terminal::print(script)?;
    Ok(ExitCode::SUCCESS)
}
