//! Looks ahead at what a piece of source code may do.

use super::builder::Context;
use super::ir::is_plain;
use crate::program::{
    BinaryOp, Block, Body, Builtin, ClassId, Conversion, Expr, ExprKind, Node, Root, Stmt, StmtKind, Type,
};

/// rustc's time grows with the square of an expression's depth, and so does the indentation of its text.
const DEEPEST_EXPRESSION: usize = 24;
/// Likewise with the number of elements that a failure in the middle of an array literal has to drop.
pub(super) const WIDEST_LITERAL: usize = 8;

/// What evaluating an expression may do to the operands evaluated before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disturbance {
    None,
    /// It is so large that it is cut into statements, so they have to be evaluated first.
    Cut,
    /// It may change a variable, so they have to be copied first.
    Changes,
    /// It may suspend, so they have to be saved as well.
    Suspends,
}

impl Context<'_> {
    pub fn disturbance(&self, node: Node<'_>) -> Disturbance {
        let mut most = if height(node) >= DEEPEST_EXPRESSION { Disturbance::Cut } else { Disturbance::None };
        node.walk(&mut |node| {
            most = most.max(match node {
                Node::Stmt(Stmt {
                    kind: StmtKind::Yield(_) | StmtKind::Wait { .. } | StmtKind::Migrate { .. },
                    ..
                }) => Disturbance::Suspends,
                Node::Stmt(_) => Disturbance::None,
                Node::Expr(expr) => match expr.kind {
                    ExprKind::Await { .. } => Disturbance::Suspends,
                    ExprKind::Call(callee, _) if self.effects.suspends(callee) => Disturbance::Suspends,
                    ExprKind::Call(callee, _) if !self.effects.is_read_only(callee) => Disturbance::Changes,
                    ExprKind::Change { .. } | ExprKind::Inout(_) => Disturbance::Changes,
                    ExprKind::Array(ref elements) if is_wide(elements) => Disturbance::Cut,
                    _ => Disturbance::None,
                },
            });
        });
        most
    }

    /// For each expression, the most that any after it may do. `last` stands for what follows them all.
    pub fn disturbances_after(&self, exprs: &[&Expr], last: Disturbance) -> Vec<Disturbance> {
        let mut after = vec![last; exprs.len()];
        for place in (1..exprs.len()).rev() {
            after[place - 1] = after[place].max(self.disturbance(Node::Expr(exprs[place])));
        }
        after
    }

    pub fn expr_suspends(&self, expr: &Expr) -> bool {
        self.disturbance(Node::Expr(expr)) == Disturbance::Suspends
    }

    pub fn suspends<'a>(&self, stmts: impl IntoIterator<Item = &'a Stmt>) -> bool {
        stmts.into_iter().any(|stmt| self.disturbance(Node::Stmt(stmt)) == Disturbance::Suspends)
    }

    /// Whether no other object could ever read a field. It goes by the class alone, whatever other code there is.
    pub fn is_hidden(&self, class: ClassId, field: usize) -> bool {
        let class = &self.program.classes[class];
        let mut hidden = !class.fields[field].public;
        let runs_in_frames = |&&method: &&_| self.effects.is_read_only(method) && !self.effects.draws(method);
        for &method in class.methods.iter().filter(runs_in_frames) {
            if let Body::Block(body) = &self.program.functions[method].body {
                body.walk(&mut |node| {
                    hidden &=
                        !matches!(node, Node::Expr(Expr { kind: ExprKind::OwnField(used), .. }) if *used == field);
                });
            }
        }
        hidden
    }

    pub fn may_change(&self, block: &Block, root: Root) -> bool {
        let mut changes = false;
        block.walk(&mut |node| {
            changes |= match node {
                Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => target.place_root() == Some(root),
                Node::Stmt(_) => false,
                Node::Expr(expr) => match &expr.kind {
                    ExprKind::Change { place, .. } | ExprKind::Inout(place) => place.place_root() == Some(root),
                    ExprKind::Call(callee, _) => {
                        matches!(root, Root::OwnField(_)) && !self.effects.is_read_only(*callee)
                    }
                    _ => false,
                },
            };
        });
        changes
    }
}

fn height(node: Node<'_>) -> usize {
    let mut highest = 0;
    node.children(&mut |child| highest = highest.max(height(child)));
    highest + 1
}

/// Whether an array literal is built a few elements at a time.
pub(super) fn is_wide(elements: &[Expr]) -> bool {
    elements.len() > WIDEST_LITERAL && !is_plain(&elements[0].ty)
}

/// Whether a deep expression is cut here.
pub(super) fn is_cut(expr: &Expr) -> bool {
    height(Node::Expr(expr)).is_multiple_of(DEEPEST_EXPRESSION)
}

/// Whether an expression has no effect and cannot fail, so that nobody can tell when it is evaluated.
pub(super) fn is_inert(expr: &Expr) -> bool {
    let mut inert = true;
    Node::Expr(expr).walk(&mut |node| {
        let Node::Expr(expr) = node else { return };
        inert &= match &expr.kind {
            ExprKind::Binary(operator, left, _) => {
                is_plain(&left.ty) && !matches!(operator, BinaryOp::Divide | BinaryOp::Remainder)
            }
            ExprKind::Convert(conversion, _) => *conversion != Conversion::ToString,
            ExprKind::Builtin(Builtin::Len, operands) => operands[0].ty != Type::String,
            ExprKind::Index(..)
            | ExprKind::ReadField(..)
            | ExprKind::Array(_)
            | ExprKind::Call(..)
            | ExprKind::CallThrough { .. }
            | ExprKind::Await { .. }
            | ExprKind::New(..)
            | ExprKind::Inout(_)
            | ExprKind::Builtin(..)
            | ExprKind::Change { .. } => false,
            _ => true,
        };
    });
    inert
}
