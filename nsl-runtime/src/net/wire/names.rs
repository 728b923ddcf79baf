//! Short names for references, on one connection.
//!
//! Siblings of one class differ only in a small ordinal. So both ends number the *kins* that have been named, and a
//! reference is its kin and its distance from the last one of that kin. One number leads:
//!
//! | number | meaning |
//! | --- | --- |
//! | odd | the kin of the last reference; the rest of the number is the distance |
//! | 0 | `null` |
//! | 2 | a new kin: the whole identifier follows |
//! | 4, 6, … | kin 0, 1, …; the distance follows |

use std::collections::BTreeMap;

use crate::codec::{Data, Malformed, Reader, Writer, unzigzag, zigzag};
use crate::id::{Kin, Ref};

/// Past this, new kins take the places of the oldest.
const KINS: usize = 1024;
const NULL: u64 = 0;
const NEW_KIN: u64 = 2;
const FIRST_KIN: u64 = 4;

#[derive(Default)]
pub(crate) struct Names {
    /// The last reference of each kin.
    latest: Vec<Ref>,
    /// The other way round. Only the sender fills it.
    places: BTreeMap<Kin, usize>,
    last_used: usize,
    /// How many kins have been named.
    named: usize,
}

impl Names {
    pub fn write(&mut self, id: Ref, out: &mut Writer) {
        if id.is_null() {
            return out.count(NULL);
        }
        let is_same = self.latest.get(self.last_used).is_some_and(|last| last.kin() == id.kin());
        let Some(place) = (if is_same { Some(self.last_used) } else { self.places.get(&id.kin()).copied() }) else {
            out.count(NEW_KIN);
            write_whole(id, out);
            if let Some(evicted) = self.add(id) {
                self.places.remove(&evicted.kin());
            }
            self.places.insert(id.kin(), self.last_used);
            return;
        };
        let distance = id.tag().wrapping_sub(self.latest[place].tag()) as i64;
        match zigzag(distance).checked_mul(2).filter(|_| is_same) {
            Some(doubled) => out.count(doubled + 1),
            None => out.variant(FIRST_KIN + 2 * place as u64, &distance),
        }
        (self.latest[place], self.last_used) = (id, place);
    }

    pub fn read(&mut self, from: &mut Reader<'_>) -> Result<Ref, Malformed> {
        let (place, distance) = match from.count()? {
            NULL => return Ok(Ref::NULL),
            NEW_KIN => {
                let id = read_whole(from)?;
                self.add(id);
                return Ok(id);
            }
            odd if odd % 2 == 1 => (self.last_used, unzigzag(odd / 2)),
            even => (usize::try_from((even - FIRST_KIN) / 2).unwrap_or(usize::MAX), i64::read(from)?),
        };
        let latest = self.latest.get_mut(place).ok_or(Malformed("a reference that was never named"))?;
        *latest = member(latest.kin(), latest.tag().wrapping_add_signed(distance))?;
        self.last_used = place;
        Ok(*latest)
    }

    /// Gives the reference whose kin has lost its place.
    fn add(&mut self, id: Ref) -> Option<Ref> {
        self.last_used = self.named;
        self.named = (self.named + 1) % KINS;
        let evicted = self.latest.get_mut(self.last_used).map(|latest| std::mem::replace(latest, id));
        if evicted.is_none() {
            self.latest.push(id);
        }
        evicted
    }
}

fn write_whole(id: Ref, out: &mut Writer) {
    [id.birth_frame(), id.kin().home(), id.class().into()].into_iter().for_each(|count| out.count(count));
    out.bytes.extend(id.kin().family.to_le_bytes());
    out.word(id.tag());
}

fn read_whole(from: &mut Reader<'_>) -> Result<Ref, Malformed> {
    let (birth_frame, home, class) = (from.count()?, from.count()?, from.number()?);
    let kin = Kin::new(birth_frame, home, u16::from_le_bytes(from.array()?), class);
    member(kin.ok_or(Malformed("an impossible identifier"))?, from.word()?)
}

fn member(kin: Kin, tag: u64) -> Result<Ref, Malformed> {
    Some(kin.member(tag)).filter(|id| !id.is_null()).ok_or(Malformed("a reference without an identifier"))
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;
    use crate::id::Family;

    fn bytes_for(ids: &[Ref]) -> usize {
        let (mut sender, mut receiver, mut out) = (Names::default(), Names::default(), Writer::default());
        ids.iter().for_each(|&id| sender.write(id, &mut out));
        let mut from = Reader::plain(&out.bytes);
        for id in ids {
            assert_eq!(receiver.read(&mut from).unwrap().to_bytes(), id.to_bytes());
        }
        out.bytes.len()
    }

    #[test]
    fn a_sibling_takes_a_byte() {
        let ids = Vec::from_iter((0..100).map(|ordinal| Family::of(Ref::NULL, 0).child(ordinal, 3)));
        assert_eq!(bytes_for(&ids), bytes_for(&ids[..1]) + 99);
    }

    #[test]
    fn references_survive_more_kins_than_there_are_places() {
        let mut random = Stream::from_seed(2);
        let mut below = |bound| random.int(bound).unwrap();
        let mut id = || Family::of(Ref::NULL, below(900) as u64).child(below(5000) as usize, below(3) as u16);
        bytes_for(&Vec::from_iter((0..20_000).map(|place| if place % 9 == 0 { Ref::NULL } else { id() })));
    }
}
