//! Lowers calls and `new`.
//!
//! An `inout` argument is copied in and back, unless lending the variable itself comes to the same.
//!
//! ```text
//! heal(inout bag[i]);        let copy = bag[i];
//!                            let caught = try { heal(&mut copy) };
//!                            if !caught.is_fatal() { bag[i] = copy; }
//!                            caught.pass_on();
//! ```

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Holds, Op, PointKind, Stmt, VarId, is_plain};
use super::survey::{Disturbance, is_inert};
use crate::program::{self as source, ExprKind as Source, Method, Node, Root, Type};

/// An `inout` argument that goes through a temporary.
struct CopyBack {
    place: Expr,
    copy: VarId,
}

impl Builder<'_> {
    pub fn call(
        &mut self,
        op: Op,
        target: Option<&source::Expr>,
        arguments: &[source::Expr],
        result: &Type,
        line: u32,
    ) -> ExprKind {
        let all: Vec<_> = target.into_iter().chain(arguments).collect();
        let suspends = matches!(op, Op::Call(callee) if self.context.effects.suspends(callee));
        let pending = self.pending.len();
        let (mut operands, copies, indices) = if all.iter().any(|argument| matches!(argument.kind, Source::Inout(_))) {
            self.inout_operands(&all, &op, suspends)
        } else {
            (self.operands(all, Disturbance::None), Vec::new(), Vec::new())
        };
        // The callee has the arguments now. Only the indices for copying back are still needed here.
        self.pending.truncate(pending);
        self.pending.extend(indices);

        let call = match op {
            Op::Call(callee) if suspends => {
                ExprKind::Apply(Op::CallSuspending(callee, self.point(PointKind::Call(callee), line)), operands)
            }
            Op::Call(callee) if !self.context.effects.is_read_only(callee) => {
                operands.iter_mut().for_each(copy_if_own_field);
                ExprKind::Apply(op, operands)
            }
            Op::CallThrough(Method::Class(method)) => {
                let in_order = arguments.iter().all(is_inert) && !self.context.effects.uses_previous(method);
                if in_order { ExprKind::Apply(op, operands) } else { self.arguments_first(op, operands, result, line) }
            }
            _ => ExprKind::Apply(op, operands),
        };
        if copies.is_empty() { call } else { self.copy_back(Expr::new(call, result.clone(), line), copies) }
    }

    /// Gives the operands, the arguments to copy back, and the temporaries that hold their indices.
    fn inout_operands(
        &mut self,
        all: &[&source::Expr],
        op: &Op,
        suspends: bool,
    ) -> (Vec<Expr>, Vec<CopyBack>, Vec<VarId>) {
        let (mut operands, mut copies, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        let after = self.context.disturbances_after(all, Disturbance::Changes);
        for (position, (argument, after)) in all.iter().zip(after).enumerate() {
            let Source::Inout(source) = &argument.kind else {
                operands.push(self.operand(argument, after));
                continue;
            };
            let pending = self.pending.len();
            let place = self.place(source, if suspends { Disturbance::Suspends } else { after });
            indices.extend_from_slice(&self.pending[pending..]);
            let lent = if !suspends && can_lend(self, op, source, &place, &all[position + 1..]) {
                place
            } else {
                let copy = self.mutable_temporary("copy", place.clone());
                self.pending.push(copy);
                copies.push(CopyBack { place, copy });
                self.var(copy)
            };
            let (ty, line) = (lent.ty.clone(), lent.line);
            operands.push(Expr::apply(Op::Lend, [lent], ty, line));
        }
        (operands, copies, indices)
    }

    /// A call looks at its target object only after its arguments.
    fn arguments_first(&mut self, op: Op, mut operands: Vec<Expr>, result: &Type, line: u32) -> ExprKind {
        let mut bindings = Vec::new();
        for (position, operand) in operands.iter_mut().enumerate() {
            if !matches!(operand.kind, ExprKind::Var(_) | ExprKind::Apply(Op::Lend, _)) && !self.is_settled(operand) {
                let var =
                    self.fresh(if position == 0 { "target" } else { "argument" }, operand.ty.clone(), Holds::Value);
                bindings.push((var, std::mem::replace(operand, self.var(var))));
            }
        }
        let call = Expr::apply(op, operands, result.clone(), line);
        if bindings.is_empty() { call.kind } else { ExprKind::With(bindings, Box::new(call)) }
    }

    fn copy_back(&mut self, call: Expr, copies: Vec<CopyBack>) -> ExprKind {
        let line = call.line;
        let result = (call.ty != Type::Void)
            .then(|| self.mutable_temporary("result", Expr::new(ExprKind::Blank, call.ty.clone(), line)));
        let caught = self.attempt(|this| match result {
            Some(result) => this.set(result, call),
            None => this.out.push(Stmt::Eval(call)),
        });
        let (stores, ()) = self.nested(|this| {
            copies.into_iter().for_each(|CopyBack { place, copy }| this.store(place, this.take(copy)));
        });
        self.out.push(Stmt::when(Expr::test(Op::CaughtFatal, [self.var(caught)], line).negated(), stores));
        self.out.push(Stmt::perform(Op::PassOn, [self.var(caught)], line));
        result.map_or(ExprKind::Blank, ExprKind::Take)
    }
}

/// A method that changes its object cannot also borrow a part of it.
fn copy_if_own_field(argument: &mut Expr) {
    if !is_plain(&argument.ty) && matches!(argument.root().kind, ExprKind::OwnField(_)) {
        *argument = Expr::apply(Op::Copy, [argument.clone()], argument.ty.clone(), argument.line);
    }
}

/// A variable can be lent if the callee cannot see it and no object can after a fault. But a lent place is looked
/// up after the later arguments and the target, so they must not be able to tell.
fn can_lend(builder: &Builder<'_>, op: &Op, source: &source::Expr, place: &Expr, later: &[&source::Expr]) -> bool {
    let context = builder.context;
    let mut later = later.iter().map(|&argument| match &argument.kind {
        Source::Inout(place) => place,
        _ => argument,
    });
    let unnoticed = if place.indexes(|_| true) {
        // Looking a key up costs steps, which must not depend on the way taken.
        let in_map = place.indexes(|collection| matches!(collection, Type::Map(..)));
        !in_map && !matches!(op, Op::CallThrough(_)) && later.all(is_inert)
    } else {
        later.all(|argument| context.disturbance(Node::Expr(argument)) == Disturbance::None)
    };
    let unseen = match (source.place_root(), builder.code.class) {
        (Some(Root::OwnField(field)), Some(class)) => {
            let own_method = matches!(*op, Op::Call(callee) if context.program.functions[callee].class.is_some());
            !own_method && context.is_hidden(class, field)
        }
        _ => true,
    };
    unnoticed && unseen
}
