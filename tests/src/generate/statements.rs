//! Chooses statements, and fills the holes of templates.

use super::expressions::Demand;
use super::forms::{FORMS, Form, Hole};
use super::model::{Abilities, Role, Storage, Type, Variable};
use super::statement_forms::MOST_REPEATS;
use super::subjects::Subject;
use super::{Generator, layout};

/// The locals that a template has named and that are not yet in scope.
#[derive(Default)]
struct Pending {
    declared: Vec<Variable>,
    bound: Vec<Variable>,
    counter: Option<String>,
}

impl Generator {
    pub(super) fn statement(&mut self) -> String {
        let may_nest = self.scope.statements_left > 1;
        self.scope.statements_left = self.scope.statements_left.saturating_sub(1);
        self.scope.cost += self.scope.repeats;
        let flat = |form: &Form| !form.holes.iter().any(|(_, hole)| hole.is_block());
        let forms: Vec<&Form> = FORMS.iter().filter(|form| form.result.is_none() && (may_nest || flat(form))).collect();
        let Some((form, subject)) = self.choose_form(&forms, |_, _| true) else {
            return layout::block(&[]);
        };
        let depth = self.pick(&[1, 1, 1, 2]);
        self.fill(form, &subject, Demand::depth(depth))
    }

    /// Keeps an exception in some code from ending the body. What the code declares goes out of scope.
    pub(super) fn protected(&mut self, code: impl FnOnce(&mut Self) -> Vec<String>) -> String {
        let outer = self.scope.locals.len();
        let statements = code(self);
        self.scope.locals.truncate(outer);
        let report = self.scope.can(Abilities::EFFECTS).then(|| format!("print(\"caught\", {});", self.between(0, 99)));
        format!("try {} catch {}", layout::block(&statements), layout::block(report.as_slice()))
    }

    /// Prints the newest variables, so that a wrong value shows.
    pub(super) fn report(&mut self, most: usize) -> Option<String> {
        self.scope.can(Abilities::EFFECTS).then(|| format!("print({});", self.printable_variables(most)))
    }

    pub(super) fn spell(&mut self, ty: &Type) -> String {
        match self.declared.alias.clone() {
            Some((alias, aliased)) if aliased == *ty && self.percent(50) => alias,
            _ => self.declared.spell(ty),
        }
    }

    pub(super) fn fill(&mut self, form: &Form, subject: &Subject, demand: Demand) -> String {
        self.charge(&subject.routine);
        self.coverage.note_form(form);
        let repeats = self.scope.repeats;
        // The header of a loop may run as often as its body.
        if form.holes.iter().any(|(_, hole)| matches!(hole, Hole::Body | Hole::Guarded)) {
            self.scope.repeats *= MOST_REPEATS;
        }
        let mut pending = Pending::default();
        let mut text = String::new();
        for (index, (before, _)) in form.holes.iter().enumerate() {
            let suspensions = self.suspensions;
            text += before;
            text += &self.fill_hole(form, index, subject, demand, &mut pending);
            if self.suspensions > suspensions {
                self.coverage.note_suspension(form, index);
            }
        }
        self.suspensions += usize::from(form.suspends());
        self.scope.repeats = repeats;
        self.scope.locals.append(&mut pending.declared);
        text + form.ending
    }

    fn fill_hole(
        &mut self,
        form: &Form,
        index: usize,
        subject: &Subject,
        demand: Demand,
        pending: &mut Pending,
    ) -> String {
        let hole = form.holes[index].1;
        let expression = match hole {
            Hole::Exact(ty) => self.exact(&subject.resolve(ty), demand),
            Hole::Into(ty) => self.converted(&subject.resolve(ty), demand),
            Hole::Tangle(ty) => self.exact(&subject.resolve(ty), Demand::tangle()),
            Hole::Key(ty) => self.key(&subject.resolve(ty), demand),
            Hole::Shape(name) => self.shape(name, demand),
            Hole::Printable => self.printable(demand),
            Hole::Place(ty) => {
                let place = self.place(&subject.resolve(ty), demand, &[]);
                return self.spell_path(&place, demand);
            }
            Hole::Arguments => return self.arguments(&subject.routine, demand),
            Hole::Block | Hole::Body | Hole::Guarded => return self.block(hole, demand, pending),
            Hole::Type(ty) => return self.spell(&subject.resolve(ty)),
            Hole::Name => return subject.routine.name.clone(),
            Hole::Member(number) => return self.case_label(number.parse().expect("members are numbered")),
            Hole::Var(ty) => return self.declare(subject.resolve(ty), Storage::Mutable, pending),
            Hole::Const(ty) => return self.declare(subject.resolve(ty), Storage::Constant, pending),
            Hole::Bind(ty) => return self.bind(subject.resolve(ty), pending),
            Hole::Counter => return pending.counter.get_or_insert_with(|| self.reserve_local()).clone(),
            Hole::Variables => return self.printable_variables(2),
            Hole::Mail => return self.mail(),
            Hole::Pause => return self.pause().to_owned(),
            Hole::Helper(helper, ty) => return self.helper(helper, &subject.resolve(ty)),
        };
        self.operand(expression, form.level_for(index))
    }

    /// The names of all that can be received.
    pub(super) fn mail(&self) -> String {
        let types = self.declared.records_with(&[Role::Message, Role::Notice]);
        types.iter().map(|ty| self.declared.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    fn case_label(&mut self, number: usize) -> String {
        let member = self.declared.enum_members[number].clone();
        if self.percent(50) { member } else { format!("{}.{member}", self.declared.enum_name) }
    }

    fn declare(&mut self, ty: Type, storage: Storage, pending: &mut Pending) -> String {
        self.scope.locals.append(&mut pending.declared);
        let name = self.name_local(&[]);
        pending.declared.push(Variable { name: name.clone(), ty, storage });
        name
    }

    fn bind(&mut self, ty: Type, pending: &mut Pending) -> String {
        let name = self.name_local(&pending.bound);
        pending.bound.push(Variable { name: name.clone(), ty, storage: Storage::Constant });
        name
    }

    fn block(&mut self, hole: Hole, demand: Demand, pending: &mut Pending) -> String {
        let (outer, abilities) = (self.scope.locals.len(), self.scope.abilities);
        let mut statements = Vec::new();
        if let Some(counter) = &pending.counter {
            self.scope.locals.push(Variable { name: counter.clone(), ty: Type::Int, storage: Storage::Constant });
            if matches!(hole, Hole::Guarded) {
                statements.push(format!("{counter}++; if {counter} > {MOST_REPEATS} {{ break; }}"));
            }
        }
        self.scope.locals.append(&mut pending.bound);
        if !matches!(hole, Hole::Block) {
            self.scope.abilities |= Abilities::BREAK;
        }
        let count = self.pick(&[0, 1, 1, 1, 2, 2, 3]).min(self.scope.statements_left.max(1));
        statements.extend((0..count).map(|_| self.statement()));
        if demand.suspending {
            self.suspensions += 1;
            statements.insert(self.between(0, statements.len() as u32), self.pause().to_owned());
        }
        if self.percent(if self.scope.locals.len() > outer { 75 } else { 35 }) {
            statements.extend(self.report(3));
        }
        self.scope.locals.truncate(outer);
        self.scope.abilities = abilities;
        layout::block(&statements)
    }
}
