//! Visits code in source order.

use super::{Block, Expr, ExprKind, Stmt, StmtKind};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits this node and then everything inside it.
    pub fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    /// Visits the statements and expressions directly inside this node.
    pub fn children(self, visit: &mut dyn FnMut(Node<'a>)) {
        let mut children = Children(visit);
        match self {
            Node::Stmt(stmt) => children.of_stmt(stmt),
            Node::Expr(expr) => children.of_expr(expr),
        };
    }
}

impl Block {
    /// Visits every statement and expression in the block, each before its parts.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        self.statements.iter().for_each(|stmt| Node::Stmt(stmt).walk(visit));
    }
}

struct Children<'a, 'v>(&'v mut dyn FnMut(Node<'a>));

impl<'a> Children<'a, '_> {
    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> &mut Self {
        exprs.into_iter().for_each(|expr| self.0(Node::Expr(expr)));
        self
    }

    fn stmts(&mut self, stmts: &'a [Stmt]) -> &mut Self {
        stmts.iter().for_each(|stmt| self.0(Node::Stmt(stmt)));
        self
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'a Block>) -> &mut Self {
        blocks.into_iter().fold(self, |this, block| this.stmts(&block.statements))
    }

    fn of_stmt(&mut self, stmt: &'a Stmt) -> &mut Self {
        match &stmt.kind {
            StmtKind::Declare(_, value) | StmtKind::Return(value) | StmtKind::Yield(value) => self.exprs(value),
            StmtKind::Assign { target, value, .. } => self.exprs([target, value]),
            StmtKind::Expr(value) | StmtKind::Throw(value) => self.exprs([value]),
            StmtKind::Block(block) => self.blocks([block]),
            StmtKind::If { arms, otherwise } => {
                arms.iter().fold(self, |this, (test, body)| this.exprs([test]).blocks([body])).blocks(otherwise)
            }
            StmtKind::Loop { start, condition, advance, body } => {
                self.stmts(start).exprs(condition).stmts(advance).blocks([body])
            }
            StmtKind::ForRange { from, to, body, .. } => self.exprs([from, to]).blocks([body]),
            StmtKind::ForEach { collection, body, .. } => self.exprs([collection]).blocks([body]),
            StmtKind::Switch { subject, cases, default } => cases
                .iter()
                .fold(self.exprs([subject]), |this, (labels, body)| this.exprs(labels).blocks([body]))
                .blocks(default),
            StmtKind::Try { body, handlers, catch_all } => {
                self.blocks([body]).blocks(handlers.iter().map(|handler| &handler.body)).blocks(catch_all)
            }
            StmtKind::Receive { handlers, otherwise, .. } => {
                self.blocks(handlers.iter().map(|handler| &handler.body)).blocks(otherwise)
            }
            StmtKind::Wait { timeout, .. } => self.exprs(timeout),
            StmtKind::Assert { condition: first, message: second }
            | StmtKind::Emit { event: first, to: second }
            | StmtKind::Migrate { region: first, companions: second } => self.exprs([first]).exprs(second),
            StmtKind::Break | StmtKind::Continue | StmtKind::Quit | StmtKind::Error => self,
        }
    }

    fn of_expr(&mut self, expr: &'a Expr) -> &mut Self {
        match &expr.kind {
            ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::String(_)
            | ExprKind::Null
            | ExprKind::Member(..)
            | ExprKind::Local(_)
            | ExprKind::OwnField(_)
            | ExprKind::Constant(_)
            | ExprKind::Previous => self,
            ExprKind::Array(parts)
            | ExprKind::Record(_, parts)
            | ExprKind::Vector(parts)
            | ExprKind::Call(_, parts)
            | ExprKind::New(_, parts)
            | ExprKind::Builtin(_, parts)
            | ExprKind::Error(parts) => self.exprs(parts),
            ExprKind::Part(inner, _)
            | ExprKind::ReadField(inner, _)
            | ExprKind::Unary(_, inner)
            | ExprKind::Convert(_, inner)
            | ExprKind::Is(inner, _)
            | ExprKind::As(inner)
            | ExprKind::Inout(inner) => self.exprs([&**inner]),
            ExprKind::Index(left, right)
            | ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right) => self.exprs([&**left, right]),
            ExprKind::Conditional(condition, yes, no) => self.exprs([&**condition, yes, no]),
            ExprKind::CallThrough { target: first, arguments, .. }
            | ExprKind::Await { target: first, arguments, .. }
            | ExprKind::Change { place: first, arguments, .. } => self.exprs([&**first]).exprs(arguments),
        }
    }
}
