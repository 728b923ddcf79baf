//! The types and values of constants, params and fields.
//!
//! A type that is not written comes from the value, which may use another such constant or field. The value
//! is then checked once to learn what it needs, and again after those. A list takes the place of recursion.

use std::collections::HashMap;

use super::fold::Known;
use super::{Checker, Context, Site};
use crate::diagnostics::Code;
use crate::program::{Expr, Type};
use crate::resolve::{Declarations, Slot};
use crate::source::Span;
use crate::syntax::ast;

const INFERENCE_CYCLE: Code = Code::new("E0308", "value depends on itself");
const PARAM_TYPE: Code = Code::new("E0309", "param of a type that the host cannot set");
const FRAME_RATE: Code = Code::new("E0310", "bad frame rate");

const FRAME_RATES: std::ops::RangeInclusive<i64> = 1..=1000;

#[derive(Default)]
pub(super) struct Inference {
    /// The slots that have no type yet.
    open: HashMap<Slot, Progress>,
    /// Those of them that the value being checked has used.
    needed: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Untried,
    Started,
}

impl Checker<'_> {
    pub(super) fn check_initialisers(&mut self, declarations: &Declarations) {
        let mut inferred = HashMap::new();
        let mut last = Type::Error;
        for &(slot, variable) in &declarations.variables {
            match (self.variable_type(variable, &mut last), &variable.value) {
                (Some(ty), _) => *self.slot_type_mut(slot) = ty,
                (None, Some(value)) => {
                    inferred.insert(slot, value);
                    self.inference.open.insert(slot, Progress::Untried);
                }
                (None, None) => {}
            }
        }
        for (slot, _) in &declarations.variables {
            self.infer(*slot, &inferred);
        }
        for &(slot, variable) in &declarations.variables {
            if let Some(value) = variable.value.as_ref().filter(|_| !inferred.contains_key(&slot)) {
                self.enter_initialiser(slot);
                let ty = self.slot_type_mut(slot).clone();
                let value = self.expect(value, &ty);
                self.store(slot, value);
            }
        }
        self.check_record_initialisers(declarations);
        self.check_params();
    }

    fn infer(&mut self, first: Slot, values: &HashMap<Slot, &ast::Expr>) {
        let mut waiting = vec![first];
        while let Some(slot) = waiting.pop() {
            let Some(progress) = self.inference.open.get_mut(&slot) else { continue };
            *progress = Progress::Started;
            let reported = self.diagnostics.len();
            self.enter_initialiser(slot);
            let value = self.inferred(values[&slot]);
            if self.inference.needed.is_empty() {
                self.inference.open.remove(&slot);
                *self.slot_type_mut(slot) = value.ty.clone();
                self.store(slot, value);
            } else {
                self.diagnostics.truncate(reported);
                waiting.push(slot);
                waiting.append(&mut self.inference.needed);
            }
        }
    }

    /// The type of a constant or field that is used under `name`, or `None` if it has none yet.
    pub(super) fn slot_type(&mut self, slot: Slot, name: &ast::Name) -> Option<Type> {
        match self.inference.open.get(&slot) {
            None => return Some(self.slot_type_mut(slot).clone()),
            Some(Progress::Untried) => self.inference.needed.push(slot),
            Some(Progress::Started) => {
                self.report(INFERENCE_CYCLE.at(name.span, format!("the value of `{}` depends on itself", name.text)));
            }
        }
        None
    }

    fn slot_type_mut(&mut self, slot: Slot) -> &mut Type {
        match slot {
            Slot::Constant(constant) => &mut self.program.constants[constant].ty,
            Slot::ClassField(class, place) => &mut self.program.classes[class].fields[place].ty,
            Slot::InterfaceField(interface, place) => &mut self.program.interfaces[interface].fields[place].ty,
        }
    }

    fn store(&mut self, slot: Slot, value: Expr) {
        match slot {
            Slot::Constant(constant) => self.program.constants[constant].value = value,
            Slot::ClassField(class, place) => self.program.classes[class].fields[place].initialiser = Some(value),
            Slot::InterfaceField(..) => {}
        }
    }

    fn enter_initialiser(&mut self, slot: Slot) {
        self.context = match slot {
            Slot::Constant(constant) => Context::new(Site::Constant, self.program.constants[constant].class),
            Slot::ClassField(class, place) => {
                let transient = self.program.classes[class].fields[place].transient;
                Context::new(if transient { Site::Constant } else { Site::Object }, Some(class))
            }
            Slot::InterfaceField(..) => Context::new(Site::Constant, None),
        };
    }

    fn check_params(&mut self) {
        for (id, param) in self.program.constants.iter() {
            let settable = matches!(param.ty, Type::Bool | Type::Int | Type::Float | Type::String | Type::Error);
            if param.is_param && !settable && id != self.program.fps {
                let message =
                    format!("a param is a `bool`, `int`, `float` or `string`, not `{}`", self.describe(&param.ty));
                let mistake = PARAM_TYPE.at(param.name.span, message);
                self.diagnostics.push(mistake.hint("make it a `const`, built from params of those types"));
            }
        }
    }

    pub(super) fn check_frame_rate(&mut self) {
        let fps = &self.program.constants[self.program.fps];
        let mistake = |span: Span, message: String| FRAME_RATE.at(span, message).note("`FPS` sets the frame rate");
        if !matches!(fps.ty, Type::Int | Type::Error) {
            self.report(mistake(fps.name.span, format!("`FPS` is an `int`, not `{}`", self.describe(&fps.ty))));
        } else if let Some(Known::Int(rate)) = self.fold(&fps.value)
            && !FRAME_RATES.contains(&rate)
        {
            let message = format!("`FPS` is {rate}, but must be from {} to {}", FRAME_RATES.start(), FRAME_RATES.end());
            self.report(mistake(fps.value.span, message));
        }
    }
}
