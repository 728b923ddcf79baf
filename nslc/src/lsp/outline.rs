//! The declarations of one file, as a tree.

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind as Kind, Uri,
};

use super::buffers::Buffer;
use super::capabilities::Editor;
use super::positions;
use crate::source::{FileId, SourceFile, Span};
use crate::syntax::ast::{Function, Item, ItemKind, Member, MemberKind, Name, RecordKind, Variable};
use crate::syntax::parse;

pub fn outline(buffer: &Buffer, editor: &Editor) -> DocumentSymbolResponse {
    let (tree, _) = parse(FileId(0), &buffer.file);
    let symbols: Vec<_> =
        tree.items.iter().flat_map(|item| Outliner { file: &buffer.file, editor }.item(item)).collect();
    if editor.takes_symbol_tree {
        return DocumentSymbolResponse::DocumentSymbolList(symbols);
    }
    let mut list = Vec::new();
    flatten(symbols, None, &buffer.uri, &mut list);
    DocumentSymbolResponse::SymbolInformationList(list)
}

struct Outliner<'a> {
    file: &'a SourceFile,
    editor: &'a Editor,
}

impl Outliner<'_> {
    fn item(&self, item: &Item) -> Vec<DocumentSymbol> {
        let parent = |name: &Name, kind, children| {
            vec![DocumentSymbol { children: Some(children), ..self.symbol(name, kind, item.span) }]
        };
        match &item.kind {
            ItemKind::Const(variables) | ItemKind::Param(variables) => {
                self.variables(variables, Kind::Constant, item.span)
            }
            ItemKind::Alias(name, _) => vec![self.symbol(name, Kind::TypeParameter, item.span)],
            ItemKind::Enum(syntax) => {
                let members = syntax.members.iter().map(|it| self.symbol(&it.name, Kind::EnumMember, it.name.span));
                parent(&syntax.name, Kind::Enum, members.collect())
            }
            ItemKind::Record(record) => {
                let is_sent = matches!(record.kind, RecordKind::Message | RecordKind::Input | RecordKind::Event);
                let kind = if is_sent { Kind::Event } else { Kind::Struct };
                parent(&record.name, kind, self.members(&record.members, Kind::Method))
            }
            ItemKind::Function(function) => vec![self.function(function, Kind::Function, item.span)],
            ItemKind::Native(native) => self.members(&native.members, Kind::Function),
            ItemKind::Interface(it) => parent(&it.name, Kind::Interface, self.members(&it.members, Kind::Method)),
            ItemKind::Class(class) => parent(&class.name, Kind::Class, self.members(&class.members, Kind::Method)),
            ItemKind::Test(title, _) => {
                let name = Name { text: format!("test {}", &self.file.text()[title.span.range()]), span: title.span };
                vec![self.symbol(&name, Kind::Function, item.span)]
            }
            ItemKind::ImportFile(_) | ItemKind::ImportStandard(_) | ItemKind::New(_) | ItemKind::Error(_) => Vec::new(),
        }
    }

    fn members(&self, members: &[Member], function_kind: Kind) -> Vec<DocumentSymbol> {
        let symbols = |member: &Member| match &member.kind {
            MemberKind::Fields { variables, .. } => self.variables(variables, Kind::Field, member.span),
            MemberKind::Const(variables) => self.variables(variables, Kind::Constant, member.span),
            MemberKind::Method(method) => vec![self.function(method, function_kind, member.span)],
            MemberKind::Constructor(constructor) => vec![self.function(constructor, Kind::Constructor, member.span)],
            MemberKind::Draw(block) => vec![self.symbol(&block.name, Kind::Method, member.span)],
            MemberKind::Receives(_) | MemberKind::Error(_) => Vec::new(),
        };
        members.iter().flat_map(symbols).collect()
    }

    fn variables(&self, variables: &[Variable], kind: Kind, whole: Span) -> Vec<DocumentSymbol> {
        let own = |variable: &Variable| variable.value.as_ref().map_or(variable.name.span, |value| value.span);
        variables
            .iter()
            .map(|it| self.symbol(&it.name, kind, if variables.len() == 1 { whole } else { own(it) }))
            .collect()
    }

    fn function(&self, function: &Function, kind: Kind, whole: Span) -> DocumentSymbol {
        let types: Vec<_> = function.parameters.iter().map(|it| &self.file.text()[it.ty.span.range()]).collect();
        DocumentSymbol { detail: Some(format!("({})", types.join(", "))), ..self.symbol(&function.name, kind, whole) }
    }

    #[expect(deprecated, reason = "the struct has no default")]
    fn symbol(&self, name: &Name, kind: Kind, whole: Span) -> DocumentSymbol {
        DocumentSymbol {
            name: name.text.clone(),
            detail: None,
            kind: if self.editor.takes_all_symbol_kinds { kind } else { oldest(kind) },
            tags: None,
            deprecated: None,
            range: positions::range(self.file, whole.to(name.span).range()),
            selection_range: positions::range(self.file, name.span.range()),
            children: None,
        }
    }
}

/// The nearest kind that every editor knows.
fn oldest(kind: Kind) -> Kind {
    match kind {
        Kind::Struct | Kind::Event | Kind::TypeParameter => Kind::Class,
        Kind::EnumMember => Kind::Constant,
        kind => kind,
    }
}

#[expect(deprecated, reason = "the struct has no default")]
fn flatten(symbols: Vec<DocumentSymbol>, container: Option<&String>, uri: &Uri, list: &mut Vec<SymbolInformation>) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let base = BaseSymbolInformation { name: name.clone(), kind, tags: None, container_name: container.cloned() };
        let location = Location { uri: uri.clone(), range };
        list.push(SymbolInformation { deprecated: None, location, base_symbol_information: base });
        flatten(children.unwrap_or_default(), Some(&name), uri, list);
    }
}
