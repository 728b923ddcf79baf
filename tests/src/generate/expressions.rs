//! Chooses expressions of a wanted type.

use super::expression_forms::SHAPES;
use super::forms::{FORMS, Form};
use super::model::{Abilities, Parameter, Routine, Type};
use super::precedence::Level;
use super::subjects::Subject;
use super::{Generator, Variant};

pub struct Expression {
    pub text: String,
    pub level: Level,
}

impl Expression {
    fn tight(text: String) -> Self {
        Self { text, level: Level::Postfix }
    }
}

/// What is asked of a piece of code, besides its type.
#[derive(Clone, Copy)]
pub struct Demand {
    /// How many more levels of operators may nest.
    pub depth: u8,
    /// It must suspend; for a form, in every operand.
    pub suspending: bool,
    /// It is a tangle of operators, with no call in between to keep them apart.
    pub tangled: bool,
}

impl Demand {
    pub fn depth(depth: u8) -> Self {
        Self { depth, suspending: false, tangled: false }
    }

    pub fn tangle() -> Self {
        Self { tangled: true, ..Self::depth(3) }
    }

    fn inner(self) -> Self {
        Self { tangled: self.tangled, ..Self::depth(self.depth.saturating_sub(1)) }
    }
}

impl Generator {
    /// An expression of exactly this type.
    pub(super) fn exact(&mut self, ty: &Type, demand: Demand) -> Expression {
        let expression = self.unslowed(ty, demand);
        self.maybe_slow(ty, expression, demand)
    }

    /// An expression that converts to this type.
    pub(super) fn converted(&mut self, ty: &Type, demand: Demand) -> Expression {
        let mut narrower = self.declared.palette.clone();
        narrower.retain(|from| self.declared.widens(from, ty));
        if let Some(from) = self.choose(&narrower).filter(|_| self.percent(35)) {
            return self.exact(&from, demand);
        }
        match ty {
            _ if demand.suspending || !self.percent(12) => self.exact(ty, demand),
            Type::Reference(_) | Type::Client if self.percent(30) => Expression::tight("null".to_owned()),
            Type::Array(_) if self.percent(20) => Expression::tight("[]".to_owned()),
            Type::Array(element) => {
                let [first, second] = [(); 2].map(|()| self.converted(element, demand.inner()).text);
                Expression::tight(format!("[{first}, {second},]"))
            }
            _ => self.exact(ty, demand),
        }
    }

    pub(super) fn printable(&mut self, demand: Demand) -> Expression {
        let timeless = !self.scope.can(Abilities::TIMING);
        let types = self.declared.palette.iter().filter(|ty| !(timeless && self.declared.holds_reference(ty)));
        let subjects = types.map(|ty| Subject::of(ty, ty)).collect();
        let ty = self.choose_subject(subjects).filter(|_| self.percent(65)).map(|subject| subject.whole);
        let ty = ty.unwrap_or_else(|| self.pick(&[Type::Int, Type::Int, Type::Float, Type::Bool]));
        self.exact(&ty, demand)
    }

    pub(super) fn shape(&mut self, name: &str, demand: Demand) -> Expression {
        let (_, ty, templates) = SHAPES.iter().find(|(shape, ..)| *shape == name).expect("the shape is listed");
        let mut templates = templates.to_vec();
        self.prefer(if demand.depth == 0 { 100 } else { 30 }, &mut templates, |template| !template.contains('$'));
        let form = Form::of(self.pick(&templates));
        let subject = Subject::default();
        let expression = Expression { text: self.fill(&form, &subject, demand.inner()), level: form.level };
        self.maybe_slow(&subject.resolve(ty), expression, demand)
    }

    pub(super) fn key(&mut self, ty: &Type, demand: Demand) -> Expression {
        if demand.depth > 0 && self.percent(12) {
            return self.exact(ty, Demand { depth: demand.depth - 1, ..demand });
        }
        self.maybe_slow(ty, Expression::tight(self.usual_key(ty)), demand)
    }

    pub(super) fn arguments(&mut self, routine: &Routine, demand: Demand) -> String {
        let mut changed = Vec::new();
        let arguments = routine.parameters.iter().map(|parameter| match parameter {
            Parameter::Value(ty) => self.converted(ty, demand).text,
            Parameter::Depth(argument) => argument.clone(),
            Parameter::Inout(ty) => {
                let place = self.place(ty, demand, &changed);
                changed.push(place.root.name.clone());
                format!("inout {}", self.spell_path(&place, demand))
            }
        });
        arguments.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn charge(&mut self, routine: &Routine) {
        self.scope.cost += routine.cost * self.scope.repeats;
        self.suspensions += usize::from(routine.suspends);
    }

    /// The text of an operand, in parentheses if it holds together less tightly than its place asks.
    pub(super) fn operand(&self, expression: Expression, least: Level) -> String {
        let always = self.variant == Variant::Straight && least > Level::Conditional;
        // Two minus signs in a row would be one token.
        let doubled = least == Level::Prefix && expression.text.starts_with('-');
        let needed = expression.level < least || doubled || (always && expression.level < Level::Postfix);
        if needed { format!("({})", expression.text) } else { expression.text }
    }

    /// Tries forms by their weights until one has a subject that is wanted.
    pub(super) fn choose_form(
        &mut self,
        forms: &[&'static Form],
        wanted: impl Fn(&Form, &Subject) -> bool,
    ) -> Option<(&'static Form, Subject)> {
        const ATTEMPTS: usize = 12;
        let weighted: Vec<&Form> = forms.iter().flat_map(|form| std::iter::repeat_n(*form, form.weight)).collect();
        (0..ATTEMPTS).find_map(|_| {
            let form = self.choose(&weighted)?;
            let mut subjects = self.subjects_for(form);
            subjects.retain(|subject| wanted(form, subject));
            Some((form, self.choose_subject(subjects)?))
        })
    }

    fn unslowed(&mut self, ty: &Type, demand: Demand) -> Expression {
        if demand.depth > 0 && self.percent(if demand.tangled { 90 } else { 70 }) {
            let may_give = |result: &str| Type::built_in(result).is_none_or(|fixed| fixed == *ty);
            let mut forms: Vec<&Form> = FORMS.iter().filter(|form| form.result.is_some_and(may_give)).collect();
            forms.retain(|form| !demand.tangled || form.is_scalar_operator());
            let gives = |form: &Form, subject: &Subject| form.result.is_some_and(|word| subject.resolve(word) == *ty);
            if let Some((form, subject)) = self.choose_form(&forms, gives) {
                let expression = Expression { text: self.fill(form, &subject, demand.inner()), level: form.level };
                return self.set_apart(ty, expression);
            }
        }
        let by_name = self.percent(if matches!(ty, Type::Int | Type::Float | Type::Bool) { 65 } else { 90 });
        let variable = if by_name { self.read(ty, Demand::depth(demand.depth)) } else { None };
        variable.map_or_else(|| self.literal(ty), Expression::tight)
    }

    /// In the straight variant, passes what an operator gives through a function, so that the generated Rust depends
    /// on no precedence either. The function's name is in no pool, since drawing one would change later choices.
    fn set_apart(&mut self, ty: &Type, expression: Expression) -> Expression {
        let scalar = matches!(ty, Type::Bool | Type::Int | Type::Float);
        if self.variant == Variant::Suspending || !scalar || expression.level == Level::Postfix {
            return expression;
        }
        let spelled = self.declared.spell(ty);
        let declaration = format!("{spelled} apart_{spelled}({spelled} given) {{ return given; }}");
        if !self.items.contains(&declaration) {
            self.items.push(declaration);
        }
        Expression::tight(format!("apart_{spelled}({})", expression.text))
    }

    fn maybe_slow(&mut self, ty: &Type, expression: Expression, demand: Demand) -> Expression {
        if demand.suspending || (self.scope.can(Abilities::SUSPEND) && !demand.tangled && self.percent(9)) {
            return Expression::tight(self.slowly(ty, &expression.text));
        }
        expression
    }
}
