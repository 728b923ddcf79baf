//! `--data`, and how it agrees with the other options.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::raw::Simulation;

use crate::data::{CHECKPOINT_INTERVAL, DataFolder};
use crate::failure::{Failure, Result};
use crate::plan::Plan;
use crate::settings;

pub fn open(matches: &ArgMatches, plan: &Plan<'_>) -> Result<Option<DataFolder>> {
    let Some(path) = matches.get_one::<PathBuf>("data") else { return Ok(None) };
    if let Some(inside) = plan.destinations().find(|file| file.is_in(path)) {
        let (file, folder) = (inside.path.display(), path.display());
        return Err(Failure::unusable(format!("{file} is in the data folder {folder}, which may hold nothing else")));
    }
    // With a handler, a write past `ulimit -f` fails like one to a full disk. Without, it kills the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::new(false.into()));
    Ok(Some(DataFolder::open(path)?))
}

pub fn checkpoint_interval(matches: &ArgMatches) -> Duration {
    matches.get_one("checkpoint-interval").copied().map_or(CHECKPOINT_INTERVAL, Duration::from_secs)
}

/// The folder's world, if it has one. The command line that began it stays valid, so that a supervisor can repeat it.
pub fn restore(
    program: &'static Program,
    matches: &ArgMatches,
    plan: &Plan<'_>,
    folder: &DataFolder,
) -> Result<Option<Simulation>> {
    let Some(world) = folder.recover(program, plan.options)? else { return Ok(None) };
    let source = format!("the data folder {}", folder.path().display());
    settings::check_unchanged(program, matches, world.settings(), &source)?;
    if let Some(path) = plan.load {
        let bytes = fs::read(path).map_err(Failure::cannot("read", path))?;
        let mut loaded = Simulation::load(program, &bytes, plan.options).map_err(Failure::cannot("load", path))?;
        if loaded.settings() != world.settings() || !folder.began_as(&mut loaded) {
            return Err(Failure::unusable(format!(
                "--load {} contradicts {source}, whose world did not begin from that snapshot\n\
                 Leave --load out to go on with the folder's world, or give an empty folder.",
                path.display()
            )));
        }
    }
    Ok(Some(world))
}
