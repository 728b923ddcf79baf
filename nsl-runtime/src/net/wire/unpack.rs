//! Takes an update back from its bytes, trusting none of them. It depends on no state of the world.

use std::borrow::Cow;

use nsl_std::Stream;

use super::bits::BitReader;
use super::codebook::{Kind, Site, Topic, Walk};
use super::update::{Mode, SHORT_SPLICES, STATUSES, Section, Sections, portrait, site};
use super::{Codebook, Pace, Update};
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::net::ghost::{Edit, Layout, Shape, Splice, Surprise};
use crate::program::Program;
use crate::recode::{Recoder, Recoding};
use crate::record::{Parcel, member};
use crate::store::{Envelope, Portrait};

type Unpacked<T> = Result<T, Malformed>;

/// Brings canonical bytes back.
struct Lengthen<'a, 'bytes> {
    book: &'a mut Codebook,
    bits: &'a mut BitReader<'bytes>,
    walk: Walk,
}

impl Recoder for Lengthen<'_, '_> {
    fn float(&mut self, _: &mut Reader<'_>, out: &mut Writer) -> Unpacked<()> {
        self.book.read_float(self.walk.next(Kind::Float), self.bits).map(|float| out.word(float as u64))
    }

    fn reference(&mut self, _: &str, _: &mut Reader<'_>, out: &mut Writer) -> Unpacked<()> {
        self.book.read_id(self.walk.next(Kind::Reference), self.bits).map(|id| id.write(out))
    }

    fn length(&mut self, plain: &mut Reader<'_>, out: &mut Writer) -> Unpacked<usize> {
        let length = self.bits.number(&mut self.book.habit(self.walk.next(Kind::Length)).size)?;
        out.count(length);
        checked_length(length, self.bits, plain)
    }
}

/// Every value takes at least a bit, or a plain byte.
fn checked_length(length: u64, bits: &BitReader<'_>, plain: &Reader<'_>) -> Unpacked<usize> {
    let fits = length <= bits.bits_left() + plain.rest().len() as u64;
    usize::try_from(length).ok().filter(|_| fits).ok_or(Malformed("a length that runs past its end"))
}

struct Unpacker<'a> {
    program: &'a Program,
    book: &'a mut Codebook,
    sections: Sections,
    bits: BitReader<'a>,
    plain: Reader<'a>,
}

impl Update<'static> {
    pub fn unpack(
        bytes: &[u8],
        frame: u64,
        program: &Program,
        layouts: &[Layout],
        book: &mut Codebook,
    ) -> Unpacked<Self> {
        let mut from = Reader::plain(bytes);
        let sections = Sections(from.count()?);
        let pace = Pace::read(sections, &mut from)?;
        let hash = sections.has(Section::Hash).then(|| from.word()).transpose()?;
        let plain = Reader::plain(if from.rest().is_empty() { &[] } else { from.blob()? });
        let mut it = Unpacker { program, book, sections, bits: BitReader::new(from.rest()), plain };
        let update = Update {
            pace,
            ghosts: it.list(Section::Ghosts, |it, site| {
                let id = it.object(site)?;
                Ok((id, Cow::Owned(it.surprise(id.class(), &layouts[usize::from(id.class())])?)))
            })?,
            dropped: it.list(Section::Dropped, Unpacker::id)?,
            statuses: it.list(Section::Statuses, |it, site| Ok((it.id(site)?, member(&STATUSES, &mut it.plain)?)))?,
            excused: it.list(Section::Excused, Unpacker::id)?,
            inputs: it.list(Section::Inputs, |it, site| Ok((it.id(site)?, it.parcel()?)))?,
            letters: it.list(Section::Letters, |it, site| Ok((it.id(site)?, it.number(site)?, it.parcel()?)))?,
            notices: it.list(Section::Notices, |it, site| Ok((it.id(site)?, it.id(site::WATCHER)?)))?,
            events: it.list(Section::Events, |it, site| Ok((it.id(site)?, it.parcel()?)))?,
            portraits: it.list(Section::Portraits, |it, site| it.portrait(site, frame))?,
            controls: (sections.has(Section::Controls).then(|| it.list(Section::Controls, Unpacker::id)))
                .transpose()?,
            hash,
            toggles_completeness: sections.has(Section::Completeness),
            starts_over: sections.has(Section::StartsOver),
        };
        it.plain.finish().and(it.bits.finish()).map(|()| update)
    }
}

impl Unpacker<'_> {
    fn list<T>(&mut self, section: Section, read: impl Fn(&mut Self, Site) -> Unpacked<T>) -> Unpacked<Vec<T>> {
        self.sequence_if(self.sections.has(section), section.site(), read)
    }

    fn sequence_if<T>(
        &mut self,
        is_there: bool,
        site: Site,
        read: impl Fn(&mut Self, Site) -> Unpacked<T>,
    ) -> Unpacked<Vec<T>> {
        let length = if is_there { self.length(site)? } else { 0 };
        (0..length).map(|_| read(self, site::item(site))).collect()
    }

    fn number(&mut self, site: Site) -> Unpacked<u64> {
        self.bits.number(&mut self.book.habit(site).size)
    }

    fn length(&mut self, site: Site) -> Unpacked<usize> {
        checked_length(self.number(site)?, &self.bits, &self.plain)
    }

    fn choice(&mut self, bits: u32, site: Site) -> Unpacked<u8> {
        self.bits.choice(bits, &mut self.book.habit(site).choice)
    }

    fn id(&mut self, site: Site) -> Unpacked<Ref> {
        self.book.read_id(site, &mut self.bits)
    }

    /// A reference that is not `null`, and whose class exists.
    fn object(&mut self, site: Site) -> Unpacked<Ref> {
        let id = self.id(site)?;
        let exists = usize::from(id.class()) < self.program.schema().classes.len();
        if exists && !id.is_null() { Ok(id) } else { Err(Malformed("an object of no class")) }
    }

    /// Appends to `out`, and gives it back.
    fn lengthen(
        &mut self,
        out: Vec<u8>,
        walk: Walk,
        pass: impl FnOnce(&mut Recoding<'_, '_, Lengthen<'_, '_>>) -> Unpacked<()>,
    ) -> Unpacked<Vec<u8>> {
        let (recoder, mut out) = (&mut Lengthen { book: self.book, bits: &mut self.bits, walk }, Writer { bytes: out });
        pass(&mut Recoding { schema: self.program.schema(), from: &mut self.plain, out: &mut out, recoder })?;
        Ok(out.bytes)
    }

    fn parcel(&mut self) -> Unpacked<Parcel> {
        let walk = Walk::new(Topic::Record, Reader::plain(self.plain.rest()).number()?, 0);
        let bytes = self.lengthen(Vec::new(), walk, |it| it.parcel())?;
        self.program.read_message(&mut Reader::plain(&bytes))
    }

    fn surprise(&mut self, class: u16, layout: &Layout) -> Unpacked<Surprise> {
        let (has_ended, mut edits, mut modes) = (self.bits.flag()?, Vec::new(), Vec::new());
        let mut before = Mode::AsExpected;
        for (part, &shape) in layout.shapes.iter().enumerate() {
            let mode = self.choice(Mode::bits(shape), site::mode(class, part, before))?;
            before = *Mode::ALL.get(usize::from(mode)).ok_or(Malformed("an unknown kind of edit"))?;
            if before != Mode::AsExpected {
                edits.push((part, self.edit(class, part, shape, before)?));
                modes.push(before);
            }
        }
        for (&mut (part, ref mut edit), mode) in edits.iter_mut().zip(modes).filter(|(_, mode)| mode.has_slope()) {
            if let Edit::Number { slope, .. } | Edit::Slope(slope) = edit {
                *slope = self.amount(layout.shapes[part], site::slope(class, part, mode))?;
            }
        }
        Ok(Surprise { has_ended, edits })
    }

    /// Without any slope that is yet to come.
    fn edit(&mut self, class: u16, part: usize, shape: Shape, mode: Mode) -> Unpacked<Edit> {
        let site = site::amount(class, part, mode);
        match (shape, mode) {
            (Shape::Whole(_), _) => self.element(Vec::new(), class, part, shape).map(Edit::Whole),
            (Shape::List(..), _) => self.splices(class, part, shape).map(Edit::List),
            (_, Mode::Slope) => Ok(Edit::Slope(0)),
            (_, Mode::Value) => self.amount(shape, site).map(Edit::Value),
            (_, Mode::Steady) => self.amount(shape, site).map(|change| Edit::Number { change, slope: change }),
            _ => self.amount(shape, site).map(|change| Edit::Number { change, slope: 0 }),
        }
    }

    fn amount(&mut self, shape: Shape, site: Site) -> Unpacked<i64> {
        match shape {
            Shape::Float => self.book.read_float(site, &mut self.bits),
            _ => self.bits.signed(&mut self.book.habit(site).size),
        }
    }

    fn element(&mut self, out: Vec<u8>, class: u16, part: usize, shape: Shape) -> Unpacked<Vec<u8>> {
        self.lengthen(out, Walk::new(Topic::Element, class, part), |it| shape.element(it))
    }

    fn splices(&mut self, class: u16, part: usize, shape: Shape) -> Unpacked<Vec<Splice>> {
        let (mut splices, [keep_site, drop_site, insert_site]) = (Vec::new(), site::splice(class, part));
        loop {
            let (kind, keep) = (self.bits.bits(2)? as usize, self.number(keep_site)?);
            let (drop, insert) = match SHORT_SPLICES.get(kind) {
                Some(&counts) => counts,
                None => (self.number(drop_site)?, self.length(insert_site)? as u64),
            };
            let elements = (0..insert).try_fold(Vec::new(), |out, _| self.element(out, class, part, shape))?;
            splices.push(Splice { keep, drop, insert, elements });
            if !self.bits.flag()? {
                return Ok(splices);
            }
        }
    }

    fn portrait(&mut self, site: Site, frame: u64) -> Unpacked<Portrait> {
        let id = self.object(site)?;
        let [flags, draws, wake, heeds, mailbox, watches] = site::envelope(id.class());
        let flags = self.choice(portrait::BITS, flags)?;
        let has = |flag: u8| flags & flag != 0;
        let stream = Stream::from_parts([self.plain.word()?, self.plain.word()?], self.number(draws)?);
        let timer = has(portrait::TIMER).then(|| self.number(wake)).transpose()?;
        let heeds = self.sequence_if(has(portrait::HEEDS), heeds, |it, _| it.plain.number())?;
        let envelope = Envelope {
            ended: has(portrait::ENDED),
            stream,
            wake: timer.or(has(portrait::DUE).then_some(1)).map(|frames| frame.saturating_add(frames)),
            heeds: has(portrait::HEEDS).then_some(heeds),
            overflowed: has(portrait::OVERFLOWED),
            mailbox: self.sequence_if(has(portrait::MAIL), mailbox, |it, _| it.parcel())?,
            watches: self.sequence_if(has(portrait::WATCHES), watches, Unpacker::id)?,
        };
        let class = &self.program.schema().classes[usize::from(id.class())];
        let body = self.lengthen(Vec::new(), Walk::new(Topic::Body, id.class(), 0), |it| it.body(class))?;
        Ok(Portrait { id, envelope, body })
    }
}
