//! `node`, `cluster` and `bot`, as separate processes on loopback, with real NATS servers.
//!
//! The world's traders roam between regions and pay one another. A message that is lost, doubled or out of order makes
//! an object fault, or keeps the auditor from ever printing that a season balances.

#![cfg(unix)]

mod access;
mod credentials;
mod failures;
mod load;
mod moves;
mod nats;
#[allow(dead_code, reason = "it is shared with the tests of one server")]
#[path = "../network/process.rs"]
mod process;
mod relay;
mod released;
mod rig;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use nsl_tests::{Run, nslc};

static TRADERS: LazyLock<PathBuf> = LazyLock::new(|| build("simulation/worlds/traders.nsl"));
static BURDEN: LazyLock<PathBuf> = LazyLock::new(|| build("network/burden.nsl"));

fn build(name: &str) -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cluster").join(name).with_extension("");
    let built = nslc().arg("build").arg(source).arg("-o").arg(folder).finish().success();
    built.stdout.lines().last().expect("build prints the executable's path").into()
}

/// Below those that the system hands out, so that it stays free while its server restarts.
fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 50) as u16 * 200;
    let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Relaxed));
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}
