//! What the body being written can see, may do and can still afford.

use std::collections::BTreeSet;

use super::Generator;
use super::model::{Abilities, Routine, Storage, Type, Variable};

/// The class being written, as far as it has got.
#[derive(Clone, Default)]
pub struct Class {
    /// The type of `previous`, unless using it could show in which frame the code runs.
    pub previous: Option<Type>,
    pub fields: Vec<Variable>,
    pub constants: Vec<Variable>,
    pub methods: Vec<Routine>,
}

#[derive(Default)]
pub struct Scope {
    pub class: Class,
    pub abilities: Abilities,
    pub result: Type,
    /// The parameters and the locals of the open blocks, outermost first.
    pub locals: Vec<Variable>,
    /// Locals that were found to be needed on the way, and their declarations, which open the body.
    pub hoisted: Vec<(Variable, String)>,
    /// The name of every local of the body, whether in scope or not.
    pub used_names: BTreeSet<String>,
    /// Names that are spoken for until the body ends.
    pub reserved_names: BTreeSet<String>,
    /// The variable that was last read or changed.
    pub recent: Option<Variable>,
    /// How often the present statement may run in one call.
    pub repeats: usize,
    /// The most statements that the body runs in one call, so far.
    pub cost: usize,
    /// The cost beyond which nothing more is called.
    pub budget: usize,
    /// How many more statements to write before blocks stop nesting.
    pub statements_left: usize,
}

impl Scope {
    pub fn can(&self, needs: Abilities) -> bool {
        self.abilities.contains(needs)
    }

    pub fn can_call(&self, routine: &Routine) -> bool {
        self.can(routine.needs) && (routine.cost == 0 || self.cost + routine.cost * self.repeats <= self.budget)
    }

    pub fn can_change(&self, variable: &Variable) -> bool {
        match variable.storage {
            Storage::Mutable => true,
            Storage::Constant => false,
            Storage::Field => self.can(Abilities::WRITE),
        }
    }

    pub fn all_locals(&self) -> impl Iterator<Item = &Variable> {
        self.hoisted.iter().map(|(variable, _)| variable).chain(&self.locals)
    }

    pub fn locals_and_fields(&self) -> impl Iterator<Item = &Variable> {
        self.class.fields.iter().chain(self.all_locals())
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.all_locals().any(|local| local.name == name)
    }
}

impl Generator {
    /// Begins a body or an initialiser in the class being written.
    pub(super) fn enter(&mut self, abilities: Abilities, result: &Type, budget: usize) {
        let class = std::mem::take(&mut self.scope.class);
        self.scope = Scope { class, abilities, result: result.clone(), repeats: 1, budget, ..Scope::default() };
    }

    /// Everything that can be read by name.
    pub(super) fn readable(&self) -> Vec<Variable> {
        let constants = self.declared.constants.iter().chain(&self.scope.class.constants);
        let visible = constants.filter(|constant| !self.scope.has_local(&constant.name));
        visible.chain(self.scope.locals_and_fields()).cloned().collect()
    }

    /// Names a local that is about to be declared, beside others that are. It often takes the name of a field, a
    /// constant or a local that has gone out of scope.
    pub(super) fn name_local(&mut self, beside: &[Variable]) -> String {
        let mut familiar: Vec<String> = self.readable().into_iter().map(|variable| variable.name).collect();
        familiar.retain(|name| !name.contains('.'));
        familiar.extend(self.scope.used_names.iter().cloned());
        let wanted = self.choose(&familiar).filter(|_| self.percent(35));
        let scope = &self.scope;
        let free = |name: &str| {
            !scope.has_local(name)
                && !scope.reserved_names.contains(name)
                && beside.iter().all(|other| other.name != name)
        };
        let name = wanted.filter(|name| free(name)).unwrap_or_else(|| self.names.hiding_local(free));
        self.scope.used_names.insert(name.clone());
        name
    }

    /// Names a local that hides nothing and that no other local of the body is called.
    pub(super) fn reserve_local(&mut self) -> String {
        let name = self.names.plain_local(|name| !self.scope.used_names.contains(name));
        self.scope.used_names.insert(name.clone());
        self.scope.reserved_names.insert(name.clone());
        name
    }

    /// Declares a local at the start of the body.
    pub(super) fn hoist(&mut self, ty: &Type) -> Variable {
        let variable = Variable { name: self.reserve_local(), ty: ty.clone(), storage: Storage::Mutable };
        let declaration = format!("var {} {} = {};", self.spell(ty), variable.name, self.literal(ty).text);
        self.scope.hoisted.push((variable.clone(), declaration));
        variable
    }
}
