//! One number for each slot of every class, for tables with an entry for each object.

use super::Directory;
use crate::id::Handle;

/// It holds until the directory next grows.
#[derive(Default)]
pub(crate) struct Numbering {
    /// The first number of each class.
    starts: Vec<u32>,
}

impl Numbering {
    /// Numbers the slots that there are now, and gives their count.
    pub fn fit(&mut self, directory: &Directory) -> usize {
        self.starts.clear();
        directory.slots_by_class().fold(0, |total, slots| {
            self.starts.push(total as u32);
            total + slots
        })
    }

    #[inline]
    pub fn of(&self, handle: Handle) -> usize {
        (self.starts[handle.class()] + handle.slot) as usize
    }

    pub fn handle(&self, number: usize) -> Handle {
        let class = self.starts.partition_point(|&start| start as usize <= number) - 1;
        Handle { class: class as u16, slot: number as u32 - self.starts[class] }
    }
}
