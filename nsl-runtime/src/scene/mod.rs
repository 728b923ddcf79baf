//! What a viewer shows of one frame, and the standard inputs that it sends back.
//!
//! [`draw`] runs the `draw` blocks of a world and leaves the world as it was. [`Scene::to_bytes`] packs the result for
//! a page, and [`Controls`] turns that page's keys and pointer into inputs.

mod bytes;
pub(crate) mod canvas;
mod controls;
mod paint;

use std::ops::Range;

use nsl_std::Str;

pub use self::controls::{Controls, Gesture};
pub use self::paint::{Viewer, class_colors, draw, draw_client, draw_region};
use crate::id::Ref;
use crate::output::Fault;

/// `x` grows to the right, and `y` downwards.
pub type Point = [f32; 2];

/// `0xRRGGBBAA`, as CSS writes it.
pub type Color = u32;

/// One drawn frame.
///
/// It is painted by rising layer, first the shapes in the world and then those on the screen, and otherwise in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The number of the frame.
    pub frame: u64,
    /// With none, the viewer chooses what to show.
    pub camera: Option<Camera>,
    /// With none, the viewer chooses.
    pub background: Option<Color>,
    /// The objects that drew a shape, in object order.
    pub objects: Vec<Drawn>,
    /// The shapes of all of them, each object's in the order in which it drew them.
    pub shapes: Vec<Shape>,
    /// For each class whose drawing faulted, the first fault and how many there were.
    pub faults: Vec<(Fault, usize)>,
    /// For each class with objects that read something that the viewer lacks, its name and how many there were.
    pub lacking: Vec<(&'static str, usize)>,
}

/// A rectangle of the world, which the viewer shows whole, in the middle of its window and as large as it fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Its middle.
    pub center: Point,
    /// Its width and height. Neither is negative, and at most one is 0.
    pub size: Point,
}

/// An object in a scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawn {
    /// Its [class](Ref::class) is a place in the schema's classes.
    pub id: Ref,
    /// Whether the viewer controls it.
    pub is_controlled: bool,
    /// Its part of [`Scene::shapes`].
    pub shapes: Range<usize>,
}

/// Something to paint.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Where it is, and how large.
    pub form: Form,
    /// Of its inside, or of its outline.
    pub color: Color,
    /// The width of a line or an outline, which is painted at least a pixel wide. With none, the shape is filled.
    pub stroke: Option<f32>,
    /// Higher ones cover lower ones.
    pub layer: i16,
    /// If it is on the screen, its units are CSS pixels and this is its origin: from `[0, 0]`, the top left corner of
    /// the window, to `[1, 1]`.
    pub anchor: Option<Point>,
}

/// The geometry of a shape. No radius or size is negative.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are named for what they are")]
pub enum Form {
    /// A disc of a few pixels, whatever the camera shows.
    Dot { at: Point },
    /// A disc or a ring.
    Circle { center: Point, radius: f32 },
    /// The corner is the top left one.
    Rect { corner: Point, size: Point },
    /// It always has a stroke.
    Line { from: Point, to: Point },
    /// A closed path.
    Polygon { points: Box<[Point]> },
    /// One line, with a font size of `size`. `at` is halfway up, and `align` of the way from its left end to its right.
    Text { at: Point, size: f32, align: f32, text: Str },
}

impl Scene {
    /// The shapes of one of its objects.
    pub fn shapes_of(&self, object: &Drawn) -> &[Shape] {
        &self.shapes[object.shapes.clone()]
    }
}
