//! Lowers statements other than loops and assignments.
//!
//! `switch`, `catch` and `receive` all become chains of `if`, which is the one choice that resuming has to
//! find its way through.

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Holds, Literal, Op, PointKind, Raise, Stmt, VarId};
use super::survey::{Disturbance, is_inert};
use crate::program::{self as source, BinaryOp, Block, Handler, LocalId, RecordId, StmtKind, Type};

/// A longer chain of `else if` is written flat, since each link nests in the Rust compiler.
const LONGEST_CHAIN: usize = 32;

impl Builder<'_> {
    pub fn stmts(&mut self, stmts: &[source::Stmt]) {
        stmts.iter().for_each(|stmt| self.releasing(|this| this.stmt(stmt)));
    }

    pub fn block(&mut self, block: &Block) -> Vec<Stmt> {
        self.nested(|this| this.stmts(&block.statements)).0
    }

    fn stmt(&mut self, stmt: &source::Stmt) {
        let line = self.context.line(stmt.span);
        match &stmt.kind {
            StmtKind::Declare(local, value) => {
                let value = match value {
                    Some(value) => self.whole_expr(value),
                    None => self.context.default_value(&self.source_local(*local).ty),
                };
                self.bind(*local, value);
            }
            StmtKind::Assign { target, operator, value } => self.assign(target, *operator, value, line),
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Block(block) => {
                let block = self.block(block);
                self.out.push(Stmt::Block(None, block));
            }
            StmtKind::If { arms, otherwise } => self.choice(arms, otherwise.as_ref()),
            StmtKind::Loop { start, condition, advance, body } => {
                self.general_loop(start, condition.as_ref(), advance, body, line);
            }
            StmtKind::ForRange { variable, from, to, body } => self.range_loop(*variable, [from, to], body, line),
            StmtKind::ForEach { key, value, collection, body } => self.each_loop(*key, *value, collection, body, line),
            StmtKind::Break => self.jump(false),
            StmtKind::Continue => self.jump(true),
            StmtKind::Switch { subject, cases, default } => self.switch(subject, cases, default.as_ref(), line),
            StmtKind::Try { body, handlers, catch_all } => self.try_catch(body, handlers, catch_all.as_ref(), line),
            StmtKind::Throw(exception) => {
                let exception = self.expr(exception);
                self.out.push(Stmt::Raise(Raise::Throw(exception), line));
            }
            StmtKind::Assert { condition, message } => self.assert(condition, message.as_ref(), line),
            StmtKind::Return(value) => self.return_from(value.as_ref()),
            StmtKind::Quit => self.out.push(Stmt::Raise(Raise::Quit, line)),
            StmtKind::Yield(frames) => self.yield_for(frames.as_ref(), line),
            StmtKind::Wait { types, timeout, binding } => self.wait(types, timeout.as_ref(), *binding, line),
            StmtKind::Receive { all: true, handlers, otherwise } => {
                self.receive_all(handlers, otherwise.as_ref(), line)
            }
            StmtKind::Receive { all: false, handlers, otherwise } => {
                let arms = self.receive(handlers, line, |_| {});
                let otherwise = self.optional_block(otherwise.as_ref());
                self.push_chain(arms, otherwise);
            }
            StmtKind::Emit { event, to } => {
                let operands = self.operands([event].into_iter().chain(to), Disturbance::None);
                self.out.push(Stmt::perform(Op::Emit, operands, line));
            }
            StmtKind::Migrate { region, companions } => self.migrate(region, companions.as_ref(), line),
            StmtKind::Error => unreachable!("refused by the checks"),
        }
    }

    pub fn optional_block(&mut self, block: Option<&Block>) -> Vec<Stmt> {
        block.map(|block| self.block(block)).unwrap_or_default()
    }

    fn choice(&mut self, arms: &[(source::Expr, Block)], otherwise: Option<&Block>) {
        let mut lowered = Vec::new();
        for (condition, body) in arms {
            let (before, condition) = self.nested(|this| this.condition(condition));
            lowered.push((before, condition, self.block(body)));
        }
        let otherwise = self.optional_block(otherwise);
        self.push_arms(lowered, otherwise);
    }

    pub fn push_chain(&mut self, arms: Vec<(Expr, Vec<Stmt>)>, otherwise: Vec<Stmt>) {
        self.push_arms(arms.into_iter().map(|(condition, body)| (Vec::new(), condition, body)).collect(), otherwise);
    }

    /// Each arm has the statements that its condition needs, the condition and the body.
    fn push_arms(&mut self, mut arms: Vec<(Vec<Stmt>, Expr, Vec<Stmt>)>, otherwise: Vec<Stmt>) {
        let Some((first, ..)) = arms.first_mut() else { return self.out.push(Stmt::Block(None, otherwise)) };
        self.out.append(first);
        if arms.len() <= LONGEST_CHAIN && arms.iter().all(|(before, ..)| before.is_empty()) {
            let arms = arms.into_iter().map(|(_, condition, body)| (condition, body));
            return self.out.push(Stmt::If(arms.collect(), otherwise));
        }
        let (chosen, mut flat) = (self.label("choice"), Vec::new());
        for (before, condition, mut body) in arms {
            body.push(Stmt::Break(chosen));
            flat.extend(before);
            flat.push(Stmt::when(condition, body));
        }
        flat.extend(otherwise);
        self.out.push(Stmt::Block(Some(chosen), flat));
    }

    fn switch(
        &mut self,
        subject: &source::Expr,
        cases: &[(Vec<source::Expr>, Block)],
        default: Option<&Block>,
        line: u32,
    ) {
        let subject = self.expr(subject);
        let points = self.code.points.len();
        let mut arms: Vec<(Vec<Expr>, Vec<Stmt>)> = Vec::new();
        for (labels, body) in cases {
            arms.push((labels.iter().map(|label| self.expr(label)).collect(), self.block(body)));
        }
        let otherwise = self.optional_block(default);
        let literal =
            |label: &Expr| if let ExprKind::Literal(value) = &label.kind { Some(value.clone()) } else { None };
        let patterns: Option<Vec<Vec<Literal>>> =
            arms.iter().map(|(labels, _)| labels.iter().map(literal).collect()).collect();
        if let Some(patterns) = patterns.filter(|_| self.code.points.len() == points) {
            let covered = default.is_none() && matches!(subject.ty, Type::Enum(_));
            let arms = patterns.into_iter().zip(arms.into_iter().map(|(_, body)| body)).collect();
            return self.out.push(Stmt::Match(subject, arms, (!covered).then_some(otherwise)));
        }
        let subject = self.temporary("subject", subject);
        let equals = |label| Expr::test(Op::Binary(BinaryOp::Equal), [self.var(subject), label], line);
        let arms =
            arms.into_iter().map(|(labels, body)| (any_of(labels.into_iter().map(equals).collect(), line), body));
        self.push_chain(arms.collect(), otherwise);
    }

    /// Runs what `fill` adds, and gives the variable for the trap that left it.
    pub fn attempt(&mut self, fill: impl FnOnce(&mut Self)) -> VarId {
        let (caught, label) = (self.fresh("caught", Type::Void, Holds::Caught), self.label("try"));
        let (body, ()) = self.nested(fill);
        self.out.push(Stmt::Try(caught, label, body));
        caught
    }

    fn try_catch(&mut self, body: &Block, handlers: &[Handler], catch_all: Option<&Block>, line: u32) {
        let caught = self.attempt(|this| this.stmts(&body.statements));
        let mut arms = self.handlers(caught, handlers, |_| {});
        if let Some(body) = catch_all {
            arms.push((Expr::test(Op::CaughtAny, [self.var(caught)], line), self.block(body)));
        }
        self.push_chain(arms, vec![Stmt::perform(Op::PassOn, [self.var(caught)], line)]);
    }

    /// Takes a message, and gives an arm for each handler. `on_taking` adds what each does first.
    pub fn receive(
        &mut self,
        handlers: &[Handler],
        line: u32,
        on_taking: impl Fn(&mut Self),
    ) -> Vec<(Expr, Vec<Stmt>)> {
        let types = handlers.iter().filter_map(|handler| handler.record).collect();
        let mail = self.fresh("mail", Type::Void, Holds::Mail);
        self.out.push(Stmt::Let(mail, Expr::apply(Op::Receive(types), [], Type::Void, line)));
        self.handlers(mail, handlers, on_taking)
    }

    fn handlers(&mut self, holder: VarId, handlers: &[Handler], first: impl Fn(&mut Self)) -> Vec<(Expr, Vec<Stmt>)> {
        let arm = |handler: &Handler| {
            let (record, line) = (handler.record.expect("the program has no errors"), self.context.line(handler.span));
            let (body, ()) = self.nested(|this| {
                first(this);
                if let Some(binding) = handler.binding {
                    this.bind(binding, Expr::apply(Op::Open(record), [this.var(holder)], Type::Record(record), line));
                }
                this.stmts(&handler.body.statements);
            });
            (Expr::test(Op::Holds(record), [self.var(holder)], line), body)
        };
        handlers.iter().map(arm).collect()
    }

    fn assert(&mut self, condition: &source::Expr, message: Option<&source::Expr>, line: u32) {
        let failed = self.expr(condition).negated();
        let (raise, ()) = self.nested(|this| {
            let message = message.map(|message| this.expr(message));
            this.out.push(Stmt::Raise(Raise::Assertion(message), line));
        });
        self.out.push(Stmt::when(failed, raise));
    }

    fn return_from(&mut self, value: Option<&source::Expr>) {
        let value = value.map(|value| match self.condition(value) {
            // A loop may still be borrowing the variable.
            Expr { kind: ExprKind::Var(var), .. }
                if self.code.vars[var].holds == Holds::Value && self.loops.is_empty() =>
            {
                self.take(var)
            }
            value => value,
        });
        self.out.push(Stmt::Return(value));
    }

    fn yield_for(&mut self, frames: Option<&source::Expr>, line: u32) {
        if let Some(frames) = frames {
            let frames = self.frame_count(frames);
            self.out.push(Stmt::perform(Op::Sleep, [frames], line));
        }
        let point = self.point(PointKind::Yield, line);
        self.out.extend([Stmt::Suspend(point), Stmt::Land(point)]);
    }

    fn wait(&mut self, types: &[RecordId], timeout: Option<&source::Expr>, binding: Option<LocalId>, line: u32) {
        let list = (!types.is_empty()).then(|| self.context.wait_list(types));
        let timeout = Vec::from_iter(timeout.map(|frames| self.frame_count(frames)));
        let point = self.point(PointKind::Wait, line);
        self.out.push(Stmt::when(Expr::test(Op::Wait(list), timeout, line), vec![Stmt::Suspend(point)]));
        self.out.push(Stmt::Land(point));
        if let Some(binding) = binding {
            let mail = Expr::apply(Op::Receive(types.to_vec()), [], Type::Void, line);
            self.bind(binding, Expr::apply(Op::Open(types[0]), [mail], Type::Record(types[0]), line));
        }
    }

    /// The count is handed to the context, so it cannot use the context while it is being evaluated.
    fn frame_count(&mut self, frames: &source::Expr) -> Expr {
        let after = if is_inert(frames) { Disturbance::None } else { Disturbance::Changes };
        self.releasing(|this| this.operand(frames, after))
    }
}

/// A balanced tree, so that a long list of labels does not nest deeply.
fn any_of(mut tests: Vec<Expr>, line: u32) -> Expr {
    if tests.len() == 1 {
        return tests.remove(0);
    }
    let later = tests.split_off(tests.len().div_ceil(2));
    Expr::test(Op::Or, [any_of(tests, line), any_of(later, line)], line)
}
