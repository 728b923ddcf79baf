//! `new`, and reads of objects that are too young to be in their table.
//!
//! Until its birth frame ends, only the running object that made an object can hold a reference to it. So the
//! newborn waits in that object's lane, where no other thread needs to look.

use std::any::Any;
use std::sync::atomic::Ordering;

use super::trap::Reason;
use super::{Class, Column, Cx, Raised, Trap, new_column};
use crate::id::{Family, Ref};
use crate::object::{Heritage, Status};

pub(crate) struct Birth {
    pub id: Ref,
    pub parent: Ref,
    pub heritage: Heritage,
    stage: Stage,
}

/// A lane's newborns of one class.
pub(crate) struct Nursery {
    pub objects: Column,
    /// For each, its position in the store once that is known.
    pub positions: Vec<u32>,
}

impl Nursery {
    fn new<C: Class>() -> Nursery {
        Nursery { objects: new_column::<C>(), positions: Vec::new() }
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Constructing,
    Failed,
    /// Its place in the nursery, and that of its view among the context's once it has been read.
    Born {
        place: u32,
        view: Option<u32>,
    },
}

impl Birth {
    /// Its place in the lane's nursery, unless its constructor failed.
    pub fn place(&self) -> Option<usize> {
        if let Stage::Born { place, .. } = self.stage { Some(place as usize) } else { None }
    }

    pub(super) fn cancel(&mut self) {
        self.stage = Stage::Failed;
    }
}

pub(super) enum Found<'frame> {
    Slot(usize),
    Newborn(&'frame dyn Any),
}

/// `new`: gives a blank object its identity and runs `construct` on it.
#[inline]
pub fn create<'frame, C: Class>(
    cx: &mut Cx<'frame>,
    construct: impl FnOnce(&mut C, Ref, &mut Cx<'frame>) -> Result<(), Trap>,
) -> Result<Ref, Trap> {
    let birth = cx.conceive(C::NUMBER)?;
    let id = cx.lane.births[birth].id;
    let mut object = C::default();
    if let Err(trap) = construct(&mut object, id, cx) {
        cx.lane.births[birth].stage = Stage::Failed;
        return Err(trap);
    }
    let nursery = cx.lane.nursery[usize::from(C::NUMBER)].get_or_insert_with(Nursery::new::<C>);
    cx.lane.births[birth].stage = Stage::Born { place: nursery.positions.len() as u32, view: None };
    nursery.objects.typed_mut().push(object);
    nursery.positions.push(u32::MAX);
    Ok(id)
}

/// Makes an object whose class has no fields or constructor, such as that of a test.
pub fn create_blank<C: Class>(cx: &mut Cx<'_>) -> Result<Ref, Trap> {
    create::<C>(cx, |_, _, _| Ok(()))
}

impl<'frame> Cx<'frame> {
    /// Begins a birth, and gives its place in the lane.
    fn conceive(&mut self, class: u16) -> Result<usize, Trap> {
        let environment = self.environment;
        if environment.room.fetch_sub(1, Ordering::Relaxed) <= 0 {
            return Err(Trap::new(Reason::ObjectLimit));
        }
        let place = self.lane.births.len();
        let family = || Family::of(self.running, self.frame).at_home(environment.rules.place.number);
        let (family, first) = *self.children.get_or_insert_with(|| (family(), place));
        let ordinal = place - first;
        let id = family.child(ordinal, class);
        let heritage = Heritage { parent_key: self.stream().key(), ordinal: ordinal as u64 };
        self.lane.births.push(Birth {
            id: if environment.is_query { id } else { id.at_slot(environment.directory.claim(class)) },
            parent: self.running,
            heritage,
            stage: Stage::Constructing,
        });
        if self.lane.nursery.len() <= usize::from(class) {
            self.lane.nursery.resize_with(usize::from(class) + 1, || None);
        }
        Ok(place)
    }

    /// The place in the lane of an object that the running one has made in this frame.
    pub(super) fn birth_of(&self, id: Ref) -> Option<usize> {
        let (family, first) = self.children?;
        let place = family.ordinal_of(id)?.checked_add(first)?;
        // A reference from a file or a server can have any class.
        (self.lane.births.get(place)?.id.class() == id.class()).then_some(place)
    }

    fn missing(&mut self, id: Ref) -> Raised {
        if self.status_of_absent(id) == Some(Status::Vacant) {
            return Raised::MissingObject;
        }
        self.lack(id);
        Raised::Lacking
    }

    /// Finds an object of this class that is not where its reference says.
    pub(super) fn search(&mut self, id: Ref, class: u16) -> Result<Found<'frame>, Raised> {
        if id.class() != class {
            return Err(Raised::absent(id));
        }
        let Some(birth) = self.birth_of(id) else {
            let handle = self.environment.directory.find(id).ok_or_else(|| self.missing(id))?;
            self.lane.reads.note(handle, true);
            return Ok(Found::Slot(handle.slot()));
        };
        match &mut self.lane.births[birth].stage {
            Stage::Constructing => Err(Raised::NotReady),
            Stage::Failed => Err(Raised::MissingObject),
            Stage::Born { place, view } => {
                let views = self.newborn_views;
                let view = *view.get_or_insert_with(|| {
                    let nursery = self.lane.nursery[usize::from(class)].as_ref().expect("the newborn is there");
                    views.push(nursery.objects.get().view(*place as usize));
                    views.len() as u32 - 1
                });
                Ok(Found::Newborn(&views[view as usize]))
            }
        }
    }
}

impl Raised {
    /// What a read raises when the reference is to none of the classes that it could be.
    pub fn absent(id: Ref) -> Raised {
        if id.is_null() { Raised::NullReference } else { Raised::MissingObject }
    }
}
