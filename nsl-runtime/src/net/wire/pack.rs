//! Turns an update into bytes.

use super::update::{SHORT_SPLICES, STATUSES, Section, Sections, mode, portrait};
use super::{Names, Update};
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::net::ghost::{Edit, Layout, Shape, Splice, Surprise};
use crate::recode::{Recoder, Recoding};
use crate::record::Parcel;
use crate::schema::Schema;
use crate::store::Portrait;

/// Floats lose their leading zeros, and references get short names.
struct Shorten<'a>(&'a mut Names);

impl Recoder for Shorten<'_> {
    fn float(&mut self, from: &mut Reader<'_>, out: &mut Writer) -> Result<(), Malformed> {
        from.word().map(|bits| (bits as i64).write(out))
    }

    fn reference(&mut self, _: &str, from: &mut Reader<'_>, out: &mut Writer) -> Result<(), Malformed> {
        Ref::read(from).map(|id| self.0.write(id, out))
    }
}

struct Packer<'a> {
    schema: &'a Schema,
    names: Shorten<'a>,
    sections: Sections,
    out: Writer,
}

impl Update<'_> {
    /// Gives the bytes, and how many of them are portraits.
    pub fn pack(&self, frame: u64, schema: &Schema, layouts: &[Layout], names: &mut Names) -> (Vec<u8>, usize) {
        let out = Writer { bytes: Vec::with_capacity(256) };
        let mut packer = Packer { schema, names: Shorten(names), sections: Sections::default(), out };
        let applied = Some(self.pace.applied).filter(|&applied| applied > 0);
        packer.optional(Section::Applied, applied, |packer, applied| packer.out.count(applied));
        packer.optional(Section::Lateness, self.pace.lateness_ms, |packer, lateness| lateness.write(&mut packer.out));
        packer.list(Section::Ghosts, &self.ghosts, |packer, (id, surprise)| {
            packer.id(id);
            packer.surprise(&layouts[usize::from(id.class())], surprise);
        });
        packer.list(Section::Dropped, &self.dropped, Packer::id);
        packer.list(Section::Statuses, &self.statuses, |packer, (id, status)| {
            packer.id(id);
            packer.out.count(STATUSES.iter().position(|it| it == status).expect("a server has no ghosts") as u64);
        });
        packer.list(Section::Excused, &self.excused, Packer::id);
        packer.list(Section::Inputs, &self.inputs, Packer::addressed);
        packer.list(Section::Letters, &self.letters, |packer, (to, after_own, message)| {
            packer.id(to);
            packer.out.count(*after_own);
            packer.parcel(message);
        });
        packer.list(Section::Notices, &self.notices, |packer, (who, watcher)| {
            packer.id(who);
            packer.id(watcher);
        });
        packer.list(Section::Events, &self.events, Packer::addressed);
        let before_portraits = packer.out.bytes.len();
        packer.list(Section::Portraits, &self.portraits, |packer, portrait| packer.portrait(portrait, frame));
        let portrait_bytes = packer.out.bytes.len() - before_portraits;
        packer.optional(Section::Controls, self.controls.as_ref(), |packer, ids| packer.sequence(ids, Packer::id));
        packer.optional(Section::Hash, self.hash, |packer, hash| packer.out.word(hash));
        packer.sections.add(Section::Completeness, self.toggles_completeness);
        packer.sections.add(Section::StartsOver, self.starts_over);

        let mut out = Writer { bytes: Vec::with_capacity(packer.out.bytes.len() + 3) };
        out.count(packer.sections.0);
        out.bytes.append(&mut packer.out.bytes);
        (out.bytes, portrait_bytes)
    }
}

impl<'a> Packer<'a> {
    fn optional<T>(&mut self, section: Section, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.sections.add(section, value.is_some());
        value.into_iter().zip([write]).for_each(|(value, write)| write(self, value));
    }

    fn list<T>(&mut self, section: Section, items: &[T], write: impl Fn(&mut Self, &T)) {
        if self.sections.add(section, !items.is_empty()) {
            self.sequence(items, write);
        }
    }

    fn sequence<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.out.count(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
    }

    fn id(&mut self, id: &Ref) {
        self.names.0.write(*id, &mut self.out);
    }

    fn shorten(
        &mut self,
        bytes: &[u8],
        walk: impl FnOnce(&mut Recoding<'_, '_, Shorten<'a>>) -> Result<(), Malformed>,
    ) {
        let (from, out) = (&mut Reader::plain(bytes), &mut self.out);
        let walked = walk(&mut Recoding { schema: self.schema, from, out, recoder: &mut self.names });
        walked.expect("the schema describes what the classes write");
    }

    fn parcel(&mut self, parcel: &Parcel) {
        self.shorten(&parcel.to_bytes(), |walk| walk.parcel());
    }

    fn addressed(&mut self, (id, parcel): &(Ref, Parcel)) {
        self.id(id);
        self.parcel(parcel);
    }

    fn surprise(&mut self, layout: &Layout, Surprise { has_ended, edits }: &Surprise) {
        let start = self.out.bytes.len();
        let length = edits.last().map_or(1, |(last, _)| last / mode::PER_BYTE + 1);
        self.out.bytes.resize(start + length - 1, mode::MORE);
        self.out.bytes.push(if *has_ended { mode::ENDED } else { 0 });
        for &(place, ref edit) in edits {
            let (shape, mut mode) = (layout.shapes[place], mode::STEADY);
            match *edit {
                Edit::Number { change, slope } => {
                    change.write(&mut self.out);
                    if slope == 0 {
                        mode = mode::STILL;
                    } else if slope != change {
                        mode = mode::SLOPED;
                        slope.write(&mut self.out);
                    }
                }
                Edit::Whole(ref bytes) => self.shorten(bytes, |walk| shape.element(walk)),
                Edit::List(ref splices) => self.splices(shape, splices),
            }
            self.out.bytes[start + place / mode::PER_BYTE] |= mode << (2 * (place % mode::PER_BYTE));
        }
    }

    fn splices(&mut self, shape: Shape, splices: &[Splice]) {
        for (place, &Splice { keep, drop, insert, ref elements }) in splices.iter().enumerate() {
            let short = SHORT_SPLICES.iter().position(|&counts| counts == (drop, insert));
            let (kind, has_more) = (short.unwrap_or(SHORT_SPLICES.len()) as u64, place + 1 < splices.len());
            self.out.count(keep << 3 | kind << 1 | u64::from(has_more));
            if short.is_none() {
                self.out.count(drop);
                self.out.count(insert);
            }
            self.shorten(elements, |walk| (0..insert).try_for_each(|_| shape.element(walk)));
        }
    }

    fn portrait(&mut self, Portrait { id, envelope, body }: &Portrait, frame: u64) {
        let timer = envelope.wake.map(|wake| wake - frame).filter(|&frames| frames > 1);
        let flags = [
            (portrait::ENDED, envelope.ended),
            (portrait::OVERFLOWED, envelope.overflowed),
            (portrait::DUE, envelope.wake == Some(frame + 1)),
            (portrait::TIMER, timer.is_some()),
            (portrait::HEEDS, envelope.heeds.is_some()),
            (portrait::MAIL, !envelope.mailbox.is_empty()),
            (portrait::WATCHES, !envelope.watches.is_empty()),
        ];
        self.id(id);
        self.out.bytes.push(flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum());
        envelope.stream.key().into_iter().for_each(|word| self.out.word(word));
        self.out.count(envelope.stream.draws());
        timer.into_iter().for_each(|frames| self.out.count(frames));
        if let Some(heeds) = &envelope.heeds {
            self.sequence(heeds, |packer, &number| packer.out.count(number.into()));
        }
        if !envelope.mailbox.is_empty() {
            self.sequence(&envelope.mailbox, Packer::parcel);
        }
        if !envelope.watches.is_empty() {
            self.sequence(&envelope.watches, Packer::id);
        }
        let class = &self.schema.classes[usize::from(id.class())];
        self.shorten(body, |walk| walk.body(class));
    }
}
