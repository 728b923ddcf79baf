//! The measurements of `run --profile`, for all the worlds of this process.
//!
//! Each batch of objects is measured once [`start`] has been called. Functions are measured only in code that was
//! compiled for that, so other code pays nothing.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Cx, Source};

/// Gives nanoseconds since some moment.
pub type Clock = fn() -> u64;

/// What some code has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// How often an object was run, or a function was called or resumed.
    pub runs: u64,
    /// On all threads together.
    pub nanoseconds: u64,
    /// As the limit on steps counts them.
    pub steps: u64,
    /// Those that it sent.
    pub messages: u64,
}

/// The class of the running object, which no class has in frame 0, and a function with its file. A function's cost is
/// without that of its callees. With none, the cost is that of whole runs.
pub type Place = (u16, Option<(&'static str, &'static str)>);

type Ledger = Arc<Mutex<BTreeMap<Place, Cost>>>;

/// The clock, and how long it takes to read.
static CLOCK: OnceLock<(Clock, u64)> = OnceLock::new();
static LEDGERS: Mutex<Vec<Ledger>> = Mutex::new(Vec::new());

thread_local! {
    static LEDGER: Ledger = {
        let ledger = Ledger::default();
        lock(&LEDGERS).push(ledger.clone());
        ledger
    };
    /// What the callees of the running function have used so far.
    static CALLEES: Cell<Cost> = Cell::default();
}

/// Measures from now on.
pub fn start(clock: Clock) {
    let mut reads = [0; 255].map(|_| clock().abs_diff(clock()));
    reads.sort_unstable();
    CLOCK.get_or_init(|| (clock, reads[reads.len() / 2]));
}

/// All that has been measured.
pub fn costs() -> BTreeMap<Place, Cost> {
    let mut all = BTreeMap::<Place, Cost>::new();
    for ledger in lock(&LEDGERS).iter() {
        lock(ledger).iter().for_each(|(&place, &cost)| *all.entry(place).or_default() += cost);
    }
    all
}

/// Runs the body of a function that was compiled to be measured.
pub fn measured<'frame, T>(source: &'static Source, cx: &mut Cx<'frame>, body: impl FnOnce(&mut Cx<'frame>) -> T) -> T {
    let call = Call::begin(cx);
    let result = body(cx);
    if let Some(call) = call {
        call.end(source, cx);
    }
    result
}

struct Call {
    start: Cost,
    earlier_calls: Cost,
}

impl Call {
    fn begin(cx: &Cx<'_>) -> Option<Call> {
        let earlier_calls = CALLEES.take();
        Some(Call { start: reading(u64::MAX - cx.budget.steps_left(), cx)?, earlier_calls })
    }

    fn end(mut self, source: &'static Source, cx: &Cx<'_>) {
        let (Some(end), Some(&(clock, read))) = (reading(u64::MAX - cx.budget.steps_left(), cx), CLOCK.get()) else {
            return;
        };
        let whole = end.without(self.start);
        let own = whole.without(CALLEES.get()).without(Cost { nanoseconds: read, ..Cost::default() });
        note((cx.running.class(), Some((source.function, source.file))), Cost { runs: 1, ..own });
        // The caller is not to blame for the time that measuring takes.
        self.earlier_calls += Cost { nanoseconds: clock().saturating_sub(self.start.nanoseconds) + read, ..whole };
        CALLEES.set(self.earlier_calls);
    }
}

/// The meters as a batch begins, if there is a profile.
pub(super) fn begin_batch(cx: &Cx<'_>) -> Option<Cost> {
    reading(cx.lane.steps, cx)
}

pub(super) fn end_batch(start: Cost, class: u16, runs: usize, cx: &Cx<'_>) {
    let end = begin_batch(cx).unwrap_or(start);
    note((class, None), Cost { runs: runs as u64, steps: end.steps.wrapping_sub(start.steps), ..end.without(start) });
}

fn reading(steps: u64, cx: &Cx<'_>) -> Option<Cost> {
    CLOCK.get().map(|(clock, _)| Cost { runs: 0, nanoseconds: clock(), steps, messages: cx.lane.letters.len() as u64 })
}

fn note(place: Place, cost: Cost) {
    LEDGER.with(|ledger| *lock(ledger).entry(place).or_default() += cost);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cost {
    fn combine(self, other: Cost, each: fn(u64, u64) -> u64) -> Cost {
        Cost {
            runs: each(self.runs, other.runs),
            nanoseconds: each(self.nanoseconds, other.nanoseconds),
            steps: each(self.steps, other.steps),
            messages: each(self.messages, other.messages),
        }
    }

    fn without(self, other: Cost) -> Cost {
        self.combine(other, u64::saturating_sub)
    }
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        *self = self.combine(other, u64::saturating_add);
    }
}
