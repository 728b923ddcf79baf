//! The canonical bytes of objects and of a store.
//!
//! A store is its frame, its identifiers in object order, each object, and then each player. An object is
//! its [`Envelope`], its fields and its suspended calls.

use nsl_std::Stream;

use super::{Players, Store};
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::{Handle, LAST_FRAME, Ref};
use crate::object::{Header, Heed, NEVER, Status};
use crate::program::Program;
use crate::record::Parcel;
use crate::schema::Execute;

/// The state of an object that its class does not describe. `M` is a message.
pub(crate) struct Envelope<M> {
    pub ended: bool,
    pub stream: Stream,
    pub wake: Option<u64>,
    /// If it is waiting, the types that end the wait; empty for all of them.
    pub heeds: Option<Vec<u16>>,
    pub overflowed: bool,
    pub mailbox: Vec<M>,
    pub watches: Vec<Ref>,
}

impl<M> Envelope<M> {
    pub fn read(
        from: &mut Reader<'_>,
        read_message: impl Fn(&mut Reader<'_>) -> Result<M, Malformed>,
    ) -> Result<Self, Malformed> {
        Ok(Envelope {
            ended: bool::read(from)?,
            stream: Stream::from_parts([from.word()?, from.word()?], from.count()?),
            wake: Some(from.count()?).filter(|&wake| wake != 0),
            heeds: bool::read(from)?.then(|| from.sequence(Reader::number)).transpose()?,
            overflowed: bool::read(from)?,
            mailbox: from.sequence(|from| read_message(from))?,
            watches: from.sequence(Ref::read)?,
        })
    }
}

impl Envelope<Parcel> {
    /// The header of the object at `handle`, at the end of `frame`.
    pub(super) fn into_header(self, frame: u64, handle: Handle, program: &Program) -> Result<Header, Malformed> {
        let idle = program.schema().classes[handle.class()].execute == Execute::None && !self.overflowed;
        // An object that yields in the last frame is due in one that never comes.
        let wakes = frame + 1..=LAST_FRAME.max(frame + 1);
        if self.wake.is_some_and(|wake| !wakes.contains(&wake) || idle || self.ended) {
            return Err(Malformed("an object that wakes when it cannot"));
        }
        let mut header = Header::with_stream(self.stream);
        header.heed = heed(self.heeds.as_deref(), program.0.wait_lists)?;
        (header.wake, header.overflowed) = (self.wake.unwrap_or(NEVER), self.overflowed);
        self.mailbox.into_iter().for_each(|message| header.mailbox.push(message));
        Ok(header)
    }
}

impl Store {
    pub fn write_object(&self, handle: Handle, out: &mut Writer) {
        self.write_envelope(handle, out);
        self.classes[handle.class()].objects.get().write(self.directory.position(handle), out);
    }

    pub fn write_envelope(&self, handle: Handle, out: &mut Writer) {
        let (id, header) = (self.directory.id(handle), self.header(handle));
        let stream = header.stream(id);
        (self.directory.status(handle) == Status::Ended).write(out);
        stream.key().into_iter().for_each(|word| out.word(word));
        out.count(stream.draws());
        out.count(if header.wake == NEVER { 0 } else { header.wake });
        (header.heed != Heed::NOTHING).write(out);
        if header.heed != Heed::NOTHING {
            out.sequence(header.heed.types(self.rules.wait_lists).iter(), |&number, out| out.count(number.into()));
        }
        header.overflowed.write(out);
        out.sequence(header.mailbox.in_order(), |message, out| message.write(out));
        out.sequence(self.watches.watched_by(id).iter(), Ref::write);
    }

    pub fn write_image(&self) -> Vec<u8> {
        let (mut out, ids) = (Writer::default(), self.objects_in_order());
        out.count(self.frame);
        out.sequence(ids.iter(), Ref::write);
        ids.iter().for_each(|id| self.write_object(id.handle(), &mut out));
        self.players.write(&mut out);
        out.bytes
    }

    /// What gives the present image later. Arrays, maps and strings are shared with the store until it changes them.
    pub fn defer_image(&self) -> impl FnOnce() -> Vec<u8> + Send + use<> {
        let mut copy = Store::new(self.program, self.rules.limits, 0, self.rules.place.clone());
        (copy.frame, copy.directory, copy.headers) = (self.frame, self.directory.listing(), self.headers.clone());
        (copy.watches, copy.players) = (self.watches.listing(), self.players.listing());
        copy.classes.iter_mut().zip(&self.classes).for_each(|(copy, class)| copy.objects = class.objects.get().copy());
        move || copy.write_image()
    }

    /// About what that costs, counted in objects.
    pub fn size_of_copy(&self) -> usize {
        self.directory.slots_by_class().sum::<usize>() + self.watches.len() + self.players.count_links() / 2
    }

    /// Fills a store that has no objects.
    pub fn read_image(&mut self, image: &[u8]) -> Result<(), Malformed> {
        let (ids, objects) = self.read_identifiers(image)?;
        let locate = |id| self.directory.hinted(id);
        let mut from = Reader::new(objects, self.rules.limits.depth, &locate);
        let mut ended = Vec::new();
        for &id in &ids {
            let handle = id.handle();
            let mut envelope = Envelope::read(&mut from, |from| self.program.read_message(from))?;
            let (has_ended, watches) = (envelope.ended, std::mem::take(&mut envelope.watches));
            let header = envelope.into_header(self.frame, handle, self.program)?;
            let (class, position) = (&mut self.classes[handle.class()], self.directory.position(handle));
            if has_ended {
                ended.push(handle)
            } else {
                self.schedule.add(handle.class, position, header.wake, self.frame)
            }
            self.headers[handle.class()][position] = header;
            class.objects.get_mut().read(position, &mut from)?;
            for watched in watches {
                self.watches.insert(id, watched);
            }
        }
        ended.sort_unstable();
        let is_alive = |id| self.directory.find(id).is_some_and(|handle| ended.binary_search(&handle).is_err());
        self.players = Players::read(&mut from, is_alive)?;
        ended.into_iter().for_each(|handle| self.mark_ended(handle));
        ids.iter().for_each(|id| self.touch(id.handle()));
        self.publish_touched();
        Ok(())
    }

    /// Gives every object a slot first, so that the references in the rest of the image can name them.
    fn read_identifiers<'a>(&mut self, image: &'a [u8]) -> Result<(Vec<Ref>, &'a [u8]), Malformed> {
        let mut from = Reader::plain(image);
        self.frame = from.count()?;
        let mut ids = from.sequence(Ref::read)?;
        let possible = |id: &Ref| usize::from(id.class()) < self.classes.len() && id.birth_frame() <= self.frame;
        if self.frame > LAST_FRAME || !ids.iter().all(possible) || !ids.is_sorted_by(|a, b| a < b) {
            return Err(Malformed("an impossible frame or identifier"));
        }
        ids.iter_mut().for_each(|id| *id = id.at_slot(self.directory.claim(id.class())));
        self.settle_claims();
        ids.iter().for_each(|&id| self.directory.insert(id, Status::Alive));
        Ok((ids, from.rest()))
    }
}

fn heed(types: Option<&[u16]>, wait_lists: &[&[u16]]) -> Result<Heed, Malformed> {
    match types {
        None => Ok(Heed::NOTHING),
        Some([]) => Ok(Heed::ANYTHING),
        Some(types) if types == Heed::ANSWER.types(&[]) => Ok(Heed::ANSWER),
        Some(types) => match wait_lists.iter().position(|&list| list == types) {
            Some(place) => Ok(Heed::list(place as u32)),
            None => Err(Malformed("a wait that the program does not have")),
        },
    }
}
