//! Follows control through each function: a result is returned on every path, and all code can be reached.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Block, Body, Expr, ExprKind, Handler, Origin, Program, Stmt, StmtKind, Type};
use crate::source::Span;

const MISSING_RETURN: Code = Code::new("E0409", "missing return");
const UNREACHABLE: Code = Code::new("W0401", "unreachable code");

pub fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    for function in program.functions.values() {
        let Body::Block(body) = &function.body else { continue };
        let name = &function.name;
        let exits = Walker { program, diagnostics, warns: name.origin == Origin::Program }.block(body);
        if exits.onward == Possible::Yes && !matches!(function.result, Type::Void | Type::Error) {
            let closing_brace = Span { start: body.span.end.saturating_sub(1), ..body.span };
            diagnostics.push(
                MISSING_RETURN
                    .at(name.span, format!("`{}` does not return a value on every path", name.text))
                    .secondary(closing_brace, "it can get here without a `return`")
                    .hint("end every path with `return` or `throw`"),
            );
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Possible {
    #[default]
    No,
    /// It depends on code with an error, so neither answer is reported.
    Unknown,
    Yes,
}

/// The ways in which control can leave some code and stay in the function. The default is none.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// To the next statement.
    onward: Possible,
    by_break: Possible,
    by_continue: Possible,
}

impl Exits {
    fn onward(onward: Possible) -> Exits {
        Exits { onward, ..Exits::default() }
    }

    fn or(self, other: Exits) -> Exits {
        Exits {
            onward: self.onward.max(other.onward),
            by_break: self.by_break.max(other.by_break),
            by_continue: self.by_continue.max(other.by_continue),
        }
    }

    /// A `break` counts even where it cannot be reached: only a loop with no `break` never ends.
    fn then(self, next: Exits) -> Exits {
        Exits { onward: self.onward.min(next.onward), ..self.or(next) }
    }
}

struct Walker<'a> {
    program: &'a Program,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Off in standard modules, and inside code that is already reported as unreachable.
    warns: bool,
}

impl Walker<'_> {
    fn block(&mut self, block: &Block) -> Exits {
        let warns = self.warns;
        let mut exits = Exits::onward(Possible::Yes);
        for (place, stmt) in block.statements.iter().enumerate() {
            exits = exits.then(self.stmt(stmt));
            if self.warns
                && exits.onward == Possible::No
                && let Some(next) = block.statements.get(place + 1)
                && !matches!(next.kind, StmtKind::Error)
            {
                self.warns = false;
                self.diagnostics.push(
                    UNREACHABLE
                        .at(next.span, "this code can never run")
                        .secondary(stmt.span, "nothing gets past this")
                        .hint("remove it, or move it to where it can be reached"),
                );
            }
        }
        self.warns = warns;
        exits
    }

    fn any_of<'b>(&mut self, blocks: impl IntoIterator<Item = &'b Block>) -> Exits {
        blocks.into_iter().fold(Exits::default(), |exits, block| exits.or(self.block(block)))
    }

    fn handlers(&mut self, handlers: &[Handler]) -> Exits {
        self.any_of(handlers.iter().map(|handler| &handler.body))
    }

    fn otherwise(&mut self, block: Option<&Block>) -> Exits {
        block.map_or(Exits::onward(Possible::Yes), |block| self.block(block))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Exits {
        match &stmt.kind {
            StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Quit => Exits::default(),
            StmtKind::Break => Exits { by_break: Possible::Yes, ..Exits::default() },
            StmtKind::Continue => Exits { by_continue: Possible::Yes, ..Exits::default() },
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } => {
                self.any_of(arms.iter().map(|(_, body)| body)).or(self.otherwise(otherwise.as_ref()))
            }
            StmtKind::Loop { condition, body, .. } => {
                let condition_fails = match condition {
                    None | Some(Expr { kind: ExprKind::Bool(true), .. }) => Possible::No,
                    Some(Expr { kind: ExprKind::Error(_), .. }) => Possible::Unknown,
                    Some(_) => Possible::Yes,
                };
                Exits::onward(self.block(body).by_break.max(condition_fails))
            }
            StmtKind::ForRange { body, .. } | StmtKind::ForEach { body, .. } => {
                self.block(body);
                Exits::onward(Possible::Yes)
            }
            StmtKind::Switch { subject, cases, default } => {
                let matched = self.any_of(cases.iter().map(|(_, body)| body));
                matched.or(match default {
                    Some(default) => self.block(default),
                    None => Exits::onward(self.misses_every_case(subject, cases)),
                })
            }
            StmtKind::Try { body, handlers, catch_all } => {
                self.block(body).or(self.handlers(handlers)).or(self.any_of(catch_all))
            }
            StmtKind::Receive { all, handlers, otherwise } => {
                let mut taken = self.handlers(handlers);
                if *all {
                    taken = Exits::onward(taken.onward.max(taken.by_break).max(taken.by_continue));
                }
                taken.or(self.otherwise(otherwise.as_ref()))
            }
            StmtKind::Declare(..)
            | StmtKind::Assign { .. }
            | StmtKind::Expr(_)
            | StmtKind::Assert { .. }
            | StmtKind::Yield(_)
            | StmtKind::Wait { .. }
            | StmtKind::Emit { .. }
            | StmtKind::Migrate { .. } => Exits::onward(Possible::Yes),
            StmtKind::Error => {
                Exits { onward: Possible::Unknown, by_break: Possible::Unknown, by_continue: Possible::Unknown }
            }
        }
    }

    fn misses_every_case(&self, subject: &Expr, cases: &[(Vec<Expr>, Block)]) -> Possible {
        let labels = cases.iter().flat_map(|(labels, _)| labels);
        let covered: BTreeSet<_> = labels
            .filter_map(|label| match label.kind {
                ExprKind::Member(_, member) => Some(member),
                _ => None,
            })
            .collect();
        match subject.ty {
            Type::Enum(id) if covered.len() == self.program.enums[id].members.len() => Possible::No,
            // A member that is missing is the type checker's error.
            Type::Enum(_) | Type::Error => Possible::Unknown,
            _ => Possible::Yes,
        }
    }
}
