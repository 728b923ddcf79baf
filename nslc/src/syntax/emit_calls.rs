//! Settles what `emit (x);` means. It parses as a call, and is one only where something named `emit` can be called.

use super::ParsedFile;
use super::ast::{Block, Expr, ExprKind, ItemKind, Member, MemberKind, StmtKind};
use crate::program::Origin;

pub(super) fn settle(files: &mut [ParsedFile]) {
    let mut items = files.iter().flat_map(|file| &file.tree.items);
    let program_declares_emit = items.any(|item| match &item.kind {
        ItemKind::Function(function) => function.name.text == "emit",
        ItemKind::Record(record) => record.name.text == "emit",
        ItemKind::Native(native) => native.members.iter().any(is_emit),
        ItemKind::Error(names) => names.iter().any(|name| name.text == "emit"),
        _ => false,
    });
    let files = files.iter_mut().filter(|file| !program_declares_emit || file.origin == Origin::Standard);
    for item in files.flat_map(|file| &mut file.tree.items) {
        match &mut item.kind {
            ItemKind::Function(function) => function.body.iter_mut().for_each(make_statements),
            ItemKind::Test(_, body) => make_statements(body),
            ItemKind::Class(class) if !class.members.iter().any(is_emit) => {
                for member in &mut class.members {
                    if let MemberKind::Method(function)
                    | MemberKind::Constructor(function)
                    | MemberKind::Draw(function) = &mut member.kind
                    {
                        function.body.iter_mut().for_each(make_statements);
                    }
                }
            }
            _ => {}
        }
    }
}

fn is_emit(member: &Member) -> bool {
    match &member.kind {
        MemberKind::Method(method) => method.name.text == "emit",
        MemberKind::Error(names) => names.iter().any(|name| name.text == "emit"),
        _ => false,
    }
}

fn make_statements(block: &mut Block) {
    for statement in &mut block.statements {
        match &mut statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call(name, arguments), .. }) if name.text == "emit" => {
                if matches!(&arguments[..], [only] if !matches!(only.kind, ExprKind::Inout(_))) {
                    statement.kind = StmtKind::Emit { event: arguments.remove(0), to: None };
                }
            }
            StmtKind::Block(body)
            | StmtKind::Loop(body)
            | StmtKind::While { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::ForRange { body, .. }
            | StmtKind::ForEach { body, .. } => make_statements(body),
            StmtKind::If { arms, otherwise } => {
                arms.iter_mut().map(|(_, body)| body).chain(otherwise).for_each(make_statements)
            }
            StmtKind::Switch { cases, default, .. } => {
                cases.iter_mut().map(|case| &mut case.body).chain(default).for_each(make_statements)
            }
            StmtKind::Try { body, handlers, catch_all } => {
                handlers
                    .iter_mut()
                    .map(|handler| &mut handler.body)
                    .chain([body])
                    .chain(catch_all)
                    .for_each(make_statements);
            }
            StmtKind::Receive { handlers, otherwise, .. } => {
                handlers.iter_mut().map(|handler| &mut handler.body).chain(otherwise).for_each(make_statements);
            }
            _ => {}
        }
    }
}
