//! What the editor shows of a name: its declaration, its `///` comment, and what the compiler inferred.

use lsp_types::{CompletionItemKind as Kind, MarkupContent, MarkupKind};

use super::analysis::Analysis;
use super::builtins::{self, Entry};
use crate::program::{
    Body, ClassId, ClassKind, ConstantId, Expr, ExprKind, Field, FunctionId, InterfaceId, Local, LocalKind, Meaning,
    RecordKind, Type,
};
use crate::source::Span;

/// A longer value, and the rest of a longer list of members, is left out.
const VALUE_BYTES_SHOWN: usize = 60;
const MEMBERS_SHOWN: usize = 16;

pub struct Description {
    pub kind: Kind,
    /// The declaration, up to any parameters.
    pub head: String,
    pub parameters: Option<Vec<String>>,
    /// Such as "read-only".
    pub traits: Vec<&'static str>,
    pub docs: String,
}

impl Description {
    fn new(kind: Kind, head: String) -> Description {
        Description { kind, head, parameters: None, traits: Vec::new(), docs: String::new() }
    }

    fn taking(self, parameters: impl IntoIterator<Item = String>) -> Description {
        Description { parameters: Some(parameters.into_iter().collect()), ..self }
    }

    fn with_traits<const N: usize>(self, traits: [(&'static str, bool); N]) -> Description {
        Description { traits: traits.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect(), ..self }
    }

    pub fn declaration(&self) -> String {
        let list = self.parameters.as_ref().map(|parameters| format!("({})", parameters.join(", ")));
        self.head.clone() + &list.unwrap_or_default()
    }

    /// The traits and the comment, after `lead`.
    pub fn prose(&self, lead: &str, markdown: bool) -> Option<MarkupContent> {
        let paragraphs = [lead, &self.traits.join(", "), &self.docs];
        let value = paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
        let kind = if markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        (!value.is_empty()).then_some(MarkupContent { kind, value })
    }
}

impl Analysis {
    pub fn describe(&self, name: &str, meaning: &Meaning) -> Option<Description> {
        let mut description = match *meaning {
            Meaning::Type(ref ty) => self.describe_type(name, ty),
            Meaning::Alias(alias) => {
                Description::new(Kind::TypeParameter, format!("type {name} = {}", self.text(self.aliased(alias).span)))
            }
            Meaning::Function(id) => self.describe_function(id),
            Meaning::Signature(id, place) => self.describe_signature(id, place),
            Meaning::Constant(id) => self.describe_constant(id),
            Meaning::Part(ref owner, place) => self.describe_part(name, owner, place),
            Meaning::Local(span) => Description::new(Kind::Variable, self.local(self.locals.get(&span)?)),
            Meaning::BuiltIn => self.describe_built_in(builtins::globals(), name, None)?,
            Meaning::BuiltInMethod(ref owner) => self.describe_built_in(builtins::methods(owner), name, Some(owner))?,
            Meaning::Unknown(_) => return None,
        };
        if let Some(declared) = self.declaration(meaning) {
            description.docs = declared.docs.join("\n");
        }
        Some(description)
    }

    /// Describes what a list of arguments after this name goes to.
    pub fn describe_call(&self, name: &str, meaning: &Meaning) -> Option<Description> {
        let described = self.describe(name, meaning)?;
        let Meaning::Type(ty) = self.without_aliases(meaning) else {
            return described.parameters.is_some().then_some(described);
        };
        let mut call = Description { head: name.to_owned(), ..described };
        let parameters = match *ty {
            Type::Class(id) => {
                call.head = format!("new {name}");
                let Some(constructor) = self.program().classes[id].constructor else { return Some(call.taking([])) };
                let constructor = self.describe("constructor", &Meaning::Function(constructor))?;
                if !constructor.docs.is_empty() {
                    call.docs = constructor.docs;
                }
                constructor.parameters?
            }
            Type::Record(_) => self.written_fields(ty).map(|field| self.field(field, &field.name.text)).collect(),
            Type::Vec2 | Type::Vec3 => ty.built_in_parts().iter().map(|part| format!("float {part}")).collect(),
            Type::Int | Type::Float => vec!["number x".to_owned()],
            _ => return None,
        };
        Some(call.taking(parameters))
    }

    pub fn is_server_only(&self, meaning: &Meaning) -> bool {
        match meaning {
            Meaning::Function(id) => self.checked.effects.is_server_only(*id),
            Meaning::Signature(..) => {
                self.implementations().iter().any(|[listed, own]| listed == meaning && self.is_server_only(own))
            }
            _ => false,
        }
    }

    fn describe_type(&self, name: &str, ty: &Type) -> Description {
        let program = self.program();
        match *ty {
            Type::Enum(id) => {
                let members = shortened(program.enums[id].members.iter().map(|member| member.text.clone()));
                Description::new(Kind::Enum, format!("enum {name} {{ {} }}", members.join(", ")))
            }
            Type::Record(id) => {
                let fields = self.written_fields(ty).map(|field| self.field(field, &field.name.text) + ";");
                let fields: String = shortened(fields).iter().map(|field| format!("{field} ")).collect();
                Description::new(Kind::Struct, format!("{} {name} {{ {fields}}}", program.records[id].kind.keyword()))
            }
            Type::Interface(_) => Description::new(Kind::Interface, format!("interface {name}")),
            Type::Class(id) => {
                let class = &program.classes[id];
                let server = if class.kind == ClassKind::Server { "server " } else { "" };
                let listed: Vec<_> = class.implements.iter().map(|listed| self.text(listed.span)).collect();
                let implements = if listed.is_empty() { "" } else { " implements " };
                Description::new(Kind::Class, format!("{server}class {name}{implements}{}", listed.join(", ")))
            }
            _ => Description { docs: builtins::type_docs(ty).into(), ..Description::new(Kind::Struct, name.into()) },
        }
    }

    /// Without an input's `sender`.
    fn written_fields(&self, record: &Type) -> impl Iterator<Item = &Field> {
        let is_input = matches!(*record, Type::Record(id) if self.program().records[id].kind == RecordKind::Input);
        let fields = self.fields(record);
        fields[..fields.len() - usize::from(is_input)].iter()
    }

    fn describe_function(&self, id: FunctionId) -> Description {
        let (function, effects) = (&self.program().functions[id], &self.checked.effects);
        let name = self.qualified(function.class, &function.name.text);
        let class = function.class.map(|class| &self.program().classes[class]);
        let description = match class {
            Some(class) if class.constructor == Some(id) => Description::new(Kind::Constructor, name),
            Some(class) if class.draw == Some(id) => return Description::new(Kind::Method, name),
            Some(_) => Description::new(Kind::Method, self.typed(&function.result, &name)),
            None => Description::new(Kind::Function, self.typed(&function.result, &name)),
        };
        let is_method = class.is_some_and(|class| class.methods.contains(&id));
        description.taking(function.parameters.iter().map(|&local| self.local(&function.locals[local]))).with_traits([
            ("read-only", is_method && effects.is_read_only(id)),
            ("changes its object", is_method && !effects.is_read_only(id) && !effects.suspends(id)),
            ("suspends", effects.suspends(id)),
            ("server-only", is_method && effects.is_server_only(id)),
            ("draws", effects.draws(id)),
            ("native", matches!(function.body, Body::Native(_))),
        ])
    }

    fn describe_signature(&self, id: InterfaceId, place: usize) -> Description {
        let interface = &self.program().interfaces[id];
        let method = &interface.methods[place];
        let name = format!("{}.{}", interface.name.text, method.name.text);
        Description::new(Kind::Method, self.typed(&method.result, &name))
            .taking(method.parameters.iter().map(|parameter| self.local(parameter)))
            .with_traits([("read-only", true), ("server-only", self.is_server_only(&Meaning::Signature(id, place)))])
    }

    fn describe_constant(&self, id: ConstantId) -> Description {
        let constant = &self.program().constants[id];
        let keyword = if constant.is_param { "param" } else { "const" };
        let typed = self.typed(&constant.ty, &self.qualified(constant.class, &constant.name.text));
        Description::new(Kind::Constant, format!("{keyword} {typed}{}", self.value(&constant.value)))
    }

    fn describe_part(&self, name: &str, owner: &Type, place: usize) -> Description {
        let name = format!("{}.{name}", self.program().describe(owner));
        let head = match (owner, self.fields(owner).get(place)) {
            (Type::Enum(_), _) => return Description::new(Kind::EnumMember, name),
            (Type::Record(_), Some(field)) => self.field(field, &name),
            (_, Some(field)) => {
                let public = if field.public { "public " } else { "" };
                let transient = if field.transient { "transient " } else { "" };
                format!("{public}{transient}var {}", self.field(field, &name))
            }
            (Type::Client, None) => self.typed(&Type::String, &name),
            (_, None) => self.typed(&Type::Float, &name),
        };
        Description::new(Kind::Field, head)
    }

    fn describe_built_in(
        &self,
        entries: impl IntoIterator<Item = &'static Entry>,
        name: &str,
        owner: Option<&Type>,
    ) -> Option<Description> {
        let entry = entries.into_iter().find(|entry| builtins::name(entry) == name)?;
        let specialise = |piece| builtins::specialise(piece, owner.unwrap_or(&Type::Void), self.program());
        let (head, parameters) = builtins::split(entry.0);
        let description = match (parameters, owner) {
            (None, _) => Description::new(Kind::Constant, head.to_owned()),
            (Some(list), None) => {
                Description::new(Kind::Function, head.to_owned()).taking(list.into_iter().map(specialise))
            }
            (Some(list), _) => {
                Description::new(Kind::Method, specialise(head)).taking(list.into_iter().map(specialise))
            }
        };
        let traits = [("server-only", builtins::SERVER_FUNCTIONS.contains(entry))];
        Some(Description { docs: entry.1.to_owned(), ..description.with_traits(traits) })
    }

    fn local(&self, local: &Local) -> String {
        let keyword = match local.kind {
            LocalKind::Parameter => "",
            LocalKind::InoutParameter => "inout ",
            LocalKind::Variable => "var ",
            LocalKind::Constant => "const ",
        };
        format!("{keyword}{}", self.typed(&local.ty, &local.name.text))
    }

    fn field(&self, field: &Field, name: &str) -> String {
        self.typed(&field.ty, name) + &field.initialiser.as_ref().map(|value| self.value(value)).unwrap_or_default()
    }

    /// An initialiser with its `=`, if it is short.
    fn value(&self, value: &Expr) -> String {
        match (self.text(value.span), &value.kind) {
            (_, ExprKind::Int(built_in)) if value.span == Span::default() => format!(" = {built_in}"),
            ("", _) => String::new(),
            (text, _) if text.len() > VALUE_BYTES_SHOWN || text.contains(['\n', '\r']) => " = …".to_owned(),
            (text, _) => format!(" = {text}"),
        }
    }

    fn typed(&self, ty: &Type, name: &str) -> String {
        format!("{} {name}", self.program().describe(ty))
    }

    fn qualified(&self, class: Option<ClassId>, name: &str) -> String {
        class.map_or_else(|| name.to_owned(), |class| format!("{}.{name}", self.program().classes[class].name.text))
    }
}

fn shortened(members: impl Iterator<Item = String>) -> Vec<String> {
    let mut members: Vec<_> = members.take(MEMBERS_SHOWN + 1).collect();
    if let Some(excess) = members.get_mut(MEMBERS_SHOWN) {
        *excess = "…".to_owned();
    }
    members
}
