//! Keeps track of the constants whose values are known, to compare the labels of a `switch` and to check the frame rate.

use std::rc::Rc;

use super::Checker;
use super::order::dependencies_first;
use crate::program::{ConstantId, Expr, ExprKind, Literal, Node};

/// Shared, since many constants may name one long string.
pub(super) type Known = Rc<Literal>;

impl Checker<'_> {
    pub(super) fn fold_constants(&mut self) {
        let ids: Vec<ConstantId> = self.program.constants.iter().map(|(id, _)| id).collect();
        let uses = self.program.constants.values().map(|constant| {
            let mut uses = Vec::new();
            Node::Expr(&constant.value).walk(&mut |node| {
                if let Node::Expr(Expr { kind: ExprKind::Constant(used), .. }) = node {
                    uses.push(used.into_raw().into_u32() as usize);
                }
            });
            uses
        });
        for number in dependencies_first(&uses.collect::<Vec<_>>()) {
            let constant = &self.program.constants[ids[number]];
            // The host may give a param any value.
            if let Some(value) = self.fold(&constant.value).filter(|_| !constant.is_param) {
                self.known_constants.insert(ids[number], value);
            }
        }
    }

    pub(super) fn fold(&self, expr: &Expr) -> Option<Known> {
        let named = |name: &ExprKind| match name {
            ExprKind::Constant(constant) => self.known_constants.get(constant),
            ExprKind::Local(local) => self.context.known_locals.get(local),
            _ => None,
        };
        match &expr.kind {
            ExprKind::String(text) => Some(Literal::String(text.clone()).into()),
            kind => named(kind).cloned().or_else(|| expr.fold(&|name| named(name).map(Rc::as_ref)).map(Rc::new)),
        }
    }
}
