//! Gives precedence to the flat list of operands and operators that the grammar makes of an expression.
//!
//! pest's own `PrattParser` has no `?:` and recurses without a bound, so this climbs precedences itself.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::Builder;
use crate::limits::EXPRESSION_DEPTH;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::codes::{CHAINED_COMPARISON, FOREIGN, INCOMPLETE, PAST_LIMIT, UNEXPECTED};
use crate::syntax::grammar::{Children, Node, Rule};
use crate::syntax::precedence::Precedence;

type Parts<'text> = Peekable<Pairs<'text, Rule>>;

/// An expression under construction.
struct Tree {
    expr: Box<Expr>,
    /// Its span together with any parentheses around it.
    extent: Span,
    height: usize,
}

/// The expression is deeper than the limit.
struct TooDeep;

impl Tree {
    fn new(kind: ExprKind, span: Span, tallest_part: usize) -> Result<Tree, TooDeep> {
        let tree = Tree { expr: Box::new(Expr { kind, span }), extent: span, height: tallest_part + 1 };
        if tree.height > EXPRESSION_DEPTH { Err(TooDeep) } else { Ok(tree) }
    }
}

impl Builder<'_, '_> {
    /// Builds an `expression`, or a top-level `new`.
    pub(super) fn expression(&mut self, node: &Node) -> Expr {
        let tree = if node.as_rule() == Rule::expression { self.whole(node, 0) } else { self.primary(node, 0) };
        tree.map(|tree| *tree.expr).unwrap_or_else(|TooDeep| {
            let span = self.span(node);
            let message = format!("this expression is deeper than the limit of {EXPRESSION_DEPTH} levels");
            let diagnostic = PAST_LIMIT.at(span, message).note("each operator in a chain is a level");
            self.error(diagnostic.hint("compute parts of it into variables"));
            self.lost_expression(span)
        })
    }

    /// `depth` counts the levels that are known to lie above, so that recursion stops before the tree is built.
    fn whole(&mut self, node: &Node, depth: usize) -> Result<Tree, TooDeep> {
        let mut parts = node.clone().into_inner().peekable();
        let tree = self.climb(&mut parts, Precedence::Anything, depth)?;
        match parts.next() {
            Some(colon) => {
                self.error(UNEXPECTED.at(self.span(&colon), "this `:` has no `?`").hint("write `condition ? a : b`"));
                self.lost(self.span(node))
            }
            None => Ok(tree),
        }
    }

    /// An operand, with all the operators after it that bind tighter than `floor`.
    fn climb(&mut self, parts: &mut Parts, floor: Precedence, depth: usize) -> Result<Tree, TooDeep> {
        let first = parts.next().filter(|_| depth < EXPRESSION_DEPTH).ok_or(TooDeep)?;
        let mut left = match first.as_rule() {
            Rule::prefix => self.prefixed(&first, parts, depth),
            _ => self.primary(&first, depth),
        }?;
        let mut comparisons = 0;
        while let Some(operator) = parts.next_if(|operator| precedence(operator) > floor) {
            comparisons = if precedence(&operator) == Precedence::Comparison { comparisons + 1 } else { 0 };
            left = match operator.as_rule() {
                Rule::infix => self.infix(left, &operator, parts, depth),
                Rule::question => self.conditional(left, &operator, parts, depth),
                _ => self.postfix(left, &operator, depth),
            }?;
            if comparisons > 1 {
                self.refuse_chain(&mut left, &operator, comparisons == 2);
            }
        }
        Ok(left)
    }

    fn refuse_chain(&mut self, chain: &mut Tree, operator: &Node, report: bool) {
        if report {
            let diagnostic = CHAINED_COMPARISON.at(self.span(operator), "comparisons do not chain");
            self.error(diagnostic.hint("join two comparisons with `and`, as in `a < b and b < c`, or use parentheses"));
        }
        *chain.expr = self.lost_expression(chain.extent);
    }

    fn lost(&mut self, span: Span) -> Result<Tree, TooDeep> {
        Tree::new(self.lost_expression(span).kind, span, 0)
    }

    fn prefixed(&mut self, operator: &Node, parts: &mut Parts, depth: usize) -> Result<Tree, TooDeep> {
        if let Some(number) = parts.next_if(|next| operator.as_str() == "-" && next.as_rule() == Rule::number) {
            let span = self.span(operator).to(self.span(&number));
            return Tree::new(self.number(number.as_str(), true, span), span, 0);
        }
        let floor = if operator.as_str() == "not" { Precedence::Not } else { Precedence::Prefix };
        let operand = self.climb(parts, floor, depth + 1)?;
        let kind = match operator.as_str() {
            "await" => ExprKind::Await(operand.expr),
            "-" => ExprKind::Unary(UnaryOp::Negate, operand.expr),
            "~" => ExprKind::Unary(UnaryOp::Complement, operand.expr),
            _ => ExprKind::Unary(UnaryOp::Not, operand.expr),
        };
        Tree::new(kind, self.span(operator).to(operand.extent), operand.height)
    }

    fn infix(&mut self, left: Tree, operator: &Node, parts: &mut Parts, depth: usize) -> Result<Tree, TooDeep> {
        let right = self.climb(parts, precedence(operator), depth + 1)?;
        let kind = match binary_operator(operator.as_str()) {
            Some(binary) => ExprKind::Binary(binary, left.expr, right.expr),
            None if precedence(operator) == Precedence::And => ExprKind::And(left.expr, right.expr),
            None => ExprKind::Or(left.expr, right.expr),
        };
        Tree::new(kind, left.extent.to(right.extent), left.height.max(right.height))
    }

    fn conditional(
        &mut self,
        condition: Tree,
        question: &Node,
        parts: &mut Parts,
        depth: usize,
    ) -> Result<Tree, TooDeep> {
        let then = self.climb(parts, Precedence::Anything, depth + 1)?;
        if parts.next().is_none() {
            return self.missing_colon(question, condition.extent.to(then.extent));
        }
        let otherwise = self.climb(parts, Precedence::Anything, depth + 1)?;
        let tallest = condition.height.max(then.height).max(otherwise.height);
        Tree::new(
            ExprKind::Conditional(condition.expr, then.expr, otherwise.expr),
            condition.extent.to(otherwise.extent),
            tallest,
        )
    }

    fn missing_colon(&mut self, question: &Node, span: Span) -> Result<Tree, TooDeep> {
        self.error(INCOMPLETE.at(self.span(question), "this `?` has no `:`").hint("write `condition ? a : b`"));
        self.lost(span)
    }

    fn postfix(&mut self, target: Tree, operator: &Node, depth: usize) -> Result<Tree, TooDeep> {
        let span = target.extent.to(self.span(operator));
        let (kind, tallest) = match (operator.as_rule(), operator.child(Rule::arguments)) {
            (Rule::cast, _) => (ExprKind::As(target.expr, self.type_(&operator.part(Rule::type_))), 0),
            (Rule::class_test, _) => (ExprKind::Is(target.expr, self.type_(&operator.part(Rule::type_))), 0),
            (Rule::index, _) => {
                let index = self.whole(&operator.part(Rule::expression), depth + 1)?;
                (ExprKind::Index(target.expr, index.expr), index.height)
            }
            (_, None) => (ExprKind::Field(target.expr, self.name_in(operator)), 0),
            (_, Some(list)) => {
                let (arguments, tallest) = self.list(&list, depth)?;
                (ExprKind::MethodCall { target: target.expr, method: self.name_in(operator), arguments }, tallest)
            }
        };
        Tree::new(kind, span, tallest.max(target.height))
    }

    fn primary(&mut self, node: &Node, depth: usize) -> Result<Tree, TooDeep> {
        let span = self.span(node);
        if node.as_rule() == Rule::group {
            return Ok(Tree { extent: span, ..self.whole(&node.part(Rule::expression), depth)? });
        }
        let list = if node.as_rule() == Rule::array { Some(node.clone()) } else { node.child(Rule::arguments) };
        match list {
            Some(list) => {
                let (elements, tallest) = self.list(&list, depth)?;
                Tree::new(self.with_list(node, elements), span, tallest)
            }
            None => Tree::new(self.leaf(node, span), span, 0),
        }
    }

    fn leaf(&mut self, node: &Node, span: Span) -> ExprKind {
        match (node.as_rule(), node.as_str()) {
            (Rule::number, digits) => self.number(digits, false, span),
            (Rule::string, _) => self.text(node).map_or(ExprKind::Error, |text| ExprKind::String(text.value)),
            (Rule::value_word, "null") => ExprKind::Null,
            (Rule::value_word, "this") => ExprKind::This,
            (Rule::value_word, "previous") => ExprKind::Previous,
            (Rule::value_word, word) => ExprKind::Bool(word == "true"),
            _ => ExprKind::Name(self.name_in(node)),
        }
    }

    fn with_list(&mut self, node: &Node, elements: Vec<Expr>) -> ExprKind {
        match node.as_rule() {
            Rule::array => ExprKind::Array(elements),
            Rule::new_object => ExprKind::New(self.name_in(node), elements),
            Rule::conversion => {
                let target = self.name(&node.part(Rule::primitive));
                let hint = match target.text.as_str() {
                    "int" | "float" => return ExprKind::Call(target, elements),
                    "string" => "`str(x)` gives any value as text",
                    _ => "only `int(x)`, `float(x)` and `str(x)` convert; for a `bool`, compare: `x != 0`",
                };
                self.error(FOREIGN.at(target.span, format!("there is no conversion `{}(…)`", target.text)).hint(hint));
                self.lost_expression(target.span).kind
            }
            _ => ExprKind::Call(self.name_in(node), elements),
        }
    }

    /// The elements of an array or the arguments of a call, and the height of the tallest.
    fn list(&mut self, node: &Node, depth: usize) -> Result<(Vec<Expr>, usize), TooDeep> {
        let (mut elements, mut tallest, mut inout) = (Vec::new(), 0, None);
        for part in node.clone().into_inner() {
            if part.as_rule() == Rule::INOUT {
                inout = Some(self.span(&part));
            } else if part.as_rule() == Rule::expression {
                let mut element = self.whole(&part, depth + 1)?;
                if let Some(mark) = inout.take() {
                    element = Tree::new(ExprKind::Inout(element.expr), mark.to(element.extent), element.height)?;
                }
                tallest = tallest.max(element.height);
                elements.push(*element.expr);
            }
        }
        Ok((elements, tallest))
    }
}

/// How tightly a part that follows an operand binds to it.
fn precedence(operator: &Node) -> Precedence {
    match (operator.as_rule(), operator.as_str()) {
        (Rule::index | Rule::selection, _) => Precedence::Postfix,
        (Rule::cast, _) => Precedence::Cast,
        (Rule::question, _) => Precedence::Conditional,
        (Rule::colon, _) => Precedence::Anything,
        (_, symbol) => Precedence::of_infix(symbol),
    }
}

pub(super) fn binary_operator(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        ">>>" => BinaryOp::ShiftRightUnsigned,
        "&" => BinaryOp::BitAnd,
        "^" => BinaryOp::BitXor,
        "|" => BinaryOp::BitOr,
        "==" => BinaryOp::Equal,
        "!=" => BinaryOp::NotEqual,
        "<" => BinaryOp::Less,
        "<=" => BinaryOp::LessOrEqual,
        ">" => BinaryOp::Greater,
        ">=" => BinaryOp::GreaterOrEqual,
        _ => return None,
    })
}
