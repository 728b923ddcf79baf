//! `switch`: its labels, and whether they cover an enum.

use std::collections::HashMap;

use super::describe::listed;
use super::fold::Known;
use super::{Checker, error};
use crate::diagnostics::Code;
use crate::program::{Builtin, EnumId, Expr, ExprKind, Literal, LocalKind, Node, Sought, StmtKind, Type};
use crate::source::Span;
use crate::syntax::ast;

const LABEL_NOT_CONSTANT: Code = Code::new("E0333", "case that is not a constant");
const DUPLICATE_LABEL: Code = Code::new("E0334", "case listed twice");
const NOT_COVERED: Code = Code::new("E0335", "switch misses a member");

impl Checker<'_> {
    pub(super) fn switch(
        &mut self,
        subject: &ast::Expr,
        cases: &[ast::Case],
        default: Option<&ast::Block>,
    ) -> StmtKind {
        let subject = match self.value(subject) {
            subject if matches!(subject.ty, Type::Int | Type::String | Type::Enum(_)) => subject,
            subject => self.wrong_type(subject, "an `int`, a `string` or an enum"),
        };
        let reported = self.diagnostics.len();
        let mut seen = HashMap::new();
        let labels: Vec<Vec<Expr>> = cases
            .iter()
            .map(|case| case.labels.iter().map(|label| self.label(label, &subject.ty, &mut seen)).collect())
            .collect();

        // A wrong label was probably meant to be the member that is missing.
        let labels_are_sound = labels.iter().flatten().all(|label| label.ty != Type::Error)
            && !self.diagnostics[reported..].iter().any(|diagnostic| diagnostic.is_error());
        if let (&Type::Enum(id), None, true) = (&subject.ty, default, labels_are_sound) {
            self.check_coverage(id, &seen, subject.span);
        }
        let cases = labels.into_iter().zip(cases).map(|(labels, case)| (labels, self.block(&case.body))).collect();
        StmtKind::Switch { subject, cases, default: default.map(|block| self.block(block)) }
    }

    fn label(&mut self, syntax: &ast::Expr, ty: &Type, seen: &mut HashMap<Known, Span>) -> Expr {
        let span = syntax.span;
        let label = match (&syntax.kind, ty) {
            // It may be a member of the enum that the subject was meant to be.
            (ast::ExprKind::Name(_), Type::Error) => return error(Vec::new(), span),
            (ast::ExprKind::Name(name), Type::Enum(_))
                if self.names.member(ty, name).is_some() || self.names.value(name, &self.context.scope).is_none() =>
            {
                self.mention_member(name, ty, Sought::InType);
                self.member_of_type(ty.clone(), name, span)
            }
            _ => self.expect(syntax, ty),
        };
        if !self.is_constant(&label) {
            let mistake = LABEL_NOT_CONSTANT.at(span, "a case must be a constant");
            return self.reject(mistake.hint("compare with a value that can change in an `if`"), Vec::new(), span);
        }
        let first = self.fold(&label).map_or(span, |value| *seen.entry(value).or_insert(span));
        if first != span {
            self.report(
                DUPLICATE_LABEL.at(span, "this value has a case already").secondary(first, "first listed here"),
            );
        }
        label
    }

    fn is_constant(&self, label: &Expr) -> bool {
        let mut constant = true;
        Node::Expr(label).walk(&mut |node| {
            let Node::Expr(expr) = node else { return };
            constant &= match &expr.kind {
                ExprKind::Local(local) => self.context.scope.locals[*local].kind == LocalKind::Constant,
                ExprKind::Builtin(builtin, _) => !matches!(
                    builtin,
                    Builtin::Frame
                        | Builtin::Region
                        | Builtin::Alive
                        | Builtin::Here
                        | Builtin::Rand
                        | Builtin::Player(_)
                        | Builtin::Draw(_)
                ),
                ExprKind::OwnField(_)
                | ExprKind::Previous
                | ExprKind::ReadField(..)
                | ExprKind::Call(..)
                | ExprKind::CallThrough { .. }
                | ExprKind::Await { .. }
                | ExprKind::New(..)
                | ExprKind::Change { .. } => false,
                _ => true,
            };
        });
        constant || label.ty == Type::Error
    }

    fn check_coverage(&mut self, id: EnumId, seen: &HashMap<Known, Span>, span: Span) {
        let enumeration = &self.program.enums[id];
        if seen.len() < enumeration.members.len() && self.context.is_complete {
            let members =
                (0..).zip(&enumeration.members).filter(|(place, _)| !seen.contains_key(&Literal::Member(id, *place)));
            let members = listed(members.map(|(_, member)| format!("`{}`", member.text)));
            let message = format!("this `switch` on `{}` has no case for {members}", enumeration.name.text);
            self.report(NOT_COVERED.at(span, message).hint("add what is missing, or `default { }`"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn an_enum_is_covered() {
        assert_marked(
            "
            enum Team { Red, Blue, Green }
            const Team LAST = Team.Green;
            void f(Team team, int Red) {
                switch team { case Red, Team.Blue { } case LAST { } }
                switch team { default { } }
                switch team { case Red { } } // E0335: `Blue` and `Green`
                switch team { case Red, Blue, Gren { } } // E0204: `Green`
                switch tema { case Blue { } } // E0201
            }
            ",
        );
    }

    #[test]
    fn labels_that_only_a_world_works_out_may_turn_out_equal() {
        assert_marked(
            r#"
            int one() { return 1; }
            const int CALLED = one();
            void f(int n, string s) {
                const int drawn = rand(2);
                switch n { case 1, CALLED, drawn, int(1.0), abs(1), true ? 1 : 2, 1 / 0 { } }
                switch s { case "ab", "a" + "b" { } }
            }
            "#,
        );
    }

    #[test]
    fn labels_are_distinct_constants() {
        assert_marked(
            r#"
            const int TWO = 1 + 1;
            param int SET = 2;
            void f(int n, string s, float x) {
                const int LOCAL = 1 << 2;
                var int changing;
                switch n { case 1, TWO, SET, LOCAL, -TWO { } }
                switch n { case 2, TWO { } } // E0334
                switch n { case 4, LOCAL { } } // E0334
                switch s { case "a" { } case "a" { } } // E0334
                switch n { case changing { } } // E0333
                switch n { case rand(2) { } } // E0333
                switch n { case "one" { } } // E0301
                switch x { case 1 { } } // E0301
            }
            "#,
        );
    }
}
