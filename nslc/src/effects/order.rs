//! What follows from the shape of the graph: the order of the constants and the depth of calls.

use std::collections::BTreeSet;

use super::graph::{Component, Graph, Link, UnitKind, places};
use crate::program::{ConstantId, Expr, Name, Program, RecordId};

/// A value that is computed once, before frame 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precomputed {
    Constant(ConstantId),
    /// The initialiser of the field at this place in a record.
    Initialiser(RecordId, usize),
}

impl Precomputed {
    pub fn value(self, program: &Program) -> &Expr {
        match self {
            Precomputed::Constant(id) => &program.constants[id].value,
            Precomputed::Initialiser(id, field) => {
                program.records[id].fields[field].initialiser.as_ref().expect("the field has an initialiser")
            }
        }
    }

    /// The name of the class or record that it stands in, and its own.
    pub fn names(self, program: &Program) -> (Option<&Name>, &Name) {
        match self {
            Precomputed::Constant(id) => {
                let constant = &program.constants[id];
                (constant.class.map(|class| &program.classes[class].name), &constant.name)
            }
            Precomputed::Initialiser(id, field) => {
                (Some(&program.records[id].name), &program.records[id].fields[field].name)
            }
        }
    }
}

/// Every constant, each after all that it needs. Of those that are ready, the first by name goes next.
pub(super) fn constant_order(program: &Program, graph: &Graph, components: &[Component]) -> Vec<Precomputed> {
    let place_of = places(components);
    let mut users = vec![Vec::new(); components.len()];
    let mut unmet = vec![0_usize; components.len()];
    for (id, unit) in graph.units.iter() {
        for (_, target) in unit.links().filter(|&(_, target)| place_of[target] != place_of[id]) {
            users[place_of[target]].push(place_of[id]);
            unmet[place_of[id]] += 1;
        }
    }
    let name = |constant: Precomputed| {
        let (owner, name) = constant.names(program);
        (owner.map(|owner| (&owner.text, owner.origin)), &name.text, name.origin)
    };
    let constants = |place: usize| {
        components[place].units.iter().filter_map(|&unit| match graph.units[unit].kind {
            UnitKind::Constant(constant) => Some(Precomputed::Constant(constant)),
            UnitKind::RecordInitialiser(record, field) => Some(Precomputed::Initialiser(record, field)),
            _ => None,
        })
    };
    // Components without a constant have no name and so go first: they never hold back a constant.
    let turn = |place: usize| (constants(place).map(name).min(), place);

    let mut ready: BTreeSet<_> = (0..components.len()).filter(|&place| unmet[place] == 0).map(turn).collect();
    let mut order = Vec::with_capacity(program.constants.len());
    while let Some((_, place)) = ready.pop_first() {
        order.extend(constants(place));
        for &user in &users[place] {
            unmet[user] -= 1;
            if unmet[user] == 0 {
                ready.insert(turn(user));
            }
        }
    }
    order
}

/// The most functions and births that can be under way at once, going round each cycle once.
pub(super) fn longest_call_chain(graph: &Graph, components: &[Component]) -> usize {
    let place_of = places(components);
    let mut lengths = vec![0; components.len()];
    for (place, component) in components.iter().enumerate() {
        let units = || component.units.iter().map(|&unit| &graph.units[unit]);
        let own = units().filter(|unit| matches!(unit.kind, UnitKind::Function(_) | UnitKind::Birth(_))).count();
        let calls = units().flat_map(|unit| unit.links()).filter(|&(link, _)| link != Link::Read);
        lengths[place] = own + calls.map(|(_, target)| lengths[place_of[target]]).max().unwrap_or(0);
    }
    lengths.into_iter().max().unwrap_or(0)
}
