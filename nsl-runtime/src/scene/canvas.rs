//! What drawing code works on.

use super::{Camera, Color, Form, Point, Shape, Viewer};
use crate::client::Client;
use crate::id::Ref;

pub(crate) struct Canvas {
    pub who: Client,
    /// In object order.
    controls: Vec<Ref>,
    /// In a whole world, the objects that the viewer is confined to, in object order.
    view: Option<Vec<Ref>>,
    pub shapes: Vec<Shape>,
    pub pen: Pen,
}

/// What the object that is being drawn has set.
#[derive(Default)]
pub(crate) struct Pen {
    pub class_color: Color,
    pub layer: i16,
    pub anchor: Option<Point>,
    pub camera: Option<Camera>,
    pub background: Option<Color>,
}

impl Canvas {
    pub fn new(viewer: &Viewer, view: Option<Vec<Ref>>) -> Canvas {
        let mut controls = viewer.controls.clone();
        controls.sort();
        Canvas { who: viewer.who.clone(), controls, view, shapes: Vec::new(), pen: Pen::default() }
    }

    /// Begins another object.
    pub fn take_up(&mut self, class_color: Color) {
        self.pen = Pen { class_color, ..Pen::default() };
    }

    pub fn add(&mut self, form: Form, color: Color, stroke: Option<f32>) {
        self.shapes.push(Shape { form, color, stroke, layer: self.pen.layer, anchor: self.pen.anchor });
    }

    pub fn controls(&self, id: Ref) -> bool {
        self.controls.binary_search(&id).is_ok()
    }

    pub fn may_see(&self, id: Ref) -> bool {
        self.view.as_ref().is_none_or(|view| view.binary_search(&id).is_ok())
    }
}

/// NSL's `0xTTRRGGBB` has transparency on top, so that six digits are opaque.
pub(crate) fn css_color(color: i64) -> Color {
    (color as u32).rotate_left(8) ^ 0xff
}
