//! Operators.

use super::operand::Operand;
use super::{Checker, error, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{BinaryOp, Expr, ExprKind, Type, UnaryOp};
use crate::source::Span;
use crate::syntax::ast;

const BAD_OPERANDS: Code = Code::new("E0304", "operator does not apply");
const BAD_CAST: Code = Code::new("E0320", "`is` or `as` without references");

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &ast::Expr, span: Span) -> Expr {
        let operand = match operator {
            UnaryOp::Not => self.expect(operand, &Type::Bool),
            UnaryOp::Complement => self.expect(operand, &Type::Int),
            UnaryOp::Negate => match self.value(operand) {
                operand if is_number(&operand.ty) || is_vector(&operand.ty) => operand,
                operand => self.wrong_type(operand, "a number or a vector"),
            },
        };
        let ty = operand.ty.clone();
        typed(ExprKind::Unary(operator, operand.into()), ty, span)
    }

    pub(super) fn logical(
        &mut self,
        kind: fn(Box<Expr>, Box<Expr>) -> ExprKind,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Expr {
        let (left, right) = (self.expect(left, &Type::Bool), self.expect(right, &Type::Bool));
        typed(kind(left.into(), right.into()), Type::Bool, span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &ast::Expr,
        yes: &ast::Expr,
        no: &ast::Expr,
        span: Span,
    ) -> Operand {
        let parts = (self.expect(condition, &Type::Bool), self.operand(yes), self.operand(no));
        Operand::Choice(parts.into(), span)
    }

    pub(super) fn binary(&mut self, operator: BinaryOp, left: &ast::Expr, right: &ast::Expr, span: Span) -> Operand {
        let (left, right) = (self.operand(left), self.operand(right));
        match operator {
            BinaryOp::Add if left.is_array() && right.is_array() => Operand::Joined((left, right).into(), span),
            BinaryOp::Equal | BinaryOp::NotEqual => Operand::Typed(self.equality(operator, left, right, span)),
            _ => Operand::Typed(self.arithmetic_or_order(operator, left, right, span)),
        }
    }

    fn equality(&mut self, operator: BinaryOp, left: Operand, right: Operand, span: Span) -> Expr {
        let ty = self.within_limits(self.common_type(&[&left, &right]), span);
        if !self.fits(&left, &ty) || !self.fits(&right, &ty) {
            let message =
                format!("cannot compare {} with {}", self.describe_operand(&left), self.describe_operand(&right));
            let has_null = matches!(left, Operand::Null(_)) || matches!(right, Operand::Null(_));
            let hint = has_null
                .then_some("a value is never `null`: compare it with its default, as in `len(x) == 0` or `n == 0`");
            return self.reject(
                BAD_OPERANDS.at(span, message).maybe_hint(hint),
                vec![left.abandon(), right.abandon()],
                span,
            );
        }
        let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
        typed(ExprKind::Binary(operator, left.into(), right.into()), Type::Bool, span)
    }

    fn arithmetic_or_order(&mut self, operator: BinaryOp, left: Operand, right: Operand, span: Span) -> Expr {
        let (left, right) = (self.close(left), self.close(right));
        if left.ty == Type::Error || right.ty == Type::Error {
            return error(vec![left, right], span);
        }
        let Some([left_type, right_type, result]) = signature(operator, &left.ty, &right.ty) else {
            return self.reject(self.bad_operands(operator, "", &left.ty, &right.ty, span), vec![left, right], span);
        };
        let (left, right) = if result == Type::String {
            (self.as_text(left), self.as_text(right))
        } else {
            (self.convert_expr(left, &left_type), self.convert_expr(right, &right_type))
        };
        typed(ExprKind::Binary(operator, left.into(), right.into()), result, span)
    }

    /// The right side of `target operator= value`, converted so that the result has the target's type.
    pub(super) fn compound_value(&mut self, target: &Type, operator: BinaryOp, value: &ast::Expr, span: Span) -> Expr {
        if *target == Type::Error || (matches!(target, Type::Array(_)) && operator == BinaryOp::Add) {
            return self.expect(value, target);
        }
        let value = self.value(value);
        match signature(operator, target, &value.ty) {
            _ if value.ty == Type::Error => value,
            Some([_, _, Type::String]) if *target == Type::String => self.as_text(value),
            Some([_, right, result]) if result == *target => self.convert_expr(value, &right),
            Some(_) if is_number(target) => self.convert_expr(value, target),
            _ => self.reject(self.bad_operands(operator, "=", target, &value.ty, span), vec![value], span),
        }
    }

    fn bad_operands(&self, operator: BinaryOp, suffix: &str, left: &Type, right: &Type, span: Span) -> Diagnostic {
        use BinaryOp::*;
        let hint = match (operator, left, right) {
            (BitAnd, Type::Bool, Type::Bool) => Some("write `and`"),
            (BitOr, Type::Bool, Type::Bool) => Some("write `or`"),
            (BitXor, Type::Bool, Type::Bool) => Some("write `!=`"),
            (BitXor, Type::Float, _) | (BitXor, _, Type::Float) => Some("`pow(x, y)` raises to a power"),
            (Less | LessOrEqual | Greater | GreaterOrEqual, ..) => {
                Some("only numbers, strings and members of one enum compare so")
            }
            (Multiply, ..) if is_vector(left) && left == right => Some("write `dot(a, b)` or `cross(a, b)`"),
            (Remainder, Type::String, _) => Some("join text and values with `+`, as in `\"health: \" + health`"),
            (Add, Type::Array(_), _) => Some("`+` joins two arrays: write `a + [x]`, or `a.push(x);`"),
            (_, Type::Enum(_), _) | (_, _, Type::Enum(_)) => Some("`int(x)` gives a member's place in its enum"),
            _ => None,
        };
        let (left, right) = (self.describe(left), self.describe(right));
        BAD_OPERANDS
            .at(span, format!("`{}{suffix}` does not apply to `{left}` and `{right}`", spelling(operator)))
            .maybe_hint(hint)
    }

    pub(super) fn is(&mut self, reference: &ast::Expr, written: &ast::Type, span: Span) -> Expr {
        match self.cast_operands("is", reference, written) {
            (reference, Type::Error) => error(vec![reference], span),
            (reference, ty) => typed(ExprKind::Is(reference.into(), ty), Type::Bool, span),
        }
    }

    pub(super) fn cast(&mut self, reference: &ast::Expr, written: &ast::Type, span: Span) -> Expr {
        match self.cast_operands("as", reference, written) {
            (reference, Type::Error) => error(vec![reference], span),
            (reference, ty) => typed(ExprKind::As(reference.into()), ty, span),
        }
    }

    fn cast_operands(&mut self, word: &str, reference: &ast::Expr, written: &ast::Type) -> (Expr, Type) {
        let (reference, ty) = (self.value(reference), self.written_type(written));
        let is_value = |ty: &Type| !ty.is_reference() && *ty != Type::Error;
        let mistake = if is_value(&ty) {
            let hint = match ty {
                Type::Int | Type::Float if word == "as" => Some(format!("write `{}(x)`", self.describe(&ty))),
                Type::String if word == "as" => Some("write `str(x)`".to_owned()),
                Type::Enum(_) if word == "as" => self.how_to_make(&ty, &self.describe(&ty)),
                _ => None,
            };
            let message = format!("`{word}` needs a class or an interface, not `{}`", self.describe(&ty));
            BAD_CAST.at(written.span, message).maybe_hint(hint)
        } else if is_value(&reference.ty) {
            BAD_CAST
                .at(reference.span, format!("`{word}` applies to a reference, not `{}`", self.describe(&reference.ty)))
        } else {
            return (reference, ty);
        };
        self.report(mistake);
        (reference, Type::Error)
    }
}

pub(super) fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

pub(super) fn is_vector(ty: &Type) -> bool {
    matches!(ty, Type::Vec2 | Type::Vec3)
}

/// The types that the two sides convert to, and the result. Equality and joining arrays are not here.
fn signature(operator: BinaryOp, left: &Type, right: &Type) -> Option<[Type; 3]> {
    use BinaryOp::*;
    let shared = match (left, right) {
        (Type::Int, Type::Float) | (Type::Float, Type::Int) => Some(&Type::Float),
        _ => Some(left).filter(|_| left == right),
    };
    let all = |ty: &Type| [ty.clone(), ty.clone(), ty.clone()];
    Some(match (operator, shared) {
        (Add, _) if *left == Type::String || *right == Type::String => all(&Type::String),
        (Add | Subtract | Multiply | Divide | Remainder, Some(ty)) if is_number(ty) => all(ty),
        (Add | Subtract, Some(ty)) if is_vector(ty) => all(ty),
        (Multiply | Divide, _) if is_vector(left) && is_number(right) => [left.clone(), Type::Float, left.clone()],
        (Multiply, _) if is_number(left) && is_vector(right) => [Type::Float, right.clone(), right.clone()],
        (ShiftLeft | ShiftRight | ShiftRightUnsigned | BitAnd | BitXor | BitOr, Some(Type::Int)) => all(&Type::Int),
        (
            Less | LessOrEqual | Greater | GreaterOrEqual,
            Some(ty @ (Type::Int | Type::Float | Type::String | Type::Enum(_))),
        ) => [ty.clone(), ty.clone(), Type::Bool],
        _ => return None,
    })
}

fn spelling(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::ShiftRightUnsigned => ">>>",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitXor => "^",
        BinaryOp::BitOr => "|",
        BinaryOp::Equal => "==",
        BinaryOp::NotEqual => "!=",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "<=",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => ">=",
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn operators_apply_to_their_own_types() {
        assert_marked(
            r#"
            enum Team { Red }
            enum Side { Left }
            void f(vec2 v, vec3 w, int[] a, int n, object any, client who) {
                print(v * 2, 2 * v, v / 0.5, -v, "" + any, a + "", Team.Red < Team.Red, "a" < "b", 1 == 1.0, a == [], who != null);
                print(v + w); // E0304
                print(v * v); // E0304: `dot(a, b)`
                print(2 / v); // E0304
                print(v % 2); // E0304
                print(1.5 << 1); // E0304
                print(true | false); // E0304: write `or`
                print(true < false); // E0304
                print(Team.Red < Side.Left); // E0304
                print(a + 1); // E0304: `a.push(x);`
                print(n == null); // E0304: cannot compare `int` with `null`
                print(any == who); // E0304
                print(-"a"); // E0301
                print(~1.5); // E0301
                print(not n); // E0301
            }
            "#,
        );
    }

    #[test]
    fn a_compound_assignment_keeps_the_type() {
        assert_marked(
            r#"
            void f(inout int n, inout float x, inout vec2 v, inout string s, inout float[] a) {
                n %= 2; x += n; x++; v *= 2; v -= v; s += v; a += [1];
                n += 0.5; // E0301: `int(x)`
                n += "s"; // E0301
                x *= v; // E0301
                v += 1; // E0304: `+=`
                s -= s; // E0304
                a += 1; // E0301: `[x]`
                v++; // E0301
            }
            "#,
        );
    }

    #[test]
    fn casts_are_between_references() {
        assert_marked(
            "
            class C { }
            void f(object any, float x) {
                print(any is C, any as C, null is object);
                print(x as int); // E0320: `int(x)`
                print(x is C); // E0320
                print(any is C[]); // E0320
            }
            ",
        );
    }
}
