//! Lowers loops. One that does not suspend stays the loop that it was. One that does keeps its progress in
//! temporaries, which its resume points save.
//!
//! ```text
//! for i in 0..n { yield; }        let next = 0, end = n;
//!                                 loop {
//!                                     if next >= end { break; }
//!                                     let i = next;
//!                                     next += 1;
//!                                     yield;
//!                                 }
//! ```

use super::builder::{Builder, Jumps};
use super::ir::{Expr, ExprKind, Holds, Label, Literal, LoopHead, Op, Stmt, VarId};
use super::survey::Disturbance;
use crate::program::{self as source, BinaryOp, Block, Builtin, Handler, LocalId, Node, Type};

impl Builder<'_> {
    pub fn jump(&mut self, continues: bool) {
        let jumps = self.loops.last_mut().expect("the checks allow jumps only in loops");
        let stmt = match jumps.advance.filter(|_| continues) {
            Some(advance) => {
                jumps.advance_used = true;
                Stmt::Break(advance)
            }
            None => {
                jumps.exit_used = true;
                if continues { Stmt::Continue(jumps.exit) } else { Stmt::Break(jumps.exit) }
            }
        };
        self.out.push(stmt);
    }

    /// Adds a loop. `fill` lowers its body, and gives its head.
    fn push_loop(&mut self, advance: Option<Label>, fill: impl FnOnce(&mut Self) -> LoopHead) {
        let exit = self.label("loop");
        self.loops.push(Jumps { exit, advance, exit_used: false, advance_used: false });
        let (body, head) = self.nested(fill);
        let used = self.loops.pop().is_some_and(|jumps| jumps.exit_used);
        self.out.push(Stmt::Loop(used.then_some(exit), head, body));
    }

    fn break_when(&mut self, condition: Expr) {
        let (exit, ()) = self.nested(|this| this.jump(false));
        self.out.push(Stmt::when(condition, exit));
    }

    fn count_iteration(&mut self, line: u32) {
        self.out.push(Stmt::perform(Op::Step, [], line));
    }

    pub fn general_loop(
        &mut self,
        start: &[source::Stmt],
        condition: Option<&source::Expr>,
        advance: &[source::Stmt],
        body: &Block,
        line: u32,
    ) {
        let (stmts, ()) = self.nested(|this| {
            this.stmts(start);
            let next = (!advance.is_empty()).then(|| this.label("next"));
            let suspends = this.context.suspends(body.statements.iter().chain(advance));
            this.push_loop(next, |this| {
                let head = this.loop_head(condition, suspends);
                this.count_iteration(line);
                if advance.is_empty() {
                    this.stmts(&body.statements);
                } else {
                    let body = this.block(body);
                    let continued = this.loops.last().is_some_and(|jumps| jumps.advance_used);
                    this.out.push(Stmt::Block(next.filter(|_| continued), body));
                    this.stmts(advance);
                }
                head
            });
        });
        if start.is_empty() { self.out.extend(stmts) } else { self.out.push(Stmt::Block(None, stmts)) }
    }

    fn loop_head(&mut self, condition: Option<&source::Expr>, body_suspends: bool) -> LoopHead {
        let Some(condition) = condition.filter(|test| !matches!(test.kind, source::ExprKind::Bool(true))) else {
            return LoopHead::Forever;
        };
        let condition = self.condition(condition);
        if self.out.is_empty() && !body_suspends {
            return LoopHead::While(condition);
        }
        self.break_when(condition.negated());
        LoopHead::Forever
    }

    pub fn range_loop(&mut self, variable: LocalId, bounds: [&source::Expr; 2], body: &Block, line: u32) {
        let bounds = self.releasing(|this| this.operands(bounds, Disturbance::None));
        let [from, to] = bounds.try_into().expect("a range has two bounds");
        if !self.context.suspends(&body.statements) {
            return self.push_loop(None, |this| {
                let variable = this.declare(variable);
                this.count_iteration(line);
                this.stmts(&body.statements);
                LoopHead::Range(variable, from, to)
            });
        }
        let (next, end) = (self.mutable_temporary("next", from), self.temporary("end", to));
        self.pending.extend([next, end]);
        self.resumable_loop(at_least(self.var(next), self.var(end), line), body, line, |this| {
            this.bind(variable, this.var(next));
            this.increment(next, line);
        });
    }

    pub fn each_loop(
        &mut self,
        key: Option<LocalId>,
        value: LocalId,
        collection: &source::Expr,
        body: &Block,
        line: u32,
    ) {
        if self.context.suspends(&body.statements) {
            let collection = self.whole_expr(collection);
            return match (&collection.ty, key) {
                (Type::Map(..), Some(key)) => self.resumable_map_loop(key, value, collection, body, line),
                _ => self.resumable_array_loop(key, value, collection, body, line),
            };
        }
        let undisturbed = self.context.disturbance(Node::Expr(collection)) == Disturbance::None;
        let changes = |root| self.context.may_change(body, root);
        let borrowable = undisturbed && !borrowed_root(collection).is_some_and(changes);
        let collection = self.expr(collection);
        let ty = collection.ty.clone();
        let collection = if borrowable { collection } else { Expr::apply(Op::Copy, [collection], ty, line) };
        self.push_loop(None, |this| {
            let (key, value) = (key.map(|key| this.declare_borrowed(key)), this.declare_borrowed(value));
            // Following a reference loads only a part of it.
            if this.code.vars[value].ty.is_reference() {
                this.code.vars[value].holds = Holds::Borrowed;
            }
            this.count_iteration(line);
            this.stmts(&body.statements);
            LoopHead::Each { key, value, collection }
        });
    }

    /// Saves the array and the index of its next element.
    fn resumable_array_loop(&mut self, key: Option<LocalId>, value: LocalId, array: Expr, body: &Block, line: u32) {
        let items = self.temporary("items", array);
        let next = self.mutable_temporary("next", Expr::literal(Literal::Int(0)));
        self.pending.extend([items, next]);
        self.resumable_loop(at_least(self.var(next), self.length(items, line), line), body, line, |this| {
            if let Some(key) = key {
                this.bind(key, this.var(next));
            }
            let ty = this.source_local(value).ty.clone();
            this.bind(value, Expr::apply(Op::Index, [this.var(items), this.var(next)], ty, line));
            this.increment(next, line);
        });
    }

    /// Saves the entries that are yet to come.
    fn resumable_map_loop(&mut self, key: LocalId, value: LocalId, map: Expr, body: &Block, line: u32) {
        let rest = self.mutable_temporary("entries", map);
        self.pending.push(rest);
        let done = at_least(Expr::literal(Literal::Int(0)), self.length(rest, line), line);
        self.resumable_loop(done, body, line, |this| {
            for (local, op) in [(key, Op::FirstKey), (value, Op::TakeFirst)] {
                this.bind(local, Expr::apply(op, [this.var(rest)], this.source_local(local).ty.clone(), line));
            }
        });
    }

    fn resumable_loop(&mut self, done: Expr, body: &Block, line: u32, bind_next: impl FnOnce(&mut Self)) {
        self.push_loop(None, |this| {
            this.break_when(done);
            this.count_iteration(line);
            bind_next(this);
            this.stmts(&body.statements);
            LoopHead::Forever
        });
    }

    /// With an `else`, it saves whether it has taken anything.
    pub fn receive_all(&mut self, handlers: &[Handler], otherwise: Option<&Block>, line: u32) {
        let taken = otherwise.map(|_| self.mutable_temporary("taken", Expr::new(ExprKind::Blank, Type::Bool, line)));
        self.push_loop(None, |this| {
            this.pending.extend(taken);
            let arms = this.receive(handlers, line, |this| {
                this.count_iteration(line);
                taken.inspect(|&taken| this.set(taken, Expr::literal(Literal::Bool(true))));
            });
            let (exit, ()) = this.nested(|this| this.jump(false));
            this.push_chain(arms, exit);
            LoopHead::Forever
        });
        if let Some(taken) = taken {
            let otherwise = self.optional_block(otherwise);
            self.out.push(Stmt::when(self.var(taken).negated(), otherwise));
        }
    }

    fn length(&self, collection: VarId, line: u32) -> Expr {
        Expr::apply(Op::Builtin(Builtin::Len), [self.var(collection)], Type::Int, line)
    }

    fn increment(&mut self, counter: VarId, line: u32) {
        let operands = [self.var(counter), Expr::literal(Literal::Int(1))];
        self.set(counter, Expr::apply(Op::Binary(BinaryOp::Add), operands, Type::Int, line));
    }
}

fn at_least(left: Expr, right: Expr, line: u32) -> Expr {
    Expr::test(Op::Binary(BinaryOp::GreaterOrEqual), [left, right], line)
}

/// The variable that looping over a collection would borrow. Widening a type makes no new value.
fn borrowed_root(collection: &source::Expr) -> Option<source::Root> {
    match &collection.kind {
        source::ExprKind::Convert(_, inner) | source::ExprKind::Part(inner, _) | source::ExprKind::Index(inner, _) => {
            borrowed_root(inner)
        }
        _ => collection.place_root(),
    }
}
