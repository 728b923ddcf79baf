//! Refuses the parts of the language that this version checks but cannot run.

use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Body, Builtin, ExprKind, Node, Program, StmtKind};
use crate::resolve::function_name;

const PLAYERS: Code = Code::new("E0901", "players are not available");
const REGIONS: Code = Code::new("E0902", "regions are not available");

pub fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut visit = |node| diagnostics.extend(refusal(node));
    for function in program.functions.values() {
        if let Body::Block(body) = &function.body {
            body.walk(&mut visit);
        }
    }
    // No other code may suspend or call a function for players.
    let fields = program.classes.values().flat_map(|class| &class.fields);
    for initialiser in fields.filter_map(|field| field.initialiser.as_ref()) {
        Node::Expr(initialiser).walk(&mut visit);
    }
}

fn refusal(node: Node) -> Option<Diagnostic> {
    let (code, what, span) = match node {
        Node::Stmt(stmt) => match stmt.kind {
            StmtKind::Emit { to: Some(_), .. } => (PLAYERS, "emit … to", stmt.span),
            StmtKind::Migrate { .. } => (REGIONS, "migrate", stmt.span),
            _ => return None,
        },
        Node::Expr(expr) => match expr.kind {
            ExprKind::Builtin(function @ Builtin::Player(_), _) => (PLAYERS, function_name(function)?, expr.span),
            ExprKind::Await { .. } => (REGIONS, "await", expr.span),
            _ => return None,
        },
    };
    let reason = if code == PLAYERS {
        "it is valid NSL, but worlds have no players yet"
    } else {
        "it is valid NSL, but worlds have one region so far"
    };
    Some(code.at(span, format!("this version of nslc cannot run `{what}`")).note(reason))
}
