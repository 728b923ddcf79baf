use std::sync::atomic::{AtomicI64, Ordering};

pub fn calls() -> i64 {
    static CALLS: AtomicI64 = AtomicI64::new(0);
    CALLS.fetch_add(1, Ordering::Relaxed) + 1
}

pub fn process() -> i64 {
    std::process::id().into()
}

pub fn refuse() -> i64 {
    panic!("not today")
}

pub fn thread() -> i64 {
    thread_local!(static NUMBER: i64 = calls());
    NUMBER.with(|number| *number)
}
