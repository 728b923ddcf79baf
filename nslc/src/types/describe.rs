//! Words for messages.

use super::Checker;
use crate::program::Type;

/// How many names a message lists at most.
pub(super) const LISTED_NAMES: usize = 5;

impl Checker<'_> {
    pub(super) fn describe(&self, ty: &Type) -> String {
        self.program.describe(ty)
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// "a, b and c", from the first few items.
pub(super) fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(LISTED_NAMES + 1).collect();
    if let Some(excess) = items.get_mut(LISTED_NAMES) {
        *excess = "more".to_owned();
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
