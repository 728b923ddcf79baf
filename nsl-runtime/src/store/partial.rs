//! Moves single objects from a server's store into a client's. None of this can be undone, so a client does it only
//! at a confirmed frame.

use super::{Envelope, Store};
use crate::cache::prefetch;
use crate::codec::{Malformed, Reader, Writer};
use crate::id::{Handle, Ref};
use crate::object::{Header, Heed, NEVER, Status};
use crate::record::Parcel;

/// The whole state of one object.
pub(crate) struct Portrait {
    pub id: Ref,
    pub envelope: Envelope<Parcel>,
    /// The canonical bytes of its fields and suspended calls.
    pub body: Vec<u8>,
}

/// A store whose objects are coming and going. When it is dropped, they are scheduled and published again.
pub(crate) struct Rearranging<'a> {
    pub store: &'a mut Store,
}

impl Store {
    pub fn portrait(&self, handle: Handle) -> Portrait {
        let (id, header, mut body) = (self.directory.id(handle), self.header(handle), Writer::with_room());
        self.classes[handle.class()].objects.get().write(self.directory.position(handle), &mut body);
        let envelope = Envelope {
            ended: self.directory.status(handle) == Status::Ended,
            stream: header.stream(id),
            wake: Some(header.wake).filter(|&wake| wake != NEVER),
            heeds: (header.heed != Heed::NOTHING).then(|| header.heed.types(self.rules.wait_lists).to_vec()),
            overflowed: header.overflowed,
            mailbox: header.mailbox.in_order().cloned().collect(),
            watches: self.watches.watched_by(id),
        };
        Portrait { id, envelope, body: body.bytes }
    }

    #[inline]
    pub fn prefetch_fields(&self, handle: Handle) {
        self.classes[handle.class()].objects.get().places().prefetch(self.directory.position(handle));
    }

    pub fn prefetch_portrait(&self, handle: Handle) {
        self.prefetch_fields(handle);
        prefetch(self.header(handle));
        self.directory.prefetch(handle);
    }

    /// Writes an object's shared fields as they are now, which readers may be yet to see.
    pub fn share(&self, handle: Handle, out: &mut Writer) {
        self.classes[handle.class()].objects.get().share(self.directory.position(handle), out);
    }

    /// Gives an object other fields and suspended calls. Readers see them once they are published.
    pub fn read_body(&mut self, handle: Handle, body: &[u8]) -> Result<(), Malformed> {
        self.touch(handle);
        let locate = |id| self.directory.hinted(id);
        let mut from = Reader::new(body, self.rules.limits.depth, &locate);
        self.classes[handle.class()].objects.get_mut().read(self.directory.position(handle), &mut from)?;
        from.finish()
    }

    /// The same message, with hints for this store.
    pub fn hinted(&self, message: Parcel) -> Parcel {
        self.read_message(&message.to_bytes()).unwrap_or(message)
    }

    pub fn rearrange(&mut self) -> Rearranging<'_> {
        Rearranging { store: self }
    }
}

impl Rearranging<'_> {
    /// Makes a blank ghost of an object, which need not have been here. One that was keeps its fields.
    pub fn make_ghost(&mut self, id: Ref) -> Handle {
        let store = &mut *self.store;
        let handle = store.directory.find(id).unwrap_or_else(|| {
            let id = id.at_slot(store.directory.claim(id.class()));
            store.settle_claims();
            store.directory.insert(id, Status::Ghost);
            id.handle()
        });
        *store.unschedule(handle) = Header::default();
        if store.directory.status(handle) == Status::Ended {
            store.leaving.retain(|&leaving| leaving != handle);
        }
        for watched in store.watches.watched_by(id) {
            store.watches.remove(id, watched);
        }
        store.directory.set_status(handle, Status::Ghost);
        handle
    }

    pub fn forget(&mut self, id: Ref) {
        if self.store.directory.find(id).is_some() {
            let handle = self.make_ghost(id);
            self.store.vacate(handle);
        }
    }

    /// Keeps an object from running until it is given a portrait.
    pub fn excuse(&mut self, id: Ref) {
        if let Some(handle) = self.store.directory.find_alive(id) {
            let header = self.store.unschedule(handle);
            (header.wake, header.heed) = (NEVER, Heed::NOTHING);
        }
    }

    /// Makes held objects of these, whatever they were before.
    pub fn hold(&mut self, portraits: Vec<Portrait>) -> Result<(), Malformed> {
        // All get their slots first, so that their references to one another have hints.
        let handles = Vec::from_iter(portraits.iter().map(|portrait| self.make_ghost(portrait.id)));
        for (handle, Portrait { id, mut envelope, body }) in handles.into_iter().zip(portraits) {
            let store = &mut *self.store;
            if store.directory.status(handle) != Status::Ghost {
                return Err(Malformed("one object twice"));
            }
            store.read_body(handle, &body)?;
            envelope.mailbox = envelope.mailbox.into_iter().map(|message| store.hinted(message)).collect();
            let (ended, watches) = (envelope.ended, std::mem::take(&mut envelope.watches));
            *store.header_mut(handle) = envelope.into_header(store.frame, handle, store.program)?;
            watches.into_iter().for_each(|watched| _ = store.watches.insert(id, watched));
            store.directory.set_status(handle, if ended { Status::Ended } else { Status::Alive });
            store.leaving.extend(ended.then_some(handle));
        }
        Ok(())
    }
}

impl Drop for Rearranging<'_> {
    fn drop(&mut self) {
        self.store.reschedule();
    }
}
