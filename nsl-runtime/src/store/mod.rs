//! The state of a region between two frames.

mod change;
mod hashes;
mod history;
mod image;
mod journal;
mod links;
mod migration;
mod partial;
mod players;
mod positions;
mod post;
mod publisher;
mod regroup;
mod rewind;
mod schedule;
mod timers;
mod watches;

pub(crate) use history::History;
pub(crate) use image::Envelope;
pub(crate) use journal::{Arrival, Journal, Origin};
pub(crate) use links::Link;
pub(crate) use partial::{Portrait, Rearranging};
pub(crate) use players::{Player, Standing};
pub(crate) use post::Post;
pub(crate) use publisher::Publisher;

use self::hashes::Hashes;
use self::players::Players;
use self::schedule::Schedule;
use self::watches::Watches;
use crate::border::{Border, Place};
use crate::client::Client;
use crate::codec::{Malformed, Reader};
use crate::debug::Tap;
use crate::exec::{Column, Globals, Horizon, Rules};
use crate::id::{Handle, Ref};
use crate::object::{Directory, Header, Status};
use crate::program::Program;
use crate::record::Parcel;
use crate::settings::Limits;

pub(crate) struct Store {
    pub program: &'static Program,
    pub rules: Rules,
    /// The last frame that has run.
    pub frame: u64,
    pub directory: Directory,
    pub classes: Vec<ClassStore>,
    /// By class and position.
    pub headers: Vec<Vec<Header>>,
    /// The constants, and the copy of each object that readers see.
    pub globals: Box<dyn Globals>,
    pub schedule: Schedule,
    pub watches: Watches,
    pub players: Players,
    pub border: Border,
    /// The objects that ended or left the region in the last frame.
    pub leaving: Vec<Handle>,
    /// The slots that the last frame emptied. A server tells its clients of that before they are used again.
    vacated: Vec<Handle>,
    pub history: History,
    /// Set on a server that has clients.
    pub journal: Option<Journal>,
    /// Set in the debugger.
    pub tap: Option<Tap>,
    /// Set on a client.
    pub horizon: Option<Horizon>,
    hashes: Hashes,
}

/// The objects of a class, by position.
pub(crate) struct ClassStore {
    pub objects: Column,
    /// The positions whose objects readers are yet to see as they are now.
    unpublished: Vec<u32>,
    /// Whether those that ran in this frame have been published already.
    is_published: bool,
}

impl Store {
    pub fn new(program: &'static Program, limits: Limits, history: usize, place: Place) -> Store {
        let count = program.schema().classes.len();
        let class =
            |column: &fn() -> Column| ClassStore { objects: column(), unpublished: vec![], is_published: false };
        Store {
            program,
            rules: Rules::new(program, limits, place),
            frame: 0,
            directory: Directory::new(count),
            classes: program.0.columns.iter().map(class).collect(),
            headers: (0..count).map(|_| Vec::new()).collect(),
            globals: (program.0.globals)(),
            schedule: Schedule::new(count),
            watches: Watches::default(),
            players: Players::default(),
            border: Border::default(),
            leaving: Vec::new(),
            vacated: Vec::new(),
            history: History::new(history, program.0.columns),
            journal: None,
            tap: None,
            horizon: None,
            hashes: Hashes::default(),
        }
    }

    /// Forgets everything but the constants.
    pub fn clear(&mut self) {
        let new = Store::new(self.program, self.rules.limits, self.history.capacity(), self.rules.place.clone());
        let old = std::mem::replace(self, new);
        self.globals = old.globals;
        // An empty column empties its table.
        self.classes.iter().for_each(|class| class.objects.get().publish(&[], &[], &mut *self.globals));
    }

    /// Begins the next frame.
    pub fn open_frame(&mut self) {
        self.history.open_frames(1, &mut self.directory);
        self.vacated.drain(..).for_each(|handle| self.directory.release(handle));
        if self.has_border() {
            self.border.open_frame(self.frame + 1, self.history.capacity());
        }
    }

    /// Whether anything can leave it or come to it. On a client, the server sees to that.
    pub fn has_border(&self) -> bool {
        self.program.0.travels && self.horizon.is_none()
    }

    /// The objects that are [leaving](Store::leaving).
    pub fn ended(&self) -> Vec<Ref> {
        self.leaving.iter().map(|&handle| self.directory.id(handle)).collect()
    }

    #[inline]
    pub fn header(&self, handle: Handle) -> &Header {
        &self.headers[handle.class()][self.directory.position(handle)]
    }

    #[inline]
    pub fn header_mut(&mut self, handle: Handle) -> &mut Header {
        &mut self.headers[handle.class()][self.directory.position(handle)]
    }

    /// Makes the slots that births have claimed.
    pub fn settle_claims(&mut self) {
        for (number, class) in self.classes.iter_mut().enumerate() {
            if let Some(length) = self.directory.settle_claims(number) {
                self.headers[number].resize_with(length, Header::default);
                class.objects.get_mut().resize(length);
                self.schedule.grow(number, length);
            }
        }
    }

    /// Notes that an object's fields have changed, or that it has come or gone.
    #[inline(always)]
    fn touch(&mut self, handle: Handle) {
        self.classes[handle.class()].unpublished.push(self.directory.position(handle) as u32);
        self.hashes.invalidate(handle);
    }

    /// Notes that the objects at these positions, by class, have run.
    pub fn note_run(&mut self, ran: &[Vec<u32>]) {
        for (class, positions) in (0..).zip(ran) {
            self.hashes.invalidate_all(positions.iter().map(|&position| self.directory.handle_at(class, position)));
        }
    }

    /// A player's input as it arrives, unless it is no `input` record.
    pub fn screen(&self, input: &Parcel, sender: &Client, sees: impl Fn(Ref) -> bool) -> Option<Parcel> {
        self.read_message(&self.program.schema().screen(input, sender, sees)?).ok()
    }

    /// A message from its canonical bytes, with hints for this store.
    pub fn read_message(&self, bytes: &[u8]) -> Result<Parcel, Malformed> {
        self.program.read_message(&mut Reader::new(bytes, 0, &|id| self.directory.hinted(id)))
    }

    /// The call depth for which running this program needs a stack of its own, or 0.
    pub fn stack_depth(&self) -> u32 {
        if self.program.0.deep_calls { self.rules.limits.depth } else { 0 }
    }

    /// The living objects of a class, in object order.
    pub fn living(&self, class: u16) -> Vec<Ref> {
        let alive = |id: &Ref| !id.is_null() && self.directory.status(id.handle()) == Status::Alive;
        let mut ids: Vec<_> = self.directory.ids(class.into()).iter().copied().filter(alive).collect();
        ids.sort();
        ids
    }

    /// Every object that is alive or has just ended, in object order.
    pub fn objects_in_order(&self) -> Vec<Ref> {
        let mut ids: Vec<_> = self.directory.all().collect();
        ids.sort();
        ids
    }
}
