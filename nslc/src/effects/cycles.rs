//! No constant may need its own value.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::explain::{Explainer, STEPS_SHOWN};
use super::graph::{Action, Component, Graph, UnitId, UnitKind};
use crate::diagnostics::{Code, Diagnostic};
use crate::source::Span;

const CONSTANT_CYCLE: Code = Code::new("E0406", "constant depends on itself");

/// Reports each tangle once, at its first constant.
pub(super) fn check(explain: Explainer<'_>, components: &[Component], diagnostics: &mut Vec<Diagnostic>) {
    let Explainer { program, graph } = explain;
    let name_of_constant = |unit: UnitId| match graph.units[unit].kind {
        UnitKind::Constant(id) => Some((program.constants[id].name.span, unit)),
        _ => None,
    };
    let name_of_field = |unit: UnitId| match graph.units[unit].kind {
        UnitKind::RecordInitialiser(id, at) => Some((program.records[id].fields[at].name.span, unit)),
        _ => None,
    };
    for component in components.iter().filter(|component| component.is_cycle) {
        let units = || component.units.iter().copied();
        let first = units().filter_map(name_of_constant).min().or_else(|| units().filter_map(name_of_field).min());
        let Some((span, start)) = first else { continue };

        let mut steps = shortest_cycle(graph, component, start);
        steps.retain(|step| !matches!(graph.units[step.user].kind, UnitKind::RecordTail));
        let mut diagnostic = CONSTANT_CYCLE
            .at(span, format!("{} needs its own value", explain.unit(start)))
            .hint("constants may use each other in any order, but not in a circle");
        for (step, next) in steps.iter().zip(steps.iter().cycle().skip(1)).take(STEPS_SHOWN) {
            let label = format!("{} needs {}", explain.unit(step.user), explain.unit(next.user));
            diagnostic = diagnostic.secondary(step.span, label);
        }
        if steps.len() > STEPS_SHOWN {
            diagnostic = diagnostic.note(format!("the circle has {} steps in all", steps.len()));
        }
        diagnostics.push(diagnostic);
    }
}

/// Where a unit uses the next one in a cycle.
#[derive(Clone, Copy)]
struct Step {
    user: UnitId,
    span: Span,
}

fn shortest_cycle(graph: &Graph, component: &Component, start: UnitId) -> Vec<Step> {
    let mut unvisited: BTreeSet<_> = component.units.iter().copied().collect();
    let mut reached_by = BTreeMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(user) = queue.pop_front() {
        for site in &graph.units[user].sites {
            if let Action::Use(_, target) = site.action
                && unvisited.remove(&target)
            {
                reached_by.insert(target, Step { user, span: site.span });
                queue.push_back(target);
            }
        }
    }
    let earlier = |step: &Step| (step.user != start).then(|| reached_by[&step.user]);
    let mut steps: Vec<_> = std::iter::successors(Some(reached_by[&start]), earlier).collect();
    steps.reverse();
    steps
}
