//! Turns an update into bytes.

use super::bits::BitWriter;
use super::codebook::{Kind, Site, Topic, Walk};
use super::update::{Mode, SHORT_SPLICES, STATUSES, Section, Sections, portrait, site};
use super::{Codebook, Update};
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::net::ghost::{Edit, Layout, Shape, Splice, Surprise};
use crate::recode::{Recoder, Recoding};
use crate::record::Parcel;
use crate::schema::Schema;
use crate::store::Portrait;

/// Buffers that start with this much room seldom have to grow.
const USUAL_BYTES: usize = 384;
const HEAD_BYTES: usize = 24;

/// Moves the floats, references and lengths of canonical bytes to the bits.
struct Shorten<'a> {
    book: &'a mut Codebook,
    bits: &'a mut BitWriter,
    walk: Walk,
}

impl Recoder for Shorten<'_> {
    fn float(&mut self, from: &mut Reader<'_>, _: &mut Writer) -> Result<(), Malformed> {
        from.word().map(|float| self.book.write_float(float as i64, self.walk.next(Kind::Float), self.bits))
    }

    fn reference(&mut self, _: &str, from: &mut Reader<'_>, _: &mut Writer) -> Result<(), Malformed> {
        Ref::read(from).map(|id| self.book.write_id(id, self.walk.next(Kind::Reference), self.bits))
    }

    fn length(&mut self, from: &mut Reader<'_>, _: &mut Writer) -> Result<usize, Malformed> {
        let usual = &mut self.book.habit(self.walk.next(Kind::Length)).size;
        from.length().inspect(|&length| self.bits.number(length as u64, usual))
    }
}

struct Packer<'a> {
    schema: &'a Schema,
    book: &'a mut Codebook,
    sections: Sections,
    bits: BitWriter,
    plain: Writer,
}

impl Update<'_> {
    /// Gives the bytes, and how many of them are portraits.
    pub fn pack(&self, frame: u64, schema: &Schema, layouts: &[Layout], book: &mut Codebook) -> (Vec<u8>, usize) {
        let (bits, plain) = (BitWriter::with_capacity(USUAL_BYTES), Writer { bytes: Vec::with_capacity(USUAL_BYTES) });
        let mut packer = Packer { schema, book, sections: Sections::default(), bits, plain };
        packer.list(Section::Ghosts, &self.ghosts, |packer, (id, surprise), site| {
            packer.id(id, site);
            packer.surprise(id.class(), &layouts[usize::from(id.class())], surprise);
        });
        packer.list(Section::Dropped, &self.dropped, Packer::id);
        packer.list(Section::Statuses, &self.statuses, |packer, (id, status), site| {
            packer.id(id, site);
            packer.plain.count(STATUSES.iter().position(|it| it == status).expect("a server has no ghosts") as u64);
        });
        packer.list(Section::Excused, &self.excused, Packer::id);
        packer.list(Section::Inputs, &self.inputs, Packer::addressed);
        packer.list(Section::Letters, &self.letters, |packer, (to, after_own, message), site| {
            packer.id(to, site);
            packer.number(*after_own, site);
            packer.parcel(message);
        });
        packer.list(Section::Notices, &self.notices, |packer, (who, watcher), site| {
            packer.id(who, site);
            packer.id(watcher, site::WATCHER);
        });
        packer.list(Section::Events, &self.events, Packer::addressed);
        let before_portraits = packer.bytes_so_far();
        packer.list(Section::Portraits, &self.portraits, |packer, portrait, site| {
            packer.id(&portrait.id, site);
            packer.portrait(portrait, frame);
        });
        let portrait_bytes = packer.bytes_so_far() - before_portraits;
        if let Some(controls) = &self.controls {
            packer.sections.add(Section::Controls, true);
            packer.sequence(controls, Section::Controls.site(), Packer::id);
        }

        let Packer { mut sections, bits, mut plain, .. } = packer;
        sections.add(Section::Applied, self.pace.applied > 0);
        sections.add(Section::Lateness, self.pace.lateness_ms.is_some());
        sections.add(Section::Hash, self.hash.is_some());
        sections.add(Section::Completeness, self.toggles_completeness);
        sections.add(Section::StartsOver, self.starts_over);
        let mut bits = bits.finish();
        let mut out = Writer { bytes: Vec::with_capacity(HEAD_BYTES + plain.bytes.len() + bits.len()) };
        out.count(sections.0);
        if self.pace.applied > 0 {
            out.count(self.pace.applied);
        }
        self.pace.lateness_ms.iter().for_each(|lateness| lateness.write(&mut out));
        self.hash.into_iter().for_each(|hash| out.word(hash));
        // Every list has its length in the bits, so without them there is nothing more.
        if !bits.is_empty() {
            out.count(plain.bytes.len() as u64);
            out.bytes.append(&mut plain.bytes);
            out.bytes.append(&mut bits);
        }
        (out.bytes, portrait_bytes)
    }
}

impl Packer<'_> {
    fn bytes_so_far(&self) -> usize {
        self.plain.bytes.len() + self.bits.whole_bytes()
    }

    fn list<T>(&mut self, section: Section, items: &[T], write: impl Fn(&mut Self, &T, Site)) {
        if self.sections.add(section, !items.is_empty()) {
            self.sequence(items, section.site(), write);
        }
    }

    fn sequence<T>(&mut self, items: &[T], site: Site, write: impl Fn(&mut Self, &T, Site)) {
        self.number(items.len() as u64, site);
        items.iter().for_each(|item| write(self, item, site::item(site)));
    }

    fn number(&mut self, number: u64, site: Site) {
        self.bits.number(number, &mut self.book.habit(site).size);
    }

    fn choice(&mut self, choice: u8, bits: u32, site: Site) {
        self.bits.choice(choice, bits, &mut self.book.habit(site).choice);
    }

    fn id(&mut self, id: &Ref, site: Site) {
        self.book.write_id(*id, site, &mut self.bits);
    }

    fn shorten(
        &mut self,
        from: &mut Reader<'_>,
        walk: Walk,
        pass: impl FnOnce(&mut Recoding<'_, '_, Shorten<'_>>) -> Result<(), Malformed>,
    ) {
        let recoder = &mut Shorten { book: self.book, bits: &mut self.bits, walk };
        let passed = pass(&mut Recoding { schema: self.schema, from, out: &mut self.plain, recoder });
        passed.expect("the schema describes what the classes write");
    }

    fn parcel(&mut self, parcel: &Parcel) {
        let walk = Walk::new(Topic::Record, parcel.number(), 0);
        self.shorten(&mut Reader::plain(&parcel.to_bytes()), walk, |it| it.parcel());
    }

    fn addressed(&mut self, (id, parcel): &(Ref, Parcel), site: Site) {
        self.id(id, site);
        self.parcel(parcel);
    }

    fn surprise(&mut self, class: u16, layout: &Layout, Surprise { has_ended, edits }: &Surprise) {
        self.bits.flag(*has_ended);
        let (mut coming, mut before) = (edits.iter().peekable(), Mode::AsExpected);
        for (part, &shape) in layout.shapes.iter().enumerate() {
            let edit = coming.next_if(|(place, _)| *place == part).map(|(_, edit)| edit);
            let mode = edit.map_or(Mode::AsExpected, Mode::of);
            self.choice(mode as u8, Mode::bits(shape), site::mode(class, part, before));
            before = mode;
            match edit {
                Some(&(Edit::Number { change: number, .. } | Edit::Value(number))) => {
                    self.amount(number, shape, site::amount(class, part, mode));
                }
                Some(Edit::Whole(bytes)) => self.element(&mut Reader::plain(bytes), class, part, shape),
                Some(Edit::List(splices)) => self.splices(splices, class, part, shape),
                Some(Edit::Slope(_)) | None => {}
            }
        }
        // Slopes come last, so that those of a vector are next to each other.
        for &(part, ref edit) in edits.iter().filter(|(_, edit)| Mode::of(edit).has_slope()) {
            if let Edit::Number { slope, .. } | Edit::Slope(slope) = *edit {
                self.amount(slope, layout.shapes[part], site::slope(class, part, Mode::of(edit)));
            }
        }
    }

    fn amount(&mut self, amount: i64, shape: Shape, site: Site) {
        match shape {
            Shape::Float => self.book.write_float(amount, site, &mut self.bits),
            _ => self.bits.signed(amount, &mut self.book.habit(site).size),
        }
    }

    fn element(&mut self, from: &mut Reader<'_>, class: u16, part: usize, shape: Shape) {
        self.shorten(from, Walk::new(Topic::Element, class, part), |it| shape.element(it));
    }

    fn splices(&mut self, splices: &[Splice], class: u16, part: usize, shape: Shape) {
        for (place, &Splice { keep, drop, insert, ref elements }) in splices.iter().enumerate() {
            let kind = SHORT_SPLICES.iter().position(|&counts| counts == (drop, insert));
            self.bits.bits(kind.unwrap_or(SHORT_SPLICES.len()) as u64, 2);
            let [keep_site, drop_site, insert_site] = site::splice(class, part);
            self.number(keep, keep_site);
            if kind.is_none() {
                self.number(drop, drop_site);
                self.number(insert, insert_site);
            }
            let from = &mut Reader::plain(elements);
            (0..insert).for_each(|_| self.element(from, class, part, shape));
            self.bits.flag(place + 1 < splices.len());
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
        let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum();
        let [flags_site, draws, wake, heeds, mailbox, watches] = site::envelope(id.class());
        self.choice(flags, portrait::BITS, flags_site);
        envelope.stream.key().into_iter().for_each(|word| self.plain.word(word));
        self.number(envelope.stream.draws(), draws);
        timer.into_iter().for_each(|frames| self.number(frames, wake));
        if let Some(numbers) = &envelope.heeds {
            self.sequence(numbers, heeds, |packer, &number, _| packer.plain.count(number.into()));
        }
        if !envelope.mailbox.is_empty() {
            self.sequence(&envelope.mailbox, mailbox, |packer, parcel, _| packer.parcel(parcel));
        }
        if !envelope.watches.is_empty() {
            self.sequence(&envelope.watches, watches, Packer::id);
        }
        let class = &self.schema.classes[usize::from(id.class())];
        self.shorten(&mut Reader::plain(body), Walk::new(Topic::Body, id.class(), 0), |it| it.body(class));
    }
}
