//! Computes the constants that are plain arithmetic, so that rustc knows them: `x / WIDTH` becomes a multiply.

use std::collections::HashMap;

use nsl_std::{Float, int};

use super::ir::Literal;
use crate::effects::{Effects, Precomputed};
use crate::program::{BinaryOp, Conversion, Expr, ExprKind, Program, UnaryOp};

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

/// The value of an expression, unless it needs a world or faults. Strings are left to be built once and shared.
pub(super) fn fold(expr: &Expr, folded: &Folded) -> Option<Literal> {
    Some(match &expr.kind {
        ExprKind::Bool(value) => Literal::Bool(*value),
        ExprKind::Int(value) => Literal::Int(*value),
        ExprKind::Float(bits) => Literal::Float(*bits),
        ExprKind::Member(id, member) => Literal::Member(*id, *member),
        ExprKind::Constant(id) => folded.get(&Precomputed::Constant(*id))?.clone(),
        ExprKind::Convert(Conversion::IntToFloat, value) => match fold(value, folded)? {
            Literal::Int(value) => Literal::Float(Float::from_int(value).to_bits()),
            _ => return None,
        },
        ExprKind::Unary(UnaryOp::Negate, value) => match fold(value, folded)? {
            Literal::Int(value) => Literal::Int(value.wrapping_neg()),
            Literal::Float(bits) => Literal::Float((-Float::from_bits(bits)).to_bits()),
            _ => return None,
        },
        ExprKind::Binary(operator, left, right) => match (fold(left, folded)?, fold(right, folded)?) {
            (Literal::Int(left), Literal::Int(right)) => Literal::Int(fold_ints(*operator, left, right)?),
            (Literal::Float(left), Literal::Float(right)) => {
                Literal::Float(fold_floats(*operator, Float::from_bits(left), Float::from_bits(right))?.to_bits())
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn fold_ints(operator: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOp::Add => Some(left.wrapping_add(right)),
        BinaryOp::Subtract => Some(left.wrapping_sub(right)),
        BinaryOp::Multiply => Some(left.wrapping_mul(right)),
        BinaryOp::Divide => int::div(left, right).ok(),
        BinaryOp::Remainder => int::rem(left, right).ok(),
        BinaryOp::ShiftLeft => Some(int::shl(left, right)),
        _ => None,
    }
}

fn fold_floats(operator: BinaryOp, left: Float, right: Float) -> Option<Float> {
    match operator {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left * right),
        BinaryOp::Divide => left.divide(right).ok(),
        _ => None,
    }
}
