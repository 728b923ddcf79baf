//! The objects of one class, behind an interface that names no class.
//!
//! This is compiled again for each class whenever a program is edited, so it is kept small.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::{Batch, Caught, Class, Cx, Globals, Table, Trap, profile};
use crate::cache::{MANY_OBJECTS, Rows, groups, is_scattered};
use crate::codec::{Malformed, Reader, Writer};
use crate::id::Ref;
use crate::object::{Entry, Letter, SavedHeader};

/// Objects of one class, by position.
pub struct Column(Box<dyn Objects>);

/// An empty column for a class.
pub fn new_column<C: Class>() -> Column {
    Column(Box::new(Vec::<C>::new()))
}

impl Column {
    pub(crate) fn get(&self) -> &dyn Objects {
        self.0.deref()
    }

    pub(crate) fn get_mut(&mut self) -> &mut dyn Objects {
        self.0.deref_mut()
    }

    pub(crate) fn typed<C: Class>(&self) -> &[C] {
        (self.get() as &dyn Any).downcast_ref::<Vec<C>>().expect("the column has this class")
    }

    pub(super) fn typed_mut<C: Class>(&mut self) -> &mut Vec<C> {
        (self.get_mut() as &mut dyn Any).downcast_mut().expect("the column has this class")
    }
}

/// Another column that a method is given has the same class.
pub(crate) trait Objects: Any + Send + Sync {
    /// Cuts the column short, or fills it up with blank objects.
    fn resize(&mut self, length: usize);

    fn copy(&self) -> Column;

    /// Swaps the objects at these positions with those of another column from `first` on. Those past the end are left.
    fn exchange(&mut self, positions: &[u32], other: &mut Column, first: usize);

    /// Moves objects to the end of another column, or drops them, and leaves blank ones.
    fn evict(&mut self, positions: &[u32], to: Option<&mut Column>);

    /// Shows readers the objects at these positions as they are now. `ids` has every position of the class.
    fn publish(&self, positions: &[u32], ids: &[Ref], globals: &mut dyn Globals);

    /// Jobs that publish every object, each for `share` of the slots. `entries` has them all.
    fn publishers<'a>(&'a self, entries: &'a [Entry], share: usize, globals: &'a mut dyn Globals) -> Vec<Errand<'a>>;

    /// Whether readers see more of an object than that it is there.
    fn has_view(&self) -> bool;

    /// Starts or stops sending every read of the class down the path that logs it.
    fn toggle_logging(&self, globals: &mut dyn Globals);

    /// Where readers find the objects.
    fn rows(&self, globals: &mut dyn Globals) -> Rows;

    /// Where the objects are.
    fn places(&self) -> Rows;

    /// Writes the shared fields of an object as readers see them.
    fn share_published(&self, slot: usize, globals: &mut dyn Globals, out: &mut Writer);

    /// Writes the shared fields of an object as they are now.
    fn share(&self, position: usize, out: &mut Writer);

    fn neighbours(&self, position: usize) -> [Ref; 2];

    fn swap(&mut self, a: usize, b: usize);

    fn view(&self, position: usize) -> Box<dyn Any>;

    fn write(&self, position: usize, out: &mut Writer);

    /// Writes an object as it is to arrive in another region.
    fn write_without_transients(&self, position: usize, globals: &dyn Globals, cx: &mut Cx<'_>, out: &mut Writer);

    fn read(&mut self, position: usize, from: &mut Reader<'_>) -> Result<(), Malformed>;

    fn run(&mut self, batch: Batch<'_>, globals: &dyn Globals, cx: &mut Cx<'_>);

    fn is_drawn(&self) -> bool;

    fn draw(&self, position: usize, globals: &dyn Globals, cx: &mut Cx<'_>) -> Result<(), Trap>;

    /// Lends out consecutive parts with these lengths.
    fn split(&mut self, lengths: &[usize]) -> Vec<Box<dyn Part + '_>>;
}

pub(crate) type Errand<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Consecutive positions of a column, for one thread.
pub(crate) trait Part: Send {
    fn run(&mut self, batch: Batch<'_>, globals: &dyn Globals, cx: &mut Cx<'_>);
}

/// Objects as they were before a frame changed them.
pub(crate) struct SavedRows {
    pub class: u16,
    pub slots: Vec<u32>,
    pub headers: Vec<SavedHeader>,
    /// The messages that left their mailboxes, in order, each with its owner's slot.
    pub taken: Vec<(u32, Letter)>,
    pub objects: Column,
}

impl<C: Class> Part for &mut [C] {
    #[inline(never)]
    fn run(&mut self, mut batch: Batch<'_>, globals: &dyn Globals, cx: &mut Cx<'_>) {
        let globals = (globals as &dyn Any).downcast_ref().expect("the globals are this program's");
        let (depth, runs, meters) = (cx.full_depth(), batch.due.len(), profile::begin_batch(cx));
        while let Some(group) = batch.next_group(Rows::of(self), cx) {
            let first = batch.first_position;
            if let Some(saved) = &mut batch.saved {
                let copies = saved.objects.typed_mut();
                copies.reserve(group.len() + batch.due.len());
                copies.extend(group.iter().map(|&position| self[position as usize - first].clone()));
            }
            for &position in group {
                let place = position as usize - first;
                if cx.begin(place, &batch.ids[place]) {
                    let outcome = self[place].resume(globals, cx, depth);
                    cx.finish(position, outcome);
                } else {
                    cx.refuse(position);
                }
            }
        }
        if let Some(start) = meters {
            profile::end_batch(start, C::NUMBER, runs, cx);
        }
    }
}

/// Takes the next few positions, and asks for what it takes to publish those after them.
#[inline(never)]
fn next_to_publish<'a>(left: &mut &'a [u32], ids: &[Ref], objects: Rows, rows: Rows) -> Option<&'a [u32]> {
    let (group, next) = if ids.len() < MANY_OBJECTS { (*left, &[][..]) } else { groups(left).next()? };
    *left = &left[group.len()..];
    if is_scattered(next) {
        next.iter().for_each(|&position| objects.prefetch(position as usize));
    }
    next.iter().for_each(|&position| rows.prefetch(ids[position as usize].slot()));
    (!group.is_empty()).then_some(group)
}

fn table<C: Class>(globals: &mut dyn Globals) -> &mut Table<C> {
    C::table((globals as &mut dyn Any).downcast_mut().expect("the globals are this program's"))
}

impl<C: Class> Objects for Vec<C> {
    fn resize(&mut self, length: usize) {
        self.resize_with(length, C::default);
    }

    fn copy(&self) -> Column {
        Column(Box::new(self.clone()))
    }

    fn exchange(&mut self, positions: &[u32], other: &mut Column, first: usize) {
        for (object, &position) in other.typed_mut()[first..].iter_mut().zip(positions) {
            if let Some(own) = self.get_mut(position as usize) {
                std::mem::swap(own, object);
            }
        }
    }

    fn evict(&mut self, positions: &[u32], to: Option<&mut Column>) {
        let mut to = to.map(Column::typed_mut);
        for &position in positions {
            let object = std::mem::take(&mut self[position as usize]);
            if let Some(to) = &mut to {
                to.push(object);
            }
        }
    }

    fn publish(&self, positions: &[u32], ids: &[Ref], globals: &mut dyn Globals) {
        let rows = &mut table::<C>(globals).rows;
        rows.resize_with(self.len(), Default::default);
        let mut left = positions;
        while let Some(group) = next_to_publish(&mut left, ids, Rows::of(self), Rows::of(rows)) {
            for &position in group {
                let id = ids[position as usize];
                let row = &mut rows[id.slot()];
                row.tag = id.tag();
                self[position as usize].publish(&mut row.view);
            }
        }
    }

    fn publishers<'a>(&'a self, entries: &'a [Entry], share: usize, globals: &'a mut dyn Globals) -> Vec<Errand<'a>> {
        let (rows, mut errands) = (&mut table::<C>(globals).rows, Vec::<Errand<'a>>::new());
        rows.resize_with(self.len(), Default::default);
        for (part, rows) in rows.chunks_mut(share).enumerate() {
            errands.push(Box::new(move || {
                for (row, entry) in rows.iter_mut().zip(&entries[part * share..]) {
                    row.tag = entry.tag;
                    self[entry.position as usize].publish(&mut row.view);
                }
            }));
        }
        errands
    }

    fn has_view(&self) -> bool {
        size_of::<C::View>() > 0
    }

    fn toggle_logging(&self, globals: &mut dyn Globals) {
        let Table { rows, logged_rows } = table::<C>(globals);
        std::mem::swap(rows, logged_rows);
    }

    fn rows(&self, globals: &mut dyn Globals) -> Rows {
        Rows::of(&table::<C>(globals).rows)
    }

    fn places(&self) -> Rows {
        Rows::of(self)
    }

    fn share_published(&self, slot: usize, globals: &mut dyn Globals, out: &mut Writer) {
        C::share(&table::<C>(globals).rows[slot].view, out);
    }

    fn share(&self, position: usize, out: &mut Writer) {
        let mut view = C::View::default();
        self[position].publish(&mut view);
        C::share(&view, out);
    }

    fn neighbours(&self, position: usize) -> [Ref; 2] {
        self[position].neighbours()
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.as_mut_slice().swap(a, b);
    }

    fn view(&self, position: usize) -> Box<dyn Any> {
        let mut view = C::View::default();
        self[position].publish(&mut view);
        Box::new(view)
    }

    fn write(&self, position: usize, out: &mut Writer) {
        self[position].write(out);
    }

    fn write_without_transients(&self, position: usize, globals: &dyn Globals, cx: &mut Cx<'_>, out: &mut Writer) {
        let globals = (globals as &dyn Any).downcast_ref().expect("the globals are this program's");
        let mut object = self[position].clone();
        // The same initialisers ran at its birth, so they do not fail now.
        drop(Caught(object.reset_transients(globals, cx, cx.full_depth()).err()));
        object.write(out);
    }

    fn read(&mut self, position: usize, from: &mut Reader<'_>) -> Result<(), Malformed> {
        C::read(from).map(|object| self[position] = object)
    }

    fn run(&mut self, batch: Batch<'_>, globals: &dyn Globals, cx: &mut Cx<'_>) {
        Part::run(&mut self.as_mut_slice(), batch, globals, cx);
    }

    fn is_drawn(&self) -> bool {
        C::IS_DRAWN
    }

    fn draw(&self, position: usize, globals: &dyn Globals, cx: &mut Cx<'_>) -> Result<(), Trap> {
        let globals = (globals as &dyn Any).downcast_ref().expect("the globals are this program's");
        self[position].draw(globals, cx, cx.full_depth())
    }

    fn split(&mut self, lengths: &[usize]) -> Vec<Box<dyn Part + '_>> {
        let (mut rest, mut parts) = (self.as_mut_slice(), Vec::<Box<dyn Part>>::new());
        for &length in lengths {
            let part;
            (part, rest) = rest.split_at_mut(length);
            parts.push(Box::new(part));
        }
        parts
    }
}
