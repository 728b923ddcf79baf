//! Implicit conversions, and the error where there is none.

use std::collections::HashSet;

use super::operand::Operand;
use super::{Checker, agree, error, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{BinaryOp, Builtin, Conversion, Expr, ExprKind, Type, UnaryOp};
use crate::source::Span;
use crate::syntax::ast;

pub(super) const MISMATCH: Code = Code::new("E0301", "wrong type");
const WHOLE_NUMBER: Code = Code::new("W0301", "whole number where a fraction was likely meant");

impl Checker<'_> {
    /// Checks an expression whose context needs the type `ty`.
    pub(super) fn expect(&mut self, syntax: &ast::Expr, ty: &Type) -> Expr {
        let operand = self.operand(syntax);
        self.convert(operand, ty)
    }

    pub(super) fn convert(&mut self, operand: Operand, ty: &Type) -> Expr {
        self.convert_part(operand, ty, &mut HashSet::new())
    }

    pub(super) fn convert_expr(&mut self, expr: Expr, ty: &Type) -> Expr {
        self.convert(Operand::Typed(expr), ty)
    }

    /// `said` holds the messages so far: a hundred strings in an `int[]` are one mistake.
    fn convert_part(&mut self, operand: Operand, ty: &Type, said: &mut HashSet<String>) -> Expr {
        let span = operand.span();
        let kind = match (operand, ty) {
            (operand, Type::Error) => return operand.abandon(),
            (Operand::Typed(expr), _) if agree(&expr.ty, ty) => return expr,
            (Operand::Typed(expr), Type::Float) if expr.ty == Type::Int => {
                self.report(whole_number_warning(&expr));
                ExprKind::Convert(Conversion::IntToFloat, expr.into())
            }
            (Operand::Typed(expr), _) if self.converts(&expr.ty, ty) => {
                ExprKind::Convert(Conversion::Widen, expr.into())
            }
            (Operand::Null(_), _) if admits_null(ty) => ExprKind::Null,
            (Operand::Array(elements, _), Type::Array(element)) => {
                ExprKind::Array(elements.into_iter().map(|part| self.convert_part(part, element, said)).collect())
            }
            (Operand::Repeated(parts, _), Type::Array(element)) => {
                ExprKind::Builtin(Builtin::Array, vec![parts.0, self.convert_part(parts.1, element, said)])
            }
            (Operand::Choice(parts, _), _) => {
                let (yes, no) = (self.convert_part(parts.1, ty, said), self.convert_part(parts.2, ty, said));
                ExprKind::Conditional(parts.0.into(), yes.into(), no.into())
            }
            (Operand::Joined(parts, _), Type::Array(_)) => {
                let (left, right) = (self.convert_part(parts.0, ty, said), self.convert_part(parts.1, ty, said));
                ExprKind::Binary(BinaryOp::Add, left.into(), right.into())
            }
            (operand, _) => {
                let mistake = Some(self.mismatch(&operand, ty)).filter(|mistake| said.insert(mistake.message.clone()));
                return self.reject(mistake, vec![operand.abandon()], span);
            }
        };
        typed(kind, ty.clone(), span)
    }

    /// Whether [`Self::convert`] would succeed.
    pub(super) fn fits(&self, operand: &Operand, ty: &Type) -> bool {
        match (operand, ty) {
            (_, Type::Error) => true,
            (Operand::Typed(expr), _) => self.converts(&expr.ty, ty),
            (Operand::Null(_), _) => admits_null(ty),
            (Operand::Array(elements, _), Type::Array(element)) => elements.iter().all(|part| self.fits(part, element)),
            (Operand::Repeated(parts, _), Type::Array(element)) => self.fits(&parts.1, element),
            (Operand::Choice(parts, _), _) => self.fits(&parts.1, ty) && self.fits(&parts.2, ty),
            (Operand::Joined(parts, _), Type::Array(_)) => self.fits(&parts.0, ty) && self.fits(&parts.1, ty),
            _ => false,
        }
    }

    fn converts(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Int, Type::Float) => true,
            (Type::Array(from), Type::Array(to)) => self.widens(from, to),
            _ => agree(from, to) || self.widens(from, to),
        }
    }

    /// Whether the types are the same, or references of which `to` admits all that `from` does.
    pub(super) fn widens(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Class(class), Type::Interface(interface)) => {
                self.implemented.contains(&(*class, *interface)) || self.unknown_interfaces.contains(class)
            }
            (_, Type::Object) => from.is_reference(),
            _ => from == to,
        }
    }

    /// `str(expr)`.
    pub(super) fn as_text(&self, expr: Expr) -> Expr {
        let span = expr.span;
        if expr.ty == Type::String {
            expr
        } else {
            typed(ExprKind::Convert(Conversion::ToString, expr.into()), Type::String, span)
        }
    }

    /// The type of an operand, in backticks.
    pub(super) fn describe_operand(&self, operand: &Operand) -> String {
        match (operand, self.common_type(&[operand])) {
            (Operand::Null(_), _) => "`null`".to_owned(),
            (Operand::Array(elements, _), _) if elements.is_empty() => "an empty array".to_owned(),
            (_, Type::Error) => "an array".to_owned(),
            (_, ty) => format!("`{}`", self.describe(&ty)),
        }
    }

    pub(super) fn mismatch(&self, operand: &Operand, expected: &Type) -> Diagnostic {
        let (wanted, found) = (format!("`{}`", self.describe(expected)), self.describe_operand(operand));
        let mistake = MISMATCH.at(operand.span(), format!("expected {wanted}, found {found}"));
        match operand {
            _ if wanted == found => mistake.note("the program's own declaration hides another type of that name"),
            Operand::Null(_) => mistake
                .note("only a reference or a `client` can be `null`")
                .hint("write an empty value, such as `0`, `\"\"` or `[]`; a variable without a value starts as that"),
            _ => mistake.maybe_hint(self.conversion_hint(&self.common_type(&[operand]), expected)),
        }
    }

    /// Rejects an expression whose type is not one of several. `wanted` says which.
    pub(super) fn wrong_type(&mut self, expr: Expr, wanted: &str) -> Expr {
        let span = expr.span;
        self.report(self.not_one_of(&expr.ty, wanted, span));
        error(vec![expr], span)
    }

    pub(super) fn not_one_of(&self, found: &Type, wanted: &str, span: Span) -> Option<Diagnostic> {
        (*found != Type::Error)
            .then(|| MISMATCH.at(span, format!("expected {wanted}, found `{}`", self.describe(found))))
    }

    fn conversion_hint(&self, found: &Type, expected: &Type) -> Option<String> {
        let wanted = self.describe(expected);
        Some(match (found, expected) {
            (Type::Float, Type::Int) => "`int(x)` drops the fraction, and `int(round(x))` gives the nearest".to_owned(),
            (Type::Enum(_), Type::Int) => "`int(x)` gives the member's place in its enum".to_owned(),
            (Type::Bool, Type::Int | Type::Float) => "write `x ? 1 : 0`".to_owned(),
            (Type::Int | Type::Float, Type::Bool) => "compare it, as in `x != 0`".to_owned(),
            (Type::Array(_) | Type::Map(..) | Type::String, Type::Bool) => {
                "compare its length: `len(x) > 0`".to_owned()
            }
            (_, Type::Bool) if admits_null(found) => "compare it: `x != null`".to_owned(),
            (_, Type::String) => "`str(x)` turns any value into text".to_owned(),
            (Type::Int | Type::Float, Type::Vec2) => "build one with `vec2(x, y)`".to_owned(),
            (Type::Int | Type::Float, Type::Vec3) => "build one with `vec3(x, y, z)`".to_owned(),
            (Type::Class(_), Type::Interface(_)) => {
                format!("`{}` does not say `implements {wanted}`", self.describe(found))
            }
            (Type::Object | Type::Interface(_), Type::Class(_) | Type::Interface(_)) => {
                format!("write `x as {wanted}`, which gives `null` for any other object")
            }
            (Type::Array(_), Type::Array(_)) => "convert the elements one by one, in a loop".to_owned(),
            (_, Type::Array(element)) if self.converts(found, element) => "`[x]` is an array of one element".to_owned(),
            _ => return None,
        })
    }
}

fn admits_null(ty: &Type) -> bool {
    ty.is_reference() || *ty == Type::Client
}

/// The warning for an `int` that lost its fraction just before it became a `float`.
fn whole_number_warning(expr: &Expr) -> Option<Diagnostic> {
    let (message, hint) = match &expr.kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => return whole_number_warning(operand),
        ExprKind::Binary(BinaryOp::Divide, ..) => (
            "this divides two `int` values, so the fraction is gone before the result becomes a `float`",
            "make one side a `float`, as in `1.0 / n`, or write `float(a / b)` if that is meant",
        ),
        ExprKind::Builtin(Builtin::Rand, _) => (
            "`rand` of an `int` draws a whole number, which then becomes a `float`",
            "give it a `float`, as in `rand(1.0)`, or write `float(rand(n))` if that is meant",
        ),
        _ => return None,
    };
    Some(WHOLE_NUMBER.at(expr.span, message).hint(hint))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn the_context_types_literals() {
        assert_marked(
            "
            interface Unit { }
            class A implements Unit { }
            float[] f(bool b, A a, A[] many, float[] known) {
                var Unit[] units = many, slots = array(3, null), both = many + [null];
                var object[][] rows = [many, units, [a], []];
                var client nobody = b ? null : null;
                units += many;
                return b ? [1] + known : [];
            }
            ",
        );
    }

    #[test]
    fn other_conversions_are_explicit() {
        assert_marked(
            "
            enum Team { Red }
            interface Unit { }
            class A { }
            void f(object any, A a, int[] whole, A[][] rows, client who) {
                var int n = 2.5; // E0301: `int(x)`
                var int m = Team.Red; // E0301: `int(x)`
                var A narrow = any; // E0301: `x as A`
                var Unit unit = a; // E0301: `implements Unit`
                var string text = 1; // E0301: `str(x)`
                var float[] fractions = whole; // E0301: one by one
                var object[][] wider = rows; // E0301
                var object player = who; // E0301
                var vec2 v = null; // E0301: only a reference
                var int none = []; // E0301: an empty array
                if a { } // E0301: `x != null`
                var int[] list = [1,
                    2.5]; // E0301
            }
            ",
        );
    }

    #[test]
    fn a_whole_number_that_was_meant_as_a_fraction_draws_a_warning() {
        assert_marked(
            "
            void f(int n) {
                var float dt = 1 / FPS; // W0301: `1.0 / n`
                var float back = 2.5 * -(n / 2); // W0301
                var vec2 v = vec2(rand(10), 0); // W0301: `rand(1.0)`
                var float a = 1.0 / n, b = float(1 / n), c = rand(1.0), d = n % 2, int e = n / 2;
            }
            ",
        );
    }
}
