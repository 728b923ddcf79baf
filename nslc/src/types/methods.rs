//! Calls of the methods of arrays, maps and strings.

use super::{Checker, array_of, error, typed};
use crate::program::{Builtin, Change, Expr, ExprKind, Type};
use crate::source::Span;
use crate::syntax::ast;

const ARRAY_METHODS: &[&str] = &[
    "push", "pop", "insert", "removeAt", "remove", "clear", "sort", "reverse", "shuffle", "contains", "indexOf",
    "slice",
];
const MAP_METHODS: &[&str] = &["has", "get", "remove", "clear", "keys", "values"];
const STRING_METHODS: &[&str] = &["slice", "contains", "split"];

enum Action {
    Reads(Builtin),
    Changes(Change),
}

impl Checker<'_> {
    pub(super) fn builtin_method(
        &mut self,
        target: Expr,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Expr {
        let Some((action, parameters, result)) = signature(&target.ty, &name.text) else {
            let known = match target.ty {
                Type::Array(_) => ARRAY_METHODS,
                Type::Map(..) => MAP_METHODS,
                Type::String => STRING_METHODS,
                _ => &[],
            };
            let mistake = self.names.unknown_method(&target.ty, &self.describe(&target.ty), name, known);
            return self.reject_call(mistake, Some(target), arguments, span);
        };
        let mut arguments = match self.plain_arguments(&parameters, name, arguments, span) {
            Ok(arguments) => arguments,
            Err(rejected) => return error(vec![target, rejected], span),
        };
        match action {
            Action::Reads(builtin) => {
                arguments.insert(0, target);
                typed(ExprKind::Builtin(builtin, arguments), result, span)
            }
            Action::Changes(change) => {
                let place = self.changeable(target);
                if place.place_root().is_none() {
                    arguments.insert(0, place);
                    return error(arguments, span);
                }
                typed(ExprKind::Change { place: place.into(), change, arguments }, result, span)
            }
        }
    }
}

pub(super) fn is_built_in_method(owner: &Type, name: &str) -> bool {
    signature(owner, name).is_some()
}

/// What a method does, its parameters and its result.
fn signature(owner: &Type, name: &str) -> Option<(Action, Vec<Type>, Type)> {
    use Action::{Changes, Reads};
    use Type::{Bool, Int, Void};
    Some(match owner {
        Type::Array(element) => {
            let element = Type::clone(element);
            match name {
                "push" => (Changes(Change::Push), vec![element], Void),
                "pop" => (Changes(Change::Pop), vec![], element),
                "insert" => (Changes(Change::Insert), vec![Int, element], Void),
                "removeAt" => (Changes(Change::RemoveAt), vec![Int], element),
                "remove" => (Changes(Change::Remove), vec![element], Bool),
                "clear" => (Changes(Change::Clear), vec![], Void),
                "sort" => (Changes(Change::Sort), vec![], Void),
                "reverse" => (Changes(Change::Reverse), vec![], Void),
                "shuffle" => (Changes(Change::Shuffle), vec![], Void),
                "contains" => (Reads(Builtin::Contains), vec![element], Bool),
                "indexOf" => (Reads(Builtin::IndexOf), vec![element], Int),
                "slice" => (Reads(Builtin::Slice), vec![Int, Int], owner.clone()),
                _ => return None,
            }
        }
        Type::Map(key, value) => {
            let (key, value) = (Type::clone(key), Type::clone(value));
            match name {
                "has" => (Reads(Builtin::Has), vec![key], Bool),
                "get" => (Reads(Builtin::Get), vec![key, value.clone()], value),
                "remove" => (Changes(Change::Remove), vec![key], Bool),
                "clear" => (Changes(Change::Clear), vec![], Void),
                "keys" => (Reads(Builtin::Keys), vec![], array_of(key)),
                "values" => (Reads(Builtin::Values), vec![], array_of(value)),
                _ => return None,
            }
        }
        Type::String => match name {
            "slice" => (Reads(Builtin::Slice), vec![Int, Int], Type::String),
            "contains" => (Reads(Builtin::Contains), vec![Type::String], Bool),
            "split" => (Reads(Builtin::Split), vec![Type::String], array_of(Type::String)),
            _ => return None,
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn methods_take_the_types_of_their_collection() {
        assert_marked(
            r#"
            void f(inout float[] a, inout map<string, float> m) {
                a.push(1); a.insert(0, a.pop() + m.get("k", 1));
                var bool found = a.remove(1) and m.remove("k"), string[] keys = m.keys() + "a,b".split(",");
                a.push("x"); // E0301
                a.insert(0.5, 1); // E0301
                a.pop(1); // E0324
                print(m.has(1)); // E0301
                m.sort(); // E0204
            }
            "#,
        );
    }

    #[test]
    fn every_suggested_method_exists() {
        use super::*;
        let map = Type::Map(Type::Int.into(), Type::Int.into());
        for (owner, names) in [(array_of(Type::Int), ARRAY_METHODS), (map, MAP_METHODS), (Type::String, STRING_METHODS)]
        {
            assert!(names.iter().all(|name| signature(&owner, name).is_some()), "{owner:?}");
        }
    }
}
