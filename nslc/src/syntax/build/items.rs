//! Top-level declarations.

use super::members::Container;
use super::recovery::Piece;
use super::{Builder, range};
use crate::syntax::ast::*;
use crate::syntax::codes::{FOREIGN, INCOMPLETE, MISPLACED};
use crate::syntax::explain::foreign_word;
use crate::syntax::grammar::{self, Children, Node, Rule};

impl Builder<'_, '_> {
    pub(super) fn file(&mut self, node: Node) -> File {
        let mut file = File { complete: true, ..File::default() };
        for piece in self.pieces(&node, Rule::item) {
            let (kind, text) = match piece {
                Piece::Whole(item) => (self.item(&item), range(&item)),
                Piece::Broken(range, _) => {
                    self.explain(range.clone(), Rule::probe_item);
                    let is_import = self.balanced.text[range.clone()].starts_with("import");
                    let names = if is_import { Vec::new() } else { self.declared_names(range.clone()) };
                    (ItemKind::Error(names), range)
                }
            };
            file.complete &= !matches!(&kind, ItemKind::Error(names) if self.may_lose_names(text.clone(), names));
            let span = self.span_of(text);
            file.items.push(Item { kind, docs: self.docs(span.start), span });
        }
        file
    }

    fn item(&mut self, item: &Node) -> ItemKind {
        let node = declaration_in(item);
        let allowed: &[&str] = if node.as_rule() == Rule::class { &["server"] } else { &[] };
        let modifiers = self.modifiers(item, allowed);
        match node.as_rule() {
            Rule::import => match node.child(Rule::string) {
                Some(path) => self.text(&path).map_or(ItemKind::Error(Vec::new()), ItemKind::ImportFile),
                None => ItemKind::ImportStandard(self.name_in(&node)),
            },
            Rule::constants => ItemKind::Const(self.constants(&node)),
            Rule::params => ItemKind::Param(self.constants(&node)),
            Rule::alias => ItemKind::Alias(self.name_in(&node), self.type_(&node.part(Rule::type_))),
            Rule::enumeration => ItemKind::Enum(self.enumeration(&node)),
            Rule::record => ItemKind::Record(self.record(&node)),
            Rule::signature => {
                self.function(item, true).map_or_else(|name| ItemKind::Error(vec![name]), ItemKind::Function)
            }
            Rule::native => {
                let (members, _) = self.members(&node, Container::Native);
                let Some(path) = self.text(&node.part(Rule::string)) else { return ItemKind::Error(Vec::new()) };
                ItemKind::Native(Native { path, file: None, members })
            }
            Rule::interface => {
                let (members, complete) = self.members(&node, Container::Interface);
                ItemKind::Interface(Interface { name: self.name_in(&node), members, complete })
            }
            Rule::class => ItemKind::Class(self.class(&node, modifiers.contains(&"server"))),
            Rule::test => {
                ItemKind::Test(self.text_or_empty(&node.part(Rule::string)), self.block(&node.part(Rule::block)))
            }
            Rule::drawing => ItemKind::Error(self.misplaced_drawing(&node)),
            Rule::new_object => ItemKind::New(self.expression(&node)),
            _ => self.global_variables(&node),
        }
    }

    fn enumeration(&mut self, node: &Node) -> Enum {
        let name = self.name_in(node);
        let names = self.names_in(node);
        if names.is_empty() {
            let diagnostic = INCOMPLETE.at(name.span, format!("the enum `{}` has no members", name.text));
            self.error(diagnostic.hint("list at least one: the first is its default value"));
        }
        let members: Vec<_> =
            names.into_iter().map(|name| EnumMember { docs: self.docs(name.span.start), name }).collect();
        Enum { name, complete: !members.is_empty(), members }
    }

    fn record(&mut self, node: &Node) -> Record {
        let kind = match node.part(Rule::record_kind).as_str() {
            "message" => RecordKind::Message,
            "input" => RecordKind::Input,
            "event" => RecordKind::Event,
            "exception" => RecordKind::Exception,
            _ => RecordKind::Struct,
        };
        let (members, complete) = self.members(node, Container::Record);
        Record { kind, name: self.name_in(node), members, complete }
    }

    fn class(&mut self, node: &Node, server: bool) -> Class {
        let name = self.name_in(node);
        let sound_header = self.explain_header(node, Rule::probe_class).is_none();
        let (members, complete) = self.members(node, Container::Class(&name.text));
        Class { implements: self.names_in(node), name, server, members, complete: complete && sound_header }
    }

    fn global_variables(&mut self, node: &Node) -> ItemKind {
        let first_word = node.as_str().split([' ', '\n']).next().unwrap_or_default();
        let diagnostic = match foreign_word(first_word) {
            Some(hint) => FOREIGN.at(self.span(node), format!("NSL has no `{first_word}`")).hint(hint),
            None if grammar::matches(Rule::record_kind, first_word) => INCOMPLETE
                .at(self.span(node), format!("this {first_word} has no list of fields"))
                .hint("write the fields in braces, or `{ }` if there are none"),
            None => MISPLACED
                .at(self.span(node), "there are no global variables")
                .hint("make it a `const`, or a `param` that the host may set, or a field of a class"),
        };
        self.report.add_structural(diagnostic);
        ItemKind::Error(self.variable_names(node))
    }
}

/// What an item or a member declares, after its modifiers.
pub(super) fn declaration_in<'text>(node: &Node<'text>) -> Node<'text> {
    node.clone().into_inner().find(|part| part.as_rule() != Rule::modifier).expect("a declaration follows modifiers")
}
