//! A scene as a page gets it.

use std::fmt::Display;

use super::{Form, Scene, Shape};
use crate::output::Cause;

const HAS_CAMERA: u32 = 1;
const HAS_BACKGROUND: u32 = 2;
const IS_CONTROLLED: u32 = 1 << 16;
const HAS_STROKE: u32 = 1 << 8;
const HAS_ANCHOR: u32 = 1 << 9;

impl Scene {
    /// Little-endian words of 32 bits, for a `Uint32Array` and a `Float32Array` over one buffer. *Italics* are floats.
    ///
    /// | part | words |
    /// | --- | --- |
    /// | scene | frame (low, high); flags (1 camera, 2 background); *center x, y, size x, y*; background; count, objects; count, problems |
    /// | object | identifier (low, high), as NSL prints it; class + 65,536 if it is controlled; count, shapes |
    /// | shape | kind + 256 with a stroke + 512 with an anchor + (layer << 16); colour; *stroke* and *anchor x, y* if it has them; form |
    /// | 0, dot | *x, y* |
    /// | 1, circle | *x, y, radius* |
    /// | 2, rectangle | *x, y, width, height* |
    /// | 3, line | *x, y, x, y* |
    /// | 4, polygon | count, *x, y* of each point |
    /// | 5, text | *x, y, size, align*; string |
    /// | problem | a string from [`Scene::problems`] |
    /// | string | the number of bytes; UTF-8, padded to a whole word |
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Words(Vec::with_capacity(64 + 16 * self.objects.len() + 24 * self.shapes.len()));
        out.long(self.frame);
        out.word(flag(HAS_CAMERA, self.camera.is_some()) | flag(HAS_BACKGROUND, self.background.is_some()));
        out.floats(self.camera.map_or([[0.0; 2]; 2], |camera| [camera.center, camera.size]).as_flattened());
        out.word(self.background.unwrap_or(0));
        out.count(self.objects.len());
        for object in &self.objects {
            out.long(object.id.tag());
            out.word(u32::from(object.id.class()) | flag(IS_CONTROLLED, object.is_controlled));
            out.count(object.shapes.len());
            self.shapes_of(object).iter().for_each(|shape| out.shape(shape));
        }
        let problems = self.problems();
        out.count(problems.len());
        problems.iter().for_each(|problem| out.string(problem));
        out.0
    }

    /// Why objects are not drawn, for the author. A text stays the same from frame to frame while its cause does.
    pub fn problems(&self) -> Vec<String> {
        let faults = self.faults.iter().map(|(fault, _)| {
            let place = fault.stack.first().map(|place| format!(" in {place}")).unwrap_or_default();
            let cause =
                if let Cause::StepLimit(_) = fault.cause { &"too many steps" } else { &fault.cause as &dyn Display };
            format!("an object of {} is not drawn: {cause}{place}", fault.class.unwrap_or_default())
        });
        let lacking = (self.lacking.iter())
            .map(|(class, _)| format!("an object of {class} is not drawn: it reads one that is outside the view"));
        faults.chain(lacking).collect()
    }
}

fn flag(bit: u32, is_set: bool) -> u32 {
    if is_set { bit } else { 0 }
}

struct Words(Vec<u8>);

impl Words {
    fn word(&mut self, word: u32) {
        self.0.extend_from_slice(&word.to_le_bytes());
    }

    fn long(&mut self, long: u64) {
        self.0.extend_from_slice(&long.to_le_bytes());
    }

    fn count(&mut self, count: usize) {
        self.word(count as u32);
    }

    fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.word(float.to_bits()));
    }

    fn string(&mut self, text: &str) {
        self.count(text.len());
        self.0.extend_from_slice(text.as_bytes());
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    fn shape(&mut self, Shape { form, color, stroke, layer, anchor }: &Shape) {
        let kind = match form {
            Form::Dot { .. } => 0,
            Form::Circle { .. } => 1,
            Form::Rect { .. } => 2,
            Form::Line { .. } => 3,
            Form::Polygon { .. } => 4,
            Form::Text { .. } => 5,
        };
        let flags = flag(HAS_STROKE, stroke.is_some()) | flag(HAS_ANCHOR, anchor.is_some());
        self.word(kind | flags | u32::from(layer.cast_unsigned()) << 16);
        self.word(*color);
        self.floats(stroke.as_slice());
        self.floats(anchor.as_slice().as_flattened());
        match form {
            Form::Dot { at } => self.floats(at),
            &Form::Circle { center: [x, y], radius } => self.floats(&[x, y, radius]),
            &Form::Rect { corner: a, size: b } | &Form::Line { from: a, to: b } => self.floats([a, b].as_flattened()),
            Form::Polygon { points } => {
                self.count(points.len());
                self.floats(points.as_flattened());
            }
            &Form::Text { at: [x, y], size, align, ref text } => {
                self.floats(&[x, y, size, align]);
                self.string(text);
            }
        }
    }
}
