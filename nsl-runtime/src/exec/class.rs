//! What generated code supplies for the program and for each class.

use std::any::Any;

use super::births::Found;
use super::{Asked, Cx, Depth, Raised, Run, Trap};
use crate::codec::{Data, Writer};
use crate::id::Ref;
use crate::settings::Settings;

/// What all objects share during a frame: the constants, and a [`Table`] for each class.
pub trait Globals: Any + Send + Sync {
    /// Computes the params and constants.
    fn compute(&mut self, settings: &Settings, cx: &mut Cx<'_>, depth: Depth) -> Result<(), Trap>;

    /// Runs the top-level `new` statements.
    fn populate(&self, cx: &mut Cx<'_>, depth: Depth) -> Result<(), Trap>;

    /// The value of `FPS`.
    fn fps(&self) -> i64;

    /// Calls the awaited method of this name.
    fn answer(
        &self,
        _method: &str,
        _target: Ref,
        _asked: &mut Asked<'_>,
        _cx: &mut Cx<'_>,
        _depth: Depth,
    ) -> Result<(), Trap> {
        Ok(())
    }
}

/// The fields and suspended calls of an object.
pub trait Class: Data + Clone + Default + Send + Sync + 'static {
    /// The globals of its program.
    type Globals: Globals;
    /// The fields that some code can reach through a reference.
    type View: Default + Send + Sync + 'static;
    /// Its number in the schema.
    const NUMBER: u16;
    /// Whether it has a `draw` block, or is drawn without one.
    const IS_DRAWN: bool = false;

    /// Its table among the globals.
    fn table(globals: &mut Self::Globals) -> &mut Table<Self>;

    /// Copies the fields that others can reach.
    fn publish(&self, view: &mut Self::View);

    /// Writes the fields that the schema calls shared.
    fn share(_view: &Self::View, _out: &mut Writer) {}

    /// The references through which it reads the most, first the busiest. Objects that share them are run one after
    /// another, while what they read is in the cache.
    fn neighbours(&self) -> [Ref; 2] {
        [Ref::NULL; 2]
    }

    /// Draws it on the context's canvas.
    fn draw(&self, _globals: &Self::Globals, _cx: &mut Cx<'_>, _depth: Depth) -> Result<(), Trap> {
        Ok(())
    }

    /// Gives its `transient` fields their first values.
    fn reset_transients(&mut self, _globals: &Self::Globals, _cx: &mut Cx<'_>, _depth: Depth) -> Result<(), Trap> {
        Ok(())
    }

    /// Runs `execute` until it suspends or ends.
    fn resume(&mut self, globals: &Self::Globals, cx: &mut Cx<'_>, depth: Depth) -> Result<Run<(), ()>, Trap>;
}

/// The objects of one class as they were at the end of the last frame.
pub struct Table<C: Class> {
    pub(super) rows: Vec<Row<C::View>>,
    /// While a server logs reads, the rows are here instead. Every read then misses and is noted on the slow path,
    /// so the fast one needs no test.
    pub(super) logged_rows: Vec<Row<C::View>>,
}

#[derive(Default)]
pub(super) struct Row<View> {
    /// Tells the object here from an earlier one in the same slot. 0 where there is none.
    pub tag: u64,
    pub view: View,
}

impl<C: Class> Default for Table<C> {
    fn default() -> Self {
        Table { rows: Vec::new(), logged_rows: Vec::new() }
    }
}

impl<C: Class> Table<C> {
    /// Reads through a reference. That is borrowed so that the hot path loads only the two parts that it needs.
    #[inline(always)]
    pub fn read<'a, 'frame: 'a>(&'a self, id: &Ref, cx: &mut Cx<'frame>) -> Result<&'a C::View, Raised> {
        match self.rows.get(id.slot()) {
            Some(row) if row.tag == id.tag() => Ok(&row.view),
            _ => {
                let (tag, birth, rest) = id.to_words();
                self.search(tag, birth, rest, cx)
            }
        }
    }

    /// The reference comes in words so that the hot path never copies it to the stack.
    #[cold]
    #[inline(never)]
    fn search<'a, 'frame: 'a>(
        &'a self,
        tag: u64,
        birth: u64,
        rest: u64,
        cx: &mut Cx<'frame>,
    ) -> Result<&'a C::View, Raised> {
        let id = Ref::from_words(tag, birth, rest);
        if let Some(row) = self.logged_rows.get(id.slot()).filter(|row| row.tag == tag) {
            cx.lane.reads.note(id.handle(), true);
            return Ok(&row.view);
        }
        Ok(match cx.search(id, C::NUMBER)? {
            Found::Slot(slot) => &self.rows.get(slot).unwrap_or_else(|| &self.logged_rows[slot]).view,
            Found::Newborn(view) => view.downcast_ref().expect("a newborn's view has its class's type"),
        })
    }
}
