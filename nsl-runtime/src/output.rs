//! What comes out of a frame.

use std::fmt;

use nsl_std::Str;

use crate::client::Client;
use crate::id::Ref;
use crate::record::Parcel;

/// Something that the running object `by` did. In frame 0, `by` is `null`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The running object.
    pub by: Ref,
    /// For `emit … to`, the one client that gets the event.
    pub to: Option<Client>,
    /// What it did.
    pub kind: OutputKind,
}

/// The kinds of [`Output`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputKind {
    /// A `print`, without the line end.
    Line(Str),
    /// An `emit`.
    Event(Parcel),
    /// The object ended by a fault.
    Fault(Box<Fault>),
}

/// An uncaught exception, a failed `assert` or a broken limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The frame in which it happened.
    pub frame: u64,
    /// The object that it ended, or `null` in a constant or in frame 0.
    pub object: Ref,
    /// The class of that object.
    pub class: Option<&'static str>,
    /// What went wrong.
    pub cause: Cause,
    /// The NSL calls under way, innermost first.
    pub stack: Vec<Location>,
}

/// Why an object faulted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing caught this exception, given as NSL prints it.
    Exception(String),
    /// An `assert` failed, with this message.
    Assertion(Option<String>),
    /// More steps in one frame than this limit.
    StepLimit(u64),
    /// Calls deeper than this limit.
    DepthLimit(u32),
    /// A collection or string larger than this limit.
    SizeLimit(u32),
    /// More messages waiting than this limit.
    MailboxLimit(u32),
    /// A native function panicked, with this message.
    NativePanic(String),
}

/// A line of NSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// `function` or `Class.method`.
    pub function: &'static str,
    /// Relative to the main file.
    pub file: &'static str,
    /// From 1.
    pub line: u32,
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Exception(text) => write!(out, "uncaught {}", text.strip_suffix("()").unwrap_or(text)),
            Cause::Assertion(None) => write!(out, "assertion failed"),
            Cause::Assertion(Some(message)) => write!(out, "assertion failed: {message}"),
            Cause::StepLimit(limit) => {
                write!(out, "step limit: more than {limit} steps in one frame (does a loop lack a `yield`?)")
            }
            Cause::DepthLimit(limit) => write!(out, "call depth limit: more than {limit} calls deep"),
            Cause::SizeLimit(limit) => write!(out, "size limit: more than {limit} elements or bytes in one value"),
            Cause::MailboxLimit(limit) => write!(out, "mailbox limit: more than {limit} messages waiting"),
            Cause::NativePanic(message) => write!(out, "a native function panicked: {message}"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({}:{})", self.function, self.file, self.line)
    }
}

/// A long stack shows this many lines from each end.
const STACK_ENDS: usize = 12;

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "fault in frame {}", self.frame)?;
        if let Some(class) = self.class {
            write!(out, ", in {class}{}", self.object)?;
        }
        write!(out, ": {}", self.cause)?;
        let runs: Vec<_> = self.stack.chunk_by(|inner, outer| inner == outer).collect();
        let hidden = STACK_ENDS..runs.len().saturating_sub(STACK_ENDS);
        for (place, run) in runs.iter().enumerate() {
            if !hidden.contains(&place) {
                write!(out, "\n    at {}", run[0])?;
                if run.len() > 1 {
                    write!(out, ", {} times", run.len())?;
                }
            } else if place == hidden.start {
                let calls: usize = runs[hidden.clone()].iter().map(|run| run.len()).sum();
                write!(out, "\n    … {calls} more calls")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(lines: impl IntoIterator<Item = u32>) -> String {
        let stack = lines.into_iter().map(|line| Location { function: "f", file: "a.nsl", line }).collect();
        let cause = Cause::Exception("MissingKey()".into());
        Fault { frame: 0, object: Ref::NULL, class: None, cause, stack }.to_string()
    }

    #[test]
    fn recursion_is_folded() {
        let wanted = "fault in frame 0: uncaught MissingKey\n    at f (a.nsl:1), 3 times\n    at f (a.nsl:2)";
        assert_eq!(report([1, 1, 1, 2]), wanted);
    }

    #[test]
    fn a_long_stack_keeps_its_ends() {
        let text = report(1..=100);
        assert!(text.contains("(a.nsl:12)\n    … 76 more calls\n    at f (a.nsl:89)"), "{text}");
        assert_eq!(text.lines().count(), 2 + 2 * STACK_ENDS);
    }
}
