//! Brings a checkpoint forward through the logs. Nothing here writes.

use std::fs;
use std::path::Path;

use nsl_runtime::persist::{LogEntry, LogReader, Snapshot};
use nsl_runtime::raw::{Options, Simulation, with_deep_stack};
use nsl_runtime::{LoadError, Program};
use tracing::warn;

use super::error::{DataError, Result};
use super::layout::{Folder, Log};

/// Loads the checkpoint of `frame`, and runs the frames of `logs` for as long as `goes_on`.
pub fn recover(
    folder: &Folder,
    program: &'static Program,
    options: Options,
    frame: u64,
    logs: &[Log],
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Result<Simulation> {
    let path = folder.checkpoint(frame);
    let bytes = fs::read(&path).map_err(DataError::cannot("read", &path))?;
    let loaded = Snapshot::read(program, &bytes).and_then(|snapshot| snapshot.load(options));
    let mut world = loaded.map_err(DataError::cannot("load", &path))?;
    drop(bytes);
    if world.frame() != frame {
        return Err(DataError::cannot("load", &path)(format!("it holds frame {}, unlike its name", world.frame())));
    }
    with_deep_stack(world.settings().limits.depth, || {
        for &log in logs.iter().filter(|log| log.after >= frame) {
            let path = folder.log(log);
            if !goes_on() {
                break;
            } else if log.after == world.frame() {
                follow(&mut world, &path, log.is_fresh, goes_on)?;
            } else if log.is_fresh {
                warn!(file = %path.display(), "passed over a log whose earlier frames did not reach the disk");
            } else {
                let cause = format!("the files before it lead to frame {}, not to {}", world.frame(), log.after);
                return Err(DataError(format!(
                    "cannot load {}: {cause}\nNothing was changed. To go on from frame {}, remove this log and all \
                     later ones.",
                    path.display(),
                    world.frame(),
                )));
            }
        }
        Ok(())
    })?;
    Ok(world)
}

fn follow(world: &mut Simulation, path: &Path, is_fresh: bool, goes_on: &dyn Fn() -> bool) -> Result<()> {
    let bytes = fs::read(path).map_err(DataError::cannot("read", path))?;
    let start = world.frame();
    let refuse = |cause: &dyn std::fmt::Display, frame: u64, repair: &str| {
        DataError(format!(
            "cannot load {}: {cause}\nNothing was changed. To go on from frame {frame}, {repair} and remove all later \
             logs.",
            path.display()
        ))
    };
    let unreadable = |error: LoadError, frame: u64, repair: &str| match error {
        LoadError::NewerVersion(_) | LoadError::NewerSection(_) => DataError::cannot("load", path)(error),
        _ => refuse(&error, frame, repair),
    };
    let mut log = match LogReader::open(world, &bytes) {
        Ok(log) => log,
        // Its first bytes never reached the disk.
        Err(LoadError::Empty(_) | LoadError::CutShort) if is_fresh => return Ok(()),
        Err(_) if is_fresh && bytes.iter().all(|&byte| byte == 0) => return Ok(()),
        Err(error) => return Err(unreadable(error, start, "remove this log")),
    };
    while goes_on() {
        let sound = log.position();
        match log.advance(world) {
            Ok(LogEntry::Frame) => {}
            Ok(LogEntry::End) => break,
            Ok(LogEntry::Torn) => {
                if log.position() < bytes.len() {
                    let (frame, bytes) = (world.frame(), bytes.len() - log.position());
                    warn!(file = %path.display(), frame, bytes, "passed over a torn write at the end of a log");
                }
                break;
            }
            Ok(LogEntry::Diverged) => {
                let cause = format!(
                    "by frame {}, its inputs give another world than they did; is a native function not pure?",
                    world.frame()
                );
                return Err(refuse(&cause, start, "remove this log"));
            }
            Err(error) => return Err(unreadable(error, world.frame(), &format!("cut this log to {sound} bytes"))),
        }
    }
    Ok(())
}
