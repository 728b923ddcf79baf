//! The canonical form of declarations and types.

use std::collections::BTreeSet;

use super::Form;
use crate::program::Origin;
use crate::source::Span;
use crate::syntax::ast::*;

/// One form for each thing that `item` declares, so that it does not matter how they are grouped.
pub(super) fn forms(item: &ItemKind, origin: Origin, native_hashes: &[u128], drawing: &BTreeSet<Span>) -> Vec<String> {
    let form = |write: &dyn Fn(&mut Form) -> &mut Form| {
        let mut form = Form::default();
        write(form.flag("standard", origin == Origin::Standard));
        form.text
    };
    match item {
        ItemKind::ImportFile(_) | ItemKind::ImportStandard(_) | ItemKind::Test(..) => Vec::new(),
        ItemKind::Const(variables) => {
            typed(variables).map(|variable| form(&|form| form.variable("const", variable))).collect()
        }
        ItemKind::Param(variables) => {
            typed(variables).map(|variable| form(&|form| form.variable("param", variable))).collect()
        }
        ItemKind::Native(native) => {
            let hash = format!("{:032x}", native.file.map_or(0, |file| native_hashes[file]));
            native
                .members
                .iter()
                .map(|member| form(&|form| form.open("native").atom(&hash).member(member).close()))
                .collect()
        }
        ItemKind::Alias(name, ty) => vec![form(&|form| form.open("type").name(name).type_(ty).close())],
        ItemKind::Enum(Enum { name, members, .. }) => {
            vec![form(&|form| {
                form.open("enum").name(name).each(members, |form, member| form.name(&member.name)).close()
            })]
        }
        ItemKind::Record(Record { kind, name, members, .. }) => {
            vec![form(&|form| form.open(record_tag(*kind)).name(name).each(members, Form::member).close())]
        }
        ItemKind::Function(function) if drawing.contains(&function.name.span) => Vec::new(),
        ItemKind::Function(function) => vec![form(&|form| form.function("function", function))],
        ItemKind::Interface(Interface { name, members, .. }) => {
            vec![form(&|form| form.open("interface").name(name).each(members, Form::member).close())]
        }
        ItemKind::Class(class) => vec![form(&|form| form.class(class, drawing))],
        ItemKind::New(root) => vec![form(&|form| form.expression(root))],
        ItemKind::Error(_) => vec![form(&|form| form.open("error").close())],
    }
}

fn record_tag(kind: RecordKind) -> &'static str {
    match kind {
        RecordKind::Struct => "struct",
        RecordKind::Message => "message",
        RecordKind::Input => "input",
        RecordKind::Event => "event",
        RecordKind::Exception => "exception",
    }
}

/// Each variable with the type that is written for it or before it.
fn typed(variables: &[Variable]) -> impl Iterator<Item = (&Variable, Option<&Type>)> {
    variables.iter().scan(None, |current, variable| {
        if let VariableType::Written(ty) = &variable.ty {
            *current = Some(ty);
        }
        Some((variable, *current))
    })
}

impl Form {
    pub(super) fn name(&mut self, name: &Name) -> &mut Form {
        self.atom(&name.text)
    }

    pub(super) fn type_(&mut self, ty: &Type) -> &mut Form {
        match &ty.kind {
            TypeKind::Bool => self.atom("bool"),
            TypeKind::Int => self.atom("int"),
            TypeKind::Float => self.atom("float"),
            TypeKind::String => self.atom("string"),
            TypeKind::Void => self.atom("void"),
            TypeKind::Named(name) => self.name(name),
            TypeKind::Array(element) => self.open("array").type_(element).close(),
            TypeKind::Map(key, value) => self.open("map").type_(key).type_(value).close(),
            TypeKind::Error => self.open("error").close(),
        }
    }

    pub(super) fn variables(&mut self, tag: &str, variables: &[Variable]) -> &mut Form {
        self.each(typed(variables), |form, variable| form.variable(tag, variable))
    }

    fn variable(&mut self, tag: &str, (variable, ty): (&Variable, Option<&Type>)) -> &mut Form {
        self.open(tag).name(&variable.name).optional("type", ty, Form::type_);
        self.optional("value", variable.value.as_ref(), Form::expression).close()
    }

    fn class(&mut self, class: &Class, drawing: &BTreeSet<Span>) -> &mut Form {
        self.open("class").name(&class.name).flag("server", class.server);
        self.each(&class.implements, |form, interface| form.open("implements").name(interface).close());
        let draws = |member: &Member| matches!(&member.kind, MemberKind::Method(it) if drawing.contains(&it.name.span));
        self.each(class.members.iter().filter(|member| !draws(member)), Form::member).close()
    }

    fn member(&mut self, member: &Member) -> &mut Form {
        match &member.kind {
            MemberKind::Fields { public, transient, variables } => self.each(typed(variables), |form, variable| {
                form.flag("public", *public).flag("transient", *transient).variable("field", variable)
            }),
            MemberKind::Const(variables) => self.variables("const", variables),
            MemberKind::Method(function) => self.function("function", function),
            MemberKind::Constructor(function) => self.function("constructor", function),
            MemberKind::Draw(_) => self,
            MemberKind::Receives(names) => self.each(names, |form, name| form.open("receives").name(name).close()),
            MemberKind::Error(_) => self.open("error").close(),
        }
    }

    fn function(&mut self, tag: &str, function: &Function) -> &mut Form {
        self.open(tag).name(&function.name).type_(&function.result);
        for parameter in &function.parameters {
            self.open("parameter").name(&parameter.name).type_(&parameter.ty).flag("inout", parameter.inout).close();
        }
        self.each(&function.body, Form::block).close()
    }
}
