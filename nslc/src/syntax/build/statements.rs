//! Blocks, and the statements that hold none.

use super::Builder;
use super::expressions::binary_operator;
use super::recovery::Piece;
use super::variables::may_name_type;
use crate::syntax::ast::*;
use crate::syntax::codes::{FOREIGN, MISPLACED, UNEXPECTED, USELESS_EXPRESSION};
use crate::syntax::explain::foreign_word;
use crate::syntax::grammar::{Children, Node, Rule};
use crate::syntax::tokens::tokens;

impl Builder<'_, '_> {
    pub(super) fn block(&mut self, node: &Node) -> Block {
        let losses_before = self.report.losses;
        let mut statements = Vec::new();
        for piece in self.pieces(node, Rule::statement) {
            statements.push(match piece {
                Piece::Whole(statement) => self.statement(&statement),
                Piece::Broken(range, blocks) => self.broken_statement(range, &blocks),
            });
        }
        let span = self.span(node);
        if self.scanned.cut_short && self.ends_by_guess(node) {
            statements.extend(self.lost_block(span).statements);
        }
        Block { statements, complete: self.report.losses == losses_before, span }
    }

    fn broken_statement(&mut self, range: std::ops::Range<usize>, blocks: &[Node]) -> Stmt {
        self.explain(range.clone(), Rule::probe_statement);
        for block in blocks {
            self.block(block);
        }
        let first = tokens(&self.balanced.text, range.start).next().map_or("", |token| token.text);
        let only_uses_names =
            matches!(first, "return" | "yield" | "throw" | "assert" | "emit" | "migrate" | "new" | "await");
        let names = if only_uses_names { Vec::new() } else { self.declared_names(range.clone()) };
        Stmt { kind: StmtKind::Error(names), span: self.span_of(range) }
    }

    /// The statement that is the first part of `node`.
    pub(super) fn statement(&mut self, node: &Node) -> Stmt {
        let inner = node.clone().into_inner().next().expect("a statement is not empty");
        let kind = match inner.as_rule() {
            Rule::block => StmtKind::Block(self.block(&inner)),
            Rule::if_statement => self.if_statement(&inner),
            Rule::while_statement => self.while_statement(&inner),
            Rule::loop_statement => StmtKind::Loop(self.block(&inner.part(Rule::block))),
            Rule::for_statement => self.for_statement(&inner),
            Rule::switch_statement => self.switch_statement(&inner),
            Rule::try_statement => self.try_statement(&inner),
            Rule::receive_statement => self.receive_statement(&inner),
            _ => self.simple_statement(&inner),
        };
        Stmt { kind, span: self.span(node) }
    }

    fn simple_statement(&mut self, node: &Node) -> StmtKind {
        match node.as_rule() {
            Rule::variables => StmtKind::Var(self.variables(node)),
            Rule::constants => StmtKind::Const(self.constants(node)),
            Rule::bare_variables => self.bare_variables(node),
            Rule::BREAK => StmtKind::Break,
            Rule::CONTINUE => StmtKind::Continue,
            Rule::QUIT => StmtKind::Quit,
            Rule::return_statement => StmtKind::Return(self.optional_expression(node)),
            Rule::yield_statement => StmtKind::Yield(self.optional_expression(node)),
            Rule::throw_statement => StmtKind::Throw(self.expression(&node.part(Rule::expression))),
            Rule::wait_statement => self.wait_statement(node),
            Rule::assert_statement => {
                let (condition, message) = self.one_or_two_expressions(node);
                StmtKind::Assert { condition, message }
            }
            Rule::emit_statement => {
                let (event, to) = self.one_or_two_expressions(node);
                StmtKind::Emit { event, to }
            }
            Rule::migrate_statement => {
                let (region, companions) = self.one_or_two_expressions(node);
                StmtKind::Migrate { region, companions }
            }
            _ => self.action(node),
        }
    }

    pub(super) fn optional_expression(&mut self, node: &Node) -> Option<Expr> {
        node.child(Rule::expression).map(|expression| self.expression(&expression))
    }

    pub(super) fn one_or_two_expressions(&mut self, node: &Node) -> (Expr, Option<Expr>) {
        let first = self.expression(&node.part(Rule::expression));
        (first, node.children(Rule::expression).nth(1).map(|second| self.expression(&second)))
    }

    pub(super) fn action(&mut self, node: &Node) -> StmtKind {
        let (target, value) = self.one_or_two_expressions(node);
        if let (Some(assignment), Some(value)) = (node.child(Rule::assignment), value) {
            return StmtKind::Assign {
                target,
                operator: binary_operator(assignment.as_str().trim_end_matches('=')),
                value,
            };
        }
        if let Some(step) = node.child(Rule::step) {
            let operator = if step.as_str() == "++" { BinaryOp::Add } else { BinaryOp::Subtract };
            return StmtKind::Step { target, operator };
        }
        let hint = match &target.kind {
            ExprKind::Call(..)
            | ExprKind::MethodCall { .. }
            | ExprKind::New(..)
            | ExprKind::Await(_)
            | ExprKind::Error => {
                return StmtKind::Expr(target);
            }
            ExprKind::Binary(BinaryOp::Equal, ..) => "`==` compares; to assign, write `=`".to_owned(),
            ExprKind::Name(name) | ExprKind::Field(_, name) => {
                foreign_word(&name.text).map_or_else(|| format!("to call it, write `{}()`", name.text), str::to_owned)
            }
            _ => "assign its value to a variable, or remove it".to_owned(),
        };
        self.report.add_structural(USELESS_EXPRESSION.at(target.span, "this expression is not a statement").hint(hint));
        self.report.losses += 1;
        StmtKind::Error(Vec::new())
    }

    /// Two words in a row: `int x = 1`, but also `print x` or `delete x`.
    fn bare_variables(&mut self, node: &Node) -> StmtKind {
        let mut variables = self.variables(node);
        if let Some(Variable { name, ty: VariableType::Written(Type { kind: TypeKind::Named(word), .. }), value: None }) =
            variables.first()
            && !may_name_type(&word.text)
        {
            let (word, span, name) = (&word.text, word.span, &name.text);
            self.report.add_structural(match foreign_word(word) {
                Some(hint) => FOREIGN.at(span, format!("NSL has no `{word}`")).hint(hint),
                None => UNEXPECTED
                    .at(self.span(node), "this is neither a call nor a declaration")
                    .hint(format!("a call is `{word}({name})`, and a declaration `var {word} {name}`")),
            });
            self.report.losses += 1;
            return StmtKind::Error(variables.into_iter().map(|variable| variable.name).collect());
        }
        self.report_missing_var(node, "var", &mut variables);
        StmtKind::Var(variables)
    }

    fn wait_statement(&mut self, node: &Node) -> StmtKind {
        let types = self.names_in(node);
        let timeout = node.child(Rule::time_limit).and_then(|limit| self.optional_expression(&limit));
        let binding = node.child(Rule::binding).map(|binding| self.name_in(&binding));
        match binding {
            Some(binding) if types.len() > 1 || timeout.is_some() => {
                let diagnostic = MISPLACED.at(binding.span, "`wait … as` takes one type of message and no `timeout`");
                self.error(diagnostic.hint("wait without `as`, then take the message with `receive`"));
                self.report.losses += 1;
                StmtKind::Error(vec![binding])
            }
            binding => StmtKind::Wait { types, timeout, binding },
        }
    }
}
