//! Decides when to move objects next to those that they run with. No program can tell.

use super::Engine;
use crate::cache::{MANY_OBJECTS, Rows};
use crate::store::Store;

/// Regrouping takes about a tenth of a frame in which it helps, and neighbours change slowly.
const FRAMES_BETWEEN_REGROUPING: u32 = 32;
/// Fewer objects, or lighter ones, do not read enough for their order to matter.
const REGROUPED_OBJECTS: usize = 256;
const REGROUPED_STEPS: u64 = 12;
const CACHED_TABLE_BYTES: usize = 512 << 10;
/// With so many in a class, one that wakes has left the cache.
const UNCACHED_OBJECTS: usize = 1 << 16;
/// Few enough sleepers to be sorted within the cache, and enough for long runs of those that wake together.
const SORTED_TOGETHER: usize = 1 << 14;

impl Engine {
    /// Now and then, brings the running objects that read the same others together.
    pub(super) fn group_neighbours(&mut self, store: &mut Store) {
        if let Some(left) = self.frames_until_regrouping.checked_sub(1) {
            self.frames_until_regrouping = left;
            return;
        }
        for (class, (due, cost)) in self.running.iter().zip(&self.costs).enumerate() {
            let worthwhile = is_worth_regrouping(due, *cost);
            if worthwhile || self.stress {
                let objects = store.classes[class].objects.get();
                let neighbours = |&position: &u32| objects.neighbours(position as usize).map(|id| id.handle().slot);
                let keys = due.iter().map(neighbours).zip(0..).collect();
                store.sort_objects(class, due, keys);
                self.frames_until_regrouping = if worthwhile { FRAMES_BETWEEN_REGROUPING } else { 0 };
            }
        }
    }

    /// Those of the regrouped classes that are too large for the cache, each after its class.
    pub(super) fn tables_to_prefetch(&self, store: &mut Store) -> Vec<(u16, Rows)> {
        let classes = (0..).zip(&store.classes).zip(self.running.iter().zip(&self.costs));
        let regrouped = classes.filter(|&(_, (due, &cost))| is_worth_regrouping(due, cost));
        let tables = regrouped.map(|((number, class), _)| (number, class.objects.get().rows(&mut *store.globals)));
        tables.filter(|(_, rows)| rows.bytes > CACHED_TABLE_BYTES).collect()
    }

    /// Sorts a crowd of newborns that goes to sleep by when each wakes. Those that share a period then stay side by
    /// side for good, and the others have lost one move in their lives.
    pub(super) fn group_sleepers(&mut self, store: &mut Store) {
        for lanes in self.lanes[..self.lanes_in_use].chunk_by_mut(|a, b| a.class == b.class) {
            let class = usize::from(lanes[0].class);
            let sleepers = lanes.iter().flat_map(|lane| &lane.sleeping);
            if sleepers.clone().next().is_none() {
                continue;
            }
            let ids = store.directory.ids(class);
            let is_newborn = |&&(position, _): &&(u32, u64)| ids[position as usize].birth_frame() + 1 == store.frame;
            // A sample tells, in the many frames without such a crowd.
            let sample = sleepers.clone().step_by(MANY_OBJECTS);
            if !self.stress && (ids.len() < UNCACHED_OBJECTS || sample.filter(is_newborn).count() < 2) {
                continue;
            }
            let chosen = sleepers.filter(|sleeper| self.stress || is_newborn(sleeper));
            let (positions, wakes): (Vec<_>, Vec<_>) = chosen.copied().unzip();
            for (positions, wakes) in positions.chunks(SORTED_TOGETHER).zip(wakes.chunks(SORTED_TOGETHER)) {
                store.sort_objects(class, positions, wakes.iter().copied().zip(0..).collect());
            }
            for (position, wake) in lanes.iter_mut().flat_map(|lane| &mut lane.sleeping) {
                *wake = store.headers[class][*position as usize].wake;
            }
        }
    }
}

fn is_worth_regrouping(due: &[u32], cost: Option<u64>) -> bool {
    due.len() >= REGROUPED_OBJECTS && cost.is_some_and(|steps| steps >= REGROUPED_STEPS)
}
