//! Parameters and locals that are never read, and changes to a copy that nothing sees.
//!
//! Time here is the order of the text. A read may follow a change if it stands later, or in a loop around
//! both that the variable outlives.

use std::collections::BTreeSet;

use la_arena::ArenaMap;

use super::{own_functions, should_be_used, unused};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Block, Builtin, Expr, ExprKind, Local, LocalId, LocalKind, Node, Program, Stmt, StmtKind, Type};
use crate::source::Span;

const NEVER_READ: Code = Code::new("W0403", "variable is never read");
const CHANGED_COPY: Code = Code::new("W0404", "change to a copy is lost");

pub(super) fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let implementations = program.classes.values().flat_map(|class| &class.implements);
    let bound_by_interface: BTreeSet<_> = implementations.flat_map(|it| it.methods.iter().flatten()).collect();
    for (id, function, body) in own_functions(program) {
        let mut tracker = Tracker::default();
        tracker.block(body);
        if bound_by_interface.contains(&id) {
            function.parameters.iter().for_each(|&parameter| tracker.history(parameter).is_required = true);
        }
        for (id, local) in function.locals.iter().filter(|(_, local)| should_be_used(&local.name)) {
            diagnostics.extend(tracker.history(id).verdict(local));
        }
    }
}

#[derive(Default)]
struct History {
    /// The language demands the name, used or not.
    is_required: bool,
    /// How many loops stand around the declaration.
    loop_depth: usize,
    /// What the variable holds a copy of, if its value came from somewhere that keeps its own.
    original: Option<Span>,
    last_read: Option<usize>,
    changes: Vec<Change>,
}

struct Change {
    span: Span,
    /// The earliest time at which a read might see it.
    seen_from: usize,
    extent: Extent,
    original: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// `a = …`
    Replace,
    /// `a += …`
    Update,
    /// `a.x = …` or `a.push(…)`
    Part,
}

impl History {
    fn verdict(&self, local: &Local) -> Option<Diagnostic> {
        let name = &local.name.text;
        let is_read = self.last_read.is_some();
        if self.changes.is_empty() {
            let what = match local.kind {
                LocalKind::Parameter | LocalKind::InoutParameter => "parameter",
                LocalKind::Variable => "variable",
                LocalKind::Constant => "name",
            };
            return (!is_read && !self.is_required).then(|| unused::warning(what, &local.name));
        }
        if local.kind == LocalKind::InoutParameter {
            return None;
        }
        let lost = self.changes.iter().filter(|change| match change.extent {
            Extent::Replace => false,
            // A counter's last step is harmless, so only one that is never read counts.
            Extent::Update => !is_read,
            Extent::Part => self.last_read.is_none_or(|read| read < change.seen_from),
        });
        if let Some((span, original)) = lost.filter_map(|change| Some((change.span, change.original?))).next() {
            return Some(
                CHANGED_COPY
                    .at(span, format!("`{name}` is changed here but never read afterwards"))
                    .secondary(original, format!("`{name}` is a copy of this"))
                    .hint("changing a copy leaves the original as it was; change the original, or store the copy back"),
            );
        }
        (!is_read).then(|| {
            NEVER_READ
                .at(local.name.span, format!("the variable `{name}` is changed but never read"))
                .hint(format!("remove it, or call it `_{name}` if that is on purpose"))
        })
    }
}

#[derive(Default)]
struct Tracker {
    histories: ArenaMap<LocalId, History>,
    time: usize,
    /// When each loop around the present code began, outermost first.
    loops: Vec<usize>,
}

impl Tracker {
    fn history(&mut self, local: LocalId) -> &mut History {
        self.histories.entry(local).or_default()
    }

    fn tick(&mut self) -> usize {
        self.time += 1;
        self.time
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn node(&mut self, node: Node<'_>) {
        match node {
            Node::Stmt(stmt) => self.stmt(stmt),
            Node::Expr(expr) => self.expr(expr),
        }
    }

    fn repeat(&mut self, code: impl FnOnce(&mut Self)) {
        let start = self.tick();
        self.loops.push(start);
        code(self);
        self.loops.pop();
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let children = |this: &mut Self| Node::Stmt(stmt).children(&mut |child| this.node(child));
        match &stmt.kind {
            StmtKind::Declare(local, value) => {
                children(self);
                self.history(*local).loop_depth = self.loops.len();
                self.history(*local).original = value.as_ref().and_then(original);
            }
            StmtKind::Assign { target, operator, value } => {
                self.expr(value);
                match (&target.kind, operator) {
                    (ExprKind::Local(local), None) => {
                        self.change(target, stmt.span, Extent::Replace);
                        self.history(*local).original = original(value);
                    }
                    (ExprKind::Local(_), Some(_)) => self.change(target, stmt.span, Extent::Update),
                    _ => self.change(target, stmt.span, Extent::Part),
                }
            }
            // Where the result is used, as in `print(a.pop())`, the collection is read.
            StmtKind::Expr(Expr { kind: ExprKind::Change { place, arguments, .. }, span, .. }) => {
                arguments.iter().for_each(|argument| self.expr(argument));
                self.change(place, *span, Extent::Part);
            }
            StmtKind::Loop { start, condition, advance, body } => {
                start.iter().for_each(|stmt| self.stmt(stmt));
                self.repeat(|this| {
                    condition.iter().for_each(|condition| this.expr(condition));
                    this.block(body);
                    advance.iter().for_each(|stmt| this.stmt(stmt));
                });
            }
            StmtKind::ForRange { variable, from, to, body } => {
                self.history(*variable).is_required = true;
                self.expr(from);
                self.expr(to);
                self.repeat(|this| this.block(body));
            }
            StmtKind::ForEach { key, value, collection, body } => {
                self.expr(collection);
                self.repeat(|this| this.block(body));
                // There is no loop over indices or keys alone, nor over a map's values alone.
                self.history(*value).is_required = true;
                key.iter().for_each(|&key| self.history(key).is_required = matches!(collection.ty, Type::Map(..)));
            }
            StmtKind::Receive { all: true, .. } => self.repeat(children),
            // Without the name, `wait` would leave the message in the mailbox.
            StmtKind::Wait { binding: Some(binding), .. } => self.history(*binding).is_required = true,
            _ => children(self),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Local(local) => self.history(local).last_read = Some(self.tick()),
            _ => Node::Expr(expr).children(&mut |child| self.node(child)),
        }
    }

    fn change(&mut self, place: &Expr, span: Span, extent: Extent) {
        match &place.kind {
            ExprKind::Part(whole, _) => self.change(whole, span, extent),
            ExprKind::Index(whole, index) => {
                self.expr(index);
                self.change(whole, span, extent);
            }
            ExprKind::Local(local) => {
                let now = self.tick();
                let History { loop_depth, original, .. } = *self.history(*local);
                let seen_from = self.loops.get(loop_depth).copied().unwrap_or(now);
                self.history(*local).changes.push(Change { span, seen_from, extent, original });
            }
            _ => self.expr(place),
        }
    }
}

/// The value's span, if a reader could take it for the stored thing itself.
fn original(value: &Expr) -> Option<Span> {
    let is_stored = matches!(
        value.kind,
        ExprKind::Local(_)
            | ExprKind::OwnField(_)
            | ExprKind::Part(..)
            | ExprKind::Index(..)
            | ExprKind::ReadField(..)
            | ExprKind::Call(..)
            | ExprKind::CallThrough { .. }
            | ExprKind::Builtin(Builtin::Get, _)
    );
    is_stored.then_some(value.span)
}
