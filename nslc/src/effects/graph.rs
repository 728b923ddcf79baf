//! What each piece of code does itself, and which other pieces it uses.

use la_arena::{Arena, ArenaMap, Idx};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::program::{ClassId, ClassKind, ConstantId, FunctionId, InterfaceId, Program, RecordId};
use crate::source::Span;

pub(super) type UnitId = Idx<Unit>;

pub(super) struct Graph {
    pub units: Arena<Unit>,
}

/// A piece of code that runs as a whole.
pub(super) struct Unit {
    pub kind: UnitKind,
    /// The class that the code stands in.
    pub class: Option<ClassId>,
    /// In source order.
    pub sites: Vec<Site>,
}

#[derive(Clone, Copy)]
pub(super) enum UnitKind {
    Function(FunctionId),
    /// A method of an interface, which stands for all its implementations.
    Signature(InterfaceId, usize),
    /// The field initialisers of a class, and the step into its constructor.
    Birth(ClassId),
    /// Filling in the fields of a record from one of them on. Each leads to the next, so that building a
    /// record takes one link however many fields are left out.
    RecordTail,
    Constant(ConstantId),
    RecordInitialiser(RecordId, usize),
    TransientInitialiser(ClassId, usize),
    /// The top-level `new` statements.
    Roots,
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub span: Span,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Effect(Effect),
    Use(Link, UnitId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// A call of a free function, or of a method of the same object.
    Call,
    /// A call through a reference.
    Through,
    Await,
    /// From a method of an interface to one implementation.
    Dispatch,
    /// To a birth, a constructor or an initialiser: code that answers for its own effects.
    Evaluate,
    /// To a constant, which was computed earlier.
    Read,
}

/// Something that code does and that some rule cares about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Changes the own field at this place in the class.
    Write(usize),
    /// Names the own field at this place in the class, which is private.
    Private(usize),
    Suspend,
    Receive,
    Quit,
    Watch,
    Player,
    Previous,
    Send,
    New(ClassId),
    Emit,
    EmitTo,
    Print,
    Random,
    Frame,
    Region,
    Draw,
}

impl Unit {
    pub fn links(&self) -> impl Iterator<Item = (Link, UnitId)> {
        self.sites.iter().filter_map(|site| match site.action {
            Action::Use(link, target) => Some((link, target)),
            Action::Effect(_) => None,
        })
    }

    pub fn is_server_code(&self, program: &Program) -> bool {
        self.class.is_some_and(|class| program.classes[class].kind != ClassKind::Ordinary)
    }
}

/// Units that all reach each other, or one unit that is in no cycle.
pub(super) struct Component {
    pub units: Vec<UnitId>,
    pub is_cycle: bool,
}

impl Graph {
    /// The components under the links that `follow` accepts, each after all those that it uses.
    pub fn components(&self, follow: impl Fn(Link) -> bool) -> Vec<Component> {
        let node = |unit: UnitId| NodeIndex::from(u32::from(unit.into_raw()));
        let mut graph = DiGraph::<UnitId, ()>::new();
        for (id, _) in self.units.iter() {
            graph.add_node(id);
        }
        for (id, unit) in self.units.iter() {
            for (_, target) in unit.links().filter(|&(link, _)| follow(link)) {
                graph.add_edge(node(id), node(target), ());
            }
        }
        // Unlike petgraph's Tarjan, this does not recurse, so a long chain of calls cannot overflow the stack.
        kosaraju_scc(&graph)
            .into_iter()
            .map(|nodes| Component {
                is_cycle: nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]),
                units: nodes.into_iter().map(|node| graph[node]).collect(),
            })
            .collect()
    }
}

/// The place in `components` of each unit's component.
pub(super) fn places(components: &[Component]) -> ArenaMap<UnitId, usize> {
    let numbered = components.iter().enumerate();
    numbered.flat_map(|(place, component)| component.units.iter().map(move |&unit| (unit, place))).collect()
}
