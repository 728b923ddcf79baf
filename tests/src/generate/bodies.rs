//! Writes functions and methods.

use super::expressions::Demand;
use super::forms::Form;
use super::model::{Abilities, Parameter, Routine, Storage, Type, Variable};
use super::subjects::Subject;
use super::{Generator, layout};

/// The ways in which a function returns on every path.
const ENDINGS: &[&str] = &[
    "return $(into T);",
    "return $(into T);",
    "return $T;",
    "if $bool { return $T; } else { return $(into T); }",
    "loop { return $T; }",
    "while true { if $bool or true { return $T; } }",
    "try { return $T; } catch { return $T; }",
    "switch $small { case 0 { return $T; } default { return $T; } }",
    "{ return $T; } $block",
];

/// The ways in which a function calls itself, at most twice.
const RECURSIONS: &[&str] = &[
    "var $(var E) = $name($arguments);",
    "for $counter in 0..2 { $(place E) = $name($arguments); }",
    "try { $(place E) = $name($arguments); } catch $block",
    "if $E == $name($arguments) $block else { return $name($arguments); }",
];

/// How deep a recursive function goes, and how many calls that makes at most.
const RECURSION_DEPTH: usize = 2;
const RECURSION_CALLS: usize = 7;

/// How much a body may hold.
#[derive(Clone, Copy)]
pub struct Size {
    pub statements: usize,
    pub budget: usize,
}

impl Generator {
    /// A name, parameters and a result, chosen at random.
    pub(super) fn signature(&mut self, abilities: Abilities) -> Routine {
        let parameters = (0..self.between(0, 3)).map(|_| {
            let ty = self.common_type();
            if self.percent(30) { Parameter::Inout(ty) } else { Parameter::Value(ty) }
        });
        let parameters = parameters.collect();
        let result = if self.percent(12) { Type::Void } else { self.common_type() };
        Routine {
            name: self.names.global(),
            parameters,
            result,
            needs: abilities | Abilities::LOCALS,
            ..Routine::default()
        }
    }

    /// Leans toward the types that most expressions have, so that calls fit into them.
    pub(super) fn common_type(&mut self) -> Type {
        let common = [Type::Int, Type::Int, Type::Int, Type::Bool, Type::Float, Type::String, Type::Int.array()];
        if self.percent(55) { self.pick(&common) } else { self.pick(&self.declared.palette.clone()) }
    }

    /// Begins a body, and gives the text of its parameters.
    pub(super) fn open(&mut self, routine: &Routine, size: Size) -> String {
        self.enter(routine.needs | Abilities::LOCALS, &routine.result, size.budget);
        self.scope.statements_left = size.statements;
        let parameters = routine.parameters.iter().map(|parameter| {
            let (mark, ty, storage) = match parameter {
                Parameter::Value(ty) => ("", ty, Storage::Constant),
                Parameter::Inout(ty) => ("inout ", ty, Storage::Mutable),
                Parameter::Depth(_) => ("", &Type::Int, Storage::Constant),
            };
            let name = self.name_local(&[]);
            self.scope.locals.push(Variable { name: name.clone(), ty: ty.clone(), storage });
            format!("{mark}{} {name}", self.spell(ty))
        });
        parameters.collect::<Vec<_>>().join(", ")
    }

    /// Ends a body.
    pub(super) fn close(&mut self, statements: Vec<String>) -> String {
        let hoisted: Vec<String> = self.scope.hoisted.drain(..).map(|(_, declaration)| declaration).collect();
        let opening = (!hoisted.is_empty()).then(|| hoisted.join(" "));
        layout::block(&opening.into_iter().chain(statements).collect::<Vec<_>>())
    }

    /// Uses up the statements that the body may hold, protecting the given share of them from exceptions.
    pub(super) fn statements(&mut self, protected_percent: u8) -> Vec<String> {
        let mut statements = Vec::new();
        while self.scope.statements_left > 0 {
            let protected = self.percent(protected_percent);
            statements.push(if protected { self.protected(Self::short_run) } else { self.statement() });
        }
        statements
    }

    fn short_run(&mut self) -> Vec<String> {
        let mut statements: Vec<String> = (0..self.between(1, 2)).map(|_| self.statement()).collect();
        statements.extend(self.report(3).filter(|_| self.percent(60)));
        statements
    }

    /// Writes the text of a routine, and fills in its cost and whether it suspends.
    pub(super) fn define(&mut self, routine: &mut Routine, size: Size) -> String {
        self.define_with(routine, size, |this| {
            let change = this.change_a_field();
            change.into_iter().chain(this.statements(30)).collect()
        })
    }

    pub(super) fn define_with(
        &mut self,
        routine: &mut Routine,
        size: Size,
        code: impl FnOnce(&mut Self) -> Vec<String>,
    ) -> String {
        let suspensions = self.suspensions;
        let parameters = self.open(routine, size);
        let mut statements = code(self);
        statements.extend(self.report(4).filter(|_| self.percent(50)));
        if routine.result != Type::Void {
            let ending = Form::of(self.pick(ENDINGS));
            statements.push(self.fill(&ending, &Subject::of(&routine.result, &Type::Void), Demand::depth(1)));
        }
        routine.cost = self.scope.cost + 1;
        routine.suspends = self.suspensions > suspensions;
        let (doc, result) = (self.doc_comment(), self.spell(&routine.result));
        format!("{doc}{result} {}({parameters}) {}", routine.name, self.close(statements))
    }

    /// A routine that calls itself, directly or by way of a second one, which is part of the text.
    pub(super) fn define_recursive(&mut self, abilities: Abilities, size: Size) -> (Routine, String) {
        let mut routine = self.signature(abilities);
        routine.result = self.common_type();
        routine.parameters.insert(0, Parameter::Depth(RECURSION_DEPTH.to_string()));
        let relay = self.percent(50).then(|| self.names.global());
        let mut inner = Routine { name: relay.clone().unwrap_or_else(|| routine.name.clone()), ..routine.clone() };
        let size = Size { budget: size.budget / RECURSION_CALLS, ..size };
        let mut text = self.define_with(&mut routine, size, |this| {
            let depth = this.scope.locals[0].name.clone();
            inner.parameters[0] = Parameter::Depth(format!("{depth} - 1"));
            let bottom = format!("if {depth} <= 0 {{ return {}; }}", this.literal(&inner.result).text);
            let before = this.statement();
            let recursion = Form::of(this.pick(RECURSIONS));
            let call = this.fill(&recursion, &Subject::calling(&Type::Void, &inner), Demand::depth(1));
            [bottom, before, call].into_iter().chain(this.statements(30)).collect()
        });
        routine.cost *= RECURSION_CALLS;
        if relay.is_some() {
            text += &self.relay(&inner, &routine.name, size);
        }
        (routine, text)
    }

    fn relay(&mut self, relay: &Routine, target: &str, size: Size) -> String {
        let parameters = self.open(relay, size);
        let pass = |local: &Variable| match local.storage {
            Storage::Mutable => format!("inout {}", local.name),
            _ => local.name.clone(),
        };
        let arguments = self.scope.locals.iter().map(pass).collect::<Vec<_>>().join(", ");
        format!("\n{} {}({parameters}) {{ return {target}({arguments}); }}", self.spell(&relay.result), relay.name)
    }

    /// Makes a method that may write fields do so, for its callers to trip over.
    fn change_a_field(&mut self) -> Option<String> {
        let field = self.choose(&self.scope.class.fields.clone()).filter(|_| self.scope.can(Abilities::WRITE))?;
        let value = self.converted(&field.ty, Demand::depth(1)).text;
        Some(format!("this.{} = {value};", field.name))
    }
}
