//! What generated object types have in common.

use std::any::Any;
use std::fmt;

use super::{Lerp, Script, View};
use crate::exec::{Class, Cx, Depth, Environment, Lane, Trap};
use crate::id::Ref;
use crate::output::Fault;
use crate::step::with_deep_stack;
use crate::store::Store;

/// The inside of a generated object type.
pub struct Seen<'a, C> {
    store: &'a Store,
    id: Ref,
    state: &'a C,
    blend: f32,
}

/// The inside of a generated constants type.
pub fn constants_of<S: Script, Globals: Any>(view: View<'_, S>) -> &Globals {
    globals(&view.regions[0].store)
}

fn globals<Globals: Any>(store: &Store) -> &Globals {
    (&*store.globals as &dyn Any).downcast_ref().expect("the globals are this program's")
}

impl<'a, C: Class> Seen<'a, C> {
    /// The hint of `id` is right.
    pub(super) fn new(store: &'a Store, id: Ref, blend: f32) -> Self {
        Seen {
            store,
            id,
            state: &store.classes[usize::from(C::NUMBER)].objects.typed()[store.directory.position(id.handle())],
            blend,
        }
    }

    /// The reference to it.
    pub fn id(self) -> Ref {
        self.id
    }

    /// Its fields.
    pub fn state(self) -> &'a C {
        self.state
    }

    /// The object a frame earlier. One that did not run in the last frame, or was born in it, is the same.
    #[must_use]
    pub fn before(self) -> Self {
        let saved = self.store.history.before_last_frame(self.id.handle());
        Seen { state: saved.map_or(self.state, |(objects, place)| &objects.typed()[place]), ..self }
    }

    /// What `read` gives, blended between the last two frames.
    pub fn lerp<T: Lerp>(self, read: impl Fn(Self) -> T) -> T {
        T::blend(read(self.before()), read(self), self.blend)
    }

    /// Calls a read-only method. Whatever it sends, makes, prints or draws is forgotten.
    pub fn call<T: Send>(
        self,
        method: impl FnOnce(&'a C, &'a C::Globals, &mut Cx<'_>, Depth) -> Result<T, Trap> + Send,
    ) -> Result<T, Fault> {
        let Seen { store, id, state, .. } = self;
        with_deep_stack(store.stack_depth(), || {
            let environment = Environment::for_query(store.frame, &store.rules, &store.directory);
            environment.with_context(&mut Lane::default(), |cx| {
                cx.stand_in_for(id, store.header(id.handle()).stream(id));
                let outcome = method(state, globals(store), cx, cx.full_depth());
                outcome.map_err(|trap| cx.fault(trap).expect("a read-only method cannot quit"))
            })
        })
    }
}

impl<C> Clone for Seen<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Seen<'_, C> {}

/// Shows the fields as they are now.
impl<C> fmt::Debug for Seen<'_, C> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = self.store.inspect(self.id.handle());
        let mut fields = out.debug_struct(&format!("{}{}", object.class, self.id));
        object.fields.iter().fold(&mut fields, |fields, (name, value)| fields.field(name, &format_args!("{value}")));
        fields.finish()
    }
}
