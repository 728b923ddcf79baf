//! States to start a seek from, within a bound on memory.
//!
//! They are spaced by the time that the frames between them take, not by their number, so a seek costs the same in a
//! busy part of a recording as in a quiet one. When they outgrow their memory, the spacing widens everywhere.

use std::time::Duration;

/// A seek that is quicker than this is not noticed.
const CLOSEST_SPACING: Duration = Duration::from_millis(10);
/// Taking keyframes may slow the first pass by one part in this many.
const OVERHEAD_PARTS: u32 = 4;

pub struct Keyframe<State> {
    pub frame: u64,
    /// How long the frames from the start up to this one took.
    pub cost: Duration,
    pub bytes: usize,
    pub state: State,
}

pub struct Keyframes<State> {
    /// In order. The first is the start of the recording, and is kept whatever its size.
    all: Vec<Keyframe<State>>,
    /// The last frame that the first pass has run, and its cost.
    reached: (u64, Duration),
    budget_bytes: usize,
    spacing: Duration,
}

impl<State> Keyframes<State> {
    pub fn new(start: Keyframe<State>, budget_bytes: usize) -> Keyframes<State> {
        Keyframes { reached: (start.frame, start.cost), all: vec![start], budget_bytes, spacing: CLOSEST_SPACING }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(|keyframe| keyframe.bytes).sum()
    }

    /// The last frame that can be sought.
    pub fn reached(&self) -> u64 {
        self.reached.0
    }

    /// Notes a frame of the first pass. Says whether it should be a keyframe, if taking one takes `price`.
    pub fn reach(&mut self, frame: u64, cost: Duration, price: Duration) -> bool {
        self.reached = (frame, cost);
        cost - self.all[self.all.len() - 1].cost >= self.spacing.max(price * OVERHEAD_PARTS)
    }

    pub fn add(&mut self, keyframe: Keyframe<State>) {
        self.all.push(keyframe);
        while self.bytes() > self.budget_bytes && self.all.len() > 1 {
            self.thin_out();
        }
    }

    /// Drops the one that leaves the smallest gap. Later ones are no closer than the gap that has come of that.
    fn thin_out(&mut self) {
        let gaps = self.all.windows(3).map(|three| three[2].cost - three[0].cost);
        let (gap, place) = gaps.zip(1..).min().unwrap_or((self.all[1].cost * 4, 1));
        self.all.remove(place);
        self.spacing = self.spacing.max(gap / 2);
    }

    /// The last at or before a frame, or else the first.
    pub fn at(&self, frame: u64) -> &Keyframe<State> {
        &self.all[self.place(frame)]
    }

    /// The latest one from which it takes `cost` or more to reach a frame, or else the first.
    pub fn well_before(&self, frame: u64, cost: Duration) -> &Keyframe<State> {
        let wanted = self.cost_of(frame).saturating_sub(cost);
        &self.all[self.all.partition_point(|keyframe| keyframe.cost <= wanted) - 1]
    }

    /// About how long it takes to run from one frame to a later one.
    pub fn cost_between(&self, from: u64, to: u64) -> Duration {
        self.cost_of(to).saturating_sub(self.cost_of(from))
    }

    fn cost_of(&self, frame: u64) -> Duration {
        let before = self.at(frame);
        let (end, cost) = self.all.get(self.place(frame) + 1).map_or(self.reached, |next| (next.frame, next.cost));
        let part = frame.saturating_sub(before.frame) as f64 / (end - before.frame).max(1) as f64;
        before.cost + (cost - before.cost).mul_f64(part.min(1.0))
    }

    fn place(&self, frame: u64) -> usize {
        self.all.partition_point(|keyframe| keyframe.frame <= frame).saturating_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: u64 = 30 * 3600;

    /// Gives the cost of each frame since the start, too.
    fn index(budget_bytes: usize, milliseconds: impl Fn(u64) -> u64) -> (Keyframes<()>, Vec<Duration>) {
        let keyframe = |frame, cost| Keyframe { frame, cost, bytes: 100, state: () };
        let mut keyframes = Keyframes::new(keyframe(0, Duration::ZERO), budget_bytes);
        let mut costs = vec![Duration::ZERO];
        for frame in 1..=HOUR {
            let cost = costs[costs.len() - 1] + Duration::from_millis(milliseconds(frame));
            costs.push(cost);
            if keyframes.reach(frame, cost, Duration::ZERO) {
                keyframes.add(keyframe(frame, cost));
            }
            assert!(keyframes.bytes() <= budget_bytes.max(100));
        }
        (keyframes, costs)
    }

    #[test]
    fn no_seek_in_an_hour_costs_much_more_than_its_share() {
        let loads: [fn(u64) -> u64; 3] = [|_| 3, |frame| 1 + frame / 5000, |frame| if frame < 9000 { 40 } else { 1 }];
        for load in loads {
            let (keyframes, costs) = index(10_000, load);
            let seeks = (0..=HOUR).map(|frame| costs[frame as usize] - keyframes.at(frame).cost);
            assert_eq!(keyframes.count(), 100);
            assert!(seeks.max() <= Some(costs[HOUR as usize] / 100 * 2));
        }
    }

    #[test]
    fn the_start_stays_when_nothing_fits() {
        let (keyframes, _) = index(50, |_| 1);
        assert_eq!((keyframes.count(), keyframes.at(HOUR).frame), (1, 0));
        assert_eq!(keyframes.cost_between(0, HOUR / 2), Duration::from_millis(HOUR / 2));
    }

    #[test]
    fn a_search_steps_back_by_cost() {
        let (keyframes, _) = index(1 << 20, |frame| u64::from(frame <= 1000));
        assert_eq!((keyframes.at(509).frame, keyframes.cost_between(495, 2000).as_millis()), (500, 505));
        assert_eq!(keyframes.well_before(509, Duration::from_millis(95)).frame, 410);
        assert_eq!(keyframes.well_before(50, Duration::from_millis(95)).frame, 0);
    }
}
