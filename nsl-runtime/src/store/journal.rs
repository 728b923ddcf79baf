//! On a server, what reached the ordinary objects in a frame, so that its clients can be sent their share.

use crate::id::{Handle, Ref};
use crate::record::Parcel;

/// Where a message comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// An input of the frame.
    Outside,
    /// This running object sent it.
    Object(Handle),
    /// It has come from another region, has been held back, or is an answer.
    Afar,
    /// It is the `Ended` of this object.
    End(Ref),
}

pub(crate) struct Arrival {
    pub to: Handle,
    pub origin: Origin,
    pub message: Parcel,
}

#[derive(Default)]
pub(crate) struct Journal {
    /// In order of delivery.
    pub arrivals: Vec<Arrival>,
    /// Parent and child, with siblings together.
    pub births: Vec<(Handle, Handle)>,
    /// The objects, of any class, that have come from other regions.
    pub newcomers: Vec<Handle>,
    /// Those whose state a client cannot compute: they have left, their mail was held back, or an input came late.
    pub amended: Vec<Handle>,
}
