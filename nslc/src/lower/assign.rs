//! Lowers assignments and the methods that change a collection.
//!
//! The indices are evaluated first, but checked last, against the variable as it is by then.
//!
//! ```text
//! list[next()] += replace();        let index = next();
//!                                   let old = list[index];
//!                                   let result = replace();
//!                                   list[index] = old + result;
//! ```

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Op, Stmt};
use super::survey::Disturbance;
use crate::program::{self as source, BinaryOp, ExprKind as Source, Node, Type};

impl Builder<'_> {
    /// Evaluates the indices of a place. The result can be read or changed any number of times, with no effect
    /// but that of checking them. `after` is what may happen before the last of those times.
    pub fn place(&mut self, place: &source::Expr, after: Disturbance) -> Expr {
        let (op, operands) = match &place.kind {
            Source::Part(whole, part) => (Op::Part(*part), vec![self.place(whole, after)]),
            Source::Index(collection, index) => {
                let collection = self.place(collection, after.max(self.context.disturbance(Node::Expr(index))));
                (Op::Index, vec![collection, self.index(index, after)])
            }
            _ => return self.whole_expr(place),
        };
        Expr::apply(op, operands, place.ty.clone(), self.context.line(place.span))
    }

    fn index(&mut self, index: &source::Expr, after: Disturbance) -> Expr {
        let value = self.whole_expr(index);
        let stays = match value.kind {
            _ if after == Disturbance::Suspends => false,
            ExprKind::Take(_) => false,
            ExprKind::Var(_) if after == Disturbance::None => true,
            _ => self.is_settled(&value),
        };
        if stays {
            return value;
        }
        let var = self.temporary("index", value);
        self.pending.push(var);
        self.var(var)
    }

    /// The operands of an operation that changes a place.
    pub fn place_and_arguments(&mut self, place: &source::Expr, arguments: &[&source::Expr]) -> Vec<Expr> {
        let most = arguments.iter().map(|argument| self.context.disturbance(Node::Expr(argument))).max();
        let place = self.place(place, most.unwrap_or(Disturbance::None));
        let arguments = self.operands(arguments.iter().copied(), before_change(&place));
        std::iter::once(place).chain(arguments).collect()
    }

    pub fn assign(&mut self, target: &source::Expr, operator: Option<BinaryOp>, value: &source::Expr, line: u32) {
        let disturbance = self.context.disturbance(Node::Expr(value));
        let place = self.place(target, disturbance);
        let joins = operator == Some(BinaryOp::Add) && matches!(place.ty, Type::String | Type::Array(_));
        let value = match operator {
            None => self.whole_expr(value),
            Some(_) if joins && disturbance < Disturbance::Changes => return self.append(place, value, line),
            Some(operator) => {
                let old =
                    if disturbance == Disturbance::None { place.clone() } else { self.keep("old", place.clone()) };
                Expr::apply(Op::Binary(operator), [old, self.expr(value)], place.ty.clone(), line)
            }
        };
        self.store(place, value);
    }

    /// Grows the value where it is, so that building a long one takes linear time.
    fn append(&mut self, place: Expr, tail: &source::Expr, line: u32) {
        if place.indexes(|_| true) {
            // The old value is read before the right side, and that may fail.
            self.out.push(Stmt::Eval(place.clone()));
        }
        let tail = self.operand(tail, before_change(&place));
        self.out.push(Stmt::perform(Op::Append, [place, tail], line));
    }

    /// Stores into a place from [`Builder::place`]. If its last step is a key, that is added to the map.
    pub fn store(&mut self, place: Expr, value: Expr) {
        match place.kind {
            ExprKind::Apply(Op::Index, mut operands) if matches!(operands[0].ty, Type::Map(..)) => {
                operands.push(if self.is_settled(&value) { value } else { self.keep("value", value) });
                self.out.push(Stmt::perform(Op::Set, operands, place.line));
            }
            _ => self.out.push(Stmt::Store(place, value)),
        }
    }
}

/// Checking a place's indices comes after the arguments, and borrows it, so those must be evaluated beforehand.
fn before_change(place: &Expr) -> Disturbance {
    if place.indexes(|_| true) { Disturbance::Changes } else { Disturbance::None }
}
