//! Short names for references, on one connection.
//!
//! Siblings of one class differ only in a small ordinal. So both ends number the *kins* that have been named, and a
//! reference is its kin and its distance from the last one of that kin.
//!
//! | first bits | meaning |
//! | --- | --- |
//! | 0 | the kin of the last reference in this place; the distance follows |
//! | 1, 0 | another kin; how many were named after it follows, and then the distance |
//! | 1, 1, 0 | `null` |
//! | 1, 1, 1 | a new kin; the whole identifier follows |

use std::collections::BTreeMap;
use std::mem::replace;

use super::bits::{BitReader, BitWriter, Size};
use crate::cache::prefetch;
use crate::codec::Malformed;
use crate::id::{Kin, Ref};

/// Past this, new kins take the places of the oldest.
const KINS: usize = 1024;

#[derive(Default)]
pub(super) struct Names {
    /// The last reference of each kin.
    latest: Vec<Ref>,
    /// The other way round. Only the sender fills it.
    places: BTreeMap<Kin, usize>,
    /// The place of the next new kin.
    next: usize,
    /// Of the birth frame, home and class of a new kin.
    sizes: [Size; 3],
}

/// What the references in one place have been like.
#[derive(Clone, Copy, Default)]
pub(super) struct NameHabit {
    kin: u16,
    /// The one before that, which often spares the sender a search.
    former_kin: u16,
    age: Size,
    distance: Size,
}

impl Names {
    pub fn prefetch(&self) {
        prefetch(&self.latest[..self.latest.len().min(16)]);
    }

    pub fn write(&mut self, id: Ref, habit: &mut NameHabit, out: &mut BitWriter) {
        let mut place = usize::from(habit.kin);
        if out.flag(id.is_null() || self.latest.get(place).is_none_or(|last| last.kin() != id.kin())) {
            let former = Some(usize::from(replace(&mut habit.former_kin, habit.kin)));
            let former = former.filter(|&place| self.latest.get(place).is_some_and(|last| last.kin() == id.kin()));
            let known = former.or_else(|| self.places.get(&id.kin()).copied()).filter(|_| !id.is_null());
            out.flag(known.is_none());
            let Some(known) = known else {
                if out.flag(!id.is_null()) {
                    self.write_new(id, habit, out);
                }
                return;
            };
            place = known;
            out.number(self.mirrored(place) as u64, &mut habit.age);
        }
        out.signed(id.tag().wrapping_sub(self.latest[place].tag()) as i64, &mut habit.distance);
        (self.latest[place], habit.kin) = (id, place as u16);
    }

    pub fn read(&mut self, habit: &mut NameHabit, from: &mut BitReader<'_>) -> Result<Ref, Malformed> {
        if from.flag()? {
            if from.flag()? {
                return if from.flag()? { self.read_new(habit, from) } else { Ok(Ref::NULL) };
            }
            habit.kin = self.mirrored((from.number(&mut habit.age)? % KINS as u64) as usize) as u16;
        }
        let latest =
            self.latest.get_mut(usize::from(habit.kin)).ok_or(Malformed("a reference that was never named"))?;
        *latest = member(latest.kin(), latest.tag().wrapping_add_signed(from.signed(&mut habit.distance)?))?;
        Ok(*latest)
    }

    /// Turns the place of a kin into how many were named after it, and back.
    fn mirrored(&self, place: usize) -> usize {
        (self.next + KINS - 1 - place) % KINS
    }

    fn write_new(&mut self, id: Ref, habit: &mut NameHabit, out: &mut BitWriter) {
        let numbers = [id.birth_frame(), id.kin().home(), id.class().into()];
        numbers.into_iter().zip(&mut self.sizes).for_each(|(number, size)| out.number(number, size));
        out.bits(id.kin().family.into(), u16::BITS);
        out.bits(id.tag(), u64::BITS);
        if let Some(evicted) = self.add(id, habit) {
            self.places.remove(&evicted.kin());
        }
        self.places.insert(id.kin(), habit.kin.into());
    }

    fn read_new(&mut self, habit: &mut NameHabit, from: &mut BitReader<'_>) -> Result<Ref, Malformed> {
        const IMPOSSIBLE: Malformed = Malformed("an impossible identifier");
        let [birth_frame, home, class] = self.sizes.each_mut().map(|size| from.number(size));
        let class = u16::try_from(class?).map_err(|_| IMPOSSIBLE)?;
        let kin = Kin::new(birth_frame?, home?, from.bits(u16::BITS)? as u16, class).ok_or(IMPOSSIBLE)?;
        member(kin, from.bits(u64::BITS)?).inspect(|&id| _ = self.add(id, habit))
    }

    /// Gives the reference whose kin has lost its place.
    fn add(&mut self, id: Ref, habit: &mut NameHabit) -> Option<Ref> {
        let place = self.next;
        (habit.kin, self.next) = (place as u16, (place + 1) % KINS);
        let evicted = self.latest.get_mut(place).map(|latest| replace(latest, id));
        if evicted.is_none() {
            self.latest.push(id);
        }
        evicted
    }
}

fn member(kin: Kin, tag: u64) -> Result<Ref, Malformed> {
    Some(kin.member(tag)).filter(|id| !id.is_null()).ok_or(Malformed("a reference without an identifier"))
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;
    use crate::id::Family;

    /// The references take turns in two places.
    fn bytes_for(ids: &[Ref]) -> usize {
        let (mut sender, mut habits, mut out) = (Names::default(), [NameHabit::default(); 2], BitWriter::default());
        (0..).zip(ids).for_each(|(turn, &id)| sender.write(id, &mut habits[turn % 2], &mut out));
        let bytes = out.finish();
        let (mut receiver, mut habits, mut from) =
            (Names::default(), [NameHabit::default(); 2], BitReader::new(&bytes));
        for (turn, id) in ids.iter().enumerate() {
            assert_eq!(receiver.read(&mut habits[turn % 2], &mut from).unwrap().to_bytes(), id.to_bytes());
        }
        bytes.len()
    }

    #[test]
    fn the_next_sibling_takes_three_bits() {
        let ids = Vec::from_iter((0..90).map(|ordinal| Family::of(Ref::NULL, 0).child(ordinal, 3)));
        assert_eq!(bytes_for(&ids), bytes_for(&ids[..10]) + 30);
    }

    #[test]
    fn references_survive_more_kins_than_there_are_places() {
        let mut random = Stream::from_seed(2);
        let mut below = |bound| random.int(bound).unwrap();
        let mut id = || Family::of(Ref::NULL, below(900) as u64).child(below(5000) as usize, below(3) as u16);
        bytes_for(&Vec::from_iter((0..20_000).map(|place| if place % 9 == 0 { Ref::NULL } else { id() })));
    }
}
