//! Which interfaces each class implements, and whether it has what they list.

use super::describe::{LISTED_NAMES, listed};
use super::{Checker, agree};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{
    ClassId, Field, FunctionId, Implementation, InterfaceId, Local, LocalKind, Method, Name, Signature, Type,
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

/// Where one class falls short of one interface.
#[derive(Default)]
struct Faults {
    differences: Vec<Diagnostic>,
    missing: Vec<String>,
}

impl Faults {
    /// The class's member, if it has the right one. The outer `None` says to stop: more is missing than an
    /// error would list, and going on would cost every empty class the length of the interface.
    fn note<T>(&mut self, found: Match<T>, kind: &str, name: &Name) -> Option<Option<T>> {
        match found {
            Match::Found(member) => return Some(Some(member)),
            Match::Differs(mistake) => self.differences.push(mistake),
            Match::Missing => self.missing.push(format!("{kind} `{}`", name.text)),
            Match::Unknown => {}
        }
        (self.missing.len() <= LISTED_NAMES).then_some(None)
    }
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
                listed.iter().filter_map(|listed| self.implementation(class, listed.interface, listed.span)).collect();
            self.program.classes[class].implements = checked;
        }
    }

    /// `None` if so much is missing that the check gave up.
    fn implementation(&mut self, class: ClassId, id: InterfaceId, span: Span) -> Option<Implementation> {
        let mut faults = Faults::default();
        let implementation = self.match_all(class, id, span, &mut faults);
        self.diagnostics.append(&mut faults.differences);
        let (owner, interface) = (Type::Class(class), &self.program.interfaces[id].name);
        if !faults.missing.is_empty() && !self.names.is_incomplete(&owner) {
            let lacks = listed(faults.missing.into_iter());
            let message = format!("`{}` implements `{}`, but lacks {lacks}", self.describe(&owner), interface.text);
            self.report(MEMBER_MISSING.at(span, message).secondary(interface.span, "the interface"));
        }
        implementation
    }

    fn match_all(&self, class: ClassId, id: InterfaceId, span: Span, faults: &mut Faults) -> Option<Implementation> {
        let interface = &self.program.interfaces[id];
        let (mut fields, mut methods) = (Vec::new(), Vec::new());
        for field in &interface.fields {
            fields.push(faults.note(self.match_field(class, id, field), "the public field", &field.name)?);
        }
        for method in &interface.methods {
            methods.push(faults.note(self.match_method(class, id, method), "the method", &method.name)?);
        }
        for message in interface.receives.iter().filter(|message| !self.may_receive(&Type::Class(class), **message)) {
            faults.note(Match::<()>::Missing, "a `receive` or `wait` for", &self.program.records[*message].name)?;
        }
        Some(Implementation { interface: id, span, fields, methods })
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
    fn a_long_list_of_missing_members_is_cut_short() {
        assert_marked(
            "
            interface Wide { int a(); int b(); int c(); int d(); int e(); int f(); int g(); }
            class Empty implements Wide { } // E0314: the method `e` and more
            int call(Wide wide) { return wide.g(); }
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
