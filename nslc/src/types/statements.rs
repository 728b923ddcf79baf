//! Statements.

use nsl_std::Float;

use super::convert::MISMATCH;
use super::operators::is_number;
use super::{Checker, error, typed};
use crate::diagnostics::Code;
use crate::program::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Local, LocalId, LocalKind, RecordKind, Stmt, StmtKind, Type,
};
use crate::source::Span;
use crate::syntax::ast;

const OUTSIDE_LOOP: Code = Code::new("E0336", "`break` or `continue` outside a loop");
const BAD_RETURN: Code = Code::new("E0337", "`return` does not match the function");
const MAP_LOOP: Code = Code::new("E0338", "loop over a map with one variable");
const RESULT_UNUSED: Code = Code::new("W0303", "statement that does nothing");

impl Checker<'_> {
    pub(super) fn block(&mut self, syntax: &ast::Block) -> Block {
        let start = self.context.scope.open_block();
        let statements = self.statements(&syntax.statements);
        self.context.scope.close_block(start);
        Block { statements, span: syntax.span }
    }

    fn statements<'s>(&mut self, syntax: impl IntoIterator<Item = &'s ast::Stmt>) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for statement in syntax {
            match &statement.kind {
                ast::StmtKind::Var(variables) => {
                    self.variables(variables, LocalKind::Variable, statement.span, &mut statements)
                }
                ast::StmtKind::Const(variables) => {
                    self.variables(variables, LocalKind::Constant, statement.span, &mut statements)
                }
                kind => statements.push(Stmt { kind: self.statement(kind, statement.span), span: statement.span }),
            }
        }
        statements
    }

    fn variables(&mut self, variables: &[ast::Variable], kind: LocalKind, span: Span, statements: &mut Vec<Stmt>) {
        let mut last = Type::Error;
        for variable in variables {
            if let Some(names) = self.unfinished_declaration(variable) {
                statements.push(Stmt { kind: self.broken(&names), span });
                continue;
            }
            let (ty, value) = match (self.variable_type(variable, &mut last), &variable.value) {
                (Some(ty), value) => (ty.clone(), value.as_ref().map(|value| self.expect(value, &ty))),
                (None, Some(value)) => {
                    let value = self.inferred(value);
                    (value.ty.clone(), Some(value))
                }
                (None, None) => (Type::Error, None),
            };
            let local = self.declare_local(&variable.name, ty, kind);
            let known = value.as_ref().filter(|_| kind == LocalKind::Constant).and_then(|value| self.fold(value));
            self.context.known_locals.extend(known.map(|known| (local, known)));
            statements.push(Stmt { kind: StmtKind::Declare(local, value), span });
        }
    }

    pub(super) fn declare_local(&mut self, name: &ast::Name, ty: Type, kind: LocalKind) -> LocalId {
        let (local, mistake) = self.context.scope.declare(Local { name: self.names.declared(name, &[]), ty, kind });
        self.report(mistake);
        local
    }

    fn statement(&mut self, syntax: &ast::StmtKind, span: Span) -> StmtKind {
        use ast::StmtKind as Syntax;
        match syntax {
            Syntax::Var(_) | Syntax::Const(_) => unreachable!("a declaration may become several statements"),
            Syntax::Assign { target, operator, value } => self.assign(target, *operator, value, span),
            Syntax::Step { target, operator } => self.step(target, *operator, span),
            Syntax::Expr(call) => self.call_statement(call),
            Syntax::Block(block) => StmtKind::Block(self.block(block)),
            Syntax::If { arms, otherwise } => self.branch(arms, otherwise.as_ref()),
            Syntax::While { condition, body } => self.repeat(None, Some(condition), None, body),
            Syntax::Loop(body) => self.repeat(None, None, None, body),
            Syntax::For { start, condition, advance, body } => {
                self.repeat(start.as_deref(), condition.as_ref(), advance.as_deref(), body)
            }
            Syntax::ForRange { variable, from, to, body } => self.for_range(variable, from, to, body),
            Syntax::ForEach { key, value, collection, body } => self.for_each(key.as_ref(), value, collection, body),
            Syntax::Switch { subject, cases, default } => self.switch(subject, cases, default.as_ref()),
            Syntax::Try { body, handlers, catch_all } => self.try_catch(body, handlers, catch_all.as_ref()),
            Syntax::Throw(exception) => StmtKind::Throw(self.record_value(exception, RecordKind::Exception)),
            Syntax::Assert { condition, message } => StmtKind::Assert {
                condition: self.expect(condition, &Type::Bool),
                message: message.as_ref().map(|message| self.expect(message, &Type::String)),
            },
            Syntax::Break => self.jump(StmtKind::Break, "break", span),
            Syntax::Continue => self.jump(StmtKind::Continue, "continue", span),
            Syntax::Return(value) => self.leave(value.as_ref(), span),
            Syntax::Quit => self.require_object("quit", span).map_or(StmtKind::Error, |_| StmtKind::Quit),
            Syntax::Yield(frames) => StmtKind::Yield(frames.as_ref().map(|frames| self.frames(frames, span))),
            Syntax::Wait { types, timeout, binding } => self.wait(types, timeout.as_ref(), binding.as_ref(), span),
            Syntax::Receive { all, handlers, otherwise } => self.receive(*all, handlers, otherwise.as_ref(), span),
            Syntax::Emit { event, to } => self.emit(event, to.as_ref(), span),
            Syntax::Migrate { region, companions } => self.migrate(region, companions.as_ref(), span),
            Syntax::Error(names) => self.broken(names),
        }
    }

    fn broken(&mut self, names: &[ast::Name]) -> StmtKind {
        for name in names {
            let name = self.names.declared(name, &[]);
            self.context.scope.suppose(Local { name, ty: Type::Error, kind: LocalKind::Variable });
        }
        StmtKind::Error
    }

    fn assign(&mut self, target: &ast::Expr, operator: Option<BinaryOp>, value: &ast::Expr, span: Span) -> StmtKind {
        let target = self.place(target);
        let value = match operator {
            Some(operator) => self.compound_value(&target.ty, operator, value, span),
            None => self.expect(value, &target.ty),
        };
        assignment(target, operator, value, span)
    }

    fn step(&mut self, target: &ast::Expr, operator: BinaryOp, span: Span) -> StmtKind {
        let target = match self.place(target) {
            target if is_number(&target.ty) => target,
            target => self.wrong_type(target, "a number"),
        };
        let one = if target.ty == Type::Float { ExprKind::Float(Float::ONE.to_bits()) } else { ExprKind::Int(1) };
        let one = typed(one, target.ty.clone(), span);
        assignment(target, Some(operator), one, span)
    }

    fn call_statement(&mut self, syntax: &ast::Expr) -> StmtKind {
        let call = self.operand_or_void(syntax);
        let call = self.close(call);
        let only_computes = match &call.kind {
            ExprKind::Builtin(Builtin::Rand | Builtin::Player(_), _) => false,
            ExprKind::Builtin(..) => call.ty != Type::Void,
            kind => matches!(kind, ExprKind::Record(..) | ExprKind::Vector(_) | ExprKind::Convert(..)),
        };
        if only_computes {
            let hint = match call.ty {
                Type::Record(record) => match self.program.records[record].kind {
                    RecordKind::Exception => "write `throw` before it",
                    RecordKind::Event => "write `emit` before it",
                    RecordKind::Message | RecordKind::Input => "deliver it with `send(receiver, …)`",
                    RecordKind::Struct => "assign it to a variable",
                },
                _ => "it changes none of its arguments: assign the result to a variable",
            };
            self.report(RESULT_UNUSED.at(call.span, "this makes a value that nothing uses").hint(hint));
        }
        StmtKind::Expr(call)
    }

    fn branch(&mut self, arms: &[(ast::Expr, ast::Block)], otherwise: Option<&ast::Block>) -> StmtKind {
        let arms =
            arms.iter().map(|(condition, body)| (self.expect(condition, &Type::Bool), self.block(body))).collect();
        StmtKind::If { arms, otherwise: otherwise.map(|block| self.block(block)) }
    }

    fn loop_body(&mut self, body: &ast::Block) -> Block {
        self.context.loops += 1;
        let body = self.block(body);
        self.context.loops -= 1;
        body
    }

    fn repeat(
        &mut self,
        start: Option<&ast::Stmt>,
        condition: Option<&ast::Expr>,
        advance: Option<&ast::Stmt>,
        body: &ast::Block,
    ) -> StmtKind {
        let header = self.context.scope.open_block();
        let start = self.statements(start);
        let condition = condition.map(|condition| self.expect(condition, &Type::Bool));
        let advance = self.statements(advance);
        let body = self.loop_body(body);
        self.context.scope.close_block(header);
        StmtKind::Loop { start, condition, advance, body }
    }

    fn for_range(&mut self, variable: &ast::Name, from: &ast::Expr, to: &ast::Expr, body: &ast::Block) -> StmtKind {
        let (from, to) = (self.expect(from, &Type::Int), self.expect(to, &Type::Int));
        let header = self.context.scope.open_block();
        let variable = self.declare_local(variable, Type::Int, LocalKind::Constant);
        let body = self.loop_body(body);
        self.context.scope.close_block(header);
        StmtKind::ForRange { variable, from, to, body }
    }

    fn for_each(
        &mut self,
        key: Option<&ast::Name>,
        value: &ast::Name,
        collection: &ast::Expr,
        body: &ast::Block,
    ) -> StmtKind {
        let collection = self.value(collection);
        let (key_type, value_type) = self.loop_types(&collection, key.is_some(), value);
        let header = self.context.scope.open_block();
        let key = key.map(|key| self.declare_local(key, key_type, LocalKind::Constant));
        let value = self.declare_local(value, value_type, LocalKind::Constant);
        let body = self.loop_body(body);
        self.context.scope.close_block(header);
        StmtKind::ForEach { key, value, collection, body }
    }

    fn loop_types(&mut self, collection: &Expr, has_key: bool, value: &ast::Name) -> (Type, Type) {
        let mistake = match &collection.ty {
            Type::Array(element) => return (Type::Int, Type::clone(element)),
            Type::Map(key, value) if has_key => return (Type::clone(key), Type::clone(value)),
            Type::Map(..) => Some(
                MAP_LOOP
                    .at(value.span, "a loop over a map takes both key and value")
                    .hint("write `for key, value in table`, or loop over `table.keys()` or `table.values()`"),
            ),
            ty => self
                .not_one_of(ty, "an array, a map or a range", collection.span)
                .map(|mistake| mistake.maybe_hint((*ty == Type::Int).then_some("to count, write `for i in 0..n`"))),
        };
        self.report(mistake);
        (Type::Error, Type::Error)
    }

    fn jump(&mut self, jump: StmtKind, word: &str, span: Span) -> StmtKind {
        if self.context.loops > 0 {
            return jump;
        }
        let mistake = OUTSIDE_LOOP.at(span, format!("`{word}` belongs in a loop or a `receive all`"));
        self.report(mistake.note("a `case` and a single `receive` end by themselves"));
        StmtKind::Error
    }

    fn frames(&mut self, syntax: &ast::Expr, statement: Span) -> Expr {
        let reported = self.diagnostics.len();
        let frames = self.expect(syntax, &Type::Int);
        if self.diagnostics[reported..].iter().any(|mistake| mistake.is_error() && mistake.span == syntax.span)
            && let Some(mistake) = self.unfinished_keyword("yield", statement, syntax)
        {
            let about_parts = self.diagnostics.split_off(reported).into_iter().filter(|it| it.span != syntax.span);
            self.diagnostics.extend(about_parts.chain([mistake]));
        } else if let Some(mistake) = self.diagnostics[reported..].last_mut()
            && mistake.code == MISMATCH
            && mistake.span == syntax.span
        {
            mistake.hint = Some("time is counted in whole frames: write `FPS / 2` for half a second".to_owned());
        }
        frames
    }

    fn leave(&mut self, value: Option<&ast::Expr>, span: Span) -> StmtKind {
        let result = self.context.result.clone();
        StmtKind::Return(match (value, &result) {
            (None, Type::Void | Type::Error) => None,
            (None, _) => {
                let message = format!("this `return` needs a value of type `{}`", self.describe(&result));
                Some(self.reject(BAD_RETURN.at(span, message), Vec::new(), span))
            }
            (Some(value), Type::Void) => {
                let unfinished = self.unfinished_keyword("return", span, value);
                let value = self.operand_or_void(value).abandon();
                let mistake = unfinished.unwrap_or_else(|| {
                    BAD_RETURN.at(value.span, "this code has no result, so its `return` takes no value")
                });
                Some(self.reject(mistake, vec![value], span))
            }
            (Some(value), _) => Some(self.expect(value, &result)),
        })
    }
}

fn assignment(target: Expr, operator: Option<BinaryOp>, value: Expr, span: Span) -> StmtKind {
    match target.place_root() {
        Some(_) => StmtKind::Assign { target, operator, value },
        None => StmtKind::Expr(error(vec![target, value], span)),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn jumps_belong_to_a_loop() {
        assert_marked(
            "
            message Hit { }
            class C {
                void f(int n) {
                    loop { switch n { case 1 { try { receive Hit { break; } } catch { continue; } } } }
                    receive all Hit { continue; }
                    receive all Hit { } else { break; } // E0336
                    switch n { case 1 { break; } } // E0336: end by themselves
                }
            }
            ",
        );
    }

    #[test]
    fn emit_before_parentheses_is_a_call_only_if_there_is_such_a_function() {
        assert_marked(
            "
            event Boom { }
            void f() { emit (Boom()); }
            void g() { emit (1); } // E0331
            void h() { for ;; emit (Boom()) { } } // E0201
            class C { void emit(int n) { emit(n); emit Boom(); } }
            ",
        );
    }

    #[test]
    fn a_return_matches_its_function() {
        assert_marked(
            "
            float a() { return 1; }
            int b() { return; } // E0337
            void c() { return 1; } // E0337
            void d() { return c(); } // E0337
            class C { constructor() { return; } }
            ",
        );
    }

    #[test]
    fn loops_run_over_ranges_and_collections() {
        assert_marked(
            r#"
            void f(map<string, float> table) {
                for key, value in table { var string text = key, float x = value; }
                for i, word in ["a"] { var int n = i, string text = word; }
                for key in table { print(key.x); } // E0338
                for i in 3 { } // E0301: `for i in 0..n`
                for i in 0..2.5 { } // E0301
            }
            "#,
        );
    }

    #[test]
    fn a_value_that_nothing_uses_draws_a_warning() {
        assert_marked(
            "
            exception Jammed { }
            void f(inout int[] items, vec2 v) {
                items.pop(); rand(2); f(inout items, v);
                normalize(v); // W0303: assign the result
                Jammed(); // W0303: `throw`
            }
            ",
        );
    }
}
