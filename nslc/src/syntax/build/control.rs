//! The statements that hold blocks.

use super::{Builder, range};
use crate::syntax::ast::*;
use crate::syntax::codes::{BRACES_REQUIRED, INCOMPLETE, MISPLACED};
use crate::syntax::grammar::{Children, Node, Rule};

impl Builder<'_, '_> {
    pub(super) fn if_statement(&mut self, node: &Node) -> StmtKind {
        let mut arms = Vec::new();
        for branch in node.children(Rule::branch) {
            arms.push((self.condition(&branch), self.body(&branch)));
        }
        StmtKind::If { arms, otherwise: self.otherwise(node) }
    }

    pub(super) fn while_statement(&mut self, node: &Node) -> StmtKind {
        let branch = node.part(Rule::branch);
        StmtKind::While { condition: self.condition(&branch), body: self.body(&branch) }
    }

    fn condition(&mut self, node: &Node) -> Expr {
        match self.explain_header(node, Rule::probe_condition) {
            Some(span) => self.lost_expression(span),
            None => self.expression(&node.part(Rule::expression)),
        }
    }

    fn otherwise(&mut self, node: &Node) -> Option<Block> {
        node.child(Rule::otherwise).map(|otherwise| self.body(&otherwise))
    }

    fn body(&mut self, owner: &Node) -> Block {
        match owner.child(Rule::block) {
            Some(block) => self.block(&block),
            None => self.unbraced_body(owner),
        }
    }

    fn unbraced_body(&mut self, owner: &Node) -> Block {
        let body = owner.part(Rule::unbraced);
        let span = self.span(&body);
        if !owner.has(Rule::broken_header) && !owner.has(Rule::broken_for_header) {
            let header_end = self.balanced.text[..range(&body).start].trim_ascii_end().len();
            let diagnostic = BRACES_REQUIRED.at(self.span_of(header_end..header_end), "a `{` must follow here");
            let hint = match body.as_str().trim_ascii_end().ends_with('}') && owner.as_rule() == Rule::otherwise {
                true => "`else` takes a block; for another condition write `else if`",
                false => "a body always stands in braces, even a single statement: `{ … }`",
            };
            self.report.add_structural(diagnostic.hint(hint));
        }
        if !body.has(Rule::semicolon) {
            return self.lost_block(span);
        }
        let losses_before = self.report.losses;
        Block { statements: vec![self.statement(&body)], complete: self.report.losses == losses_before, span }
    }

    pub(super) fn for_statement(&mut self, node: &Node) -> StmtKind {
        if let Some(header) = node.child(Rule::for_each) {
            return self.for_each(&header, node);
        }
        let (start, condition, advance) = self.for_steps(node);
        StmtKind::For { start, condition, advance, body: self.body(node) }
    }

    fn for_steps(&mut self, node: &Node) -> (Option<Box<Stmt>>, Option<Expr>, Option<Box<Stmt>>) {
        let Some(header) = node.child(Rule::for_steps) else {
            let header = node.part(Rule::broken_for_header);
            self.explain(range(&header), Rule::probe_for);
            let span = self.span(&header);
            let start = Stmt { kind: StmtKind::Error(self.loop_names(range(&header))), span };
            return (Some(Box::new(start)), Some(self.lost_expression(span)), None);
        };
        let start = header.child(Rule::for_start).map(|start| Box::new(self.statement(&start)));
        let condition = self.optional_expression(&header);
        let advance =
            header.child(Rule::action).map(|action| Stmt { kind: self.action(&action), span: self.span(&action) });
        (start, condition, advance.map(Box::new))
    }

    fn for_each(&mut self, header: &Node, node: &Node) -> StmtKind {
        let first = self.name_in(header);
        let second = header.children(Rule::name).nth(1).map(|second| self.name(&second));
        let (from, to) = self.one_or_two_expressions(header);
        let body = self.body(node);
        match (second, to) {
            (None, None) => StmtKind::ForEach { key: None, value: first, collection: from, body },
            (Some(value), None) => StmtKind::ForEach { key: Some(first), value, collection: from, body },
            (None, Some(to)) => StmtKind::ForRange { variable: first, from, to, body },
            (Some(value), Some(to)) => {
                let diagnostic = MISPLACED.at(value.span, "a loop over a range has one variable");
                self.error(diagnostic.hint(format!("write `for {} in …`", first.text)));
                StmtKind::ForEach {
                    key: Some(first),
                    value,
                    collection: self.lost_expression(from.span.to(to.span)),
                    body,
                }
            }
        }
    }

    pub(super) fn switch_statement(&mut self, node: &Node) -> StmtKind {
        let subject = self.condition(node);
        let (mut cases, mut default) = (Vec::new(), None::<Block>);
        for case in node.children(Rule::case) {
            let labels: Vec<_> = case.children(Rule::expression).map(|label| self.expression(&label)).collect();
            let body = self.block(&case.part(Rule::block));
            if !labels.is_empty() {
                cases.push(Case { labels, body, span: self.span(&case) });
            } else if default.replace(body).is_some() {
                let diagnostic =
                    MISPLACED.at(self.span(&case.part(Rule::DEFAULT)), "this `switch` has a `default` already");
                self.error(diagnostic.hint("join the two"));
                self.report.losses += 1;
            }
        }
        for broken in node.children(Rule::broken_case) {
            self.explain(range(&broken), Rule::probe_case);
            // It may have covered any value.
            let lost = self.lost_block(self.span(&broken));
            default.get_or_insert(lost);
        }
        StmtKind::Switch { subject, cases, default }
    }

    pub(super) fn try_statement(&mut self, node: &Node) -> StmtKind {
        let body = self.block(&node.part(Rule::block));
        let (mut handlers, mut catch_all) = (Vec::new(), None);
        let mut caught_all = false;
        for clause in node.children(Rule::catch_clause) {
            if caught_all {
                let diagnostic =
                    MISPLACED.at(self.span(&clause.part(Rule::CATCH)), "an earlier `catch` takes every exception");
                self.error(diagnostic.hint("the `catch` without a type comes last"));
            }
            if let Some(handler) = clause.child(Rule::handler) {
                handlers.push(self.handler(&handler));
            } else if let Some(span) = self.explain_header(&clause, Rule::probe_handler) {
                self.body(&clause);
                catch_all = Some(self.lost_block(span));
            } else {
                self.report.losses += usize::from(caught_all);
                catch_all = Some(self.body(&clause));
                caught_all = true;
            }
        }
        if !node.has(Rule::catch_clause)
            && !self.balanced.text[range(node).end..].trim_ascii_start().starts_with("finally")
        {
            let diagnostic = INCOMPLETE.at(self.span(&node.part(Rule::TRY)), "this `try` has no `catch`");
            self.report.add_structural(diagnostic.hint("add `catch { … }`, or `catch SomeException { … }`"));
        }
        StmtKind::Try { body, handlers, catch_all }
    }

    pub(super) fn receive_statement(&mut self, node: &Node) -> StmtKind {
        let list = node.child(Rule::handlers).unwrap_or_else(|| node.clone());
        let handlers: Vec<_> = list.children(Rule::handler).map(|handler| self.handler(&handler)).collect();
        for broken in list.children(Rule::broken_declaration) {
            self.explain(range(&broken), Rule::probe_handler);
        }
        let otherwise = self.otherwise(node);
        if list.has(Rule::broken_declaration) {
            return StmtKind::Error(Vec::new());
        }
        if handlers.is_empty() {
            let diagnostic = INCOMPLETE.at(self.span(&node.part(Rule::RECEIVE)), "this `receive` names no message");
            self.error(diagnostic.hint("write, say, `receive Hit as hit { … }`"));
            self.report.losses += 1;
            return StmtKind::Error(Vec::new());
        }
        StmtKind::Receive { all: node.has(Rule::ALL), handlers, otherwise }
    }

    fn handler(&mut self, node: &Node) -> Handler {
        Handler {
            ty: self.name_in(node),
            binding: node.child(Rule::binding).map(|binding| self.name_in(&binding)),
            body: self.block(&node.part(Rule::block)),
            span: self.span(node),
        }
    }
}
