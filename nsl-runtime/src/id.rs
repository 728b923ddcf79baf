//! The identity of objects.

use std::cmp::Ordering;
use std::fmt::{self, Write as _};
use std::hash::{Hash, Hasher};

use nsl_std::{Printer, Value, keyed_hash};

/// The last frame that an identifier can name: 34 years away at 1,000 frames a second.
pub const LAST_FRAME: u64 = (1 << 40) - 1;

const HOME_BITS: u32 = 24;
/// How many regions an identifier can tell apart.
pub(crate) const HOMES: u32 = 1 << HOME_BITS;
const NO_CLASS: u16 = u16::MAX;
const NO_SLOT: u32 = u32::MAX;
/// Identifiers are public, so their hash needs no secret key.
const FAMILY_KEY: [u64; 2] = [u64::from_le_bytes(*b"nsl obje"), u64::from_le_bytes(*b"ct ids 1")];

/// A reference to an object, or `null`.
///
/// It holds the object's whole identity, so it can be compared, ordered and stored long after the object
/// has gone, and means the same in every copy of the world. References compare in object order.
///
/// ```
/// # use nsl_example::*;
/// # let mut world = Arena::builder().start()?;
/// let rock: nsl_runtime::Ref = world.view().all::<Rock>().next().unwrap().id();
/// let copy = Arena::builder().load(&world.save()?)?;
/// assert!(copy.view().get::<Rock>(rock).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Ref {
    /// 63 bits of the parent's hash plus the object's ordinal, so that siblings are in order. Never 0.
    tag: u64,
    /// The birth frame, above the home region.
    birth: u64,
    /// Where the object was last known to be stored. A hint, and no part of the identity.
    slot: u32,
    /// Further bits of the parent's hash.
    family: u16,
    class: u16,
}

impl Ref {
    /// The reference to no object.
    pub const NULL: Ref = Ref { tag: 0, birth: 0, slot: NO_SLOT, family: 0, class: NO_CLASS };

    /// The size of [`Ref::to_bytes`].
    pub(crate) const BYTES: usize = 20;

    /// Whether this is `null`.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.tag == 0
    }

    /// The frame in which the object was made.
    #[inline]
    pub fn birth_frame(self) -> u64 {
        self.birth >> HOME_BITS
    }

    /// The number of the region in which the object was made.
    pub(crate) fn home(self) -> u32 {
        self.kin().home() as u32
    }

    /// The number of the object's class. That of `null` is no class's number.
    #[doc(hidden)]
    #[inline(always)]
    pub fn class(self) -> u16 {
        self.class
    }

    /// `r is C`, given the classes that are a `C`.
    #[doc(hidden)]
    #[inline]
    pub fn is(self, classes: &[u16]) -> bool {
        classes.contains(&self.class)
    }

    /// `r as C`, given the classes that are a `C`.
    #[doc(hidden)]
    #[inline]
    pub fn cast(self, classes: &[u16]) -> Ref {
        if self.is(classes) { self } else { Ref::NULL }
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> u64 {
        self.tag
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }

    pub(crate) fn at_slot(self, slot: u32) -> Ref {
        Ref { slot, ..self }
    }

    /// Where the object is, if the hint is right.
    #[inline]
    pub(crate) fn handle(self) -> Handle {
        Handle { class: self.class, slot: self.slot }
    }

    /// The reference in three words, which pass to a cold function in registers.
    #[inline(always)]
    pub(crate) fn to_words(self) -> (u64, u64, u64) {
        (self.tag, self.birth, u64::from(self.slot) | u64::from(self.family) << 32 | u64::from(self.class) << 48)
    }

    #[inline]
    pub(crate) fn from_words(tag: u64, birth: u64, rest: u64) -> Ref {
        Ref { tag, birth, slot: rest as u32, family: (rest >> 32) as u16, class: (rest >> 48) as u16 }
    }

    pub(crate) fn to_bytes(self) -> [u8; Ref::BYTES] {
        let mut bytes = [0; Ref::BYTES];
        bytes[..8].copy_from_slice(&self.birth.to_le_bytes());
        bytes[8..16].copy_from_slice(&self.tag.to_le_bytes());
        bytes[16..18].copy_from_slice(&self.family.to_le_bytes());
        bytes[18..].copy_from_slice(&self.class.to_le_bytes());
        bytes
    }

    pub(crate) fn from_bytes(bytes: [u8; Ref::BYTES]) -> Ref {
        let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| bytes[at + i]));
        let half = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        Ref { birth: word(0), tag: word(8), family: half(16), class: half(18), slot: NO_SLOT }
    }

    /// A hash for tables.
    #[inline]
    pub(crate) fn spread(self) -> u64 {
        spread(self.tag)
    }

    /// What siblings of one class share.
    pub(crate) fn kin(self) -> Kin {
        Kin { birth: self.birth, family: self.family, class: self.class }
    }

    /// What decides the order of objects that are not siblings, nearly always.
    #[inline]
    pub(crate) fn seniority(self) -> (u64, u16) {
        (self.birth, self.family)
    }

    #[inline]
    fn order(&self) -> (u64, u16, u64) {
        (self.birth, self.family, self.tag)
    }
}

/// Siblings have consecutive tags, so the bits are mixed.
#[inline]
pub(crate) fn spread(tag: u64) -> u64 {
    let product = tag.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl Default for Ref {
    #[inline]
    fn default() -> Ref {
        Ref::NULL
    }
}

impl PartialEq for Ref {
    #[inline(always)]
    fn eq(&self, other: &Ref) -> bool {
        if self.tag != other.tag {
            return false;
        }
        // Searches mostly fail, and this keeps them from loading the rest.
        rarely();
        self.birth == other.birth && self.family == other.family
    }
}

#[cold]
#[inline]
fn rarely() {}

impl Eq for Ref {}

impl Ord for Ref {
    #[inline]
    fn cmp(&self, other: &Ref) -> Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for Ref {
    #[inline]
    fn partial_cmp(&self, other: &Ref) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Ref {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tag.hash(state);
    }
}

/// `null`, or `#` and the identifier that NSL prints after the name of the class.
impl fmt::Display for Ref {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_null() { out.write_str("null") } else { write!(out, "#{:016x}", self.tag) }
    }
}

impl fmt::Debug for Ref {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Value for Ref {
    const FLAT: bool = true;

    fn show(&self, out: &mut Printer<'_>) {
        let class = out.labels().get(usize::from(self.class)).copied().unwrap_or_default();
        // The printer remembers its own overflow.
        let _ = write!(out, "{class}{self}");
    }
}

/// The objects that one parent makes in one frame.
///
/// Nothing but the parent and the frame goes into their identifiers, so a peer that runs only that parent
/// arrives at the same ones. Two objects of one age and different parents collide with odds of 2^-79: at
/// 10,000 births a frame and 30 frames a second, less than one in a million over ten years.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Family {
    first_tag: u64,
    birth: u64,
    family: u16,
}

impl Family {
    /// The parent of frame 0 is `null`. They are at home in `"main"`.
    pub fn of(parent: Ref, frame: u64) -> Family {
        let hash = keyed_hash(FAMILY_KEY, &[parent.birth, parent.tag, parent.family.into(), frame]);
        Family { first_tag: (hash as u64 >> 1) + 1, birth: frame << HOME_BITS, family: (hash >> 64) as u16 }
    }

    pub fn at_home(self, home: u32) -> Family {
        Family { birth: self.birth | u64::from(home), ..self }
    }

    pub fn child(self, ordinal: usize, class: u16) -> Ref {
        Ref { tag: self.first_tag + ordinal as u64, birth: self.birth, slot: NO_SLOT, family: self.family, class }
    }

    pub fn ordinal_of(self, child: Ref) -> Option<usize> {
        let related = child.birth == self.birth && child.family == self.family;
        related.then(|| usize::try_from(child.tag.checked_sub(self.first_tag)?).ok()).flatten()
    }
}

/// All of an identifier but its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kin {
    birth: u64,
    pub family: u16,
    class: u16,
}

impl Kin {
    pub fn new(birth_frame: u64, home: u64, family: u16, class: u16) -> Option<Kin> {
        let birth = birth_frame << HOME_BITS | home;
        (birth_frame <= LAST_FRAME && home >> HOME_BITS == 0).then_some(Kin { birth, family, class })
    }

    pub fn home(self) -> u64 {
        self.birth & ((1 << HOME_BITS) - 1)
    }

    pub fn member(self, tag: u64) -> Ref {
        Ref { tag, birth: self.birth, slot: NO_SLOT, family: self.family, class: self.class }
    }
}

/// Where an object is stored in this process. Nothing that a program can observe depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub class: u16,
    pub slot: u32,
}

impl Handle {
    #[inline]
    pub fn class(self) -> usize {
        self.class.into()
    }

    #[inline]
    pub fn slot(self) -> usize {
        self.slot as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_then_elders_then_siblings_in_order() {
        let elder = Family::of(Ref::NULL, 0).child(900, 7);
        let family = Family::of(elder, 1);
        let last = Family::of(elder, LAST_FRAME).child(0, 0);
        assert!([Ref::NULL, elder, family.child(0, 5), family.child(1, 2), last].is_sorted_by(|a, b| a < b));
        assert_eq!(last.birth_frame(), LAST_FRAME);
    }

    #[test]
    fn identity_survives_bytes_and_ignores_the_slot() {
        let id = Family::of(Ref::NULL, 3).child(4, 2).at_slot(9);
        let copy = Ref::from_bytes(id.to_bytes());
        assert_eq!((copy, copy.class(), copy.birth_frame()), (id, 2, 3));
        let (tag, birth, rest) = id.to_words();
        assert_eq!(Ref::from_words(tag, birth, rest).handle(), Handle { class: 2, slot: 9 });
    }

    #[test]
    fn a_family_knows_only_its_own() {
        let (ours, theirs) = (Family::of(Ref::NULL, 1), Family::of(Ref::NULL, 2));
        assert_eq!(ours.ordinal_of(ours.child(12, 0)), Some(12));
        assert_eq!(ours.ordinal_of(theirs.child(12, 0)), None);
    }

    #[test]
    fn identifiers_never_change() {
        assert_eq!(Family::of(Ref::NULL, 0).child(0, 0).to_string(), "#0bbe8ac18de2a86c");
    }
}
