//! What may be changed.

use super::{Checker, error};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Expr, ExprKind, LocalKind, Type};
use crate::source::Span;
use crate::syntax::ast;

const CHANGES_CONSTANT: Code = Code::new("E0321", "change to a constant");
const CHANGES_OTHER_OBJECT: Code = Code::new("E0322", "change through a reference");
const CHANGES_TEMPORARY: Code = Code::new("E0323", "change to a temporary value");

impl Checker<'_> {
    /// Checks an expression that is assigned to or passed as `inout`. The result is a place or an error.
    pub(super) fn place(&mut self, syntax: &ast::Expr) -> Expr {
        let expr = self.value(syntax);
        match &syntax.kind {
            // `int(n)` and `PI` leave no trace of what they were in the typed program.
            ast::ExprKind::Call(..) if expr.ty != Type::Error => {
                self.reject(temporary(syntax.span), vec![expr], syntax.span)
            }
            ast::ExprKind::Name(name) if matches!(expr.kind, ExprKind::Float(_)) => {
                self.reject(constant(&name.text, "a constant", syntax.span), Vec::new(), syntax.span)
            }
            _ => self.changeable(expr),
        }
    }

    /// `expr` if it is a place that may be changed, else an error.
    pub(super) fn changeable(&mut self, expr: Expr) -> Expr {
        let span = expr.span;
        let mut root = &expr;
        while let ExprKind::Part(whole, _) | ExprKind::Index(whole, _) = &root.kind {
            root = whole;
        }
        let mistake = match &root.kind {
            ExprKind::OwnField(_) => return expr,
            ExprKind::Local(local) => {
                let local = &self.context.scope.locals[*local];
                let (what, hint) = match local.kind {
                    LocalKind::Variable | LocalKind::InoutParameter => return expr,
                    LocalKind::Parameter => {
                        ("a parameter", "copy it into a `var`, or mark it `inout` to change the caller's variable")
                    }
                    LocalKind::Constant => (
                        "a constant",
                        "only a `var` can change; the names that `for` and `as` declare are constants too",
                    ),
                };
                constant(&local.name.text, what, span).secondary(local.name.span, "declared here").hint(hint)
            }
            ExprKind::Constant(id) => {
                let declared = &self.program.constants[*id];
                let what = if declared.is_param { "a param" } else { "a constant" };
                constant(&declared.name.text, what, span).secondary(declared.name.span, "declared here")
            }
            ExprKind::ReadField(target, _) => {
                let hint = match target.kind {
                    ExprKind::Previous => {
                        "`previous` shows the last frame: write the field's bare name to change it now"
                    }
                    _ => "only an object changes its own fields: `send` it a message that asks for the change",
                };
                CHANGES_OTHER_OBJECT.at(span, "nothing can be changed through a reference").hint(hint)
            }
            _ if root.ty == Type::Error => return error(vec![expr], span),
            _ => temporary(span),
        };
        self.reject(mistake, vec![expr], span)
    }
}

fn constant(name: &str, what: &str, span: Span) -> Diagnostic {
    CHANGES_CONSTANT.at(span, format!("`{name}` is {what}, so it cannot be changed"))
}

fn temporary(span: Span) -> Diagnostic {
    CHANGES_TEMPORARY
        .at(span, "only a variable or an own field, or a part of one, can be changed")
        .hint("put this value in a `var` first")
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn only_variables_and_own_fields_change() {
        assert_marked(
            r#"
            const int[] PRIMES = [2];
            struct Box { int[] items; }
            class C {
                public var map<int, Box> boxes;
                void f(int p, C other, client who, inout vec2 v) {
                    var int n;
                    boxes[1].items[0] = 1; this.boxes[1].items.push(2); v.x++;
                    p = 1; // E0321: a parameter
                    for box in [Box([])] { box.items.clear(); } // E0321: a constant
                    PRIMES[0]++; // E0321
                    FPS = 1; // E0321: a param
                    PI = 3; // E0321
                    other.boxes[1].items.pop(); // E0322: `send`
                    previous.boxes.clear(); // E0322: bare name
                    Box([]).items.sort(); // E0323
                    who.name = ""; // E0323
                    int(n) = 1; // E0323
                    unknown[0].x = 1; // E0201
                }
            }
            "#,
        );
    }
}
