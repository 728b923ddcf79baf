//! `alive` misleads once objects can move: it is false for one that lives on in another region.

use super::own_functions;
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Builtin, Expr, ExprKind, Node, Origin, Program, Stmt, StmtKind};

const ALIVE_WITH_MIGRATION: Code = Code::new("W0406", "`alive` in a program that migrates");

pub(super) fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut migration = None;
    let mut questions = Vec::new();
    let mut visit = |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Migrate { .. }, span }) => migration = migration.or(Some(*span)),
        Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::Alive, _), span, .. }) => questions.push(*span),
        _ => {}
    };
    own_functions(program).for_each(|(_, _, body)| body.walk(&mut visit));
    let fields = program.classes.values().flat_map(|class| &class.fields);
    for field in fields.filter(|field| field.name.origin == Origin::Program) {
        field.initialiser.iter().for_each(|value| Node::Expr(value).walk(&mut visit));
    }

    let Some(migration) = migration else { return };
    diagnostics.extend(questions.into_iter().map(|span| {
        ALIVE_WITH_MIGRATION
            .at(span, "`alive` is false for an object that lives on in another region")
            .secondary(migration, "this program moves objects between regions")
            .hint("say `here`, or use `watch` to learn of an end")
    }));
}
