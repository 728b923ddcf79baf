//! Warnings about code that is legal but probably not what was meant.
//!
//! Each one errs on the side of silence, and none is given for a standard module.

mod endless;
mod locals;
mod migration;
mod spin;
#[cfg(test)]
mod tests;
mod unused;

use crate::diagnostics::Diagnostic;
use crate::effects::Effects;
use crate::program::{Block, Body, Function, FunctionId, Name, Origin, Program};

/// Only for a program in which parsing and type checking found no error: code that was dropped for an
/// error may hold the very use, read or `receive` that a warning would miss.
pub fn check(program: &Program, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    unused::check(program, effects, diagnostics);
    locals::check(program, diagnostics);
    spin::check(program, effects, diagnostics);
    endless::check(program, effects, diagnostics);
    migration::check(program, diagnostics);
}

/// The functions whose bodies are the program's own NSL code.
fn own_functions(program: &Program) -> impl Iterator<Item = (FunctionId, &Function, &Block)> {
    program.functions.iter().filter_map(|(id, function)| match &function.body {
        Body::Block(body) if function.name.origin == Origin::Program => Some((id, function, body)),
        _ => None,
    })
}

fn should_be_used(name: &Name) -> bool {
    name.origin == Origin::Program && !name.text.starts_with('_')
}
