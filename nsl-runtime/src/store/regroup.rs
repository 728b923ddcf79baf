//! Moves objects to other positions.

use super::Store;

impl Store {
    /// Sorts the objects at these positions, which are out of the schedule. `order` has each one's key and index.
    pub fn sort_objects<Key: Ord>(&mut self, class: usize, positions: &[u32], mut order: Vec<(Key, u32)>) {
        let store = &mut self.classes[class];
        order.sort();
        // `order[to]` says where the object for `to` is. Each cycle is followed once, and marked as it goes.
        for start in 0..order.len() {
            let mut to = start;
            loop {
                let from = std::mem::replace(&mut order[to].1, to as u32) as usize;
                if from == start || from == to {
                    break;
                }
                let (a, b) = (positions[to] as usize, positions[from] as usize);
                self.headers[class].swap(a, b);
                store.objects.get_mut().swap(a, b);
                self.directory.swap_positions(class, a, b);
                to = from;
            }
        }
    }
}
