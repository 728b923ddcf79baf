//! A checked program, with every name in it indexed by its place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::positions;
use crate::checked::Checked;
use crate::program::{ClassKind, Field, Function, Local, Meaning, Name, Origin, Program, Type};
use crate::source::{FileId, SourceFile, Span};
use crate::syntax::ast::{self, ItemKind, MemberKind, TypeKind};

pub struct Analysis {
    pub checked: Checked,
    /// Declarations and uses.
    pub names: BTreeMap<Span, Meaning>,
    /// By the span of the declared name.
    pub locals: BTreeMap<Span, Local>,
    aliases: Vec<(Name, ast::Type)>,
    paths: Vec<PathBuf>,
}

impl Analysis {
    pub fn new(mut checked: Checked, paths: Vec<PathBuf>) -> Analysis {
        let program = &checked.program;
        let signatures = program.interfaces.values().flat_map(|interface| &interface.methods);
        let locals = program.functions.values().flat_map(|function| function.locals.values());
        let locals = locals.chain(signatures.flat_map(|signature| &signature.parameters));
        let locals = locals.map(|local| (local.name.span, local.clone())).collect();

        let names = std::mem::take(&mut checked.mentions).into_iter().collect();
        let mut analysis = Analysis { aliases: aliases(&checked), checked, names, locals, paths };
        let declared = analysis.declarations().into_iter().filter_map(|it| Some((analysis.declared_at(&it)?, it)));
        let declared: Vec<_> = declared.collect();
        analysis.names.extend(declared);
        analysis.index_names_before_constructors();
        analysis
    }

    /// The tree leaves out the `Point` of `Point constructor(…)`.
    fn index_names_before_constructors(&mut self) {
        for item in self.checked.files.iter().flat_map(|file| &file.tree.items) {
            let ItemKind::Class(class) = &item.kind else { continue };
            for member in &class.members {
                let MemberKind::Constructor(constructor) = &member.kind else { continue };
                let header = Span { end: constructor.name.span.start, ..member.span };
                if self.checked.sources.text(header).starts_with(&class.name.text)
                    && let Some(meaning) = self.names.get(&class.name.span).cloned()
                {
                    self.names.insert(Span { end: header.start + class.name.text.len() as u32, ..header }, meaning);
                }
            }
        }
    }

    /// The types, and the functions and constants outside any class.
    pub fn globals(&self) -> Vec<Meaning> {
        let program = self.program();
        let functions = program.functions.iter().filter(|(_, function)| function.class.is_none());
        let constants = program.constants.iter().filter(|(_, constant)| constant.class.is_none());
        (self.types().map(Meaning::Type))
            .chain((0..self.aliases.len()).map(Meaning::Alias))
            .chain(functions.map(|(id, _)| Meaning::Function(id)))
            .chain(constants.map(|(id, _)| Meaning::Constant(id)))
            .collect()
    }

    fn types(&self) -> impl Iterator<Item = Type> {
        let program = self.program();
        let classes = program.classes.iter().filter(|(_, class)| class.kind != ClassKind::Test);
        (classes.map(|(id, _)| Type::Class(id)))
            .chain(program.interfaces.iter().map(|(id, _)| Type::Interface(id)))
            .chain(program.records.iter().map(|(id, _)| Type::Record(id)))
            .chain(program.enums.iter().map(|(id, _)| Type::Enum(id)))
    }

    /// The fields of a type, or the members of an enum.
    pub fn parts(&self, owner: &Type) -> impl Iterator<Item = Meaning> {
        let count = match owner {
            Type::Enum(id) => self.program().enums[*id].members.len(),
            _ => owner.built_in_parts().len() + self.fields(owner).len(),
        };
        (0..count).map(|place| Meaning::Part(owner.clone(), place))
    }

    pub fn fields(&self, owner: &Type) -> &[Field] {
        match owner {
            Type::Record(id) => &self.program().records[*id].fields,
            Type::Class(id) => &self.program().classes[*id].fields,
            Type::Interface(id) => &self.program().interfaces[*id].fields,
            _ => &[],
        }
    }

    /// Everything that has a [`Name`].
    fn declarations(&self) -> Vec<Meaning> {
        let program = self.program();
        let is_test =
            |function: &Function| function.class.is_some_and(|id| program.classes[id].kind == ClassKind::Test);
        let mut all: Vec<_> = (0..self.aliases.len()).map(Meaning::Alias).collect();
        for ty in self.types() {
            all.extend(self.parts(&ty));
            all.push(Meaning::Type(ty));
        }
        for (id, interface) in program.interfaces.iter() {
            all.extend((0..interface.methods.len()).map(|place| Meaning::Signature(id, place)));
        }
        all.extend(program.functions.iter().filter(|(_, it)| !is_test(it)).map(|(id, _)| Meaning::Function(id)));
        all.extend(program.constants.iter().map(|(id, _)| Meaning::Constant(id)));
        all.extend(self.locals.keys().copied().map(Meaning::Local));
        all
    }

    pub fn declaration(&self, meaning: &Meaning) -> Option<&Name> {
        let program = self.program();
        Some(match *meaning {
            Meaning::Type(Type::Enum(id)) => &program.enums[id].name,
            Meaning::Type(Type::Record(id)) => &program.records[id].name,
            Meaning::Type(Type::Class(id)) => &program.classes[id].name,
            Meaning::Type(Type::Interface(id)) => &program.interfaces[id].name,
            Meaning::Alias(place) => &self.aliases[place].0,
            Meaning::Function(id) => &program.functions[id].name,
            Meaning::Signature(id, place) => &program.interfaces[id].methods[place].name,
            Meaning::Constant(id) => &program.constants[id].name,
            Meaning::Part(Type::Enum(id), place) => &program.enums[id].members[place],
            Meaning::Part(ref owner, place) => &self.fields(owner).get(place)?.name,
            Meaning::Local(span) => &self.locals.get(&span)?.name,
            Meaning::Type(_) | Meaning::BuiltIn | Meaning::BuiltInMethod(_) | Meaning::Unknown(_) => return None,
        })
    }

    /// `None` for what is built in.
    pub fn declared_at(&self, meaning: &Meaning) -> Option<Span> {
        self.declaration(meaning).filter(|name| name.origin != Origin::BuiltIn).map(|name| name.span)
    }

    pub fn aliased(&self, alias: usize) -> &ast::Type {
        &self.aliases[alias].1
    }

    /// What an alias of a named type stands for in the end. Any other meaning stands for itself.
    pub fn without_aliases<'a>(&'a self, meaning: &'a Meaning) -> &'a Meaning {
        let target = |meaning: &&Meaning| match meaning {
            Meaning::Alias(alias) => match &self.aliased(*alias).kind {
                TypeKind::Named(name) => self.names.get(&name.span),
                _ => None,
            },
            _ => None,
        };
        std::iter::successors(Some(meaning), target).take(self.aliases.len() + 1).last().unwrap_or(meaning)
    }

    /// Each field or method of an interface, paired with each of a class that implements it.
    pub fn implementations(&self) -> Vec<[Meaning; 2]> {
        let mut pairs = Vec::new();
        for (id, class) in self.program().classes.iter() {
            for listed in &class.implements {
                let interface = listed.interface;
                pairs.extend(listed.fields.iter().enumerate().filter_map(|(place, field)| {
                    Some([Meaning::Part(Type::Interface(interface), place), Meaning::Part(Type::Class(id), (*field)?)])
                }));
                pairs.extend(listed.methods.iter().enumerate().filter_map(|(place, method)| {
                    Some([Meaning::Signature(interface, place), Meaning::Function((*method)?)])
                }));
            }
        }
        pairs
    }

    /// The name that holds `offset` or ends there.
    pub fn name_at(&self, file: FileId, offset: usize) -> Option<(Span, &Meaning)> {
        let (span, meaning) = self.names.range(..=Span { file, start: offset as u32, end: u32::MAX }).next_back()?;
        (span.file == file && offset <= span.end as usize).then_some((*span, meaning))
    }

    /// Whether it neither starts a world nor has tests.
    pub fn is_library(&self) -> bool {
        self.program().roots.is_empty() && self.program().classes.values().all(|class| class.kind != ClassKind::Test)
    }

    pub fn is_standard(&self, file: FileId) -> bool {
        self.checked.files.get(file.0 as usize).is_some_and(|file| file.origin == Origin::Standard)
    }

    pub fn program(&self) -> &Program {
        &self.checked.program
    }

    pub fn file(&self, path: &Path) -> Option<FileId> {
        self.paths.iter().position(|known| known == path).map(|place| FileId(place as u32))
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.paths[file.0 as usize]
    }

    pub fn main(&self) -> &Path {
        self.path(FileId(0))
    }

    pub fn source(&self, file: FileId) -> &SourceFile {
        self.checked.sources.file(file)
    }

    pub fn text(&self, span: Span) -> &str {
        self.checked.sources.text(span)
    }

    pub fn range(&self, span: Span) -> lsp_types::Range {
        positions::range(self.source(span.file), span.range())
    }
}

fn aliases(checked: &Checked) -> Vec<(Name, ast::Type)> {
    let items = checked.files.iter().flat_map(|file| file.tree.items.iter().map(|item| (file.origin, item)));
    let alias = |(origin, item): (Origin, &ast::Item)| match &item.kind {
        ItemKind::Alias(name, ty) => {
            Some((Name { text: name.text.clone(), span: name.span, docs: item.docs.clone(), origin }, ty.clone()))
        }
        _ => None,
    };
    items.filter_map(alias).collect()
}
