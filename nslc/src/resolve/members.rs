//! Declares enums, records, interfaces and classes, with the names inside them.

use super::builtins::built_in_field;
use super::declare::{Declarer, documented, unchecked};
use super::table::declared_twice;
use super::{Members, Slot, Symbol};
use crate::diagnostics::Code;
use crate::program::{
    ClassId, ClassKind, Enum, Expr, ExprKind, Field, Interface, Method, Record, RecordKind, Signature, Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, MemberKind};

const SENDER_DECLARED: Code = Code::new("E0207", "input declares `sender`");
const SERVER_DRAWS: Code = Code::new("E0211", "`draw` block in a server class");

impl<'a> Members<'a> {
    fn new(complete: bool) -> Members<'a> {
        Members { incomplete: !complete, lacks_names: !complete, ..Members::default() }
    }

    fn add_broken(&mut self, names: &'a [ast::Name]) {
        self.incomplete = true;
        for name in names {
            self.values.provide(&name.text, Symbol::Broken);
            self.methods.provide(&name.text, Symbol::Broken);
            if name.text == "constructor" {
                self.constructor = Some(Symbol::Broken);
            }
        }
    }
}

impl<'a> Declarer<'a, '_> {
    pub fn enumeration(&mut self, syntax: &'a ast::Enum, docs: &[String]) {
        let mut members = Members::new(syntax.complete);
        let mut names = Vec::new();
        for member in &syntax.members {
            match members.values.declare(&member.name, Symbol::Part(names.len())) {
                Some(duplicate) => self.diagnostics.push(duplicate),
                None => names.push(self.names.declared(&member.name, &member.docs)),
            }
            self.names.enum_with_member.entry(&member.name.text).or_insert(&syntax.name.text);
        }
        let id = self.program.enums.alloc(Enum { name: self.names.declared(&syntax.name, docs), members: names });
        self.add_type(&syntax.name, Type::Enum(id), members);
    }

    pub fn record(&mut self, syntax: &'a ast::Record, docs: &[String]) {
        let is_input = syntax.kind == RecordKind::Input;
        let mut members = Members::new(syntax.complete);
        let (mut fields, mut written) = (Vec::new(), Vec::new());
        for member in &syntax.members {
            let MemberKind::Fields { variables, .. } = &member.kind else {
                // Nobody knows any more how many fields there are.
                members.incomplete = true;
                continue;
            };
            for (variable, docs) in documented(variables, &member.docs) {
                if is_input && variable.name.text == "sender" {
                    let mistake = SENDER_DECLARED.at(variable.name.span, "every input has a field `sender` already");
                    self.diagnostics.push(mistake.hint("remove this one: the runtime fills in `client sender`"));
                    members.incomplete = true;
                    continue;
                }
                fields.push(self.field(variable, docs, fields.len(), &mut members));
                written.push(variable);
            }
        }
        if is_input {
            members.values.provide("sender", Symbol::Part(fields.len()));
            let initialiser = Some(Expr { kind: ExprKind::Null, ty: Type::Client, span: Span::default() });
            fields.push(Field { initialiser, ..built_in_field("sender", Type::Client) });
        }
        let name = self.names.declared(&syntax.name, docs);
        let id = self.program.records.alloc(Record { name, kind: syntax.kind, fields });
        self.declarations.records.push((id, written));
        self.add_type(&syntax.name, Type::Record(id), members);
    }

    pub fn interface(&mut self, syntax: &'a ast::Interface, docs: &[String]) {
        let name = self.names.declared(&syntax.name, docs);
        let id = self.program.interfaces.alloc(Interface {
            name,
            fields: Vec::new(),
            methods: Vec::new(),
            receives: Vec::new(),
        });
        let mut members = Members::new(syntax.complete);
        for member in &syntax.members {
            match &member.kind {
                MemberKind::Fields { variables, .. } => {
                    for (variable, docs) in documented(variables, &member.docs) {
                        let place = self.program.interfaces[id].fields.len();
                        let field = self.field(variable, docs, place, &mut members);
                        self.program.interfaces[id].fields.push(field);
                        self.declarations.variables.push((Slot::InterfaceField(id, place), variable));
                    }
                }
                MemberKind::Method(method) => {
                    let methods = &mut self.program.interfaces[id].methods;
                    let symbol = Symbol::Method(Method::Interface(id, methods.len()));
                    self.diagnostics.extend(members.methods.declare(&method.name, symbol));
                    self.declarations.signatures.push((id, methods.len(), method));
                    let name = self.names.declared(&method.name, &member.docs);
                    methods.push(Signature { name, parameters: Vec::new(), result: Type::Error });
                }
                MemberKind::Receives(types) => self.declarations.receives.extend(types.iter().map(|name| (id, name))),
                MemberKind::Error(_) | MemberKind::Const(_) | MemberKind::Constructor(_) | MemberKind::Draw(_) => {
                    members.incomplete = true
                }
            }
        }
        self.add_type(&syntax.name, Type::Interface(id), members);
    }

    pub fn class(&mut self, syntax: &'a ast::Class, docs: &[String]) {
        let kind = if syntax.server { ClassKind::Server } else { ClassKind::Ordinary };
        let id = self.empty_class(self.names.declared(&syntax.name, docs), kind);
        let mut members = Members::new(syntax.complete);
        for member in &syntax.members {
            self.class_member(id, member, &mut members);
        }
        self.declarations.classes.push((id, syntax));
        self.add_type(&syntax.name, Type::Class(id), members);
    }

    fn class_member(&mut self, id: ClassId, member: &'a ast::Member, members: &mut Members<'a>) {
        match &member.kind {
            &MemberKind::Fields { public, transient, ref variables } => {
                for (variable, docs) in documented(variables, &member.docs) {
                    let place = self.program.classes[id].fields.len();
                    let field = Field { public, transient, ..self.field(variable, docs, place, members) };
                    self.program.classes[id].fields.push(field);
                    self.declarations.variables.push((Slot::ClassField(id, place), variable));
                }
            }
            MemberKind::Const(variables) => {
                for (variable, docs) in documented(variables, &member.docs) {
                    let constant = self.constant(variable, docs, Some(id));
                    self.diagnostics.extend(members.values.declare(&variable.name, Symbol::Constant(constant)));
                }
            }
            MemberKind::Method(method) => {
                let function = self.function(method, &member.docs, Some(id));
                self.diagnostics.extend(members.methods.declare(&method.name, Symbol::Method(Method::Class(function))));
                let class = &mut self.program.classes[id];
                if method.name.text == "execute" {
                    class.execute.get_or_insert(function);
                } else {
                    class.methods.push(function);
                }
            }
            MemberKind::Constructor(constructor) => {
                let function = self.function(constructor, &member.docs, Some(id));
                let first = *self.program.classes[id].constructor.get_or_insert(function);
                if first == function {
                    members.constructor = Some(Symbol::Function(function));
                } else {
                    let twice =
                        declared_twice("constructor", constructor.name.span, self.program.functions[first].name.span);
                    self.diagnostics.push(twice.hint("there is no overloading: a class has at most one constructor"));
                    members.constructor = Some(Symbol::Broken);
                }
            }
            MemberKind::Draw(block) => self.draw_block(id, block, &member.docs),
            MemberKind::Error(names) => members.add_broken(names),
            MemberKind::Receives(_) => {}
        }
    }

    fn draw_block(&mut self, id: ClassId, block: &'a ast::Function, docs: &[String]) {
        let function = self.function(block, docs, Some(id));
        let class = &mut self.program.classes[id];
        let first = *class.draw.get_or_insert(function);
        if class.kind == ClassKind::Server {
            let mistake = SERVER_DRAWS.at(block.name.span, "no player sees a server object, so it cannot draw");
            self.diagnostics.push(mistake.hint("move the block to an ordinary class, and `show` one of its objects"));
        } else if first != function {
            let twice = declared_twice("draw", block.name.span, self.program.functions[first].name.span);
            self.diagnostics.push(twice.hint("a class has at most one `draw` block, which may call methods that draw"));
        }
    }

    fn field(
        &mut self,
        variable: &'a ast::Variable,
        docs: &[String],
        place: usize,
        members: &mut Members<'a>,
    ) -> Field {
        self.diagnostics.extend(members.values.declare(&variable.name, Symbol::Part(place)));
        Field {
            name: self.names.declared(&variable.name, docs),
            ty: Type::Error,
            initialiser: variable.value.as_ref().map(|value| unchecked(value.span)),
            public: true,
            transient: false,
        }
    }

    fn add_type(&mut self, name: &'a ast::Name, ty: Type, members: Members<'a>) {
        self.global(name, Symbol::Type(ty.clone()));
        self.names.members.insert(ty, members);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn an_input_has_a_sender() {
        assert_marked(
            "
            input Steer { int by; }
            input Forged { client sender; } // E0207
            void f(Steer steer) {
                var client who = steer.sender;
                print(Steer(1, who)); // E0324: takes 1 argument
            }
            ",
        );
    }
}
