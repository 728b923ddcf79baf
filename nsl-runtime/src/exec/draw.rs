//! The functions of `draw` blocks. The compiler lets no other code reach them.

use nsl_std::{Array, Error, Float, Str, Vec2};

use super::{Cx, Raised, Trap};
use crate::client::Client;
use crate::id::Ref;
use crate::object::Status;
use crate::output::{Cause, Fault};
use crate::scene::canvas::{Canvas, css_color};
use crate::scene::{Camera, Form};

/// With a step for each point and each byte of text, this bounds a scene's memory.
const SHAPE_STEPS: u64 = 10;

/// How the drawing of one object ended.
pub(crate) enum Sketch {
    Done,
    Lacking,
    Fault(Box<Fault>),
}

impl Cx<'_> {
    pub(crate) fn canvas(&mut self) -> &mut Canvas {
        self.lane.canvas.as_mut().expect("only a viewer runs code that draws")
    }

    /// Runs an object's drawing code with a budget of `steps`.
    pub(crate) fn sketch(&mut self, id: Ref, steps: u64, code: impl FnOnce(&mut Self) -> Result<(), Trap>) -> Sketch {
        self.running = id;
        self.budget.refill(steps);
        let fault = code(self).err().and_then(|trap| self.fault(trap));
        match (std::mem::take(&mut self.lacked).is_null(), fault) {
            (false, _) => Sketch::Lacking,
            (true, None) => Sketch::Done,
            (true, Some(fault)) => {
                let cause = if let Cause::StepLimit(_) = fault.cause { Cause::StepLimit(steps) } else { fault.cause };
                Sketch::Fault(Box::new(Fault { cause, ..fault }))
            }
        }
    }

    fn shape(&mut self, parts: usize, form: Form, color: i64, stroke: Option<Float>) -> Result<(), Error> {
        let left = self.budget.steps_left().checked_sub(SHAPE_STEPS + parts as u64).ok_or(Error::StepLimit)?;
        self.budget.refill(left);
        self.canvas().add(form, css_color(color), stroke.map(extent));
        Ok(())
    }
}

/// Something that has shrunk past nothing is nothing.
fn extent(length: Float) -> f32 {
    length.max(Float::ZERO).to_f32()
}

/// How an object without a `draw` block is drawn.
pub fn marker(at: Vec2, radius: Option<Float>, cx: &mut Cx<'_>) {
    let (at, canvas) = (at.to_f32(), cx.canvas());
    let form = radius.map_or(Form::Dot { at }, |radius| Form::Circle { center: at, radius: extent(radius) });
    canvas.add(form, canvas.pen.class_color, None);
}

/// `circle(center, radius, color, stroke)`.
pub fn circle(center: Vec2, radius: Float, color: i64, stroke: Option<Float>, cx: &mut Cx<'_>) -> Result<(), Error> {
    cx.shape(0, Form::Circle { center: center.to_f32(), radius: extent(radius) }, color, stroke)
}

/// `rect(corner, size, color, stroke)`.
pub fn rect(corner: Vec2, size: Vec2, color: i64, stroke: Option<Float>, cx: &mut Cx<'_>) -> Result<(), Error> {
    let corner = corner + Vec2::new(size.x.min(Float::ZERO), size.y.min(Float::ZERO));
    cx.shape(0, Form::Rect { corner: corner.to_f32(), size: size.to_f32().map(f32::abs) }, color, stroke)
}

/// `line(from, to, color, stroke)`.
pub fn line(from: Vec2, to: Vec2, color: i64, stroke: Option<Float>, cx: &mut Cx<'_>) -> Result<(), Error> {
    cx.shape(0, Form::Line { from: from.to_f32(), to: to.to_f32() }, color, Some(stroke.unwrap_or_default()))
}

/// `polygon(points, color, stroke)`.
pub fn polygon(points: Array<Vec2>, color: i64, stroke: Option<Float>, cx: &mut Cx<'_>) -> Result<(), Error> {
    let points: Box<[_]> = points.as_slice().iter().map(|point| point.to_f32()).collect();
    cx.shape(points.len(), Form::Polygon { points }, color, stroke)
}

/// `text(at, text, size, color, align)`.
pub fn text(at: Vec2, text: Str, size: Float, color: i64, align: Option<Float>, cx: &mut Cx<'_>) -> Result<(), Error> {
    let align = align.map_or(0.5, |align| extent(align).min(1.0));
    cx.shape(text.len(), Form::Text { at: at.to_f32(), size: extent(size), align, text }, color, None)
}

/// `layer(number)`.
pub fn layer(number: i64, cx: &mut Cx<'_>) {
    cx.canvas().pen.layer = number.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
}

/// `screen(anchor)`.
pub fn screen(anchor: Vec2, cx: &mut Cx<'_>) {
    cx.canvas().pen.anchor = Some(anchor.to_f32());
}

/// `camera(center, size)`.
pub fn camera(center: Vec2, size: Vec2, cx: &mut Cx<'_>) -> Result<(), Error> {
    if size.x < Float::ZERO || size.y < Float::ZERO || size == Vec2::ZERO {
        return Err(Error::BadArgument);
    }
    cx.canvas().pen.camera = Some(Camera { center: center.to_f32(), size: size.to_f32() });
    Ok(())
}

/// `background(color)`.
pub fn background(color: i64, cx: &mut Cx<'_>) {
    cx.canvas().pen.background = Some(css_color(color) | 0xff);
}

/// `viewer()`.
pub fn viewer(cx: &mut Cx<'_>) -> Client {
    cx.canvas().who.clone()
}

/// `controlled(id)`, or `controlled()` for the object that is being drawn.
pub fn controlled(id: Option<Ref>, cx: &mut Cx<'_>) -> bool {
    let id = id.unwrap_or(cx.running);
    cx.canvas().controls(id)
}

/// `visible(id)`.
pub fn visible(id: Ref, cx: &mut Cx<'_>) -> bool {
    cx.environment.directory.find_alive(id).is_some() && cx.canvas().may_see(id)
}

/// Stands before a read of something that a ghost does not have. Code that a client runs in a frame makes none.
#[inline]
pub fn held(id: Ref, cx: &mut Cx<'_>) -> Result<Ref, Raised> {
    let directory = cx.environment.directory;
    let is_ghost = |handle| matches!(directory.status(handle), Status::Ghost | Status::EndedGhost);
    if cx.environment.horizon.is_some() && directory.find(id).is_some_and(is_ghost) {
        cx.lack(id);
        return Err(Raised::Lacking);
    }
    Ok(id)
}
