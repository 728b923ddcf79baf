//! Takes an update back from its bytes, trusting none of them. It depends on no state of the world.

use std::borrow::Cow;

use nsl_std::Stream;

use super::update::{SHORT_SPLICES, STATUSES, Section, Sections, mode, portrait};
use super::{Names, Pace, Update};
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::net::ghost::{Edit, Layout, Shape, Splice, Surprise};
use crate::program::Program;
use crate::recode::{Recoder, Recoding};
use crate::record::{Parcel, member};
use crate::store::{Envelope, Portrait};

type Unpacked<T> = Result<T, Malformed>;

/// Brings canonical bytes back.
struct Lengthen<'a>(&'a mut Names);

impl Recoder for Lengthen<'_> {
    fn float(&mut self, from: &mut Reader<'_>, out: &mut Writer) -> Unpacked<()> {
        i64::read(from).map(|bits| out.word(bits as u64))
    }

    fn reference(&mut self, _: &str, from: &mut Reader<'_>, out: &mut Writer) -> Unpacked<()> {
        self.0.read(from).map(|id| id.write(out))
    }
}

struct Unpacker<'a> {
    program: &'a Program,
    names: Lengthen<'a>,
    sections: Sections,
    from: Reader<'a>,
}

impl Update<'static> {
    pub fn unpack(
        bytes: &[u8],
        frame: u64,
        program: &Program,
        layouts: &[Layout],
        names: &mut Names,
    ) -> Unpacked<Self> {
        let mut from = Reader::plain(bytes);
        let sections = Sections(from.count()?);
        let pace = Pace::read(sections, &mut from)?;
        let mut it = Unpacker { program, names: Lengthen(names), sections, from };
        let update = Update {
            pace,
            ghosts: it.list(Section::Ghosts, |it| {
                let id = it.object()?;
                Ok((id, Cow::Owned(it.surprise(&layouts[usize::from(id.class())])?)))
            })?,
            dropped: it.list(Section::Dropped, Unpacker::id)?,
            statuses: it.list(Section::Statuses, |it| Ok((it.id()?, member(&STATUSES, &mut it.from)?)))?,
            excused: it.list(Section::Excused, Unpacker::id)?,
            inputs: it.list(Section::Inputs, |it| Ok((it.id()?, it.parcel()?)))?,
            letters: it.list(Section::Letters, |it| Ok((it.id()?, it.from.count()?, it.parcel()?)))?,
            notices: it.list(Section::Notices, |it| Ok((it.id()?, it.id()?)))?,
            events: it.list(Section::Events, |it| Ok((it.id()?, it.parcel()?)))?,
            portraits: it.list(Section::Portraits, |it| it.portrait(frame))?,
            controls: sections.has(Section::Controls).then(|| it.sequence(Unpacker::id)).transpose()?,
            hash: sections.has(Section::Hash).then(|| it.from.word()).transpose()?,
            toggles_completeness: sections.has(Section::Completeness),
            starts_over: sections.has(Section::StartsOver),
        };
        it.from.finish().map(|()| update)
    }
}

impl<'a> Unpacker<'a> {
    fn list<T>(&mut self, section: Section, read: impl Fn(&mut Self) -> Unpacked<T>) -> Unpacked<Vec<T>> {
        self.sequence_if(self.sections.has(section), read)
    }

    fn sequence_if<T>(&mut self, is_there: bool, read: impl Fn(&mut Self) -> Unpacked<T>) -> Unpacked<Vec<T>> {
        if is_there { self.sequence(read) } else { Ok(Vec::new()) }
    }

    fn sequence<T>(&mut self, read: impl Fn(&mut Self) -> Unpacked<T>) -> Unpacked<Vec<T>> {
        (0..self.from.length()?).map(|_| read(self)).collect()
    }

    fn id(&mut self) -> Unpacked<Ref> {
        self.names.0.read(&mut self.from)
    }

    /// A reference that is not `null`, and whose class exists.
    fn object(&mut self) -> Unpacked<Ref> {
        let id = self.id()?;
        let exists = usize::from(id.class()) < self.program.schema().classes.len();
        if exists && !id.is_null() { Ok(id) } else { Err(Malformed("an object of no class")) }
    }

    fn lengthen(
        &mut self,
        walk: impl FnOnce(&mut Recoding<'_, 'a, Lengthen<'a>>) -> Unpacked<()>,
    ) -> Unpacked<Vec<u8>> {
        let (schema, mut out) = (self.program.schema(), Writer::default());
        walk(&mut Recoding { schema, from: &mut self.from, out: &mut out, recoder: &mut self.names })?;
        Ok(out.bytes)
    }

    fn parcel(&mut self) -> Unpacked<Parcel> {
        let bytes = self.lengthen(|walk| walk.parcel())?;
        self.program.read_message(&mut Reader::plain(&bytes))
    }

    fn surprise(&mut self, layout: &Layout) -> Unpacked<Surprise> {
        let length = self.from.rest().iter().take_while(|&byte| byte & mode::MORE != 0).count() + 1;
        let modes = self.from.bytes(length)?;
        let mut edits = Vec::new();
        for place in 0..length * mode::PER_BYTE {
            let mode = modes[place / mode::PER_BYTE] >> (2 * (place % mode::PER_BYTE)) & 3;
            if mode != mode::AS_EXPECTED {
                let shape = *layout.shapes.get(place).ok_or(Malformed("an edit of a field that is not shared"))?;
                edits.push((place, self.edit(shape, mode)?));
            }
        }
        Ok(Surprise { has_ended: modes[length - 1] & mode::ENDED != 0, edits })
    }

    fn edit(&mut self, shape: Shape, mode: u8) -> Unpacked<Edit> {
        match shape {
            Shape::Whole(_) => self.lengthen(|walk| shape.element(walk)).map(Edit::Whole),
            Shape::List(..) => self.splices(shape).map(Edit::List),
            Shape::Float | Shape::Int | Shape::Choice => {
                let change = i64::read(&mut self.from)?;
                let slope = match mode {
                    mode::STEADY => change,
                    mode::STILL => 0,
                    _ => i64::read(&mut self.from)?,
                };
                Ok(Edit::Number { change, slope })
            }
        }
    }

    fn splices(&mut self, shape: Shape) -> Unpacked<Vec<Splice>> {
        let mut splices = Vec::new();
        loop {
            let head = self.from.count()?;
            let (drop, insert) = match SHORT_SPLICES.get((head >> 1 & 3) as usize) {
                Some(&counts) => counts,
                None => (self.from.count()?, self.from.length()? as u64),
            };
            let elements = self.lengthen(|walk| (0..insert).try_for_each(|_| shape.element(walk)))?;
            splices.push(Splice { keep: head >> 3, drop, insert, elements });
            if head & 1 == 0 {
                return Ok(splices);
            }
        }
    }

    fn portrait(&mut self, frame: u64) -> Unpacked<Portrait> {
        let (id, [flags]) = (self.object()?, self.from.array()?);
        let has = |flag: u8| flags & flag != 0;
        let stream = Stream::from_parts([self.from.word()?, self.from.word()?], self.from.count()?);
        let timer = has(portrait::TIMER).then(|| self.from.count()).transpose()?;
        let envelope = Envelope {
            ended: has(portrait::ENDED),
            stream,
            wake: timer.or(has(portrait::DUE).then_some(1)).map(|frames| frame.saturating_add(frames)),
            heeds: has(portrait::HEEDS).then(|| self.from.sequence(Reader::number)).transpose()?,
            overflowed: has(portrait::OVERFLOWED),
            mailbox: self.sequence_if(has(portrait::MAIL), Unpacker::parcel)?,
            watches: self.sequence_if(has(portrait::WATCHES), Unpacker::id)?,
        };
        let class = &self.program.schema().classes[usize::from(id.class())];
        Ok(Portrait { id, envelope, body: self.lengthen(|walk| walk.body(class))? })
    }
}
