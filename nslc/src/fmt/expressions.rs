//! Where the lines of an expression may break: before its loosest operators first.

use super::writer::{Blanks, Writer};
use crate::syntax::concrete::{Node, Rule};
use crate::syntax::precedence::Precedence;

impl Writer<'_> {
    pub(super) fn expression(&mut self, parts: &[Node], parent: Rule) {
        // The rest of a condition is indented further than the block that follows it.
        let heads_block = matches!(parent, Rule::branch | Rule::for_each | Rule::for_steps | Rule::switch_statement);
        let levels = if heads_block { 2 } else { 1 };
        // With one `?`, each branch gets a line. With more, each condition shares a line with its result.
        let questions = parts.iter().filter(|part| part.rule == Rule::question).count();
        if questions == 0 {
            return self.operation(parts, levels);
        }
        let cuts = places(parts, |part| part.rule == Rule::colon || (part.rule == Rule::question && questions == 1));
        self.page.begin();
        self.branch(&parts[..cuts[0]], levels);
        self.page.indent(levels);
        for cut in cuts.windows(2) {
            let (next, was_broken) = self.break_at(parts, cut[0]);
            if was_broken {
                self.page.break_group();
            }
            self.break_before(next, " ", Blanks::Dropped);
            self.operator(&parts[cut[0]], next);
            self.branch(&parts[cut[0] + 1..cut[1]], 1);
        }
        self.page.indent(-levels);
        self.page.end();
    }

    fn branch(&mut self, parts: &[Node], levels: isize) {
        let cuts = places(parts, |part| part.rule == Rule::question);
        self.chain(parts, &cuts, levels);
    }

    fn operation(&mut self, parts: &[Node], levels: isize) {
        let level = |part: &Node| (part.rule == Rule::infix).then(|| Precedence::of_infix(self.text(part)));
        match parts.iter().filter_map(level).min() {
            Some(loosest) => self.chain(parts, &places(parts, |part| level(part) == Some(loosest)), levels),
            None => self.operand(parts, levels),
        }
    }

    fn chain(&mut self, parts: &[Node], cuts: &[usize], levels: isize) {
        self.operation(&parts[..cuts[0]], levels);
        for cut in cuts.windows(2) {
            let (next, was_broken) = self.break_at(parts, cut[0]);
            self.continuation(next, levels, was_broken, |writer| {
                writer.operator(&parts[cut[0]], next);
                writer.operation(&parts[cut[0] + 1..cut[1]], 1);
            });
        }
    }

    /// Where the text after a break at this operator starts, and whether the author broke the line on either side.
    fn break_at(&self, parts: &[Node], operator: usize) -> (usize, bool) {
        let [left, operator, right] = [operator - 1, operator, operator + 1].map(|at| &parts[at].range);
        if self.breaks_in(operator.end..right.start) {
            (right.start, true)
        } else {
            (operator.start, self.breaks_in(left.end..operator.start))
        }
    }

    /// An operator that ended its line has moved to `next`, past the comments there.
    fn operator(&mut self, operator: &Node, next: usize) {
        if next == operator.range.start {
            self.token(operator, Rule::expression);
        } else {
            self.moved_token(operator, next);
        }
    }

    /// A line breaks before a `.` only where its author chose to.
    fn operand(&mut self, parts: &[Node], levels: isize) {
        let mut indent = 0;
        for (index, part) in parts.iter().enumerate() {
            if part.rule == Rule::selection && self.breaks_in(parts[index - 1].range.end..part.range.start) {
                self.page.indent(levels - indent);
                indent = levels;
                self.page.begin();
                self.page.break_group();
                self.break_before(part.range.start, "", Blanks::Dropped);
                self.page.end();
            }
            self.node(part, Rule::expression);
        }
        self.page.indent(-indent);
    }
}

/// The index of each part that is wanted, and then the number of parts.
fn places(parts: &[Node], is_wanted: impl Fn(&Node) -> bool) -> Vec<usize> {
    (0..parts.len()).filter(|&at| is_wanted(&parts[at])).chain([parts.len()]).collect()
}
