//! Works out what code does, through all that it calls, and checks the rules that depend on it.
//!
//! `scan` turns the program into a graph of *units* (functions, constants, initialisers), `infer` spreads
//! effects along it, and `rules` and `cycles` report. Nothing here recurses along a chain of calls.

mod cycles;
#[cfg(test)]
mod drawing_tests;
mod explain;
mod graph;
mod infer;
mod order;
mod rules;
mod scan;
#[cfg(test)]
mod tests;

use la_arena::ArenaMap;

use self::explain::Explainer;
use self::graph::{Link, UnitKind};
pub use self::order::Precomputed;
use crate::diagnostics::Diagnostic;
use crate::program::{FunctionId, Program};

/// What was inferred about a program.
#[derive(Debug)]
pub struct Effects {
    functions: ArenaMap<FunctionId, FunctionEffects>,
    call_groups: Vec<Vec<FunctionId>>,
    has_recursion: bool,
    longest_call_chain: usize,
    constant_order: Vec<Precomputed>,
}

#[derive(Debug)]
struct FunctionEffects {
    is_read_only: bool,
    suspends: bool,
    is_server_only: bool,
    draws: bool,
    is_recursive: bool,
    uses_previous: bool,
}

/// Infers the effects of every function, and reports those that are not allowed where they happen.
pub fn analyse(program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Effects {
    let graph = scan::scan(program);
    let inferred = infer::infer(program, &graph);
    let components = graph.components(|_| true);

    let explain = Explainer { program, graph: &graph };
    rules::check(explain, &inferred, diagnostics);
    cycles::check(explain, &components, diagnostics);

    let mut functions = ArenaMap::new();
    let mut call_groups = Vec::new();
    for component in graph.components(|link| link == Link::Call) {
        let mut group = Vec::new();
        for unit in component.units {
            let UnitKind::Function(function) = graph.units[unit].kind else { continue };
            group.push(function);
            let effects = FunctionEffects {
                is_read_only: !inferred.changes.holds(unit),
                suspends: inferred.suspends.holds(unit),
                is_server_only: inferred.server_only.holds(unit),
                draws: inferred.draws.holds(unit),
                is_recursive: component.is_cycle,
                uses_previous: inferred.uses_previous.holds(unit),
            };
            functions.insert(function, effects);
        }
        if !group.is_empty() {
            call_groups.push(group);
        }
    }
    Effects {
        functions,
        call_groups,
        has_recursion: components.iter().any(|component| component.is_cycle),
        longest_call_chain: order::longest_call_chain(&graph, &components),
        constant_order: order::constant_order(program, &graph, &components),
    }
}

impl Effects {
    /// Whether a method may be called through a reference. True for a free function that does not suspend.
    pub fn is_read_only(&self, function: FunctionId) -> bool {
        self.functions[function].is_read_only
    }

    pub fn suspends(&self, function: FunctionId) -> bool {
        self.functions[function].suspends
    }

    /// Whether only code of a server class may call it.
    pub fn is_server_only(&self, function: FunctionId) -> bool {
        self.functions[function].is_server_only
    }

    /// Whether it calls a function for drawing, itself or through others, so that only a viewer can run it.
    pub fn draws(&self, function: FunctionId) -> bool {
        self.functions[function].draws
    }

    /// Whether it is in a cycle of direct calls: those of free functions and of methods of the same object.
    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.functions[function].is_recursive
    }

    /// Whether it, or a method that it calls on the same object, uses `previous` or `watch`.
    pub fn uses_previous(&self, function: FunctionId) -> bool {
        self.functions[function].uses_previous
    }

    /// Whether any code can reach itself, counting references, interfaces, constructors and initialisers.
    pub fn has_recursion(&self) -> bool {
        self.has_recursion
    }

    /// The most functions that can be under way at once, going round each cycle once. A `new` counts as
    /// one, and its constructor as another.
    pub fn longest_call_chain(&self) -> usize {
        self.longest_call_chain
    }

    /// Every constant and initialiser of a record, each after all that it needs, whatever order they were declared in.
    pub fn constant_order(&self) -> &[Precomputed] {
        &self.constant_order
    }

    /// Every function, grouped with those that share a cycle of direct calls with it. Callees come first.
    pub fn call_groups(&self) -> &[Vec<FunctionId>] {
        &self.call_groups
    }
}
