//! Calls of `native` functions, whose panics become faults.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};

use super::trap::{Reason, Trap};

thread_local! {
    static IS_IN_NATIVE: Cell<bool> = const { Cell::new(false) };
    /// The file and line of a panic that is on its way to [`call_native`].
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Calls a `native` function. Where panics unwind, one is a fault of the running object.
pub fn call_native<T>(function: impl FnOnce() -> T) -> Result<T, Trap> {
    IS_IN_NATIVE.set(true);
    let result = catch_unwind(AssertUnwindSafe(function));
    IS_IN_NATIVE.set(false);
    result.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        fault(message.unwrap_or("no message"))
    })
}

#[cold]
fn fault(message: &str) -> Trap {
    let place = PANIC_PLACE.take().map(|place| format!(" ({place})")).unwrap_or_default();
    Trap::new(Reason::NativePanic(format!("{message}{place}")))
}

/// For a panic hook: whether a fault will report this panic. If so, the fault will also say where it happened.
pub fn claim_native_panic(panic: &PanicHookInfo<'_>) -> bool {
    let is_claimed = IS_IN_NATIVE.get();
    if is_claimed {
        // The folders are those of a copy, and differ between builds.
        let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
        PANIC_PLACE.set(panic.location().map(|at| format!("{}:{}", file_name(at.file()), at.line())));
    }
    is_claimed
}
