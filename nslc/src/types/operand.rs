//! Expressions whose type waits for their context, and the type that they have without one.

use super::{Checker, array_of, error};
use crate::diagnostics::Code;
use crate::program::{Expr, Type};
use crate::source::Span;
use crate::syntax::ast;

const TYPE_NEEDED: Code = Code::new("E0303", "type cannot be inferred");

/// How many of a class's interfaces are tried as the type of mixed references, so that time stays linear.
const INTERFACES_TRIED: usize = 64;

/// A checked expression that is not yet converted. `[null, c ? a : b]` can still become any array that
/// those three fit in.
pub(super) enum Operand {
    Typed(Expr),
    Null(Span),
    Array(Vec<Operand>, Span),
    /// `array(count, element)`.
    Repeated(Box<(Expr, Operand)>, Span),
    /// `condition ? yes : no`.
    Choice(Box<(Expr, Operand, Operand)>, Span),
    /// Two arrays and a `+`.
    Joined(Box<(Operand, Operand)>, Span),
}

impl Operand {
    pub fn span(&self) -> Span {
        match self {
            Operand::Typed(Expr { span, .. })
            | Operand::Null(span)
            | Operand::Array(_, span)
            | Operand::Repeated(_, span)
            | Operand::Choice(_, span)
            | Operand::Joined(_, span) => *span,
        }
    }

    pub fn is_array(&self) -> bool {
        match self {
            Operand::Typed(expr) => matches!(expr.ty, Type::Array(_)),
            Operand::Null(_) => false,
            Operand::Array(..) | Operand::Repeated(..) | Operand::Joined(..) => true,
            Operand::Choice(parts, _) => parts.1.is_array(),
        }
    }

    /// Gives up on a type, and keeps the parts for later passes.
    pub fn abandon(self) -> Expr {
        match self {
            Operand::Typed(expr) => expr,
            Operand::Null(span) => error(Vec::new(), span),
            Operand::Array(elements, span) => error(elements.into_iter().map(Operand::abandon).collect(), span),
            Operand::Repeated(parts, span) => error(vec![parts.0, parts.1.abandon()], span),
            Operand::Choice(parts, span) => error(vec![parts.0, parts.1.abandon(), parts.2.abandon()], span),
            Operand::Joined(parts, span) => error(vec![parts.0.abandon(), parts.1.abandon()], span),
        }
    }
}

/// What some operands that must share a type say about it.
#[derive(Default)]
struct Evidence<'o> {
    /// Apart from arrays.
    types: Vec<&'o Type>,
    has_null: bool,
    /// About the elements, if any operand is an array.
    elements: Option<Box<Evidence<'o>>>,
    /// Where arrays and other values are mixed, whichever came first is taken to be right.
    starts_with_array: bool,
}

impl<'o> Evidence<'o> {
    fn of(operands: &[&'o Operand]) -> Evidence<'o> {
        let mut evidence = Evidence::default();
        operands.iter().for_each(|operand| evidence.add(operand));
        evidence
    }

    fn add(&mut self, operand: &'o Operand) {
        match operand {
            Operand::Typed(expr) => self.add_type(&expr.ty),
            Operand::Null(_) => self.has_null = true,
            Operand::Array(elements, _) => {
                let evidence = self.elements();
                elements.iter().for_each(|element| evidence.add(element));
            }
            Operand::Repeated(parts, _) => self.elements().add(&parts.1),
            Operand::Choice(parts, _) => [&parts.1, &parts.2].into_iter().for_each(|part| self.add(part)),
            Operand::Joined(parts, _) => [&parts.0, &parts.1].into_iter().for_each(|part| self.add(part)),
        }
    }

    fn add_type(&mut self, ty: &'o Type) {
        match ty {
            Type::Array(element) => self.elements().add_type(element),
            _ => self.types.push(ty),
        }
    }

    fn elements(&mut self) -> &mut Evidence<'o> {
        self.starts_with_array |= self.types.is_empty();
        self.elements.get_or_insert_default()
    }

    /// Whether there is nothing to go by but `null` and `[]`.
    fn is_vague(&self) -> bool {
        self.types.is_empty() && self.elements.as_ref().is_none_or(|elements| elements.is_vague())
    }
}

impl Checker<'_> {
    /// The type that suits these operands best. Those that do not fit it are mistakes.
    pub(super) fn common_type(&self, operands: &[&Operand]) -> Type {
        self.conclude(&Evidence::of(operands))
    }

    fn conclude(&self, evidence: &Evidence) -> Type {
        let has = |ty| evidence.types.contains(&&ty);
        match (&evidence.elements, evidence.types.first()) {
            _ if has(Type::Error) => Type::Error,
            (Some(elements), _) if evidence.starts_with_array => array_of(self.conclude(elements)),
            (_, Some(Type::Int)) if has(Type::Float) => Type::Float,
            (_, Some(first)) if first.is_reference() => self.common_reference(first, &evidence.types),
            (_, Some(&first)) => first.clone(),
            (_, None) if evidence.has_null => Type::Object,
            // The elements of an empty array, as in `print([])`, where any type will do.
            (_, None) => Type::Int,
        }
    }

    /// The type of `first` if all have it, else the first of its interfaces that all share, else `object`.
    fn common_reference(&self, first: &Type, types: &[&Type]) -> Type {
        let suits_all = |candidate: &Type| types.iter().all(|ty| !ty.is_reference() || self.widens(ty, candidate));
        let listed = match first {
            _ if suits_all(first) => return first.clone(),
            Type::Class(class) => &self.program.classes[*class].implements[..],
            _ => &[],
        };
        let mut interfaces = listed.iter().take(INTERFACES_TRIED).map(|listed| Type::Interface(listed.interface));
        interfaces.find(suits_all).unwrap_or(Type::Object)
    }

    /// Gives an operand the type that it has where the context asks for none.
    pub(super) fn close(&mut self, operand: Operand) -> Expr {
        if let Operand::Typed(expr) = operand {
            return expr;
        }
        let span = operand.span();
        let ty = self.within_limits(self.common_type(&[&operand]), span);
        let reported = self.diagnostics.len();
        let expr = self.convert(operand, &ty);
        // The type was only a guess if the parts disagree.
        let disagree = self.diagnostics[reported..].iter().any(|diagnostic| diagnostic.is_error());
        if disagree { error(vec![expr], span) } else { expr }
    }

    /// The value of a variable whose type is not written.
    pub(super) fn inferred(&mut self, syntax: &ast::Expr) -> Expr {
        let operand = self.operand(syntax);
        if !Evidence::of(&[&operand]).is_vague() {
            return self.close(operand);
        }
        let example = if operand.is_array() { "var int[] items = [];" } else { "var Unit target = null;" };
        self.report(
            TYPE_NEEDED
                .at(syntax.span, "this value does not say what type the variable has")
                .hint(format!("write the type, as in `{example}`")),
        );
        operand.abandon()
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn without_a_context_the_parts_decide() {
        for (value, expected) in [
            ("[1, 2.5]", "float[]"),
            ("[[], [1], [2.5]]", "float[][]"),
            ("true ? 1 : 2.5", "float"),
            ("true ? null : a", "A"),
            ("[null, who]", "client[]"),
            ("[a, b]", "I[]"),
            ("[a, b, c]", "J[]"),
            ("[a, null, d]", "object[]"),
            ("[a] + [] + [b]", "I[]"),
            ("[many, [b]]", "I[][]"),
            ("array(2, true ? [] : [1])", "int[][]"),
            ("many + many", "A[]"),
        ] {
            assert_marked(&format!(
                "interface I {{ }} interface J {{ }}
                class A implements I, J {{ }} class B implements J, I {{ }} class C implements J {{ }} class D {{ }}
                void f(A a, B b, C c, D d, A[] many, client who) {{
                    var value = {value};
                    var bool shown = value; // E0301: found `{expected}`
                }}"
            ));
        }
    }

    #[test]
    fn null_and_empty_arrays_need_a_type_only_in_a_variable() {
        assert_marked(
            r#"
            void f(bool b) {
                print(null, [], len([]), [] == [], null == null, "" + [null]);
                var x = null; // E0303
                var y = []; // E0303
                var z = b ? [[]] : array(1, []); // E0303
                var mixed = [1, "two", "three"]; // E0301: expected `int`, found `string`
                print(x.health, y[0], z + 1, mixed[0].x);
            }
            "#,
        );
    }
}
