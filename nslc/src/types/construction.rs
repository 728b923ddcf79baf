//! Making objects, records and vectors.

use super::arguments::wrong_count;
use super::calls::{NOT_CALLABLE, SERVER_ONLY};
use super::{Checker, Site, typed};
use crate::diagnostics::Code;
use crate::program::{ClassKind, Expr, ExprKind, Method, RecordId, RecordKind, Type};
use crate::resolve::Symbol;
use crate::source::Span;
use crate::syntax::ast;

const NOT_A_CLASS: Code = Code::new("E0328", "`new` without a class");

impl Checker<'_> {
    pub(super) fn new_object(&mut self, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let ty = self.named_type(name);
        let Type::Class(class) = ty else {
            let mistake = (ty != Type::Error).then(|| {
                let hint = self.how_to_make(&ty, &name.text).map(|how| format!("a value needs no `new`: {how}"));
                NOT_A_CLASS
                    .at(name.span, format!("`new` needs a class, and `{}` is not one", name.text))
                    .maybe_hint(hint)
            });
            return self.reject_call(mistake, None, arguments, span);
        };
        if self.program.classes[class].kind == ClassKind::Server
            && self.context.site != Site::Root
            && !self.in_server_code()
        {
            let message = format!("`{}` is a server class, which this code may not create", name.text);
            self.report(
                SERVER_ONLY.at(span, message).hint("create it in a top-level `new` statement or in a server class"),
            );
        }
        let arguments = match self.names.constructor(&ty) {
            Some(Symbol::Function(constructor)) => self.arguments(Method::Class(constructor), name, arguments, span),
            None if arguments.is_empty() => Ok(Vec::new()),
            None if !self.names.is_incomplete(&ty) => {
                let mistake = wrong_count(name, 0..=0, arguments.len()).note("the class has no constructor");
                Err(self.reject_call(mistake, None, arguments, span))
            }
            _ => Err(self.reject_call(None, None, arguments, span)),
        };
        match arguments {
            Ok(arguments) => typed(ExprKind::New(class, arguments), ty, span),
            Err(rejected) => Expr { ty, ..rejected },
        }
    }

    /// A call whose name is a type.
    pub(super) fn construct(&mut self, ty: Type, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let components = match ty {
            Type::Record(record) => return self.record(record, name, arguments, span),
            Type::Int | Type::Float => return self.explicit_conversion(ty, name, arguments, span),
            Type::Error => return self.reject_call(None, None, arguments, span),
            Type::Vec2 => 2,
            Type::Vec3 => 3,
            _ => {
                let mistake = NOT_CALLABLE.at(name.span, format!("the type `{}` cannot be called", name.text));
                return self.reject_call(mistake.maybe_hint(self.how_to_make(&ty, &name.text)), None, arguments, span);
            }
        };
        match self.plain_arguments(&vec![Type::Float; components], name, arguments, span) {
            Ok(components) => typed(ExprKind::Vector(components), ty, span),
            Err(rejected) => Expr { ty, ..rejected },
        }
    }

    fn record(&mut self, id: RecordId, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let (ty, record) = (Type::Record(id), &self.program.records[id]);
        let counts =
            self.shapes[&id].required_fields..=record.fields.len() - usize::from(record.kind == RecordKind::Input);
        if self.names.is_incomplete(&ty) {
            return Expr { ty, ..self.reject_call(None, None, arguments, span) };
        }
        if !counts.contains(&arguments.len()) {
            let missing = record.fields.get(arguments.len()).filter(|_| arguments.len() < *counts.start());
            let hint = missing.map(|field| {
                format!(
                    "`{}` comes next; only trailing fields that have an initialiser may be left out",
                    field.name.text
                )
            });
            let mistake = wrong_count(name, counts, arguments.len()).secondary(record.name.span, "declared here");
            return Expr { ty, ..self.reject_call(mistake.maybe_hint(hint), None, arguments, span) };
        }
        let types: Vec<Type> = record.fields[..arguments.len()].iter().map(|field| field.ty.clone()).collect();
        let fields = arguments.iter().zip(&types).map(|(argument, ty)| self.expect(argument, ty)).collect();
        typed(ExprKind::Record(id, fields), ty, span)
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn server_objects_come_from_server_code() {
        assert_marked(
            r#"
            server class Lobby { var Lobby next = new Lobby(); }
            class Holder { constructor(Lobby lobby) { } }
            class C { void execute() { new Lobby(); } } // E0329
            Lobby make() { return new Lobby(); } // E0329
            test "is server code" { new Lobby(); }
            new Holder(new Lobby());
            "#,
        );
    }
}
