//! Works out again, from a recording, what a server gave one client.

use nsl_std::Str;

use super::{Replica, Replicator, ordinary};
use crate::error::Stopped;
use crate::id::{Handle, Ref};
use crate::input::Input;
use crate::program::Program;
use crate::schema::ClassKind;
use crate::simulation::Simulation;

/// What a client has of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    /// It may send it inputs. Unless that is a server object, it holds it too.
    Controlled,
    /// Its whole state: the client runs it.
    Held,
    /// Its shared fields, because a held object has read them lately.
    Ghost,
}

impl Holding {
    /// Whether the client has the whole state of an object of which it has this.
    pub fn is_whole(self, program: &Program, id: Ref) -> bool {
        self != Holding::Ghost && program.schema().classes[usize::from(id.class())].kind != ClassKind::Server
    }
}

/// Follows a world as the server did for a client whose connection has no limit. It is right after a second of frames.
pub struct Shadow {
    name: Str,
    /// While the player stays in one region.
    session: Option<(Replicator, Replica)>,
}

impl Shadow {
    /// For the player of this name.
    pub fn new(name: &str) -> Shadow {
        Shadow { name: name.into(), session: None }
    }

    /// Runs the next frame.
    pub fn step(&mut self, world: &mut Simulation, inputs: &[Input]) -> Result<(), Stopped> {
        let (replicator, replica) = self.session.get_or_insert_with(|| {
            (Replicator::new(world), Replica::new(self.name.clone(), false, u32::MAX, world.fps()))
        });
        replica.follow(world);
        let stepped = replicator.step(world, inputs, &mut [&mut *replica]);
        // Whoever steps the world next may be no server.
        world.regions_mut().iter_mut().for_each(|region| region.store.journal = None);
        if world.player(&self.name).is_none_or(|(_, store)| store.rules.place != replica.place) {
            self.session = None;
        }
        stepped
    }

    /// What the client has at the end of the last frame, in object order.
    pub fn holdings(&self, world: &Simulation) -> Vec<(Ref, Holding)> {
        let Some(((_, replica), (_, store))) = self.session.as_ref().zip(world.player(&self.name)) else {
            return Vec::new();
        };
        let whole = replica.is_complete.then(|| ordinary(store).map(Ref::handle)).into_iter().flatten();
        let held = whole.chain(replica.held.iter().chain(&replica.leaving).copied()).map(|it| (it, Holding::Held));
        let ghosts = replica.ghosts.iter().map(|&(handle, _)| (handle, Holding::Ghost));
        let named = held.chain(ghosts).map(|(handle, holding): (Handle, _)| (store.directory.id(handle), holding));
        let controlled = replica.controls.iter().map(|&id| (id, Holding::Controlled));
        let mut all = Vec::from_iter(named.chain(controlled).filter(|(id, _)| !id.is_null()));
        all.sort_unstable();
        all.dedup_by_key(|&mut (id, _)| id);
        all
    }
}
