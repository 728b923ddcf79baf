//! The values that are known without running any code.
//!
//! A `switch` is refused if two of its labels fold to one value. So to fold more kinds of `int` or enum expression here
//! would refuse programs that are accepted today.

use nsl_std::{Float, int};

use super::{BinaryOp, Conversion, EnumId, Expr, ExprKind, UnaryOp};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(i64),
    String(String),
    Member(EnumId, usize),
}

impl Expr {
    /// The value of plain arithmetic, unless that faults. It is never a string, which should be built once and shared.
    ///
    /// `named` gives the value of a constant or a local, if that is known.
    pub fn fold<'a>(&self, named: &impl Fn(&ExprKind) -> Option<&'a Literal>) -> Option<Literal> {
        Some(match &self.kind {
            ExprKind::Bool(value) => Literal::Bool(*value),
            ExprKind::Int(value) => Literal::Int(*value),
            ExprKind::Float(bits) => Literal::Float(*bits),
            ExprKind::Member(id, member) => Literal::Member(*id, *member),
            name @ (ExprKind::Constant(_) | ExprKind::Local(_)) => {
                named(name).filter(|value| !matches!(value, Literal::String(_)))?.clone()
            }
            ExprKind::Convert(conversion, value) => match (conversion, value.fold(named)?) {
                (Conversion::IntToFloat, Literal::Int(value)) => Literal::Float(Float::from_int(value).to_bits()),
                (Conversion::EnumToInt, Literal::Member(_, place)) => Literal::Int(place as i64),
                _ => return None,
            },
            ExprKind::Unary(operator, value) => match (operator, value.fold(named)?) {
                (UnaryOp::Negate, Literal::Int(value)) => Literal::Int(value.wrapping_neg()),
                (UnaryOp::Negate, Literal::Float(bits)) => Literal::Float((-Float::from_bits(bits)).to_bits()),
                (UnaryOp::Complement, Literal::Int(value)) => Literal::Int(!value),
                _ => return None,
            },
            ExprKind::Binary(operator, left, right) => match (left.fold(named)?, right.fold(named)?) {
                (Literal::Int(left), Literal::Int(right)) => Literal::Int(fold_ints(*operator, left, right)?),
                (Literal::Float(left), Literal::Float(right)) => {
                    Literal::Float(fold_floats(*operator, Float::from_bits(left), Float::from_bits(right))?.to_bits())
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}

fn fold_ints(operator: BinaryOp, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => int::div(left, right).ok()?,
        BinaryOp::Remainder => int::rem(left, right).ok()?,
        BinaryOp::ShiftLeft => int::shl(left, right),
        BinaryOp::ShiftRight => int::shr(left, right),
        BinaryOp::ShiftRightUnsigned => int::ushr(left, right),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        _ => return None,
    })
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
