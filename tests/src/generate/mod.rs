//! A seeded generator of well-typed NSL programs that are awkward to compile to Rust.
//!
//! A program has two parts. The *solo* is one object, and the passive objects that it makes, whose output does not
//! depend on frame numbers. The *crowd* is many objects that talk, watch, sleep, draw random numbers, end and fault.
//! Both end by themselves: every loop is bounded, and a call or birth is made only where its cost fits a budget.
//!
//! The grammar is the tables of templates in `expression_forms` and `statement_forms`; the rest fills their holes.

mod bodies;
mod classes;
mod coverage;
mod declarations;
mod expression_forms;
mod expressions;
mod forms;
mod helpers;
mod layout;
mod literals;
mod model;
mod names;
mod places;
mod precedence;
mod scope;
mod statement_forms;
mod statements;
mod subjects;

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use coverage::Coverage;
use helpers::Helper;
use model::{Declared, Type};
use names::Names;
use scope::Scope;

/// Any this many consecutive seeds hold every form of the language, with a suspension in each of its operands.
pub const COVERING_SEEDS: u64 = 36;

/// The `param bool` that, set to `false`, leaves the solo of [`generate`] alone in its world.
pub const CROWD_PARAM: &str = "WITH_CROWD";

/// The source of a program. Some of its objects may fault and, in about one program in a hundred, frame 0.
pub fn generate(seed: u64) -> String {
    Generator::new(seed, Variant::Suspending).program()
}

/// The solo of [`generate`] alone, with nearly every suspension left out and no reliance on precedence.
/// It must print exactly what the original prints without its crowd.
pub fn generate_straight(seed: u64) -> String {
    Generator::new(seed, Variant::Straight).program()
}

/// Describes each form that none of these programs holds, and each operand in which none of them suspends.
pub fn coverage_gaps(seeds: Range<u64>) -> Vec<String> {
    let mut coverage = Coverage::default();
    for seed in seeds {
        let mut generator = Generator::new(seed, Variant::Suspending);
        generator.coverage = coverage;
        generator.program();
        coverage = generator.coverage;
    }
    coverage.gaps()
}

/// Changes how choices are spelled, never which are made, so that both variants of a seed mean the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    Suspending,
    Straight,
}

struct Generator {
    seed: u64,
    variant: Variant,
    random: Rng,
    names: Names,
    declared: Declared,
    /// The body being written.
    scope: Scope,
    helpers: BTreeMap<(Helper, Type), String>,
    /// The finished top-level declarations.
    items: Vec<String>,
    /// Counts the places written so far that can suspend, to tell whether a piece of code holds one.
    suspensions: usize,
    coverage: Coverage,
}

impl Generator {
    fn new(seed: u64, variant: Variant) -> Self {
        let mut random = Rng::with_seed(seed);
        Self {
            seed,
            variant,
            names: Names::new(random.fork()),
            random,
            declared: Declared::default(),
            scope: Scope::default(),
            helpers: BTreeMap::new(),
            items: Vec::new(),
            suspensions: 0,
            coverage: Coverage::default(),
        }
    }

    fn program(&mut self) -> String {
        self.declare_types();
        self.declare_constants();
        self.declare_passive_classes();
        self.declare_functions();
        let mut roots = vec![self.declare_solo()];
        if self.variant == Variant::Suspending {
            roots.push(self.declare_crowd());
            self.declare_test();
        }
        self.declare_decoys();
        self.random.shuffle(&mut self.items);
        let roots = roots.iter().map(|class| format!("new {class}();"));
        let items: Vec<String> = self.items.drain(..).chain(roots).collect();
        layout::indent(&format!("// Generated from seed {}.\n{}", self.seed, items.join("\n")))
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.random.u8(0..100) < chance
    }

    fn between(&mut self, least: u32, most: u32) -> usize {
        self.random.u32(least..=most) as usize
    }

    fn choose<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        let last = options.len().checked_sub(1)?;
        Some(options[self.between(0, last as u32)].clone())
    }

    /// One of options that cannot be empty.
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.choose(options).expect("there is something to pick from")
    }

    /// With the given chance, keeps only the preferred options, provided that there are some.
    fn prefer<T>(&mut self, chance: u8, options: &mut Vec<T>, preferred: impl Fn(&T) -> bool) {
        if self.percent(chance) && options.iter().any(&preferred) {
            options.retain(preferred);
        }
    }
}
