//! Variables and their parts, to read or to change.

use super::Generator;
use super::expressions::Demand;
use super::model::{Abilities, Storage, Type, Variable};

#[derive(Clone)]
enum Step {
    Part(String),
    Element,
    Entry(Type),
}

/// A variable, and the way from it to one of its parts.
#[derive(Clone)]
pub struct Path {
    pub root: Variable,
    steps: Vec<Step>,
}

impl Path {
    fn has_index(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step, Step::Part(_)))
    }
}

impl Generator {
    /// Something of this type to read, if there is any.
    pub(super) fn read(&mut self, ty: &Type, demand: Demand) -> Option<String> {
        let mut paths = self.paths(self.readable(), ty);
        let at_hand: Vec<String> = self.scope.locals_and_fields().map(|variable| variable.name.clone()).collect();
        self.prefer(75, &mut paths, |path| at_hand.contains(&path.root.name));
        let path = self.choose_path(paths)?;
        Some(self.spell_path(&path, demand))
    }

    /// Something of this type to change, that starts from none of the given variables. It is declared if need be.
    pub(super) fn place(&mut self, ty: &Type, demand: Demand, other_than: &[String]) -> Path {
        let changeable = |variable: &&Variable| self.scope.can_change(variable) && !other_than.contains(&variable.name);
        let mut paths = self.paths(self.scope.locals_and_fields().filter(changeable).cloned().collect(), ty);
        if demand.suspending {
            paths.retain(Path::has_index);
        }
        self.choose_path(paths).unwrap_or_else(|| {
            let (whole, steps) =
                if demand.suspending { (ty.array(), vec![Step::Element]) } else { (ty.clone(), vec![]) };
            Path { root: self.hoist(&whole), steps }
        })
    }

    pub(super) fn spell_path(&mut self, path: &Path, demand: Demand) -> String {
        self.scope.recent = Some(path.root.clone());
        let mut text = self.spell_variable(&path.root);
        for step in &path.steps {
            text += &match step {
                Step::Part(name) => format!(".{name}"),
                Step::Element => format!("[{}]", self.shape("small", demand).text),
                Step::Entry(key) => format!("[{}]", self.key(key, demand).text),
            };
        }
        text
    }

    /// The variables in scope that can be printed, the newest last.
    pub(super) fn printable_variables(&mut self, most: usize) -> String {
        let timeless = !self.scope.can(Abilities::TIMING);
        let printable = |variable: &&Variable| !(timeless && self.declared.holds_reference(&variable.ty));
        let variables: Vec<Variable> = self.scope.locals_and_fields().filter(printable).cloned().collect();
        let newest = &variables[variables.len().saturating_sub(most)..];
        let names: Vec<String> = newest.iter().map(|variable| self.spell_variable(variable)).collect();
        if names.is_empty() { "\"-\"".to_owned() } else { names.join(", ") }
    }

    fn spell_variable(&mut self, variable: &Variable) -> String {
        let qualified =
            variable.storage == Storage::Field && (self.scope.has_local(&variable.name) || self.percent(15));
        if qualified { format!("this.{}", variable.name) } else { variable.name.clone() }
    }

    /// Leans toward the variable that was just used, which is where borrows collide.
    fn choose_path(&mut self, mut paths: Vec<Path>) -> Option<Path> {
        let recent = self.scope.recent.as_ref().map(|variable| variable.name.clone());
        self.prefer(60, &mut paths, |path| recent.as_ref() == Some(&path.root.name));
        self.prefer(40, &mut paths, |path| path.steps.is_empty());
        self.choose(&paths)
    }

    fn paths(&self, roots: Vec<Variable>, goal: &Type) -> Vec<Path> {
        let from = |root: &Variable| {
            let routes = self.routes(&root.ty, goal).into_iter();
            routes.map(|steps| Path { root: root.clone(), steps }).collect::<Vec<_>>()
        };
        roots.iter().flat_map(from).collect()
    }

    fn routes(&self, from: &Type, goal: &Type) -> Vec<Vec<Step>> {
        if from == goal {
            return vec![Vec::new()];
        }
        let first_steps = match from {
            Type::Array(element) => vec![(Step::Element, &**element)],
            Type::Map(key, value) => vec![(Step::Entry((**key).clone()), &**value)],
            _ => {
                self.declared.parts(from).into_iter().map(|(name, part)| (Step::Part(name.to_owned()), part)).collect()
            }
        };
        let mut routes = Vec::new();
        for (step, part) in first_steps {
            routes.extend(self.routes(part, goal).into_iter().map(|rest| [vec![step.clone()], rest].concat()));
        }
        routes
    }
}
