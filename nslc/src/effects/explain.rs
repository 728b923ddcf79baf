//! Puts units, effects and chains of calls into words.

use super::graph::{Action, Effect, Graph, Site, UnitId, UnitKind};
use super::infer::Property;
use crate::diagnostics::Diagnostic;
use crate::program::{ClassId, Name, Program};

/// A longer chain is shown by its start and its end.
pub(super) const STEPS_SHOWN: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Explainer<'a> {
    pub program: &'a Program,
    pub graph: &'a Graph,
}

impl Explainer<'_> {
    /// The unit, as the subject or object of a sentence.
    pub fn unit(&self, unit: UnitId) -> String {
        let Self { program, graph } = self;
        let member = |owner: &Name, name: &Name| format!("`{}.{}`", owner.text, name.text);
        let scoped = |class: Option<ClassId>, name: &Name| match class {
            Some(class) => member(&program.classes[class].name, name),
            None => format!("`{}`", name.text),
        };
        match graph.units[unit].kind {
            UnitKind::Function(id) => scoped(program.functions[id].class, &program.functions[id].name),
            UnitKind::Constant(id) => scoped(program.constants[id].class, &program.constants[id].name),
            UnitKind::Signature(id, at) => {
                member(&program.interfaces[id].name, &program.interfaces[id].methods[at].name)
            }
            UnitKind::RecordInitialiser(id, at) => {
                format!(
                    "the initialiser of {}",
                    member(&program.records[id].name, &program.records[id].fields[at].name)
                )
            }
            UnitKind::TransientInitialiser(id, at) => {
                format!("the initialiser of {}", scoped(Some(id), &program.classes[id].fields[at].name))
            }
            UnitKind::Birth(id) => format!("a field initialiser of `{}`", program.classes[id].name.text),
            UnitKind::RecordTail => "a record's default".to_owned(),
            UnitKind::Roots => "a top-level `new`".to_owned(),
        }
    }

    /// What `unit` does at `site`, as the rest of a sentence about it.
    pub fn deed(&self, unit: UnitId, site: Site) -> String {
        let effect = match site.action {
            Action::Use(_, target) if matches!(self.graph.units[unit].kind, UnitKind::Signature(..)) => {
                return format!("is implemented by {}", self.unit(target));
            }
            Action::Use(_, target) => return format!("calls {}", self.unit(target)),
            Action::Effect(effect) => effect,
        };
        let field = |place: usize| {
            let class = self.graph.units[unit].class.expect("only code in a class has own fields");
            &self.program.classes[class].fields[place].name.text
        };
        let words = match effect {
            Effect::Write(place) => return format!("changes the field `{}`", field(place)),
            Effect::Private(place) => return format!("uses the private field `{}`", field(place)),
            Effect::New(class) => return format!("creates an object of `{}`", self.program.classes[class].name.text),
            Effect::Suspend => "suspends",
            Effect::Receive => "receives messages",
            Effect::Quit => "quits",
            Effect::Watch => "calls `watch`",
            Effect::Player => "calls a function for players",
            Effect::Previous => "uses `previous`",
            Effect::Send => "sends a message",
            Effect::Emit => "emits an event",
            Effect::EmitTo => "emits an event to one client",
            Effect::Print => "prints",
            Effect::Random => "draws a random number",
            Effect::Frame => "reads the frame number",
            Effect::Draw => "calls a function for drawing",
            Effect::Region => "reads the region's name",
        };
        words.to_owned()
    }

    /// The effect that, in the end, gives `unit` the property.
    pub fn reason(&self, property: &Property, unit: UnitId) -> String {
        let origin = property.cause(unit).origin;
        self.deed(origin, property.cause(origin).first)
    }

    /// Points at each call on the way from `unit` to the effect that gives it the property.
    pub fn chain(&self, mut diagnostic: Diagnostic, property: &Property, mut unit: UnitId) -> Diagnostic {
        let step = |diagnostic: Diagnostic, unit| {
            let site = property.cause(unit).first;
            diagnostic.secondary(site.span, format!("{} {}", self.unit(unit), self.deed(unit, site)))
        };
        let mut route = vec![self.unit(unit)];
        for _ in 0..STEPS_SHOWN {
            let Action::Use(_, next) = property.cause(unit).first.action else { break };
            diagnostic = step(diagnostic, unit);
            unit = next;
            route.push(self.unit(unit));
        }
        let rest = property.cause(unit);
        if rest.calls > 1 {
            route.push(format!("({} more)", rest.calls - 1));
        }
        if rest.calls > 0 {
            route.push(self.unit(rest.origin));
        }
        diagnostic = step(diagnostic, rest.origin);
        if route.len() > 1 {
            diagnostic.note(format!("the chain of calls is {}", route.join(" -> ")))
        } else {
            diagnostic
        }
    }
}
