//! Reports a client's objects that have come out unlike the server's.

use std::fmt;

use crate::compare::Difference;
use crate::id::Ref;

/// A confirmed frame was not the server's. It comes of a `native` function that is not deterministic, or of a
/// fault in nslc. By the time that it is reported, the client has the server's objects again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The frame in which it was noticed.
    pub frame: u64,
    /// The first object that still differed when it was repaired, or `null` if none did.
    pub object: Ref,
    message: String,
}

impl Desync {
    pub(super) fn noticed(frame: u64, sign: String) -> Desync {
        Desync { frame, object: Ref::NULL, message: sign }
    }

    /// The client's state is on the left of the difference.
    pub(super) fn explained(self, difference: Option<Difference>) -> Desync {
        let Some(Difference { object, class, place, left, right }) = difference else { return self };
        Desync { object, message: format!("{class}{object}, {place}: {left} here, {right} on the server"), ..self }
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "desync in frame {}: {}", self.frame, self.message)
    }
}

impl std::error::Error for Desync {}
