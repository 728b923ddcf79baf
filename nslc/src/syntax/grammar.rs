//! The pest parser, and ways to look into what it matched.

use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/nsl.pest"]
pub(super) struct Grammar;

pub(super) type Node<'text> = pest::iterators::Pair<'text, Rule>;

pub(super) trait Children<'text> {
    fn children(&self, rule: Rule) -> impl Iterator<Item = Node<'text>> + use<'text, Self>;

    fn child(&self, rule: Rule) -> Option<Node<'text>> {
        self.children(rule).next()
    }

    fn has(&self, rule: Rule) -> bool {
        self.child(rule).is_some()
    }

    /// A child without which the grammar does not match.
    fn part(&self, rule: Rule) -> Node<'text> {
        self.child(rule).unwrap_or_else(|| panic!("the grammar requires {rule:?} here"))
    }
}

impl<'text> Children<'text> for Node<'text> {
    fn children(&self, rule: Rule) -> impl Iterator<Item = Node<'text>> + use<'text> {
        self.clone().into_inner().filter(move |child| child.as_rule() == rule)
    }
}

/// Whether `token` is, or begins with, a match of `rule`.
pub(super) fn matches(rule: Rule, token: &str) -> bool {
    Grammar::parse(rule, token).is_ok()
}
