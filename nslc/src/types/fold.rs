//! Works out simple constant values, to compare the labels of a `switch` and to check the frame rate.

use std::rc::Rc;

use super::Checker;
use super::order::dependencies_first;
use crate::program::{BinaryOp, ConstantId, Conversion, Expr, ExprKind, Node, UnaryOp};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Known {
    /// Also a member of an enum, by its place.
    Int(i64),
    Text(Rc<str>),
}

impl Checker<'_> {
    pub(super) fn fold_constants(&mut self) {
        let ids: Vec<ConstantId> = self.program.constants.iter().map(|(id, _)| id).collect();
        let uses = self.program.constants.values().map(|constant| {
            let mut uses = Vec::new();
            Node::Expr(&constant.value).walk(&mut |node| {
                if let Node::Expr(Expr { kind: ExprKind::Constant(used), .. }) = node {
                    uses.push(used.into_raw().into_u32() as usize);
                }
            });
            uses
        });
        for number in dependencies_first(&uses.collect::<Vec<_>>()) {
            let constant = &self.program.constants[ids[number]];
            // The host may give a param any value.
            if let Some(value) = self.fold(&constant.value).filter(|_| !constant.is_param) {
                self.known_constants.insert(ids[number], value);
            }
        }
    }

    pub(super) fn fold(&self, expr: &Expr) -> Option<Known> {
        let int = |expr| match self.fold(expr)? {
            Known::Int(value) => Some(value),
            Known::Text(_) => None,
        };
        Some(Known::Int(match &expr.kind {
            ExprKind::String(text) => return Some(Known::Text(text.as_str().into())),
            ExprKind::Constant(constant) => return self.known_constants.get(constant).cloned(),
            ExprKind::Local(local) => return self.context.known_locals.get(local).cloned(),
            ExprKind::Int(value) => *value,
            ExprKind::Member(_, place) => *place as i64,
            ExprKind::Convert(Conversion::EnumToInt, member) => int(member)?,
            ExprKind::Unary(UnaryOp::Negate, operand) => int(operand)?.wrapping_neg(),
            ExprKind::Unary(UnaryOp::Complement, operand) => !int(operand)?,
            ExprKind::Binary(operator, left, right) => arithmetic(*operator, int(left)?, int(right)?)?,
            _ => return None,
        }))
    }
}

fn arithmetic(operator: BinaryOp, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide if right != 0 => left.wrapping_div(right),
        BinaryOp::Remainder if right != 0 => left.wrapping_rem(right),
        BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
        BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
        BinaryOp::ShiftRightUnsigned => (left as u64).wrapping_shr(right as u32) as i64,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        _ => return None,
    })
}
