//! The arguments of a call: their number, their types and `inout`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::describe::counted;
use super::{Checker, agree, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Expr, ExprKind, Local, LocalKind, Method, Root, Type};
use crate::source::Span;
use crate::syntax::ast;

const ARGUMENT_COUNT: Code = Code::new("E0324", "wrong number of arguments");
const INOUT_MARK: Code = Code::new("E0326", "`inout` does not match the parameter");
const INOUT_OVERLAP: Code = Code::new("E0327", "two `inout` arguments from one variable");

impl Checker<'_> {
    /// The arguments of something built in. `Err` holds the expression that stands for a rejected call.
    pub(super) fn plain_arguments(
        &mut self,
        types: &[Type],
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Vec<Expr>, Expr> {
        self.require_count(types.len(), name, arguments, span)?;
        Ok(arguments.iter().zip(types).map(|(argument, ty)| self.expect(argument, ty)).collect())
    }

    pub(super) fn require_count(
        &mut self,
        count: usize,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<(), Expr> {
        if arguments.len() == count {
            return Ok(());
        }
        let hint = (name.text == "rand")
            .then_some("`rand(1.0)` draws a fraction, and `low + rand(high - low)` a number in a range");
        Err(self.reject_call(wrong_count(name, count..=count, arguments.len()).maybe_hint(hint), None, arguments, span))
    }

    pub(super) fn arguments(
        &mut self,
        callee: Method,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Vec<Expr>, Expr> {
        let (declared, count) = match callee {
            Method::Class(id) => (&self.program.functions[id].name, self.program.functions[id].parameters.len()),
            Method::Interface(id, place) => {
                let signature = &self.program.interfaces[id].methods[place];
                (&signature.name, signature.parameters.len())
            }
        };
        if arguments.len() != count {
            let mistake = wrong_count(name, count..=count, arguments.len()).secondary(declared.span, "declared here");
            return Err(self.reject_call(mistake, None, arguments, span));
        }
        let mut changed = HashMap::new();
        Ok((0..count).map(|place| self.argument(callee, place, &arguments[place], &mut changed)).collect())
    }

    fn parameter(&self, callee: Method, place: usize) -> &Local {
        match callee {
            Method::Class(id) => &self.program.functions[id].locals[self.program.functions[id].parameters[place]],
            Method::Interface(id, method) => &self.program.interfaces[id].methods[method].parameters[place],
        }
    }

    /// `changed` holds the variables of the call's `inout` arguments so far.
    fn argument(
        &mut self,
        callee: Method,
        place: usize,
        syntax: &ast::Expr,
        changed: &mut HashMap<Root, Span>,
    ) -> Expr {
        let parameter = self.parameter(callee, place);
        let (ty, span) = (parameter.ty.clone(), syntax.span);
        if parameter.kind != LocalKind::InoutParameter {
            return self.expect(syntax, &ty);
        }
        let ast::ExprKind::Inout(variable) = &syntax.kind else {
            let mistake = INOUT_MARK
                .at(span, format!("the parameter `{}` is `inout`, and the call must say so too", parameter.name.text))
                .secondary(parameter.name.span, "declared here")
                .hint("write `inout` before the argument");
            return self.reject_call(mistake, None, std::slice::from_ref(syntax), span);
        };
        let variable = self.place(variable);
        let Some(root) = variable.place_root() else { return variable };
        if !agree(&variable.ty, &ty) {
            let wanted = format!("exactly `{}` for an `inout` argument", self.describe(&ty));
            return self.wrong_type(variable, &wanted);
        }
        if let Some(first) = changed.insert(root, span) {
            let mistake = INOUT_OVERLAP.at(span, "two `inout` arguments of one call start from the same variable");
            self.report(
                mistake
                    .secondary(first, "the other one")
                    .hint("copy one into a `var`, and store it back after the call"),
            );
        }
        typed(ExprKind::Inout(variable.into()), ty, span)
    }

    pub(super) fn stray_inout(&mut self, variable: &ast::Expr, span: Span) -> Expr {
        let mistake = INOUT_MARK
            .at(span, "this parameter is not `inout`")
            .hint("remove the word, or add it to the declaration too");
        self.reject_call(mistake, None, std::slice::from_ref(variable), span)
    }
}

pub(super) fn wrong_count(name: &ast::Name, counts: RangeInclusive<usize>, given: usize) -> Diagnostic {
    let (fewest, most) = counts.into_inner();
    let wanted = if fewest == most { counted(most, "argument") } else { format!("{fewest} to {most} arguments") };
    ARGUMENT_COUNT
        .at(name.span, format!("`{}` takes {wanted}, but the call has {}", name.text, counted(given, "argument")))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn calls_pass_one_argument_for_each_parameter() {
        assert_marked(
            r#"
            struct Item { string name; int count = 1; }
            class Plain { }
            class Made { constructor(int n) { } }
            int twice(int n) { return 2 * n; }
            void f() {
                print(Item("a"), Item("a", 2), new Plain(), new Made(1));
                twice(); // E0324: takes 1 argument, but the call has no arguments
                print(Item()); // E0324: `name` comes next
                print(Item("a", 1, 2)); // E0324: 1 to 2
                print(vec3(1, 2)); // E0324
                new Plain(1); // E0324: no constructor
                new Made(); // E0324
                twice(1, 2, // E0324
                    nothing); // E0201
            }
            "#,
        );
    }

    #[test]
    fn inout_is_marked_exact_and_unshared() {
        assert_marked(
            "
            void bump(inout float x) { }
            void both(inout int a, inout int b, int c) { }
            void f(int p) {
                var int n, m, int[] list, vec2 v;
                bump(inout v.x); both(inout n, inout list[m], n);
                bump(v.x); // E0326: write `inout`
                both(inout n, inout m, inout list[0]); // E0326: not `inout`
                print(inout n); // E0326
                bump(inout n); // E0301: exactly `float`
                both(inout list[0], inout list[1], 0); // E0327
                both(inout p, inout n, 0); // E0321
            }
            ",
        );
    }
}
