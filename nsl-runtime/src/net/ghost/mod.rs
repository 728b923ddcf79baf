//! A ghost: the shared fields of an object, as both ends of a connection expect them to be in any frame.
//!
//! Each number goes on changing as it last did, so an object that moves steadily costs nothing.

mod layout;
mod splice;

use self::layout::Piece;
pub(super) use self::layout::{Layout, Shape};
pub(super) use self::splice::Splice;
use crate::cache::prefetch;
use crate::codec::{Data, Malformed, Reader, Writer};

/// Where a ghost was wrong in one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Surprise {
    pub has_ended: bool,
    /// By part, in order.
    pub edits: Vec<(usize, Edit)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// How much it has changed since the frame before, and will in each frame from now on.
    Number {
        change: i64,
        slope: i64,
    },
    /// What a float is from now on. That says more than its change does: a velocity that turns keeps its length.
    Value(i64),
    /// It is as expected, and changes by this much in each frame from now on.
    Slope(i64),
    Whole(Vec<u8>),
    List(Vec<Splice>),
}

enum Part {
    /// In frame n it is `origin + n * slope`, wrapping.
    Number {
        origin: i64,
        slope: i64,
    },
    Bytes(Vec<u8>),
}

pub(super) struct Ghost {
    parts: Vec<Part>,
    pub has_ended: bool,
    /// On the server, the last frame for which it had to be corrected.
    last_wrong: Option<u64>,
}

/// The empty string or list, and `null`.
const BLANK: &[u8] = &[0];

fn value_in(frame: u64, origin: i64, slope: i64) -> i64 {
    origin.wrapping_add(slope.wrapping_mul(frame as i64))
}

impl Surprise {
    pub fn is_none(&self) -> bool {
        !self.has_ended && self.edits.is_empty()
    }

    /// Asks for what lies this many pointers away, up to 3. What is nearer should have come by now.
    #[inline]
    pub fn prefetch(&self, distance: usize) {
        if distance == 1 {
            return prefetch(&self.edits[..]);
        }
        for (_, edit) in &self.edits {
            match (edit, distance) {
                (Edit::Whole(bytes), 2) => prefetch(&bytes[..]),
                (Edit::List(splices), 2) => prefetch(&splices[..]),
                (Edit::List(splices), _) => splices.iter().for_each(|splice| prefetch(&splice.elements[..])),
                _ => {}
            }
        }
    }
}

impl Ghost {
    pub fn blank(layout: &Layout) -> Ghost {
        let part = |shape: &Shape| match shape.is_number() {
            true => Part::Number { origin: 0, slope: 0 },
            false => Part::Bytes(BLANK.to_vec()),
        };
        Ghost { parts: layout.shapes.iter().map(part).collect(), has_ended: false, last_wrong: None }
    }

    /// A ghost with these shared fields, which stay as they are.
    pub fn still(layout: &Layout, fields: &[u8]) -> Ghost {
        let mut from = Reader::plain(fields);
        let part = |&shape| match layout.take(shape, &mut from) {
            Piece::Number(origin) => Part::Number { origin, slope: 0 },
            Piece::Bytes(bytes) => Part::Bytes(bytes.to_vec()),
        };
        Ghost { parts: layout.shapes.iter().map(part).collect(), has_ended: false, last_wrong: None }
    }

    pub fn is_moving(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Number { slope, .. } if *slope != 0))
    }

    /// Like [`Surprise::prefetch`], up to 2.
    #[inline]
    pub fn prefetch(&self, distance: usize) {
        if distance == 1 {
            return prefetch(&self.parts[..]);
        }
        for part in &self.parts {
            if let Part::Bytes(bytes) = part {
                prefetch(&bytes[..]);
            }
        }
    }

    /// Whether it has these shared fields in `frame`, and only floats move. If so, `drift` has where each of those is in
    /// the bytes, and its slope.
    pub fn drifts_from(&self, layout: &Layout, frame: u64, fields: &[u8], drift: &mut Vec<(usize, i64)>) -> bool {
        let mut from = Reader::plain(fields);
        drift.clear();
        self.parts.iter().zip(&layout.shapes).all(|(part, &shape)| match *part {
            Part::Number { origin, slope } => {
                drift.extend((slope != 0).then_some((fields.len() - from.rest().len(), slope)));
                (slope == 0 || shape == Shape::Float)
                    && matches!(layout.take(shape, &mut from), Piece::Number(it) if it == value_in(frame, origin, slope))
            }
            // No value's bytes are the start of another's.
            Part::Bytes(ref bytes) => from.bytes(bytes.len()) == Ok(&bytes[..]),
        })
    }

    /// Sets the slopes of a ghost that is still, from the shared fields of the frame after `frame`.
    pub fn head_for(&mut self, layout: &Layout, frame: u64, next: &[u8]) {
        let mut next = Reader::plain(next);
        for (part, &shape) in self.parts.iter_mut().zip(&layout.shapes) {
            if let (Part::Number { origin, slope }, Piece::Number(next)) = (part, layout.take(shape, &mut next))
                && shape != Shape::Choice
            {
                *slope = next.wrapping_sub(*origin);
                *origin = value_in(frame, *origin, slope.wrapping_neg());
            }
        }
    }

    /// Puts the ghost right for `frame`, and notes how. The fields of the frame after tell a step from a turn.
    pub fn correct<'a>(
        &mut self,
        layout: &Layout,
        frame: u64,
        [fields, next]: [&'a [u8]; 2],
        edits: &mut Vec<(usize, Edit)>,
    ) {
        let (mut fields, mut next) = (Reader::plain(fields), Reader::plain(next));
        let (mut turns, was_right) = (Vec::new(), self.last_wrong != frame.checked_sub(1));
        for (place, (part, &shape)) in self.parts.iter_mut().zip(&layout.shapes).enumerate() {
            let take = |from: &mut Reader<'a>| match &*part {
                Part::Bytes(old) if from.rest().starts_with(old) => Piece::Bytes(from.bytes(old.len()).unwrap_or(&[])),
                _ => layout.take(shape, from),
            };
            let pieces = (take(&mut fields), take(&mut next));
            let edit = match (&*part, pieces) {
                (&Part::Number { origin, slope }, (Piece::Number(value), Piece::Number(next))) => {
                    let next_change = next.wrapping_sub(value);
                    if value == value_in(frame, origin, slope) {
                        if slope != 0 && slope != next_change {
                            turns.push((place, Edit::Slope(next_change)));
                        }
                        continue;
                    }
                    let change = value.wrapping_sub(value_in(frame.wrapping_sub(1), origin, slope));
                    match (shape, slope, choose_slope(shape, slope, was_right, change, next_change)) {
                        (Shape::Float, 0, 0) => Edit::Value(value),
                        (.., slope) => Edit::Number { change, slope },
                    }
                }
                (Part::Bytes(old), (Piece::Bytes(new), _)) if old != new => replacement(layout, shape, old, new),
                _ => continue,
            };
            match (part, pieces.0) {
                (Part::Bytes(bytes), Piece::Bytes(new)) => new.clone_into(bytes),
                (part, _) => part.edit(layout, shape, frame, &edit).expect("the edit was made for this part"),
            }
            edits.push((place, edit));
            self.last_wrong = Some(frame);
        }
        // A velocity often changes a frame before the position shows it, and one surprise is cheaper than two.
        if !edits.is_empty() && !turns.is_empty() {
            let turns = Surprise { has_ended: false, edits: turns };
            self.apply(layout, frame, &turns).expect("the edits were made for these parts");
            edits.extend(turns.edits);
            edits.sort_unstable_by_key(|&(place, _)| place);
        }
    }

    /// What makes this ghost, in `frame`, of a blank one or of a [still](Ghost::still) one with the right fields.
    pub fn introduction(&self, layout: &Layout, frame: u64, fields_are_known: bool) -> Surprise {
        let edits = self.parts.iter().zip(&layout.shapes).enumerate().filter_map(|(place, (part, &shape))| {
            let edit = match *part {
                Part::Number { origin, slope } => {
                    match (if fields_are_known { 0 } else { value_in(frame, origin, slope) }, slope) {
                        (0, 0) => None,
                        (0, _) => Some(Edit::Slope(slope)),
                        (value, 0) if shape == Shape::Float => Some(Edit::Value(value)),
                        (change, _) => Some(Edit::Number { change, slope }),
                    }
                }
                Part::Bytes(ref bytes) => {
                    (!fields_are_known && bytes != BLANK).then(|| replacement(layout, shape, BLANK, bytes))
                }
            };
            Some((place, edit?))
        });
        Surprise { has_ended: self.has_ended, edits: edits.collect() }
    }

    /// The surprise has the ghost's layout.
    pub fn apply(&mut self, layout: &Layout, frame: u64, surprise: &Surprise) -> Result<(), Malformed> {
        self.has_ended |= surprise.has_ended;
        let mut edits = surprise.edits.iter();
        edits.try_for_each(|&(place, ref edit)| self.parts[place].edit(layout, layout.shapes[place], frame, edit))
    }

    /// The canonical bytes of an object that has the ghost's fields in `frame`, and is blank otherwise.
    pub fn write_body(&self, layout: &Layout, frame: u64, out: &mut Writer) {
        for (place, &gap) in layout.gaps.iter().enumerate() {
            out.bytes.resize(out.bytes.len() + gap, 0);
            match self.parts.get(place) {
                Some(&Part::Number { origin, slope }) => match (layout.shapes[place], value_in(frame, origin, slope)) {
                    (Shape::Float, bits) => out.word(bits as u64),
                    (Shape::Int, value) => value.write(out),
                    (_, choice) => out.count(choice as u64),
                },
                Some(Part::Bytes(bytes)) => out.bytes.extend_from_slice(bytes),
                None => {}
            }
        }
    }
}

impl Part {
    fn edit(&mut self, layout: &Layout, shape: Shape, frame: u64, edit: &Edit) -> Result<(), Malformed> {
        match (self, edit) {
            (Part::Number { origin, slope }, &Edit::Number { change, slope: new_slope }) => {
                let value = value_in(frame.wrapping_sub(1), *origin, *slope).wrapping_add(change);
                (*origin, *slope) = (value_in(frame, value, new_slope.wrapping_neg()), new_slope);
            }
            (Part::Number { origin, slope }, &Edit::Value(value)) => (*origin, *slope) = (value, 0),
            (Part::Number { origin, slope }, &Edit::Slope(new_slope)) => {
                let value = value_in(frame, *origin, *slope);
                (*origin, *slope) = (value_in(frame, value, new_slope.wrapping_neg()), new_slope);
            }
            (Part::Bytes(bytes), Edit::Whole(new)) => bytes.clone_from(new),
            (Part::Bytes(bytes), Edit::List(splices)) => {
                *bytes = splice::apply(&layout.elements(shape, bytes)?, splices)?
            }
            _ => unreachable!("an edit has its part's shape"),
        }
        Ok(())
    }
}

fn choose_slope(shape: Shape, old_slope: i64, was_right: bool, change: i64, next_change: i64) -> i64 {
    match shape {
        Shape::Choice => 0,
        _ if [0, change, old_slope].contains(&next_change) => next_change,
        // What was at rest more often jumps twice than sets off. If it is wrong again, it has set off.
        _ if old_slope == 0 && was_right => 0,
        // It is speeding up or curving. The last change is a fair guess for a prediction, and takes no more bytes.
        Shape::Float => change,
        _ => 0,
    }
}

fn replacement(layout: &Layout, shape: Shape, old: &[u8], new: &[u8]) -> Edit {
    let elements = |list| layout.elements(shape, list).expect("the schema describes what the classes write");
    match shape {
        Shape::List(..) if old == BLANK => {
            let mut from = Reader::plain(new);
            let insert = from.count().expect("a list begins with its length");
            Edit::List(vec![Splice { insert, elements: from.rest().to_vec(), ..Splice::default() }])
        }
        Shape::List(..) => Edit::List(splice::between(&elements(old), &elements(new))),
        _ => Edit::Whole(new.to_vec()),
    }
}

#[cfg(test)]
mod tests;
