//! Spreads effects from the code that has them to its callers, and remembers the way back.

use std::collections::VecDeque;

use la_arena::ArenaMap;

use super::graph::{Action, Effect, Graph, Link, Site, Unit, UnitId, UnitKind};
use crate::program::{ClassKind, Program};

/// Everything that is inferred about the units.
pub(super) struct Inferred {
    pub suspends: Property,
    pub uses_previous: Property,
    /// The opposite of read-only.
    pub changes: Property,
    /// Does what a birth may not: suspends, receives or quits.
    pub interrupts: Property,
    /// Does what a constant may not.
    pub has_effects: Property,
    pub server_only: Property,
    pub draws: Property,
    /// Does what drawing code may not.
    pub disturbs: Property,
}

pub(super) fn infer(program: &Program, graph: &Graph) -> Inferred {
    use Effect::*;

    let spreader = Spreader::new(graph);
    let through_calls = |has: fn(Effect) -> bool| spreader.spread(|_, it| has(it), |_, link, _| link == Link::Call);
    let changes = through_calls(|effect| matches!(effect, Write(_) | Suspend | Receive | Watch | Quit | Player));
    // Any other call through a reference is an error where it stands, and nothing spreads from it.
    let is_legal_call = |link, target| match link {
        Link::Call => true,
        Link::Through | Link::Await | Link::Dispatch => !changes.holds(target),
        Link::Evaluate | Link::Read => false,
    };
    let server_only = spreader.spread(
        |unit, effect| {
            unit.is_server_code(program)
                && match effect {
                    New(class) => program.classes[class].kind != ClassKind::Ordinary,
                    _ => matches!(effect, Private(_) | EmitTo | Player),
                }
        },
        |user, link, target| {
            (user.is_server_code(program) || matches!(user.kind, UnitKind::Signature(..)))
                && is_legal_call(link, target)
        },
    );
    let through_legal_calls =
        |has: fn(Effect) -> bool| spreader.spread(|_, it| has(it), |_, link, target| is_legal_call(link, target));
    Inferred {
        draws: through_legal_calls(|effect| effect == Draw),
        disturbs: through_legal_calls(disturbs),
        has_effects: through_legal_calls(is_barred_from_constants),
        suspends: through_calls(|effect| effect == Suspend),
        uses_previous: through_calls(|effect| matches!(effect, Previous | Watch)),
        interrupts: through_calls(interrupts),
        changes,
        server_only,
    }
}

pub(super) fn interrupts(effect: Effect) -> bool {
    matches!(effect, Effect::Suspend | Effect::Receive | Effect::Quit)
}

pub(super) fn disturbs(effect: Effect) -> bool {
    !matches!(effect, Effect::Draw | Effect::Frame | Effect::Region | Effect::Private(_) | Effect::Previous)
}

/// Touching the object's own state is not among these: a constant has no object to touch.
pub(super) fn is_barred_from_constants(effect: Effect) -> bool {
    !matches!(effect, Effect::Write(_) | Effect::Private(_) | Effect::Previous)
}

/// The units that have some property, each with the reason.
pub(super) struct Property(ArenaMap<UnitId, Cause>);

/// The start and the end of a shortest chain of calls from a unit to an effect.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    /// The effect or the first call, in the unit itself.
    pub first: Site,
    pub calls: usize,
    /// The unit at the end of the chain.
    pub origin: UnitId,
}

impl Property {
    pub fn holds(&self, unit: UnitId) -> bool {
        self.0.contains_idx(unit)
    }

    /// For a unit that has the property.
    pub fn cause(&self, unit: UnitId) -> Cause {
        self.0[unit]
    }
}

struct Spreader<'a> {
    graph: &'a Graph,
    users: ArenaMap<UnitId, Vec<(UnitId, Link, Site)>>,
}

impl<'a> Spreader<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut users: ArenaMap<_, Vec<_>> = ArenaMap::new();
        for (user, unit) in graph.units.iter() {
            for &site in &unit.sites {
                if let Action::Use(link, target) = site.action {
                    users.entry(target).or_default().push((user, link, site));
                }
            }
        }
        Spreader { graph, users }
    }

    /// Breadth first, so that each chain is as short as it can be.
    fn spread(
        &self,
        starts_at: impl Fn(&Unit, Effect) -> bool,
        passes: impl Fn(&Unit, Link, UnitId) -> bool,
    ) -> Property {
        let mut causes = ArenaMap::new();
        let mut queue = VecDeque::new();
        for (id, unit) in self.graph.units.iter() {
            let is_start = |site: &&Site| matches!(site.action, Action::Effect(effect) if starts_at(unit, effect));
            if let Some(&first) = unit.sites.iter().find(is_start) {
                causes.insert(id, Cause { first, calls: 0, origin: id });
                queue.push_back(id);
            }
        }
        while let Some(target) = queue.pop_front() {
            let Cause { calls, origin, .. } = causes[target];
            for &(user, link, first) in self.users.get(target).into_iter().flatten() {
                if !causes.contains_idx(user) && passes(&self.graph.units[user], link, target) {
                    causes.insert(user, Cause { first, calls: calls + 1, origin });
                    queue.push_back(user);
                }
            }
        }
        Property(causes)
    }
}
