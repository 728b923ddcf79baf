//! Takes objects out of a region and puts them into one. Each change leaves what it takes to undo it in the history.

use super::history::Undo;
use super::{Envelope, Store};
use crate::codec::{Malformed, Reader};
use crate::id::{LAST_FRAME, Ref};
use crate::object::{Header, Status};

impl Store {
    /// What is left of each is like an object that has ended: it can be read for one more frame. The hints are right.
    pub fn mark_departed(&mut self, ids: impl Iterator<Item = Ref>) {
        for id in ids {
            let handle = id.handle();
            self.watches.watched_by(id).into_iter().for_each(|watched| self.remove_watch(id, watched));
            let header = std::mem::take(self.header_mut(handle));
            self.schedule.remove(handle.class, self.directory.position(handle), header.wake);
            self.history.note(|| Undo::Departed(Box::new((handle, header))));
            self.hashes.invalidate(handle);
            self.mark_ended(handle);
            self.amend(id);
        }
    }

    /// Adds a blank object, and gives its reference with a right hint. Only forged data has one that cannot be here.
    pub fn make_room_for(&mut self, id: Ref) -> Option<Ref> {
        let is_possible = usize::from(id.class()) < self.classes.len() && id.birth_frame() <= self.frame;
        (is_possible && self.directory.find(id).is_none()).then(|| {
            let id = id.at_slot(self.directory.claim(id.class()));
            self.settle_claims();
            self.directory.insert(id, Status::Alive);
            *self.header_mut(id.handle()) = Header::default();
            self.history.note(|| Undo::Born(id.handle()));
            self.journal.iter_mut().for_each(|journal| journal.newcomers.push(id.handle()));
            id
        })
    }

    /// Gives such an object the state that it had at the end of the frame `left_in`.
    pub fn settle_in(&mut self, id: Ref, state: &[u8], left_in: u64) {
        self.touch(id.handle());
        if self.read_migrant(id, state, left_in).is_err() {
            self.mark_ended(id.handle());
        }
    }

    fn read_migrant(&mut self, id: Ref, state: &[u8], left_in: u64) -> Result<(), Malformed> {
        let (handle, locate) = (id.handle(), |id| self.directory.hinted(id));
        let mut from = Reader::new(state, self.rules.limits.depth, &locate);
        let mut envelope = Envelope::read(&mut from, |from| self.program.read_message(from))?;
        self.classes[handle.class()].objects.get_mut().read(self.directory.position(handle), &mut from)?;
        // It has as long left to sleep as it had when it set out.
        let wake = envelope.wake.map(|wake| wake.saturating_add(self.frame.saturating_sub(left_in)));
        envelope.wake = wake.filter(|&wake| wake <= LAST_FRAME);
        let watches = std::mem::take(&mut envelope.watches);
        *self.header_mut(handle) = envelope.into_header(self.frame, handle, self.program)?;
        self.schedule.add(handle.class, self.directory.position(handle), self.header(handle).wake, self.frame);
        watches.into_iter().for_each(|watched| self.add_watch(id, watched));
        Ok(())
    }

    /// Notes that a client cannot compute what has become of an object in this frame, if that is here.
    pub fn amend(&mut self, id: Ref) {
        if let Some(journal) = &mut self.journal {
            journal.amended.extend(self.directory.find(id));
        }
    }
}
