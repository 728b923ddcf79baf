//! Turns a checked program into code that maps directly onto Rust.
//!
//! - `number` gives classes and records the numbers that stored data uses.
//! - `expose` finds what can be reached through references.
//! - `neighbours` guesses which references an object reads through the most.
//! - `fold` computes the constants that need no world.
//! - `builder`, with `exprs`, `calls`, `assign`, `stmts`, `loops` and `regions`, makes the order of evaluation explicit and
//!   lists what each resume point holds.
//! - `resume` then adds the tests by which a function finds its way back to a resume point.
//! - `reach` spares the work of lengths that are too long to matter.

mod assign;
mod borrow;
mod builder;
mod calls;
mod expose;
mod exprs;
mod fold;
pub mod ir;
mod loops;
mod neighbours;
mod number;
mod reach;
mod regions;
mod resume;
mod share;
mod stmts;
mod survey;

use std::collections::{HashMap, HashSet};

use la_arena::ArenaMap;

use self::builder::{Builder, Context};
pub use self::expose::Exposed;
use self::ir::{Code, Expr, Literal, PointKind};
pub use self::number::Numbers;
pub use self::share::fields_behind;
use crate::effects::{Effects, Precomputed};
use crate::program::{Body, ClassId, FunctionId, Program, RecordId};
use crate::source::Sources;

/// Suspended calls nest in place up to this depth, and on the heap beyond it.
const NESTED_IN_PLACE: u32 = 6;

#[derive(Debug)]
pub struct Lowered {
    pub numbers: Numbers,
    pub exposed: Exposed,
    /// The exposed fields that code on a client can reach.
    pub shared: HashSet<(ClassId, usize)>,
    /// The `draw` blocks, and all that they call.
    pub drawing: HashSet<FunctionId>,
    /// For each class, its reference fields that lead to reads, the busiest first.
    pub neighbours: ArenaMap<ClassId, Vec<usize>>,
    /// The constants whose value is known now.
    pub folded: HashMap<Precomputed, Literal>,
    /// The others, in the order in which a world computes them.
    pub computed: Vec<(Precomputed, Code)>,
    /// For each record whose default is not blank, its fields' values.
    pub initial_records: ArenaMap<RecordId, Vec<Expr>>,
    /// Without constructors. A native function has an empty body.
    pub functions: ArenaMap<FunctionId, Code>,
    pub constructors: ArenaMap<ClassId, Code>,
    /// For each class with `transient` fields, what they are set to when an object migrates.
    pub transients: ArenaMap<ClassId, Code>,
    pub roots: Code,
    /// The sets of messages that `wait` statements name.
    pub wait_lists: Vec<Vec<RecordId>>,
    /// The functions that are called at a resume point.
    pub suspending_callees: HashSet<FunctionId>,
    /// The functions whose suspended calls their callers keep on the heap.
    pub boxed: HashSet<FunctionId>,
}

impl Lowered {
    /// The value of an expression that is plain arithmetic.
    pub fn fold(&self, expr: &crate::program::Expr) -> Option<Literal> {
        fold::fold(expr, &self.folded)
    }
}

/// Lowers a program that has no errors.
pub fn lower(program: &Program, effects: &Effects, sources: &Sources) -> Lowered {
    let numbers = Numbers::of(program, effects);
    let folded = fold::fold_constants(program, effects);
    let context = Context::new(program, effects, sources, &numbers);

    let unfolded = effects.constant_order().iter().filter(|constant| !folded.contains_key(constant));
    let computed = unfolded.map(|&constant| (constant, Builder::constant(&context, constant))).collect();
    let initial_records =
        program.records.iter().filter_map(|(id, _)| Some((id, context.initial_fields(id)?))).collect();
    let constructors = program.classes.iter().map(|(id, _)| (id, Builder::constructor(&context, id))).collect();
    let is_constructor = |id: FunctionId| {
        program.functions[id].class.is_some_and(|class| program.classes[class].constructor == Some(id))
    };
    let functions = program.functions.iter().filter(|&(id, _)| !is_constructor(id)).map(|(id, function)| {
        debug_assert!(!matches!(function.body, Body::Broken));
        let mut code = Builder::function(&context, id);
        resume::add_resume_tests(&mut code);
        reach::limit_lengths(&mut code);
        (id, code)
    });
    let functions: ArenaMap<_, _> = functions.collect();
    let transients =
        program.classes.iter().filter_map(|(id, _)| Some((id, Builder::transients(&context, id)?))).collect();
    let roots = Builder::roots(&context);

    let wait_lists = context.into_wait_lists();
    let boxed = boxed_functions(effects, &functions);
    let suspending_callees = functions.values().flat_map(callees).collect();
    let exposed = Exposed::of(program);
    let neighbours = program.classes.iter().map(|(id, it)| (id, neighbours::neighbour_fields(program, it))).collect();
    Lowered {
        numbers,
        shared: share::shared_fields(program, &exposed),
        drawing: share::drawing_code(program, &exposed),
        exposed,
        neighbours,
        folded,
        computed,
        initial_records,
        functions,
        constructors,
        transients,
        roots,
        wait_lists,
        suspending_callees,
        boxed,
    }
}

/// Those that can suspend.
fn callees(code: &Code) -> impl Iterator<Item = FunctionId> {
    code.points.iter().filter_map(|point| match point.kind {
        PointKind::Call(callee) => Some(callee),
        PointKind::Yield | PointKind::Wait => None,
    })
}

fn boxed_functions(effects: &Effects, functions: &ArenaMap<FunctionId, Code>) -> HashSet<FunctionId> {
    let mut heights = HashMap::<FunctionId, u32>::new();
    let mut boxed = HashSet::new();
    for &id in effects.call_groups().iter().flatten().filter(|&&id| effects.suspends(id)) {
        let height = 1 + callees(&functions[id]).filter_map(|callee| heights.get(&callee)).max().unwrap_or(&0);
        if effects.is_recursive(id) || height >= NESTED_IN_PLACE {
            boxed.insert(id);
        } else {
            heights.insert(id, height);
        }
    }
    boxed
}
