//! Lets a function carry on from a resume point, while keeping the shape of its source.
//!
//! The function is entered from the top with `resume` set to the point's number. Everything on the way to the
//! point is skipped, and the point sets `resume` to 0. Code without resume points is left as it is, so inner
//! loops stay loops that LLVM knows.
//!
//! ```text
//! aim();                        if resume == 0 { aim(); }
//! if ready() {                  if resume == 0 && ready() || resume == 1 {
//!     yield;                        if resume == 0 { return Paused(Yield3 { … }); }
//!     fire();                       resume = 0;
//! }                                 fire();
//!                               }
//! ```

use la_arena::Arena;

use super::ir::{Code, Expr, ExprKind, Holds, Op, Stmt, Var};

/// The first and the last point inside some code. Points are numbered in the order in which they stand.
type Points = Option<(u32, u32)>;

pub(super) fn add_resume_tests(code: &mut Code) {
    if code.points.is_empty() {
        return;
    }
    let saved = code.points.iter().flat_map(|point| point.locals.iter().chain(&point.operands));
    for &id in saved.chain(&code.parameters) {
        let var = &mut code.vars[id];
        var.hoisted = var.holds != Holds::Inout;
    }
    block(&mut code.body, &mut code.vars);
    for var in code.vars.values_mut().filter(|var| var.hoisted && var.holds == Holds::Borrowed) {
        var.holds = Holds::Value;
    }
}

/// Rewrites a block that is entered either afresh or to resume one of its own points.
fn block(stmts: &mut Vec<Stmt>, vars: &mut Arena<Var>) -> Points {
    let points: Vec<Points> = stmts.iter_mut().map(|stmt| statement(stmt, vars)).collect();
    let last = points.iter().rposition(Option::is_some)?;
    let tail = stmts.split_off(last);
    let mut skipped = Vec::new();
    for (stmt, &inside) in std::mem::take(stmts).into_iter().zip(&points) {
        // It ends up inside an `if`, but the rest of the block needs what it declares.
        if let Stmt::Let(var, _) | Stmt::Try(var, ..) = stmt {
            vars[var].hoisted = true;
        }
        match inside {
            None => skipped.push(stmt),
            Some((_, last)) => {
                stmts.extend(unless_resuming(&mut skipped));
                stmts.push(Stmt::when(resuming(0, last), vec![stmt]));
            }
        }
    }
    stmts.extend(unless_resuming(&mut skipped));
    stmts.extend(tail);
    span(points)
}

fn statement(stmt: &mut Stmt, vars: &mut Arena<Var>) -> Points {
    match stmt {
        Stmt::Land(point) => Some((*point, *point)),
        Stmt::Let(_, value) | Stmt::Store(_, value) | Stmt::Eval(value) => match value.kind {
            ExprKind::Apply(Op::CallSuspending(_, point), _) => Some((point, point)),
            _ => None,
        },
        Stmt::Block(_, body) | Stmt::Loop(_, _, body) | Stmt::Try(_, _, body) => block(body, vars),
        Stmt::If(arms, otherwise) => {
            let mut points: Vec<Points> = arms.iter_mut().map(|(_, body)| block(body, vars)).collect();
            points.push(block(otherwise, vars));
            let last = points.iter().rposition(Option::is_some)?;
            for ((condition, _), &inside) in arms.iter_mut().zip(&points).take(last + 1) {
                let afresh = Expr::test(Op::And, [resuming(0, 0), condition.clone()], condition.line);
                *condition = match inside {
                    Some((first, last)) => Expr::test(Op::Or, [afresh, resuming(first, last)], condition.line),
                    None => afresh,
                };
            }
            span(points)
        }
        Stmt::Apart(_)
        | Stmt::Match(..)
        | Stmt::Break(_)
        | Stmt::Continue(_)
        | Stmt::Return(_)
        | Stmt::Raise(..)
        | Stmt::Suspend(_) => None,
    }
}

fn unless_resuming(stmts: &mut Vec<Stmt>) -> Option<Stmt> {
    (!stmts.is_empty()).then(|| Stmt::when(resuming(0, 0), std::mem::take(stmts)))
}

fn resuming(first: u32, last: u32) -> Expr {
    Expr::test(Op::Resuming(first, last), [], 0)
}

fn span(points: Vec<Points>) -> Points {
    points.into_iter().flatten().reduce(|(first, _), (_, last)| (first, last))
}
