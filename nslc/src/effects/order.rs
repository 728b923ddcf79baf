//! What follows from the shape of the graph: the order of the constants and the depth of calls.

use std::collections::BTreeSet;

use super::graph::{Component, Graph, Link, UnitKind, places};
use crate::program::{ConstantId, Program};

/// Every constant, each after all that it needs. Of those that are ready, the first by name goes next.
pub(super) fn constant_order(program: &Program, graph: &Graph, components: &[Component]) -> Vec<ConstantId> {
    let place_of = places(components);
    let mut users = vec![Vec::new(); components.len()];
    let mut unmet = vec![0_usize; components.len()];
    for (id, unit) in graph.units.iter() {
        for (_, target) in unit.links().filter(|&(_, target)| place_of[target] != place_of[id]) {
            users[place_of[target]].push(place_of[id]);
            unmet[place_of[id]] += 1;
        }
    }
    let name = |id: ConstantId| {
        let constant = &program.constants[id];
        let class = constant.class.map(|class| &program.classes[class].name);
        (class.map(|class| (&class.text, class.origin)), &constant.name.text, constant.name.origin)
    };
    let constants = |place: usize| {
        components[place].units.iter().filter_map(|&unit| match graph.units[unit].kind {
            UnitKind::Constant(constant) => Some(constant),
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
