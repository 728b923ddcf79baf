//! Statements that lack their `;` and parse all the same, by taking in the next line.

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::MISSING_SEMICOLON;
use crate::syntax::ast::{self, ExprKind, TypeKind, VariableType};

impl Checker<'_> {
    /// The error for the `keyword` that starts `statement`, if its unfit `operand` is rather the next statement.
    pub(super) fn unfinished_keyword(&self, keyword: &str, statement: Span, operand: &ast::Expr) -> Option<Diagnostic> {
        let stands_alone = matches!(
            operand.kind,
            ExprKind::Call(..) | ExprKind::MethodCall { .. } | ExprKind::New(..) | ExprKind::Await(_)
        );
        let keyword = Span { end: statement.start + keyword.len() as u32, ..statement };
        self.missing_semicolon(keyword, operand.span).filter(|_| stands_alone)
    }

    /// Reports `var int a, b` before a line `c = 1;`, where `b` is no type, and gives the two names.
    pub(super) fn unfinished_declaration(&mut self, variable: &ast::Variable) -> Option<[ast::Name; 2]> {
        let VariableType::Written(ast::Type { kind: TypeKind::Named(word), .. }) = &variable.ty else { return None };
        if self.names.global(word).is_some() {
            return None;
        }
        self.report(self.missing_semicolon(word.span, variable.name.span)?);
        Some([word.clone(), variable.name.clone()])
    }

    /// The error for a `;` after `last`, if `next` is on a later line.
    fn missing_semicolon(&self, last: Span, next: Span) -> Option<Diagnostic> {
        let file = self.sources.file(last.file);
        (file.line(last.start) < file.line(next.start)).then(|| {
            MISSING_SEMICOLON.at(Span { start: last.end, ..last }, "a `;` is missing here").hint("end it with `;`")
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_keyword_is_blamed_only_if_the_next_line_cannot_be_its_operand() {
        assert_marked(
            "
            class C {
                int delay() {
                    yield
                        delay();
                    return
                        delay();
                }
                void f(int[] items) {
                    yield // E0102
                    print(1);
                    yield // E0102
                    new C();
                    yield // E0102
                    f(itmes); // E0201
                    yield f(items); // E0302
                    yield
                        1.5; // E0301
                    return // E0102
                    delay();
                }
            }
            ",
        );
    }

    #[test]
    fn the_last_name_of_a_declaration_is_not_taken_for_a_type() {
        assert_marked(
            "
            void f() {
                var int a, b // E0102
                a = b;
                var int c, vec2
                    d = vec2(a, b);
                var int e = d; // E0301
            }
            ",
        );
    }
}
