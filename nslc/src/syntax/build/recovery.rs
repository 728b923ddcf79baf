//! Text that the grammar passed over: reporting it, and saving the names in it.

use std::ops::Range;

use super::variables::may_name_type;
use super::{Builder, range};
use crate::source::Span;
use crate::syntax::ast::{Block, Expr, ExprKind, Name, Stmt, StmtKind};
use crate::syntax::codes::{MISSING_SEMICOLON, RESERVED_WORD, UNEXPECTED};
use crate::syntax::explain::Failure;
use crate::syntax::grammar::{self, Children, Node, Rule};
use crate::syntax::scan::REPORTED;
use crate::syntax::tokens::{Token, tokens};

/// One element of a list of items, members or statements.
pub(super) enum Piece<'text> {
    Whole(Node<'text>),
    /// With the blocks in it that the grammar could still read.
    Broken(Range<usize>, Vec<Node<'text>>),
}

impl Builder<'_, '_> {
    /// The elements of `list`, of which the sound ones match `rule`. Missing and extra semicolons are reported.
    ///
    /// The grammar lets any word stand for a missing `;`, because it cannot see line ends. Where the word is on the
    /// same line, the two elements are taken to be one that is broken.
    pub(super) fn pieces<'text>(&mut self, list: &Node<'text>, rule: Rule) -> Vec<Piece<'text>> {
        let mut pieces = Vec::new();
        let mut run_on_start = None;
        for node in list.clone().into_inner() {
            if matches!(node.as_rule(), Rule::open_brace | Rule::close_brace | Rule::EOI) {
                continue;
            }
            let Range { start, end } = range(&node);
            let missing = node.child(Rule::missing_semicolon).map(|missing| missing.as_span().start());
            if missing.is_some_and(|next| self.runs_on(end, next)) {
                run_on_start.get_or_insert(start);
            } else if let Some(start) = run_on_start.take() {
                pieces.push(Piece::Broken(start..end, Vec::new()));
            } else if node.as_rule() != rule {
                let blocks: Vec<_> = node.children(Rule::block).collect();
                pieces.push(Piece::Broken(start..blocks.first().map_or(end, |block| range(block).start + 1), blocks));
            } else if &self.balanced.text[start..end] == ";" {
                let diagnostic = UNEXPECTED.at(self.span(&node), "this `;` has nothing to end").hint("remove it");
                self.report.add_structural(diagnostic);
            } else {
                if missing.is_some() && !self.is_cut_off(end) {
                    let diagnostic = MISSING_SEMICOLON.at(self.span_of(end..end), "a `;` is missing here");
                    self.report.add_structural(diagnostic.hint("end it with `;`"));
                }
                pieces.push(Piece::Whole(node));
            }
        }
        pieces
    }

    fn runs_on(&self, end: usize, next: usize) -> bool {
        let text = &self.balanced.text;
        !text[end..next].contains('\n') && text[next..].starts_with(|first| first != '}')
    }

    /// Whether an unterminated comment took whatever follows `end`.
    fn is_cut_off(&self, end: usize) -> bool {
        self.scanned.cut_short
            && self.scanned.text[self.balanced.in_source(end..end).start..].trim_ascii_start().is_empty()
    }

    /// Says what is wrong with text that was meant to match `probe`, and counts it as lost.
    pub(super) fn explain(&mut self, broken: Range<usize>, probe: Rule) {
        self.report.losses += 1;
        if self.report.is_full() || self.is_cut_off(broken.end) {
            return;
        }
        let failure = Failure::find(&self.balanced.text, broken, probe);
        if failure.involves(|token| token.starts_with(REPORTED) || self.misused_words.contains(token)) {
            return;
        }
        let explanation = failure.explain();
        if explanation.code == RESERVED_WORD {
            self.misused_words.insert(self.balanced.text[explanation.range.clone()].to_owned());
        }
        let diagnostic = explanation.code.at(self.span_of(explanation.range), explanation.message);
        self.report.add_structural(diagnostic.maybe_hint(explanation.hint));
    }

    /// Reports the broken header of `node`, if it has one.
    pub(super) fn explain_header(&mut self, node: &Node, probe: Rule) -> Option<Span> {
        let header = node.child(Rule::broken_header)?;
        self.explain(range(&header), probe);
        Some(self.span(&header))
    }

    /// The names that broken text seems to declare: those that end a run of words, outside any value.
    pub(super) fn declared_names(&self, broken: Range<usize>) -> Vec<Name> {
        let tokens: Vec<Token> = tokens(&self.balanced.text[..broken.end], broken.start).collect();
        let mut names = Vec::new();
        let (mut depth, mut in_value) = (0_usize, false);
        for (index, token) in tokens.iter().enumerate() {
            let next = tokens.get(index + 1);
            let follows_type =
                index > 0 && (tokens[index - 1].is_word() || matches!(tokens[index - 1].text, "]" | ">" | ","));
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                "=" | ":" | ":=" if depth == 0 => in_value = true,
                "," if depth == 0 => in_value = false,
                _ if depth > 0 || in_value || !follows_type => {}
                _ if tokens[index - 1].text == "var"
                    && may_name_type(token.text)
                    && next.is_some_and(|next| next.is_word() || next.text == "<") => {}
                _ => names.extend(self.as_name(token)),
            }
        }
        names
    }

    /// Whether a broken item or member may declare more than the `names` that were saved from it.
    pub(super) fn may_lose_names(&self, broken: Range<usize>, names: &[Name]) -> bool {
        let texts: Vec<_> = tokens(&self.balanced.text[..broken.end], broken.start).map(|token| token.text).collect();
        let before_brace = texts.iter().position(|text| *text == "{").map(|brace| &texts[..brace]);
        match (before_brace, &texts[..]) {
            // An unfinished value may have run on into the next declaration.
            (Some(header), _) => names.is_empty() || header.contains(&"="),
            // A call that is out of its place declares nothing.
            (None, [first, "(" | ".", .., ")", ";"]) if grammar::matches(Rule::name, first) => false,
            (None, _) => names.is_empty(),
        }
    }

    /// The names that the broken header of a `for` seems to declare.
    pub(super) fn loop_names(&self, header: Range<usize>) -> Vec<Name> {
        let tokens: Vec<Token> = tokens(&self.balanced.text[..header.end], header.start).collect();
        let declarations =
            tokens.split(|token| matches!(token.text, "in" | "of" | ":" | ";")).next().unwrap_or_default();
        declarations.iter().filter_map(|token| self.as_name(token)).collect()
    }

    fn as_name(&self, token: &Token) -> Option<Name> {
        (token.is_word() && !self.report.is_full() && grammar::matches(Rule::name, token.text))
            .then(|| Name { text: token.text.to_owned(), span: self.span_of(token.range()) })
    }

    pub(super) fn lost_expression(&mut self, span: Span) -> Expr {
        self.report.losses += 1;
        Expr { kind: ExprKind::Error, span }
    }

    pub(super) fn lost_block(&mut self, span: Span) -> Block {
        self.report.losses += 1;
        Block { statements: vec![Stmt { kind: StmtKind::Error(Vec::new()), span }], complete: false, span }
    }
}
