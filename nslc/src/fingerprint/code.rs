//! The canonical form of statements and expressions.

use super::Form;
use crate::syntax::ast::*;

impl Form {
    pub(super) fn block(&mut self, block: &Block) -> &mut Form {
        self.open("block").each(&block.statements, Form::statement).close()
    }

    fn statement(&mut self, statement: &Stmt) -> &mut Form {
        match &statement.kind {
            StmtKind::Var(variables) => return self.variables("var", variables),
            StmtKind::Const(variables) => return self.variables("const", variables),
            StmtKind::Expr(expression) => return self.expression(expression),
            StmtKind::Block(block) => return self.block(block),
            StmtKind::Assign { target, operator, value } => {
                self.open("assign").each(operator.map(binary_tag), Form::atom).expression(target).expression(value)
            }
            StmtKind::Step { target, operator } => {
                self.open("assign").atom(binary_tag(*operator)).expression(target).atom("1")
            }
            StmtKind::If { arms, otherwise } => self
                .open("if")
                .each(arms, |form, (condition, body)| form.expression(condition).block(body))
                .optional("else", otherwise.as_ref(), Form::block),
            StmtKind::While { condition, body } => self.open("while").expression(condition).block(body),
            StmtKind::Loop(body) => self.open("loop").block(body),
            StmtKind::For { start, condition, advance, body } => self
                .open("for")
                .optional("start", start.as_deref(), Form::statement)
                .optional("while", condition.as_ref(), Form::expression)
                .optional("advance", advance.as_deref(), Form::statement)
                .block(body),
            StmtKind::ForRange { variable, from, to, body } => {
                self.open("for-range").name(variable).expression(from).expression(to).block(body)
            }
            StmtKind::ForEach { key, value, collection, body } => self
                .open("for-each")
                .optional("key", key.as_ref(), Form::name)
                .name(value)
                .expression(collection)
                .block(body),
            StmtKind::Switch { subject, cases, default } => self
                .open("switch")
                .expression(subject)
                .each(cases, |form, case| {
                    form.open("case").each(&case.labels, Form::expression).block(&case.body).close()
                })
                .optional("default", default.as_ref(), Form::block),
            StmtKind::Try { body, handlers, catch_all } => self
                .open("try")
                .block(body)
                .each(handlers, Form::handler)
                .optional("else", catch_all.as_ref(), Form::block),
            StmtKind::Throw(exception) => self.open("throw").expression(exception),
            StmtKind::Assert { condition, message } => {
                self.open("assert").expression(condition).each(message, Form::expression)
            }
            StmtKind::Break => self.open("break"),
            StmtKind::Continue => self.open("continue"),
            StmtKind::Return(value) => self.open("return").each(value, Form::expression),
            StmtKind::Quit => self.open("quit"),
            StmtKind::Yield(frames) => self.open("yield").each(frames, Form::expression),
            StmtKind::Wait { types, timeout, binding } => self
                .open("wait")
                .each(types, Form::name)
                .optional("timeout", timeout.as_ref(), Form::expression)
                .optional("as", binding.as_ref(), Form::name),
            StmtKind::Receive { all, handlers, otherwise } => self
                .open("receive")
                .flag("all", *all)
                .each(handlers, Form::handler)
                .optional("else", otherwise.as_ref(), Form::block),
            StmtKind::Emit { event, to } => self.open("emit").expression(event).each(to, Form::expression),
            StmtKind::Migrate { region, companions } => {
                self.open("migrate").expression(region).each(companions, Form::expression)
            }
            StmtKind::Error(_) => self.open("error"),
        }
        .close()
    }

    fn handler(&mut self, handler: &Handler) -> &mut Form {
        self.open("on").name(&handler.ty).each(&handler.binding, Form::name).block(&handler.body).close()
    }

    pub(super) fn expression(&mut self, expression: &Expr) -> &mut Form {
        match &expression.kind {
            ExprKind::Bool(value) => return self.atom(if *value { "true" } else { "false" }),
            ExprKind::Int(value) => return self.atom(&value.to_string()),
            ExprKind::Float(bits) => return self.atom(&format!("{bits}q")),
            ExprKind::String(value) => return self.string(value),
            ExprKind::Null => return self.atom("null"),
            ExprKind::This => return self.atom("this"),
            ExprKind::Previous => return self.atom("previous"),
            ExprKind::Name(name) => return self.name(name),
            ExprKind::Unary(operator, operand) => match signed_number(expression) {
                Some(kind) => return self.expression(&Expr { kind, span: expression.span }),
                None => self.open(unary_tag(*operator)).expression(operand),
            },
            ExprKind::Array(elements) => self.open("array").each(elements, Form::expression),
            ExprKind::Field(target, name) => self.open("field").expression(target).name(name),
            ExprKind::Index(target, index) => self.open("index").expression(target).expression(index),
            ExprKind::Call(name, arguments) => self.open("call").name(name).each(arguments, Form::expression),
            ExprKind::MethodCall { target, method, arguments } => {
                self.open("method").expression(target).name(method).each(arguments, Form::expression)
            }
            ExprKind::New(class, arguments) => self.open("new").name(class).each(arguments, Form::expression),
            ExprKind::Inout(place) => self.open("inout").expression(place),
            ExprKind::Await(call) => self.open("await").expression(call),
            ExprKind::Binary(operator, left, right) => {
                self.open(binary_tag(*operator)).expression(left).expression(right)
            }
            ExprKind::And(left, right) => self.open("and").expression(left).expression(right),
            ExprKind::Or(left, right) => self.open("or").expression(left).expression(right),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.open("?").expression(condition).expression(then).expression(otherwise)
            }
            ExprKind::Is(value, ty) => self.open("is").expression(value).type_(ty),
            ExprKind::As(value, ty) => self.open("as").expression(value).type_(ty),
            ExprKind::Error => self.open("error"),
        }
        .close()
    }
}

/// The literal that a number under any minus signs comes to, so that `-(5)` is `-5`.
fn signed_number(expression: &Expr) -> Option<ExprKind> {
    match &expression.kind {
        ExprKind::Int(_) | ExprKind::Float(_) => Some(expression.kind.clone()),
        ExprKind::Unary(UnaryOp::Negate, operand) => match signed_number(operand)? {
            ExprKind::Int(value) => Some(ExprKind::Int(value.wrapping_neg())),
            ExprKind::Float(bits) => Some(ExprKind::Float(bits.saturating_neg())),
            _ => None,
        },
        _ => None,
    }
}

fn unary_tag(operator: UnaryOp) -> &'static str {
    match operator {
        UnaryOp::Negate => "negate",
        UnaryOp::Not => "not",
        UnaryOp::Complement => "~",
    }
}

fn binary_tag(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::ShiftRightUnsigned => ">>>",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitXor => "^",
        BinaryOp::BitOr => "|",
        BinaryOp::Equal => "==",
        BinaryOp::NotEqual => "!=",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "<=",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => ">=",
    }
}
