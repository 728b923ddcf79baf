//! The types and values of constants, params and fields.
//!
//! A type that is not written comes from the value, which may use another such constant or field. The value
//! is then checked once to learn what it needs, and again after those. A list takes the place of recursion.

use std::collections::HashMap;

use super::{Checker, Context, Site};
use crate::diagnostics::Code;
use crate::program::{Expr, Literal, Type};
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
        } else if let Some(&Literal::Int(rate)) = self.fold(&fps.value).as_deref()
            && !FRAME_RATES.contains(&rate)
        {
            let message = format!("`FPS` is {rate}, but must be from {} to {}", FRAME_RATES.start(), FRAME_RATES.end());
            self.report(mistake(fps.value.span, message));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, checked, error_codes};

    #[test]
    fn types_are_inferred_in_any_order() {
        assert_marked(
            "
            const AREA = SIDE * C.SCALE;
            const SIDE = 2;
            const int WHOLE = AREA; // E0301: found `float`
            class C {
                const SCALE = SIDE * 0.5;
                var total = count + new D().size + unknown; // E0201
                var count = 1;
            }
            class D { public var size = AREA; }
            const A = B;
            const B = A + 1; // E0308
            ",
        );
    }

    #[test]
    fn long_chains_need_no_stack() {
        let links: String =
            (0..5_000).map(|n| format!("const C{n} = C{m} + 1; type T{n} = T{m};", m = n + 1)).collect();
        let source =
            format!("{links} const C5000 = 0; type T5000 = int; void f(T0 n) {{ switch n {{ case C0, 5000 {{ }} }} }}");
        assert_eq!(error_codes(&source), ["E0334"]);
    }

    #[test]
    fn constants_have_no_object() {
        assert_marked(
            r#"
            class C {
                var int size = total() + this.other, other;
                var C me = previous;
                const int A = size; // E0316: a constant cannot use `size`
                const int B = total(); // E0316
                transient var C cached = previous; // E0316
                transient var int fine = N + this_one();
                const int N = 1;
                int total() { return 1; }
            }
            int this_one() { return 1; }
            struct S { int n = "one"; } // E0301
            "#,
        );
    }

    #[test]
    fn params_are_simple() {
        assert_marked(
            r#"
            param bool A = true, int B = 1, float C = 1, string D = "";
            param int[] E = []; // E0309
            "#,
        );
    }

    #[test]
    fn the_frame_rate_is_an_int_in_range() {
        for fine in ["", "param int FPS = 1;", "const int FPS = 10 * 100;", "int FPS() { return 0; }"] {
            assert_eq!(error_codes(fine), [""; 0], "{fine}");
        }
        for wrong in ["param int FPS = 0;", "const int N = 1000; const int FPS = N + 1;", "const float FPS = 60;"] {
            assert_eq!(error_codes(wrong), ["E0310"], "{wrong}");
        }
        let program = checked("param int FPS = 50;").program;
        assert_eq!(
            (program.constants.len(), program.constants[program.fps].name.origin),
            (1, crate::program::Origin::Program)
        );
    }
}
