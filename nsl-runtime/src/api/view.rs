//! Reading a world.

use std::fmt;
use std::marker::PhantomData;

use super::{Class, Script, Seen};
use crate::exec;
use crate::id::Ref;
use crate::store::Store;

/// The living objects of a world, at the end of a frame. The host may read private fields too.
pub struct View<'a, S> {
    pub(super) store: &'a Store,
    blend: f32,
    script: PhantomData<fn() -> S>,
}

impl<'a, S: Script> View<'a, S> {
    pub(super) fn new(store: &'a Store) -> Self {
        View { store, blend: 1.0, script: PhantomData }
    }

    /// The number of the frame.
    pub fn frame(self) -> u64 {
        self.store.frame
    }

    /// The same view, with its objects' `lerp` set to a moment between the frame before (0) and this one (1).
    ///
    /// Pass the time since the last step, as a fraction of a frame. It is clamped to that range.
    #[must_use]
    pub fn blended(self, fraction: f32) -> Self {
        View { blend: if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) }, ..self }
    }

    /// Every living object of a class, in object order: the eldest first.
    pub fn all<C: Class<Script = S>>(self) -> impl ExactSizeIterator<Item = C::Object<'a>> + DoubleEndedIterator {
        let ids = self.store.living(<C::State as exec::Class>::NUMBER);
        ids.into_iter().map(move |id| C::object(Seen::new(self.store, id, self.blend)))
    }

    /// The object behind a reference, if it is alive and has this class.
    pub fn get<C: Class<Script = S>>(self, id: Ref) -> Option<C::Object<'a>> {
        let handle = self.store.directory.find_alive(id).filter(|it| it.class == <C::State as exec::Class>::NUMBER)?;
        Some(C::object(Seen::new(self.store, id.at_slot(handle.slot), self.blend)))
    }

    /// The params and global constants.
    pub fn constants(self) -> S::Constants<'a> {
        S::constants(self)
    }
}

impl<S> Clone for View<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for View<'_, S> {}

impl<S> fmt::Debug for View<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "View(frame {}, {} objects)", self.store.frame, self.store.directory.alive())
    }
}
