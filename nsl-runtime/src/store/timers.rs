//! The objects that sleep until a certain frame.

use std::collections::BTreeMap;

use crate::cache::Rows;

/// So many frames ahead, a timer is found without a search.
const NEAR: u64 = 256;
const NO_TIMER: u32 = u32::MAX;
/// Marks a place in one of the far lists.
const FAR: u32 = 1 << 31;

/// A class, and a position in it.
pub(super) type Sleeper = (u16, u32);

pub(super) struct Timers {
    /// By the last bits of a frame: that frame, unless its list is empty. After a rewind, another frame with the same
    /// bits can be near, and has to go among the far ones.
    near: Box<[(u64, Vec<Sleeper>); NEAR as usize]>,
    /// No list is empty.
    far: BTreeMap<u64, Vec<Sleeper>>,
    /// Empty lists that have memory.
    spare: Vec<Vec<Sleeper>>,
    /// By class and position, an object's place in its list, so that cancelling leaves nothing behind.
    places: Vec<Vec<u32>>,
}

impl Timers {
    pub fn new(classes: usize) -> Timers {
        let near = Box::new([const { (0, Vec::new()) }; NEAR as usize]);
        Timers { near, far: BTreeMap::new(), spare: Vec::new(), places: vec![Vec::new(); classes] }
    }

    pub fn grow(&mut self, class: usize, positions: usize) {
        self.places[class].resize(positions, NO_TIMER);
    }

    /// `now` is the last frame that has run.
    #[inline(always)]
    pub fn add(&mut self, sleeper: Sleeper, wake: u64, now: u64) {
        let (frame, near) = &mut self.near[(wake % NEAR) as usize];
        if near.is_empty() && wake <= now + NEAR {
            (*frame, *near) = (wake, self.spare.pop().unwrap_or_default());
        } else if near.is_empty() || *frame != wake {
            return self.add_far(sleeper, wake);
        }
        let place = near.len() as u32;
        near.push(sleeper);
        *self.place(sleeper) = place;
    }

    #[inline(never)]
    fn add_far(&mut self, sleeper: Sleeper, wake: u64) {
        let list = self.far.entry(wake).or_default();
        let place = list.len() as u32 | FAR;
        list.push(sleeper);
        *self.place(sleeper) = place;
    }

    #[inline]
    pub fn prefetch(&self, (class, position): Sleeper) {
        Rows::of(&self.places[usize::from(class)]).prefetch_start(position as usize);
    }

    /// Removes an object's timer, if it has one.
    #[inline]
    pub fn cancel(&mut self, sleeper: Sleeper, wake: u64) {
        let place = std::mem::replace(self.place(sleeper), NO_TIMER);
        if place == NO_TIMER {
            return;
        }
        let list = match place & FAR {
            0 => &mut self.near[(wake % NEAR) as usize].1,
            _ => self.far.get_mut(&wake).expect("a timer is filed under its object's wake frame"),
        };
        let index = (place & !FAR) as usize;
        list.swap_remove(index);
        if let Some(&moved) = list.get(index) {
            *self.place(moved) = place;
        } else if list.is_empty() && place & FAR == 0 {
            let list = std::mem::take(list);
            self.recycle(list, 0);
        } else if list.is_empty() {
            self.far.remove(&wake);
        }
    }

    /// Removes the timers of a frame.
    pub fn fire(&mut self, frame: u64, mut wake: impl FnMut(Sleeper)) {
        let (near_frame, near) = &mut self.near[(frame % NEAR) as usize];
        let near = if *near_frame == frame { std::mem::take(near) } else { Vec::new() };
        for list in [&near, &self.far.remove(&frame).unwrap_or_default()] {
            for &sleeper in list {
                *self.place(sleeper) = NO_TIMER;
                wake(sleeper);
            }
        }
        let used = near.len();
        self.recycle(near, used);
    }

    /// The first frame that has a timer.
    pub fn first(&self, now: u64) -> Option<u64> {
        let frame_at =
            |frame: u64| Some(&self.near[(frame % NEAR) as usize]).filter(|it| !it.1.is_empty()).map(|it| it.0);
        let soon = (now + 1..=now + NEAR).find(|&frame| frame_at(frame) == Some(frame));
        let near = soon.or_else(|| (0..NEAR).filter_map(frame_at).min());
        near.into_iter().chain(self.far.keys().next().copied()).min()
    }

    /// A list keeps only about the memory that it has just needed, or one crowd would in time inflate them all.
    fn recycle(&mut self, mut list: Vec<Sleeper>, used: usize) {
        if (1..=4 * used + 64).contains(&list.capacity()) {
            list.clear();
            self.spare.push(list);
        }
    }

    #[inline]
    fn place(&mut self, (class, position): Sleeper) -> &mut u32 {
        &mut self.places[usize::from(class)][position as usize]
    }
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;

    #[test]
    fn each_timer_fires_in_its_frame_whatever_is_cancelled_or_rewound() {
        let (mut stream, mut timers, mut wakes, mut now) = (Stream::from_seed(1), Timers::new(1), [None; 40], 1_000);
        let mut below = |bound| stream.int(bound).unwrap() as u64;
        timers.grow(0, wakes.len());
        for _ in 0..20_000 {
            let position = below(40) as usize;
            match (below(10), wakes[position]) {
                (0, _) => now -= below(20).min(now),
                (1, Some(wake)) => {
                    timers.cancel((0, position as u32), wake);
                    wakes[position] = None;
                }
                (1..8, None) => {
                    let wake = now + 2 + below(12) + (NEAR - 6) * below(3);
                    timers.add((0, position as u32), wake, now);
                    wakes[position] = Some(wake);
                }
                (8.., _) => {
                    let first = timers.first(now).unwrap_or(now + 1);
                    now = first;
                    timers.fire(now, |(_, position)| assert_eq!(wakes[position as usize].take(), Some(first)));
                    assert!(!wakes.contains(&Some(now)));
                }
                _ => {}
            }
            assert_eq!(timers.first(now), wakes.iter().flatten().min().copied());
        }
    }
}
