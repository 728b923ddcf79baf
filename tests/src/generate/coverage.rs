//! Makes sure that every form occurs with a suspension in each operand, and records that it did.

use std::collections::BTreeSet;

use super::expressions::Demand;
use super::forms::{FORMS, Form};
use super::model::{Abilities, Parameter, Type};
use super::subjects::{Family, Subject};
use super::{COVERING_SEEDS, Generator};

#[derive(Default)]
pub struct Coverage {
    forms: BTreeSet<(Family, &'static str)>,
    /// A form, and the number of a hole that suspended.
    operands: BTreeSet<(Family, &'static str, usize)>,
}

impl Coverage {
    pub fn note_form(&mut self, form: &Form) {
        self.forms.insert((form.family, form.template));
    }

    pub fn note_suspension(&mut self, form: &Form, hole: usize) {
        self.operands.insert((form.family, form.template, hole));
    }

    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for Form { family, template, holes, .. } in FORMS.iter() {
            if !self.forms.contains(&(*family, template)) {
                gaps.push(format!("{family:?} {template:?} never occurs"));
            }
            for (index, (_, hole)) in holes.iter().enumerate() {
                if hole.is_operand() && !self.operands.contains(&(*family, template, index)) {
                    gaps.push(format!("{family:?} {template:?} never suspends in hole {index}"));
                }
            }
        }
        gaps
    }
}

impl Generator {
    /// This seed's share of the forms, each with a suspension in every operand. The solo takes all that it can,
    /// since its output is checked, and the crowd the rest.
    pub(super) fn drills(&mut self) -> Vec<String> {
        let in_crowd = self.scope.can(Abilities::TIMING);
        let share = FORMS.iter().skip((self.seed % COVERING_SEEDS) as usize).step_by(COVERING_SEEDS as usize);
        let for_crowd = |form: &Form| form.needs.contains(Abilities::TIMING) || form.family == Family::NothingReturned;
        share.filter(|form| for_crowd(form) == in_crowd).filter_map(|form| self.drill(form)).collect()
    }

    fn drill(&mut self, form: &Form) -> Option<String> {
        let abilities = self.scope.abilities;
        self.scope.abilities |= form.needs & Abilities::BREAK;
        let mut subjects = self.subjects_for(form);
        let has_operand = |parameter: &Parameter| !matches!(parameter, Parameter::Depth(_));
        self.prefer(100, &mut subjects, |subject| subject.routine.parameters.iter().any(has_operand));
        let drill = self.choose(&subjects).map(|subject| self.protected(|this| this.drill_with(form, &subject)));
        self.scope.abilities = abilities;
        drill
    }

    fn drill_with(&mut self, form: &Form, subject: &Subject) -> Vec<String> {
        let code = self.fill(form, subject, Demand { suspending: true, ..Demand::depth(0) });
        let shown = |ty: Type| self.scope.can(Abilities::TIMING) || !self.declared.holds_reference(&ty);
        let statement = match form.result.map(|result| shown(subject.resolve(result))) {
            Some(true) => return vec![format!("print({code});")],
            Some(false) => format!("var {} = {code};", self.reserve_local()),
            None if form.needs.contains(Abilities::BREAK) => {
                format!("for {} in 0..2 {{\n{code}\nprint();\n}}", self.reserve_local())
            }
            None => code,
        };
        [statement].into_iter().chain(self.report(3)).collect()
    }
}
