//! Loops that neither suspend nor end, and so run into the step limit.

use std::collections::HashSet;

use super::own_functions;
use crate::diagnostics::{Code, Diagnostic};
use crate::effects::Effects;
use crate::program::{Block, Builtin, Expr, ExprKind, Node, Program, Root, Stmt, StmtKind};
use crate::source::Span;

const ENDLESS: Code = Code::new("W0407", "loop that never lets the frame end");

pub(super) fn check(program: &Program, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    let catches = |body: &Block| holds(body, |kind| matches!(kind, StmtKind::Try { .. }));
    let program_catches = own_functions(program).any(|(_, _, body)| catches(body));
    let quitting: HashSet<_> = own_functions(program)
        .filter(|(_, _, body)| holds(body, |kind| matches!(kind, StmtKind::Quit)))
        .map(|(_, function, _)| function.class)
        .collect();
    for (id, function, body) in own_functions(program) {
        // An exception may be how the loop is meant to end. Nothing calls `execute`, so only it can catch its own.
        let is_execute = function.class.is_some_and(|class| program.classes[class].execute == Some(id));
        if if is_execute { catches(body) } else { program_catches } {
            continue;
        }
        let class_quits = quitting.contains(&function.class);
        body.walk(&mut |node| {
            if let Node::Stmt(stmt @ Stmt { kind: StmtKind::Loop { condition, advance, body, .. }, .. }) = node {
                let mut round = Round::default();
                let mut visit = |node| round.note(node, program, effects);
                condition.iter().for_each(|condition| Node::Expr(condition).walk(&mut visit));
                advance.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut visit));
                body.walk(&mut visit);
                let may_stop = round.stops || (round.calls_changing_method && class_quits);
                if !may_stop && condition.as_ref().is_none_or(|condition| round.keeps(condition)) {
                    diagnostics.push(warning(Span { end: body.span.start + 1, ..stmt.span }, condition.as_ref()));
                }
            }
        });
    }
}

fn holds(body: &Block, is_wanted: impl Fn(&StmtKind) -> bool) -> bool {
    let mut found = false;
    body.walk(&mut |node| found |= matches!(node, Node::Stmt(stmt) if is_wanted(&stmt.kind)));
    found
}

fn warning(head: Span, condition: Option<&Expr>) -> Diagnostic {
    let warning = ENDLESS.at(head, "this loop never suspends, so its frame never ends");
    let warning = match condition.filter(|condition| !matches!(condition.kind, ExprKind::Bool(true))) {
        Some(condition) => warning.secondary(condition.span, "nothing changes this within a frame"),
        None => warning,
    };
    warning
        .note("its object will fault at the step limit")
        .hint("write `yield;` at the end of its body, to go round once in each frame")
}

/// What one round of a loop may do.
#[derive(Default)]
struct Round {
    /// Suspends, or leaves a loop.
    stops: bool,
    calls_changing_method: bool,
    changed: HashSet<Root>,
}

impl Round {
    fn note(&mut self, node: Node, program: &Program, effects: &Effects) {
        match node {
            Node::Stmt(stmt) => match &stmt.kind {
                StmtKind::Assign { target, .. } => self.changed.extend(target.place_root()),
                StmtKind::Break | StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Quit => self.stops = true,
                StmtKind::Yield(_) | StmtKind::Wait { .. } | StmtKind::Migrate { .. } => self.stops = true,
                _ => {}
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Inout(place) | ExprKind::Change { place, .. } => self.changed.extend(place.place_root()),
                ExprKind::Await { .. } => self.stops = true,
                ExprKind::Call(callee, _) => {
                    self.stops |= effects.suspends(*callee);
                    self.calls_changing_method |=
                        program.functions[*callee].class.is_some() && !effects.is_read_only(*callee);
                }
                _ => {}
            },
        }
    }

    /// Whether a condition that holds once is sure to hold after this round too.
    fn keeps(&self, condition: &Expr) -> bool {
        let mut is_kept = !matches!(condition.kind, ExprKind::Bool(false));
        Node::Expr(condition).walk(&mut |node| {
            let Node::Expr(expr) = node else { return };
            is_kept &= match expr.kind {
                ExprKind::Local(local) => !self.changed.contains(&Root::Local(local)),
                ExprKind::OwnField(field) => {
                    !self.calls_changing_method && !self.changed.contains(&Root::OwnField(field))
                }
                ExprKind::Builtin(builtin, _) => builtin != Builtin::Rand,
                ExprKind::Call(..) | ExprKind::CallThrough { .. } | ExprKind::New(..) => false,
                _ => true,
            };
        });
        is_kept
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn only_a_loop_that_cannot_stop_is_reported() {
        assert_marked(
            "
            void pause() { yield; }
            void bump(inout int n) { n++; }
            class C {
                public var int n, int[] items;
                void step() { n++; }
                void a() { loop { step(); } } // W0407
                void b() { while true { print(1); } } // W0407
                void c(C other) { while alive(other) and other.n < frame() { n++; } } // W0407
                void d() { for var int i = 0; i < 3; n++ { } } // W0407
                void e() { loop { pause(); } }
                void f() { loop { if n > 3 { return; } } }
                void g() { while n < 3 { step(); } }
                void h() { while n < 3 { bump(inout n); } }
                void i() { while len(items) > 0 { items.pop(); } }
                void j() { while rand(6) > 0 { } }
                void k() { while false { } }
            }
            class Quitter {
                void step() { quit; }
                void execute() { loop { step(); } }
            }
            ",
        );
    }

    #[test]
    fn an_exception_may_end_a_loop() {
        assert_marked(
            "
            void drain(inout int[] items) { loop { print(items.pop()); } }
            class A { void execute() { var items = [1]; try { drain(inout items); } catch { } } }
            class B { void execute() { loop { } } } // W0407
            ",
        );
    }
}
