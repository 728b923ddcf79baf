//! Computes the constants that are plain arithmetic, so that rustc knows them: `x / WIDTH` becomes a multiply.

use std::collections::HashMap;

use crate::effects::{Effects, Precomputed};
use crate::program::{Expr, ExprKind, Literal, Program};

type Folded = HashMap<Precomputed, Literal>;

pub(super) fn fold_constants(program: &Program, effects: &Effects) -> Folded {
    let mut folded = Folded::new();
    for &constant in effects.constant_order() {
        let settable = matches!(constant, Precomputed::Constant(id) if program.constants[id].is_param);
        if let Some(value) = fold(constant.value(program), &folded).filter(|_| !settable) {
            folded.insert(constant, value);
        }
    }
    folded
}

pub(super) fn fold(expr: &Expr, folded: &Folded) -> Option<Literal> {
    expr.fold(&|name| match name {
        ExprKind::Constant(id) => folded.get(&Precomputed::Constant(*id)),
        _ => None,
    })
}
