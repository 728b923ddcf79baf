//! The threads that run objects, and their stacks.

use std::cell::Cell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Reserved for each level of NSL calls. It is address space only, until a call needs it.
const STACK_BYTES_PER_CALL: usize = if usize::BITS < 64 { 16 << 10 } else { 256 << 10 };
const STACK_BYTES_BESIDES: usize = 8 << 20;

thread_local! {
    /// The call depth for which this thread is known to have stack.
    static SAFE_DEPTH: Cell<u32> = const { Cell::new(0) };
}

static FORK_OBSERVER: OnceLock<fn(bool)> = OnceLock::new();

/// For benchmarks, since the runtime has no clock: `observer` gets `true` before work is divided among all threads, and
/// `false` when that work is done. Only the first call counts.
pub fn observe_forks(observer: fn(bool)) {
    FORK_OBSERVER.get_or_init(|| observer);
}

fn forked(work: impl FnOnce()) {
    let observer = FORK_OBSERVER.get();
    observer.inspect(|observer| observer(true));
    work();
    observer.inspect(|observer| observer(false));
}

fn stack_bytes(depth: u32) -> usize {
    STACK_BYTES_BESIDES + depth as usize * STACK_BYTES_PER_CALL
}

/// Runs `work` on a stack that has room for NSL calls nested `depth` deep.
///
/// A world whose program can recurse does this for every frame, which takes a new thread each time. A host that
/// steps as fast as it can saves that by calling this once, around its loop.
pub fn with_deep_stack<T: Send>(depth: u32, work: impl FnOnce() -> T + Send) -> T {
    if SAFE_DEPTH.get() >= depth {
        return work();
    }
    let mut work = Some(work);
    let mut run = || work.take().expect("the work runs once")();
    let outcome = thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(stack_bytes(depth)).spawn_scoped(scope, || {
            SAFE_DEPTH.set(depth);
            run()
        });
        thread.map(thread::ScopedJoinHandle::join)
    });
    match outcome {
        Ok(Ok(result)) => result,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        // Where there are no threads, as in a browser, the one stack has to do.
        Err(_) => run(),
    }
}

/// A copy shares the threads.
#[derive(Clone)]
pub(crate) struct Threads {
    count: usize,
    depth: u32,
    /// All but the calling thread. Started by the first frame that needs them.
    helpers: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Threads {
    pub fn new(wanted: usize, depth: u32) -> Threads {
        let count = if wanted == 0 { thread::available_parallelism().map_or(1, usize::from) } else { wanted };
        Threads { count, depth, helpers: Arc::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Does every job. The calling thread starts at once, so that it never waits for a helper to wake.
    pub fn for_each<Job: Send>(&mut self, jobs: Vec<Job>, work: impl Fn(Job) + Sync) {
        let wanted = jobs.len().min(self.count);
        if wanted < 2 {
            return jobs.into_iter().for_each(work);
        }
        let queue = Mutex::new(jobs.into_iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        match self.helpers() {
            Some(helpers) => forked(|| {
                helpers.in_place_scope(|scope| {
                    (1..wanted).for_each(|_| scope.spawn(|_| drain()));
                    drain();
                });
            }),
            None => drain(),
        }
    }

    /// Does `here` on the calling thread, and `beside` on another if that is worthwhile.
    pub fn join(&mut self, is_worthwhile: bool, here: impl FnOnce(), beside: impl FnOnce() + Send) {
        match is_worthwhile.then(|| self.helpers()).flatten() {
            Some(helpers) => helpers.in_place_scope(|scope| {
                scope.spawn(|_| beside());
                here();
            }),
            None => {
                beside();
                here();
            }
        }
    }

    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.count - 1).stack_size(stack_bytes(self.depth));
            builder.thread_name(|number| format!("nsl-{number}")).build().ok()
        };
        self.helpers.get_or_init(|| (self.count > 1).then(start).flatten()).as_ref()
    }
}
