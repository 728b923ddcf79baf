//! A client's part of the world: runs one frame of it, confirmed or predicted.

use std::collections::BTreeMap;

use crate::codec::{Malformed, Writer};
use crate::compare::{Difference, between};
use crate::exec::Horizon;
use crate::id::Ref;
use crate::input::Input;
use crate::inspect::Object;
use crate::net::ghost::{Ghost, Layout, Surprise};
use crate::net::status_lifetime;
use crate::net::wire::Update;
use crate::object::Status;
use crate::output::OutputKind;
use crate::record::Parcel;
use crate::simulation::Simulation;
use crate::store::{Rearranging, Store};

pub(super) struct Mirror {
    pub world: Simulation,
    pub layouts: Vec<Layout>,
    /// As at the last confirmed frame. They are in no history: the store's copy of one that moves is written anew
    /// before each frame.
    ghosts: Ghosts,
}

/// A reference's class is no part of its order, and a server may send two that differ in nothing else.
type Ghosts = BTreeMap<(Ref, u16), Ghost>;

/// What a confirmed frame showed.
#[derive(Default)]
pub(super) struct Findings {
    pub events: Vec<(Ref, Parcel)>,
    /// A sign that this client and the server disagree.
    pub trouble: Option<String>,
    /// If it started over, the first thing that it had wrong.
    pub difference: Option<Difference>,
}

fn horizon(store: &mut Store) -> &mut Horizon {
    store.horizon.get_or_insert_default()
}

fn misfit(error: Malformed) -> String {
    format!("an update does not fit the objects here ({error})")
}

impl Mirror {
    /// The world has no objects.
    pub fn new(mut world: Simulation, frame: u64) -> Mirror {
        let store = world.parts().0;
        (store.frame, store.horizon) = (frame, Some(Horizon::default()));
        Mirror { layouts: Layout::all(world.program().schema()), world, ghosts: BTreeMap::new() }
    }

    pub fn held(&self) -> Vec<Object> {
        let store = self.world.store();
        store.objects_in_order().into_iter().map(|id| store.inspect(id.handle())).collect()
    }

    /// The sum of the held objects' hashes.
    pub fn hash(&mut self) -> u64 {
        self.world.parts().0.hash()
    }

    /// Runs the next frame on the assumption that only these inputs come. Says whether no object held still.
    pub fn predict(&mut self, inputs: &[(Ref, Parcel)]) -> bool {
        self.run(inputs, true);
        self.world.parts().1.stalls.is_empty()
    }

    /// The events of the frame that has just run.
    pub fn events(&self) -> Vec<(Ref, Parcel)> {
        let events = self.world.outputs().iter().filter_map(|output| match &output.kind {
            OutputKind::Event(event) => Some((output.by, event.clone())),
            _ => None,
        });
        events.collect()
    }

    /// Runs the next frame as the server did. No predicted frame is in the history.
    pub fn confirm(&mut self, update: &mut Update<'_>) -> Findings {
        let mut findings = Findings::default();
        let prepared = self.prepare(update);
        self.run(&update.inputs, false);
        findings.events = self.events();
        if let Some(stall) = self.world.parts().1.stalls.first() {
            let (id, lacked) = (stall.id, stall.lacked);
            let name = |id: Ref| self.world.store().rules.class_names.get(usize::from(id.class())).unwrap_or(&"");
            findings.trouble = Some(format!("{}{id} read {}{lacked}, unlike on the server", name(id), name(lacked)));
        }

        if let Err(error) = prepared {
            findings.trouble = Some(misfit(error));
        }

        // Whatever was wrong is put right by starting over.
        let before = update.starts_over.then(|| self.start_over());
        findings.trouble.take_if(|_| update.starts_over);
        let store = self.world.parts().0;
        horizon(store).is_complete ^= update.toggles_completeness;
        let portraits = std::mem::take(&mut update.portraits);
        portraits.iter().for_each(|portrait| _ = self.ghosts.remove(&(portrait.id, portrait.id.class())));
        let entered = if portraits.is_empty() { Ok(()) } else { store.rearrange().hold(portraits) };
        if let Err(error) = entered {
            findings.trouble = Some(misfit(error));
        }
        let mut comparable = before.iter().flatten().filter(|object| !update.excused.contains(&object.id));
        findings.difference = comparable.find_map(|ours| between(ours, &self.world.inspect(ours.id)?));
        findings
    }

    /// Forgets what the server no longer counts on. It changes nothing that a confirmed frame has read.
    pub fn forget_statuses(&mut self, confirmed: u64) {
        let lifetime = status_lifetime(self.world.fps());
        if confirmed.is_multiple_of(lifetime / 2) {
            let Horizon { statuses, departed, .. } = horizon(self.world.parts().0);
            statuses.retain(|_, &mut (_, sent)| sent + lifetime > confirmed);
            departed.retain(|_, &mut frame| frame + lifetime > confirmed);
        }
    }

    fn prepare(&mut self, update: &mut Update<'_>) -> Result<(), Malformed> {
        let (store, engine) = self.world.parts();
        let mut outcome = Ok(());
        if !(update.ghosts.is_empty() && update.dropped.is_empty() && update.excused.is_empty()) {
            let mut rearranging = store.rearrange();
            // An object that has left the region and is back at once loses one ghost, and gets another.
            for &id in &update.dropped {
                self.ghosts.remove(&(id, id.class()));
                rearranging.forget(id);
            }
            for (id, surprise) in &update.ghosts {
                let layout = &self.layouts[usize::from(id.class())];
                outcome = outcome.and(correct(&mut self.ghosts, *id, surprise, layout, &mut rearranging));
            }
            update.excused.iter().for_each(|&id| rearranging.excuse(id));
        }
        let frame = store.frame + 1;
        for &(id, status) in &update.statuses {
            horizon(store).statuses.insert(id, (status, frame));
            horizon(store).departed.remove(&id);
        }
        for (to, after_own, message) in update.letters.drain(..) {
            engine.foreign.add_letter(to, after_own, store.hinted(message));
        }
        engine.foreign.notices.append(&mut update.notices);
        outcome
    }

    fn run(&mut self, inputs: &[(Ref, Parcel)], is_guess: bool) {
        let (store, engine) = self.world.parts();
        let mut body = Writer::default();
        for (&(id, _), ghost) in self.ghosts.iter().filter(|(_, ghost)| ghost.is_moving()) {
            // One that does not fit was reported when it was corrected.
            let _ = write(id, ghost, &self.layouts[usize::from(id.class())], store, &mut body);
        }
        store.publish_touched();
        horizon(store).is_guess = is_guess;
        let inputs =
            inputs.iter().map(|(to, message)| Input::Message { to: *to, message: store.hinted(message.clone()) });
        let inputs = Vec::from_iter(inputs);
        // Only a wrong guess or a desync can make more objects here than the server has.
        let _ = engine.step(store, &inputs);
        // Only the server prints and reports faults.
        engine.outputs.retain(|output| matches!(output.kind, OutputKind::Event(_)));
    }

    /// Gives the objects that it held.
    fn start_over(&mut self) -> Vec<Object> {
        let (held, frame) = (self.held(), self.world.frame());
        let store = self.world.parts().0;
        store.clear();
        (store.frame, store.horizon) = (frame, Some(Horizon::default()));
        self.ghosts.clear();
        held
    }
}

fn correct(
    ghosts: &mut Ghosts,
    id: Ref,
    surprise: &Surprise,
    layout: &Layout,
    rearranging: &mut Rearranging<'_>,
) -> Result<(), Malformed> {
    let (key, known) = ((id, id.class()), rearranging.store.directory.find(id));
    let status = known.map(|handle| rearranging.store.directory.status(handle));
    if let Some(handle) = known.filter(|_| status.is_some_and(Status::is_held)) {
        let mut fields = Writer::default();
        rearranging.store.share(handle, &mut fields);
        ghosts.insert(key, Ghost::still(layout, &fields.bytes));
    } else if known.is_none() {
        ghosts.remove(&key);
    }
    let (handle, store) = (rearranging.make_ghost(id), &mut *rearranging.store);
    let ghost = ghosts.entry(key).or_insert_with(|| Ghost::blank(layout));
    ghost.apply(layout, store.frame, surprise)?;
    if ghost.has_ended {
        store.directory.set_status(handle, Status::EndedGhost);
    }
    write(id, ghost, layout, store, &mut Writer::default())
}

/// Gives the store's copy of a ghost the fields that the next frame reads.
fn write(id: Ref, ghost: &Ghost, layout: &Layout, store: &mut Store, body: &mut Writer) -> Result<(), Malformed> {
    body.bytes.clear();
    ghost.write_body(layout, store.frame, body);
    store.directory.find(id).map_or(Ok(()), |handle| store.read_body(handle, &body.bytes))
}
