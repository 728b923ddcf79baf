//! Where the lines of declarations, statements and lists may break.
//!
//! A block or list that its author opened onto several lines stays open. Any other stays on its line if it fits.

use super::writer::{Blanks, Writer};
use crate::syntax::concrete::{Concrete, Node, Rule};

/// The elements of a long array share lines if none is wider than this.
const SHORT_ELEMENT: usize = 16;

pub(super) fn file(source: &str, tree: &Concrete) -> String {
    let mut writer = Writer::new(source, &tree.comments);
    writer.page.begin();
    writer.page.break_group();
    writer.entries(&tree.root.children);
    writer.comments_before(source.len(), true);
    writer.page.end();
    let text = writer.page.print();
    if text.is_empty() { text } else { text.trim_start().to_owned() + "\n" }
}

impl Writer<'_> {
    pub(super) fn node(&mut self, node: &Node, parent: Rule) {
        let (parts, rule) = (&node.children[..], node.rule);
        match rule {
            _ if node.is_token() => self.token(node, parent),
            Rule::expression => self.expression(parts, parent),
            Rule::arguments | Rule::parameters | Rule::array => self.list(parts, rule),
            Rule::block | Rule::members | Rule::handlers => self.braces(parts),
            Rule::switch_statement | Rule::enumeration => {
                let open = parts.iter().position(|part| part.rule == Rule::open_brace).unwrap_or_default();
                self.nodes(&parts[..open], rule);
                if rule == Rule::enumeration { self.list(&parts[open..], rule) } else { self.braces(&parts[open..]) }
            }
            Rule::variables | Rule::constants | Rule::bare_variables | Rule::params => self.wrapping(parts, rule),
            Rule::names | Rule::assert_statement | Rule::case => self.wrapping(parts, rule),
            // A short `catch` may stay on its line after a long `try`.
            Rule::catch_clause => {
                self.token(&parts[0], rule);
                self.page.begin();
                self.nodes(&parts[1..], rule);
                self.page.end();
            }
            _ => self.nodes(parts, rule),
        }
    }

    pub(super) fn nodes(&mut self, nodes: &[Node], parent: Rule) {
        nodes.iter().for_each(|node| self.node(node, parent));
    }

    /// Each entry is one group, so that the blocks of an `if` and its `else` open together.
    fn entries(&mut self, entries: &[Node]) {
        for (index, entry) in entries.iter().enumerate() {
            self.break_before(entry.range.start, " ", if index == 0 { Blanks::AfterComments } else { Blanks::Kept });
            self.comments_before(entry.range.start, false);
            self.page.begin();
            self.node(entry, Rule::block);
            self.page.end();
        }
    }

    fn braces(&mut self, parts: &[Node]) {
        let [open, entries @ .., close] = parts else { return };
        self.token(open, Rule::block);
        let count = entries.len();
        if count > 0 || self.has_comment_before(close.range.start) {
            if self.breaks_in(open.range.end..close.range.start) || (count > 1 && entries.iter().any(has_braces)) {
                self.page.break_group();
            }
            self.page.indent(1);
            self.entries(entries);
            self.close(close, " ", count > 0);
        }
        self.token(close, Rule::block);
    }

    /// Ends the indented part before a closing brace or bracket.
    fn close(&mut self, close: &Node, unbroken: &'static str, has_content: bool) {
        self.comments_before(close.range.start, has_content);
        self.page.indent(-1);
        self.break_before(close.range.start, unbroken, Blanks::Dropped);
    }

    /// Arguments and parameters go one to a line, if not all on one. Arrays and enums keep their author's rows.
    fn list(&mut self, parts: &[Node], rule: Rule) {
        let [open, inside @ .., close] = parts else { return };
        let inside = inside.first().filter(|only| only.rule == Rule::names).map_or(inside, |names| &names.children);
        let items: Vec<&[Node]> = inside.split_inclusive(|part| part.rule == Rule::comma).collect();
        self.token(open, rule);
        if items.is_empty() && !self.has_comment_before(close.range.start) {
            return self.token(close, rule);
        }
        let has_rows = matches!(rule, Rule::array | Rule::enumeration);
        let ends = std::iter::once(open).chain(items.iter().map(|item| &item[item.len() - 1]));
        let starts_line: Vec<bool> =
            ends.zip(&items).map(|(before, item)| self.breaks_in(before.range.end..item[0].range.start)).collect();
        let is_open = if has_rows { starts_line.contains(&true) } else { starts_line.first() == Some(&true) };
        if let [[only] | [only, Node { rule: Rule::comma, .. }]] = items[..]
            && rule == Rule::arguments
            && !is_open
            && ends_in_list(only)
            && !self.has_comment_in(open.range.end..only.range.start)
            && !self.has_comment_in(only.range.end..close.range.start)
        {
            self.node(only, rule);
            return self.token(close, rule);
        }

        let fills = (has_rows && is_open) || (rule == Rule::array && inside.iter().all(is_short));
        let padding = if rule == Rule::enumeration { " " } else { "" };
        self.page.begin();
        if is_open {
            self.page.break_group();
        }
        self.page.indent(1);
        for (index, item) in items.iter().enumerate() {
            let shares_line = fills && index > 0 && !starts_line[index];
            if shares_line {
                self.page.begin_filling();
            }
            match index {
                0 => self.break_before(item[0].range.start, padding, Blanks::AfterComments),
                _ => self.break_before(item[0].range.start, " ", if is_open { Blanks::Kept } else { Blanks::Dropped }),
            }
            let is_last = index + 1 == items.len();
            item.iter().filter(|part| !is_last || part.rule != Rule::comma).for_each(|part| self.node(part, rule));
            if shares_line {
                self.page.end();
            }
        }
        if !items.is_empty() {
            self.page.comma_if_broken();
        }
        self.close(close, padding, !items.is_empty());
        self.page.end();
        self.token(close, rule);
    }

    /// Parts that go on to another line after a comma, where they must or their author chose to.
    fn wrapping(&mut self, parts: &[Node], rule: Rule) {
        for (index, part) in parts.iter().enumerate() {
            match parts[..index].last() {
                Some(comma) if comma.rule == Rule::comma && part.rule != Rule::block => {
                    let was_broken = self.breaks_in(comma.range.end..part.range.start);
                    self.continuation(part.range.start, 1, was_broken, |writer| writer.node(part, rule));
                }
                _ => self.node(part, rule),
            }
        }
    }

    /// Writes what starts at `next` on this line if it fits and was here, and otherwise indented on a new one.
    pub(super) fn continuation(&mut self, next: usize, levels: isize, was_broken: bool, write: impl FnOnce(&mut Self)) {
        self.page.indent(levels);
        if was_broken {
            self.page.begin();
            self.page.break_group();
        } else {
            self.page.begin_filling();
        }
        self.break_before(next, " ", Blanks::Dropped);
        write(self);
        self.page.end();
        self.page.indent(-levels);
    }
}

fn has_braces(node: &Node) -> bool {
    node.rule == Rule::open_brace || (node.rule != Rule::expression && node.children.iter().any(has_braces))
}

fn is_short(node: &Node) -> bool {
    let mut width = 0;
    node.walk(&mut |part| width += if part.is_token() { part.range.len() } else { 0 });
    width <= SHORT_ELEMENT
}

/// Whether an expression is one array or call with something in its brackets, which can break for the call around it.
fn ends_in_list(expression: &Node) -> bool {
    let [only] = &expression.children[..] else { return false };
    let list = only.children.last().filter(|last| last.rule == Rule::arguments).unwrap_or(only);
    matches!(list.rule, Rule::array | Rule::arguments) && list.children.len() > 2
}
