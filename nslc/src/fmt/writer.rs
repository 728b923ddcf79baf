//! Writes tokens in the order of the source, with the spaces and the comments that stand between them.

use std::ops::Range;

use super::page::Page;
use crate::syntax::concrete::{Node, Rule};

/// What was written last.
#[derive(Clone, Copy, PartialEq)]
enum Last<'text> {
    /// Nothing, or a place for a break, which brings its own space.
    Gap,
    Comment,
    Token(Rule, &'text str),
}

pub(super) struct Writer<'text> {
    pub page: Page<'text>,
    source: &'text str,
    /// Those not yet written.
    comments: &'text [Range<usize>],
    /// Where the last token or comment ends in the source.
    cursor: usize,
    last: Last<'text>,
}

impl<'text> Writer<'text> {
    pub fn new(source: &'text str, comments: &'text [Range<usize>]) -> Self {
        Writer { page: Page::default(), source, comments, cursor: 0, last: Last::Gap }
    }

    pub fn text(&self, node: &Node) -> &'text str {
        &self.source[node.range.clone()]
    }

    /// Whether the author broke a line in `range`, outside comments.
    pub fn breaks_in(&self, range: Range<usize>) -> bool {
        self.last_break_in(range).is_some()
    }

    fn last_break_in(&self, range: Range<usize>) -> Option<usize> {
        let mut breaks = self.source[range.clone()].rmatch_indices('\n').map(|(at, _)| range.start + at);
        breaks.find(|at| {
            let next = self.comments.partition_point(|comment| comment.end <= *at);
            !self.comments.get(next).is_some_and(|comment| comment.contains(at))
        })
    }

    pub fn has_comment_before(&self, offset: usize) -> bool {
        self.comments.first().is_some_and(|comment| comment.start < offset)
    }

    pub fn has_comment_in(&self, range: Range<usize>) -> bool {
        let next = self.comments.partition_point(|comment| comment.start < range.start);
        self.comments.get(next).is_some_and(|comment| comment.start < range.end)
    }

    /// Writes a token of a match of `parent`. A comment that ends its line sends the token to the next.
    pub fn token(&mut self, token: &Node, parent: Rule) {
        let start = token.range.start;
        if self.has_comment_before(start) {
            let continues = !matches!(token.rule, Rule::ELSE | Rule::CATCH | Rule::open_brace);
            self.page.indent(isize::from(continues));
            if self.line_comments_before(start, false) {
                self.line_end(false);
            }
            self.comments_before(start, false);
            self.page.indent(-isize::from(continues));
        }
        self.bare_token(token, parent);
        self.cursor = token.range.end;
    }

    /// Writes a token that stood earlier in the source, after the comments that share a line with `next`.
    pub fn moved_token(&mut self, token: &Node, next: usize) {
        self.comments_before(next, false);
        self.bare_token(token, Rule::expression);
        self.cursor = next;
    }

    fn bare_token(&mut self, token: &Node, parent: Rule) {
        let text = self.text(token);
        if self.wants_space(token.rule, text, parent) {
            self.page.text(" ");
        }
        self.page.text(text);
        // After the `<` of a map, as after a bracket, no space follows.
        self.last = Last::Token(token.rule, if (token.rule, text) == (Rule::word, "<") { "(" } else { text });
    }

    fn wants_space(&self, rule: Rule, text: &str, parent: Rule) -> bool {
        let clings_to_left = match text {
            "," | ";" | ")" | "]" | "." | ".." | "++" | "--" => true,
            "(" => matches!(parent, Rule::arguments | Rule::parameters),
            "[" => parent != Rule::array,
            _ => parent == Rule::map_type && matches!(rule, Rule::word | Rule::close_angle),
        };
        match self.last {
            Last::Gap => false,
            Last::Comment => !clings_to_left,
            Last::Token(Rule::FOR, _) => true,
            // Joined, these would read as other tokens.
            Last::Token(Rule::number, number) if text == "." || (text == ".." && number.ends_with('.')) => true,
            Last::Token(_, "..") => text.starts_with('.'),
            Last::Token(Rule::prefix, "-") => text == "-",
            Last::Token(_, "(" | "[" | "." | "!" | "~") => false,
            Last::Token(..) => !clings_to_left,
        }
    }

    pub fn line_end(&mut self, with_blank_line: bool) {
        self.page.line_end(with_blank_line);
        self.last = Last::Gap;
    }

    /// Makes room for what starts at `next`: a line end if comments or the group call for one, or else `unbroken`.
    pub fn break_before(&mut self, next: usize, unbroken: &'static str, blanks: Blanks) {
        let had_comments = self.line_comments_before(next, blanks == Blanks::Kept);
        let start = self.comments.first().map_or(next, |comment| comment.start.min(next));
        let keeps_blank = blanks == Blanks::Kept || (blanks == Blanks::AfterComments && had_comments);
        let with_blank_line = keeps_blank && self.line_ends_before(start) > 1;
        if had_comments || with_blank_line {
            self.line_end(with_blank_line);
        } else {
            self.page.line_end_or(unbroken);
            self.last = Last::Gap;
        }
    }

    /// Writes the comments before `next` that do not share its line, and says whether there were any.
    fn line_comments_before(&mut self, next: usize, may_start_blank: bool) -> bool {
        self.has_comment_before(next)
            && self.last_break_in(self.cursor..next).is_some_and(|end| self.comments_before(end, may_start_blank))
    }

    /// Writes the comments before `end`, each on a new line if it was, and says whether there were any.
    pub fn comments_before(&mut self, end: usize, may_start_blank: bool) -> bool {
        let (due, later) = self.comments.split_at(self.comments.partition_point(|comment| comment.start < end));
        self.comments = later;
        for (index, comment) in due.iter().enumerate() {
            let line_ends = self.line_ends_before(comment.start);
            let text = &self.source[comment.clone()];
            let space = match self.last {
                Last::Gap => "",
                _ if line_ends > 0 => {
                    self.line_end(line_ends > 1 && (may_start_blank || index > 0));
                    ""
                }
                Last::Token(_, "(" | "[") if text.starts_with("/*") => "",
                _ => " ",
            };
            self.comment(space, text);
            (self.cursor, self.last) = (comment.end, Last::Comment);
        }
        !due.is_empty()
    }

    fn comment(&mut self, space: &'static str, text: &'text str) {
        if text.starts_with("//") {
            self.page.remark(space);
            self.page.remark(text.trim_end());
            return self.page.break_group();
        }
        // A column of stars moves with the code. Any other layout may mean something, and stays.
        let has_stars = text.split('\n').skip(1).all(|line| line.trim_start().starts_with('*'));
        self.page.text(space);
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.page.line_end_in_comment(has_stars);
                self.page.text(if has_stars { " " } else { "" });
            }
            self.page.text(if has_stars { line.trim() } else { line.trim_end() });
        }
    }

    /// 0, 1, or 2 if there is a blank line.
    fn line_ends_before(&self, offset: usize) -> usize {
        let Some((earlier, _)) = self.source[self.cursor..offset].rsplit_once('\n') else { return 0 };
        1 + usize::from(earlier.split('\n').skip(1).any(|line| line.trim().is_empty()))
    }
}

/// Which of the author's blank lines stay, each run as one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blanks {
    Kept,
    AfterComments,
    Dropped,
}
