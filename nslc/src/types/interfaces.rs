//! Which interfaces each class implements, and whether it has what they list.

use super::describe::listed;
use super::{Checker, agree};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{
    ClassId, Field, FunctionId, Implementation, InterfaceId, Local, LocalKind, Method, Signature, Type,
};
use crate::resolve::{Declarations, Symbol};
use crate::source::Span;
use crate::syntax::ast::{self, MemberKind};

const BAD_IMPLEMENTS: Code = Code::new("E0313", "bad name after `implements`");
const MEMBER_MISSING: Code = Code::new("E0314", "class lacks what its interface lists");
const MEMBER_DIFFERS: Code = Code::new("E0315", "member differs from its interface");

/// How a class meets one field or method of an interface.
enum Match<T> {
    Found(T),
    Differs(Diagnostic),
    Missing,
    /// A mistake that was already reported hides the answer.
    Unknown,
}

impl Checker<'_> {
    pub(super) fn define_interfaces(&mut self, declarations: &Declarations) {
        for &(interface, name) in &declarations.receives {
            self.receives(Some(Type::Interface(interface)), name);
        }
        for &(class, syntax) in &declarations.classes {
            if !syntax.complete {
                self.unknown_interfaces.insert(class);
            }
            if syntax.members.iter().any(|member| matches!(member.kind, MemberKind::Error(_))) {
                self.mail.uncertain.insert(Type::Class(class));
            }
            syntax.implements.iter().for_each(|name| self.implements(class, name));
        }
    }

    fn implements(&mut self, class: ClassId, name: &ast::Name) {
        let ty = self.named_type(name);
        if let Type::Interface(interface) = ty {
            if self.implemented.insert((class, interface)) {
                let implementation =
                    Implementation { interface, span: name.span, fields: Vec::new(), methods: Vec::new() };
                self.program.classes[class].implements.push(implementation);
            } else {
                self.report(BAD_IMPLEMENTS.at(name.span, format!("`{}` is listed twice", name.text)));
            }
            return;
        }
        self.unknown_interfaces.insert(class);
        if ty != Type::Error {
            let hint =
                matches!(ty, Type::Class(_)).then_some("there is no inheritance: list what both share in an interface");
            self.report(BAD_IMPLEMENTS.at(name.span, format!("`{}` is not an interface", name.text)).maybe_hint(hint));
        }
    }

    pub(super) fn check_implementations(&mut self) {
        for class in self.program.classes.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let listed = std::mem::take(&mut self.program.classes[class].implements);
            let checked =
                listed.iter().map(|listed| self.implementation(class, listed.interface, listed.span)).collect();
            self.program.classes[class].implements = checked;
        }
    }

    fn implementation(&mut self, class: ClassId, id: InterfaceId, span: Span) -> Implementation {
        let (owner, interface) = (Type::Class(class), &self.program.interfaces[id]);
        let (mut mistakes, mut missing) = (Vec::new(), Vec::new());
        let mut fields = Vec::new();
        for field in &interface.fields {
            let lack = || missing.push(format!("the public field `{}`", field.name.text));
            fields.push(self.match_field(class, id, field).settle(&mut mistakes, lack));
        }
        let mut methods = Vec::new();
        for method in &interface.methods {
            let lack = || missing.push(format!("the method `{}`", method.name.text));
            methods.push(self.match_method(class, id, method).settle(&mut mistakes, lack));
        }
        for message in interface.receives.iter().filter(|message| !self.may_receive(&owner, **message)) {
            missing.push(format!("a `receive` or `wait` for `{}`", self.program.records[*message].name.text));
        }
        if !missing.is_empty() && !self.names.is_incomplete(&owner) {
            let total = missing.len();
            let lacks = listed(missing.into_iter(), total);
            let message =
                format!("`{}` implements `{}`, but lacks {lacks}", self.describe(&owner), interface.name.text);
            mistakes.push(MEMBER_MISSING.at(span, message).secondary(interface.name.span, "the interface"));
        }
        self.diagnostics.append(&mut mistakes);
        Implementation { interface: id, span, fields, methods }
    }

    fn match_field(&self, class: ClassId, interface: InterfaceId, wanted: &Field) -> Match<usize> {
        let name = &wanted.name.text;
        let listed = self.names.member_named(&Type::Interface(interface), name);
        let place = match (listed, self.names.member_named(&Type::Class(class), name)) {
            (Some(Symbol::Broken), _) | (_, Some(Symbol::Broken)) => return Match::Unknown,
            (_, Some(Symbol::Part(place))) => place,
            _ => return Match::Missing,
        };
        let field = &self.program.classes[class].fields[place];
        if field.public && agree(&field.ty, &wanted.ty) {
            return Match::Found(place);
        }
        let listed = format!("public var {} {name}", self.describe(&wanted.ty));
        Match::Differs(self.differs(field.name.span, interface, &listed, wanted.name.span))
    }

    fn match_method(&self, class: ClassId, interface: InterfaceId, wanted: &Signature) -> Match<FunctionId> {
        let name = &wanted.name.text;
        let listed = self.names.method_named(&Type::Interface(interface), name);
        let id = match (listed, self.names.method_named(&Type::Class(class), name)) {
            _ if name == "execute" => return Match::Unknown,
            (Some(Symbol::Broken), _) | (_, Some(Symbol::Broken)) => return Match::Unknown,
            (_, Some(Symbol::Method(Method::Class(id)))) => id,
            _ => return Match::Missing,
        };
        let method = &self.program.functions[id];
        let same = |(own, listed): (&Local, &Local)| own.kind == listed.kind && agree(&own.ty, &listed.ty);
        if agree(&method.result, &wanted.result)
            && method.parameters.len() == wanted.parameters.len()
            && method.locals.values().zip(&wanted.parameters).all(same)
        {
            return Match::Found(id);
        }
        let parameters = wanted.parameters.iter().map(|parameter| {
            let inout = if parameter.kind == LocalKind::InoutParameter { "inout " } else { "" };
            format!("{inout}{} {}", self.describe(&parameter.ty), parameter.name.text)
        });
        let listed = format!("{} {name}({})", self.describe(&wanted.result), parameters.collect::<Vec<_>>().join(", "));
        Match::Differs(self.differs(method.name.span, interface, &listed, wanted.name.span))
    }

    fn differs(&self, span: Span, interface: InterfaceId, listed: &str, listed_at: Span) -> Diagnostic {
        let message =
            format!("the interface `{}` needs this to be `{listed}`", self.program.interfaces[interface].name.text);
        MEMBER_DIFFERS.at(span, message).secondary(listed_at, "listed here")
    }
}

impl<T> Match<T> {
    fn settle(self, mistakes: &mut Vec<Diagnostic>, lack: impl FnOnce()) -> Option<T> {
        match self {
            Match::Found(member) => return Some(member),
            Match::Differs(mistake) => mistakes.push(mistake),
            Match::Missing => lack(),
            Match::Unknown => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_class_has_all_that_its_interface_lists() {
        assert_marked(
            "
            message Hit { }
            interface Unit { public var int health; bool hostile(int team); receives Hit; }
            class Good implements Unit {
                public var int health;
                bool hostile(int other) { return true; }
                void execute() { wait Hit; }
            }
            class Empty implements Unit { } // E0314: field `health`, the method `hostile` and a `receive` or `wait` for `Hit`
            class Wrong implements Unit {
                var int health; // E0315: `public var int health`
                bool hostile(inout int team) { return true; } // E0315: `bool hostile(int team)`
                void execute() { wait Hit; }
            }
            ",
        );
    }

    #[test]
    fn only_interfaces_are_implemented() {
        assert_marked(
            "
            interface Unit { }
            class A implements Unit, Unit { } // E0313: twice
            class B implements A { } // E0313: no inheritance
            class C implements Uint { } // E0201: `Unit`
            const Unit NONE = null;
            Unit f(C c) { return c; }
            ",
        );
    }
}
