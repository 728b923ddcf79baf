//! Shows readers how objects have changed.

use super::{ClassStore, Store};
use crate::exec::{Errand, Globals};
use crate::object::Directory;

/// The parts of a store that it takes.
pub(crate) struct Publisher<'a> {
    pub(super) directory: &'a Directory,
    pub(super) classes: &'a mut [ClassStore],
    pub(super) globals: &'a mut dyn Globals,
}

impl Publisher<'_> {
    /// How many objects [`Publisher::publish`] would publish.
    pub fn backlog(&self, ran: &[Vec<u32>]) -> usize {
        self.classes.iter().zip(ran).map(|(class, ran)| class.to_publish(ran).len() + class.unpublished.len()).sum()
    }

    /// Publishes the objects at these positions, by class, and every one that was [touched](Store::touch).
    pub fn publish(self, ran: &[Vec<u32>]) {
        for (number, class) in self.classes.iter_mut().enumerate() {
            let ran = class.to_publish(ran.get(number).map_or(&[], Vec::as_slice));
            for positions in [ran, &class.unpublished].into_iter().filter(|it| !it.is_empty()) {
                class.objects.get().publish(positions, self.directory.ids(number), self.globals);
            }
            class.unpublished.clear();
            class.is_published = false;
        }
    }
}

impl ClassStore {
    fn to_publish<'a>(&self, ran: &'a [u32]) -> &'a [u32] {
        if ran.is_empty() || self.is_published || !self.objects.get().has_view() { &[] } else { ran }
    }
}

impl Store {
    /// Shows readers every object that was [touched](Store::touch).
    pub fn publish_touched(&mut self) {
        self.split().1.publish(&[]);
    }

    /// Up to `count` errands that publish a whole class, if `ran` objects are most of it. [`Publisher::publish`] then
    /// passes it over.
    pub fn publishers(&mut self, class: usize, ran: usize, count: usize) -> Vec<Errand<'_>> {
        let (store, entries) = (&mut self.classes[class], self.directory.entries(class));
        if 2 * ran <= entries.len() || !store.objects.get().has_view() {
            return Vec::new();
        }
        store.unpublished.clear();
        store.is_published = true;
        store.objects.get().publishers(entries, entries.len().div_ceil(count), &mut *self.globals)
    }
}
