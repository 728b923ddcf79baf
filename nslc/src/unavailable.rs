//! Refuses the parts of the language that this version checks but cannot run.

use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Body, Builtin, ExprKind, Node, PlayerFunction, Program, StmtKind};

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
    let (what, span) = match node {
        Node::Stmt(stmt) => match stmt.kind {
            StmtKind::Migrate { .. } => ("migrate", stmt.span),
            _ => return None,
        },
        Node::Expr(expr) => match expr.kind {
            ExprKind::Builtin(Builtin::Player(PlayerFunction::Transfer), _) => ("transfer", expr.span),
            ExprKind::Await { .. } => ("await", expr.span),
            _ => return None,
        },
    };
    let reason = "it is valid NSL, but worlds have one region so far";
    Some(REGIONS.at(span, format!("this version of nslc cannot run `{what}`")).note(reason))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, error_codes};

    #[test]
    fn regions_are_refused() {
        assert_marked(
            "
            event Dealt { }
            server class Lobby {
                transient var string place;
                int size() { return 1; }
                void execute() {
                    wait ClientJoined as joined;
                    print(region(), here(previous), joined.who.name);
                    emit Dealt() to joined.who;
                    transfer(joined.who, place); // E0902: `transfer`
                    migrate place; // E0902: `migrate`
                    print(await previous.size()); // E0902: `await`
                }
            }
            ",
        );
    }

    #[test]
    fn real_mistakes_come_first() {
        assert_eq!(error_codes("class C { void execute() { migrate 1; } }"), ["E0301"]);
    }
}
