//! Loops that wait for a message and never take it. `wait` carries on at once while the message is in the
//! mailbox, so from the first one on such a loop runs without a pause.

use std::ops::BitOr;

use la_arena::ArenaMap;

use super::own_functions;
use crate::diagnostics::{Code, Diagnostic};
use crate::effects::Effects;
use crate::program::{Block, Body, Expr, ExprKind, Function, FunctionId, Node, Program, RecordId, Stmt, StmtKind};
use crate::source::Span;

const SPIN: Code = Code::new("W0405", "loop waits for a message without taking it");

pub(super) fn check(program: &Program, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    let mut summaries = ArenaMap::new();
    for group in effects.call_groups() {
        let mut summary = Summary::default();
        for function in group.iter().map(|&id| &program.functions[id]) {
            if let Body::Block(body) = &function.body {
                summary = summary | Walker::new(program, function, &summaries).block(body);
            }
        }
        summaries.extend(group.iter().map(|&id| (id, summary)));
    }
    for (_, function, body) in own_functions(program) {
        let mut walker = Walker::new(program, function, &summaries);
        walker.block(body);
        diagnostics.append(&mut walker.warnings);
    }
}

/// A set of message types: one bit for each of the first that the class receives, and one for all the rest.
type Types = u64;

/// The `wait` statements that leave their message in the mailbox.
#[derive(Clone, Copy, Default)]
struct Waits {
    types: Types,
    for_anything: bool,
    first: Option<Span>,
}

/// What some code may do, with the methods that it calls.
#[derive(Clone, Copy, Default)]
struct Summary {
    waits: Waits,
    /// Those of `waits` after which a loop around the code may go round again.
    repeated_waits: Waits,
    takes: Types,
    /// Suspends whatever is in the mailbox, or until a fresh message comes.
    pauses: bool,
    /// Has a `break`, `return`, `throw` or `quit`.
    leaves: bool,
}

impl BitOr for Waits {
    type Output = Waits;

    fn bitor(self, other: Waits) -> Waits {
        Waits {
            types: self.types | other.types,
            for_anything: self.for_anything || other.for_anything,
            first: self.first.or(other.first),
        }
    }
}

impl BitOr for Summary {
    type Output = Summary;

    fn bitor(self, other: Summary) -> Summary {
        Summary {
            waits: self.waits | other.waits,
            repeated_waits: self.repeated_waits | other.repeated_waits,
            takes: self.takes | other.takes,
            pauses: self.pauses || other.pauses,
            leaves: self.leaves || other.leaves,
        }
    }
}

struct Walker<'a> {
    program: &'a Program,
    receives: &'a [RecordId],
    summaries: &'a ArenaMap<FunctionId, Summary>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Walker<'a> {
    fn new(program: &'a Program, function: &Function, summaries: &'a ArenaMap<FunctionId, Summary>) -> Self {
        let receives = function.class.map_or(&[][..], |class| &program.classes[class].receives);
        Walker { program, receives, summaries, warnings: Vec::new() }
    }

    fn types<'t>(&self, records: impl IntoIterator<Item = &'t RecordId>) -> Types {
        let rest = Types::BITS as usize - 1;
        let bit = |record| 1 << self.receives.iter().take(rest).position(|it| it == record).unwrap_or(rest);
        records.into_iter().map(bit).fold(0, Types::bitor)
    }

    fn block(&mut self, block: &Block) -> Summary {
        let mut summary = block.statements.iter().fold(Summary::default(), |summary, stmt| summary | self.stmt(stmt));
        if block.statements.last().is_some_and(leaves) {
            summary.repeated_waits = Waits::default();
        }
        summary
    }

    fn children(&mut self, node: Node<'_>) -> Summary {
        let mut summary = Summary::default();
        node.children(&mut |child| {
            summary = summary
                | match child {
                    Node::Stmt(stmt) => self.stmt(stmt),
                    Node::Expr(expr) => self.expr(expr),
                };
        });
        summary
    }

    fn expr(&mut self, expr: &Expr) -> Summary {
        let own = match expr.kind {
            ExprKind::Await { .. } => Summary { pauses: true, ..Summary::default() },
            ExprKind::Call(callee, _) => {
                let callee = self.summaries.get(callee).copied().unwrap_or_default();
                Summary { repeated_waits: callee.waits, ..callee }
            }
            _ => Summary::default(),
        };
        own | self.children(Node::Expr(expr))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Summary {
        let mut own = Summary { leaves: leaves(stmt), ..Summary::default() };
        match &stmt.kind {
            StmtKind::Yield(_) | StmtKind::Migrate { .. } | StmtKind::Wait { binding: Some(_), .. } => {
                own.pauses = true
            }
            // The mailbox stays empty for good, so this is a plain sleep.
            StmtKind::Wait { .. } if self.receives.is_empty() => {}
            StmtKind::Wait { types, .. } => {
                own.waits = Waits { types: self.types(types), for_anything: types.is_empty(), first: Some(stmt.span) };
                own.repeated_waits = own.waits;
            }
            StmtKind::Receive { handlers, .. } => {
                own.takes = self.types(handlers.iter().filter_map(|handler| handler.record.as_ref()));
            }
            StmtKind::If { arms, otherwise } => {
                let tests = arms.iter().fold(own, |summary, (test, _)| summary | self.expr(test));
                return arms
                    .iter()
                    .map(|(_, body)| body)
                    .chain(otherwise)
                    .fold(tests, |it, body| it | self.block(body));
            }
            StmtKind::Loop { start, condition, advance, body } => {
                let once = start.iter().fold(own, |summary, stmt| summary | self.stmt(stmt));
                let mut round = condition.as_ref().map_or(own, |condition| self.expr(condition));
                round = advance.iter().fold(round, |summary, stmt| summary | self.stmt(stmt));
                round.leaves |= condition.as_ref().is_some_and(|it| !matches!(it.kind, ExprKind::Bool(true)));
                return once | self.repeat(stmt, round, body);
            }
            StmtKind::ForRange { from, to, body, .. } => {
                return self.expr(from) | self.expr(to) | self.repeat(stmt, Summary { leaves: true, ..own }, body);
            }
            StmtKind::ForEach { collection, body, .. } => {
                return self.expr(collection) | self.repeat(stmt, Summary { leaves: true, ..own }, body);
            }
            _ => {}
        }
        own | self.children(Node::Stmt(stmt))
    }

    /// `header` is what the loop does in each round besides its body.
    fn repeat(&mut self, stmt: &Stmt, header: Summary, body: &Block) -> Summary {
        let round = header | self.block(body);
        let Waits { types, for_anything, first: Some(wait) } = round.repeated_waits else { return round };
        let left = types & !round.takes;
        let takes_none = if for_anything { round.takes == 0 } else { left == types };
        // A message that is left may be the signal to leave, as in `receive Work { } else { break; }`.
        if round.pauses || !(takes_none || left != 0 && !round.leaves) {
            return round;
        }

        let place = left.trailing_zeros();
        let warning = match self.receives.get(place as usize).filter(|_| place < Types::BITS - 1) {
            Some(&record) => {
                let name = &self.program.records[record].name.text;
                SPIN.at(head(stmt, body), format!("this loop waits for `{name}` but never takes it"))
                    .hint(format!("take it with `receive {name} {{ }}`, or say `wait {name} as m;`"))
            }
            None => SPIN
                .at(head(stmt, body), "this loop waits for a message but never takes one")
                .hint("take it with `receive`; to let time pass, say `yield`"),
        };
        self.warnings.push(
            warning
                .secondary(wait, "this leaves the message in the mailbox")
                .note("once a message is there, `wait` carries on at once and the loop spins"),
        );
        // The loops around this one are not to blame.
        Summary { waits: Waits::default(), repeated_waits: Waits::default(), ..round }
    }
}

fn leaves(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Break | StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Quit)
}

/// A loop up to and including its opening brace.
fn head(stmt: &Stmt, body: &Block) -> Span {
    Span { end: body.span.start + 1, ..stmt.span }
}
