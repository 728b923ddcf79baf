//! Finds a node's world in NATS, or founds it there.

use std::fs;
use std::path::PathBuf;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::cluster::{self, Charter, Registry};
use ring::digest::{SHA256, SHA256_OUTPUT_LEN, digest};
use tracing::info;

use super::nats::Nats;
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::plan::Plan;
use crate::secrets::random_bytes;
use crate::{Certificate, settings};

/// What the nodes share besides the world.
pub struct Annex<'a> {
    /// The SHA-256 of the snapshot that it was founded from, or of nothing.
    origin: &'a [u8],
    /// For nodes that are given none. So a client that has pinned one node trusts them all, and after a restart too.
    certificate_pem: &'a [u8],
}

impl Annex<'_> {
    pub fn of(charter: &Charter) -> Annex<'_> {
        let (origin, certificate_pem) = charter.annex.split_at_checked(SHA256_OUTPUT_LEN).unwrap_or_default();
        Annex { origin, certificate_pem }
    }

    /// For the pages of `--web`. It is the same on all nodes, and nobody can guess it.
    pub fn pass(&self) -> String {
        let digest = digest(&SHA256, self.certificate_pem);
        format!("{:032x}", digest.as_ref().first_chunk().copied().map_or(0, u128::from_be_bytes))
    }

    pub fn certificate(&self) -> Result<Certificate> {
        Certificate::from_pem(self.certificate_pem)
            .ok_or_else(|| Failure::unusable("the world's certificate is damaged"))
    }
}

/// The command line that founded a world stays valid, so that every node can be started with it.
pub fn join(program: &'static Program, matches: &ArgMatches, nats: &Nats, console: &Console) -> Result<Registry> {
    let load = matches.get_one::<PathBuf>("load");
    let snapshot = load.map(|path| fs::read(path).map_err(Failure::cannot("read", path))).transpose()?;
    let origin = digest(&SHA256, &snapshot.unwrap_or_default());
    let registry = match cluster::open(&mut nats.blocking_store())? {
        Some(registry) => registry,
        None => found(program, matches, nats, origin.as_ref(), console)?,
    };
    let (charter, source) = (registry.charter(), format!("the cluster `{}`", nats.world()));
    charter.check(program)?;
    settings::check_unchanged(program, matches, &charter.settings, &source)?;
    if let Some(path) = load.filter(|_| Annex::of(charter).origin != origin.as_ref()) {
        return Err(Failure::unusable(format!(
            "--load {} contradicts {source}, whose world did not begin from that snapshot\n\
             Leave --load out to join that world, or give another --world.",
            path.display()
        )));
    }
    Ok(registry)
}

fn found(
    program: &'static Program,
    matches: &ArgMatches,
    nats: &Nats,
    origin: &[u8],
    console: &Console,
) -> Result<Registry> {
    let mut plan = Plan::new(program, matches)?;
    plan.default_seed = u64::from_le_bytes(random_bytes());
    let annex = [origin, Certificate::generate_pem().as_bytes()].concat();
    let secrets = (u64::from_le_bytes(random_bytes()), u128::from_le_bytes(random_bytes()), annex);
    let (mut founded, (store, piece_bytes)) = (None, (&mut nats.blocking_store(), nats.piece_bytes()));
    plan.carry_out(console, |_, world, mut reporter| {
        let (frame, outputs) = (world.frame(), world.outputs().to_vec());
        let (registry, is_own) = cluster::found(store, world, secrets, piece_bytes)?;
        // Of several nodes that start together, only the one whose world counts shows its frame 0.
        if is_own {
            info!(frame, "founded the world");
            reporter.show(&outputs, |event| program.describe(event));
        }
        founded = Some(registry);
        Ok(Status::Success)
    })?;
    Ok(founded.expect("the work was carried out"))
}
