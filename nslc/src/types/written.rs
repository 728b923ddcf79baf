//! Types as the program writes them.

use super::{Checker, array_of};
use crate::diagnostics::Code;
use crate::limits;
use crate::program::Type;
use crate::resolve::{Symbol, Wanted};
use crate::source::Span;
use crate::syntax::ast::{self, TypeKind, VariableType};

const ALIAS_CYCLE: Code = Code::new("E0206", "alias defined by itself");
const VOID_TYPE: Code = Code::new("E0305", "`void` as the type of a value");
const RECORD_CYCLE: Code = Code::new("E0306", "record contains itself");
pub(super) const TYPE_TOO_LARGE: Code = Code::new("E0307", "type too large");

impl Checker<'_> {
    /// The type of a value, so not `void`.
    pub(super) fn written_type(&mut self, written: &ast::Type) -> Type {
        let ty = self.expand(written);
        self.within_limits(ty, written.span)
    }

    pub(super) fn result_type(&mut self, written: &ast::Type) -> Type {
        if matches!(written.kind, TypeKind::Void) { Type::Void } else { self.written_type(written) }
    }

    /// The type of one name in a declaration, or `None` if its value decides. `last` is the last type written.
    pub(super) fn variable_type(&mut self, variable: &ast::Variable, last: &mut Type) -> Option<Type> {
        match &variable.ty {
            VariableType::Written(written) => *last = self.written_type(written),
            VariableType::Repeated => {}
            VariableType::Inferred => return None,
        }
        Some(last.clone())
    }

    pub(super) fn named_type(&mut self, name: &ast::Name) -> Type {
        self.mention_type(name);
        let Some(symbol) = self.names.global(name) else {
            self.report(self.names.unknown(name, Wanted::Type, &self.context.scope));
            return Type::Error;
        };
        let mistake = match (self.type_of_symbol(&symbol), &symbol) {
            // Types are defined before those that use them, so one that is not ready is part of a cycle.
            (Some(Type::Record(record)), _) if !self.shapes.contains_key(&record) => Some(
                RECORD_CYCLE
                    .at(name.span, format!("`{}` contains itself", name.text))
                    .note("a record may not contain its own type, even through an array or a map")
                    .hint("keep the records in one array and link them by index, or use a class"),
            ),
            (Some(ty), _) => return ty,
            (None, Symbol::Alias(_)) => {
                Some(ALIAS_CYCLE.at(name.span, format!("the type `{}` contains itself", name.text)))
            }
            (None, _) => symbol.misused(name, Wanted::Type),
        };
        self.report(mistake);
        Type::Error
    }

    pub(super) fn type_of_symbol(&self, symbol: &Symbol) -> Option<Type> {
        match symbol {
            Symbol::Type(ty) => Some(ty.clone()),
            Symbol::Alias(alias) => self.aliases.get(alias).cloned(),
            _ => None,
        }
    }

    fn expand(&mut self, written: &ast::Type) -> Type {
        match &written.kind {
            TypeKind::Bool => Type::Bool,
            TypeKind::Int => Type::Int,
            TypeKind::Float => Type::Float,
            TypeKind::String => Type::String,
            TypeKind::Named(name) => self.named_type(name),
            TypeKind::Array(element) => array_of(self.expand(element)),
            TypeKind::Map(key, value) => match (self.expand(key), self.expand(value)) {
                (Type::Error, _) | (_, Type::Error) => Type::Error,
                (key, value) => Type::Map(key.into(), value.into()),
            },
            TypeKind::Void => {
                self.report(VOID_TYPE.at(written.span, "`void` can only be the result of a function"));
                Type::Error
            }
            TypeKind::Error => Type::Error,
        }
    }

    /// `ty`, or an error if it breaks a limit.
    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        if count_nodes(&ty, limits::TYPE_NODES).is_none() {
            let message = format!("this type has more than {} parts once its aliases are expanded", limits::TYPE_NODES);
            self.report(TYPE_TOO_LARGE.at(span, message));
        } else if self.shape(&ty).depth > limits::TYPE_DEPTH {
            self.report_too_deep(span);
        } else {
            return ty;
        }
        Type::Error
    }

    pub(super) fn report_too_deep(&mut self, span: Span) {
        let message = format!("arrays, maps and records may nest at most {} deep", limits::TYPE_DEPTH);
        self.report(TYPE_TOO_LARGE.at(span, message));
    }
}

/// What is left of `allowance` after one for each node of `ty`, or `None` as soon as it runs out.
fn count_nodes(ty: &Type, allowance: usize) -> Option<usize> {
    let left = allowance.checked_sub(1)?;
    match ty {
        Type::Array(element) => count_nodes(element, left),
        Type::Map(key, value) => count_nodes(value, count_nodes(key, left)?),
        _ => Some(left),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_marked, error_codes};

    #[test]
    fn an_alias_stands_wherever_its_type_does() {
        assert_marked(
            "
            type Side = Team; type Point = vec2; type Blow = Hit; type Man = Guard; type Any = Unit; type Path = Point[];
            enum Team { Red }
            message Hit { }
            interface Unit { receives Blow; }
            class Guard implements Any {
                const int N = 1;
                void execute() { var Path path = [Point(Man.N, int(Side.Red))]; wait Blow; send(new Man(), Blow()); }
            }
            ",
        );
    }

    #[test]
    fn types_do_not_contain_themselves() {
        assert_marked(
            "
            type A = B[];
            type B = map<int, A>; // E0206
            struct Node { Children children; } // E0206
            type Children = Node[];
            struct Left { Right right; }
            struct Right { map<int, Left> lefts; } // E0306
            struct Fine { Holder holder; }
            class Holder { var Fine fine; var A a; var Node node; }
            ",
        );
    }

    #[test]
    fn void_is_only_a_result() {
        assert_marked(
            "
            type Nothing = void; // E0305
            struct S { void v; } // E0305
            void f(void v) { // E0305
                var void[] list; // E0305
                var map<int, void> table; // E0305
            }
            ",
        );
    }

    #[test]
    fn arrays_nest_to_the_limit_whether_written_or_inferred() {
        let written = |depth| format!("type T = int{};", "[]".repeat(depth));
        let inferred = |depth| {
            let steps: String = (0..depth).map(|n| format!("var a{} = [a{n}];", n + 1)).collect();
            format!("void f(int a0) {{ {steps} }}")
        };
        for source in [written, inferred] {
            assert_eq!(error_codes(&source(crate::limits::TYPE_DEPTH)), [""; 0]);
            assert_eq!(error_codes(&source(crate::limits::TYPE_DEPTH + 1)), ["E0307"]);
            assert_eq!(error_codes(&source(crate::limits::TYPE_DEPTH * 4)), ["E0307"]);
        }
    }

    #[test]
    fn aliases_expand_to_the_limit() {
        // `T9` has 1,023 nodes.
        let doubling =
            |count| -> String { (0..count).map(|n| format!("type T{} = map<T{n}, T{n}>;", n + 1)).collect() };
        assert_eq!(error_codes(&format!("type T0 = int; {} type U = T9[];", doubling(9))), [""; 0]);
        assert_eq!(error_codes(&format!("type T0 = int; {} type U = T9[][];", doubling(9))), ["E0307"]);
        assert_eq!(error_codes(&format!("type T0 = int; {}", doubling(100))), ["E0307"]);
    }
}
