//! Finds what a call means, and checks those of the program's functions and methods.

use super::expressions::Target;
use super::operand::Operand;
use super::{Checker, error, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Expr, ExprKind, FunctionId, Method, Type};
use crate::resolve::{Symbol, Wanted};
use crate::source::Span;
use crate::syntax::ast;

pub(super) const NOT_CALLABLE: Code = Code::new("E0325", "call of something that cannot be called");
pub(super) const SERVER_ONLY: Code = Code::new("E0329", "allowed in server classes only");
const BAD_AWAIT: Code = Code::new("E0330", "call that cannot be awaited");

impl Checker<'_> {
    /// `name(arguments)`.
    pub(super) fn call(&mut self, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Operand {
        self.mention_callee(name);
        let Some(symbol) = self.names.callee(name, &self.context.scope) else {
            let mistake = self.constructor_by_name(self.context.scope.class.map(Type::Class).as_ref(), name);
            let mistake = mistake.or_else(|| self.names.unknown(name, Wanted::Function, &self.context.scope));
            return Operand::Typed(self.reject_call(mistake, None, arguments, span));
        };
        Operand::Typed(match (self.type_of_symbol(&symbol), symbol) {
            (Some(ty), _) => self.construct(ty, name, arguments, span),
            (_, Symbol::Builtin(builtin)) => return self.builtin_call(builtin, name, arguments, span),
            (_, Symbol::ToString) => self.explicit_conversion(Type::String, name, arguments, span),
            (_, Symbol::Function(function)) => self.direct_call(function, name, arguments, span),
            (_, Symbol::Method(Method::Class(method))) => self.own_call(method, name, arguments, span),
            (_, symbol) => self.reject_call(symbol.misused(name, Wanted::Function), None, arguments, span),
        })
    }

    /// Gives up on a call, but still looks for mistakes in its arguments.
    pub(super) fn reject_call(
        &mut self,
        mistake: impl Into<Option<Diagnostic>>,
        target: Option<Expr>,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Expr {
        self.report(mistake);
        let arguments = arguments.iter().map(|argument| match &argument.kind {
            ast::ExprKind::Inout(place) => self.expect(place, &Type::Error),
            _ => self.expect(argument, &Type::Error),
        });
        error(target.into_iter().chain(arguments).collect(), span)
    }

    fn direct_call(&mut self, function: FunctionId, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        match self.arguments(Method::Class(function), name, arguments, span) {
            Ok(arguments) => {
                typed(ExprKind::Call(function, arguments), self.program.functions[function].result.clone(), span)
            }
            Err(rejected) => rejected,
        }
    }

    fn own_call(&mut self, method: FunctionId, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        if name.text == "execute" {
            return self.reject_call(execute_by_name(name), None, arguments, span);
        }
        match self.require_object(&name.text, name.span) {
            Some(_) => self.direct_call(method, name, arguments, span),
            None => self.reject_call(None, None, arguments, span),
        }
    }

    fn constructor_by_name(&self, owner: Option<&Type>, name: &ast::Name) -> Option<Diagnostic> {
        let has_one = name.text == "constructor" && self.names.constructor(owner?).is_some();
        has_one.then(|| NOT_CALLABLE.at(name.span, "no code calls a constructor by name").hint("`new` runs it"))
    }

    /// `target.name(arguments)`.
    pub(super) fn method_call(
        &mut self,
        target: &ast::Expr,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Expr {
        let whole = self.target(target);
        let (owner, sought) = whole.owner();
        self.mention_method(name, &owner, sought);
        match whole {
            Target::Own(class) => match self.names.method(&Type::Class(class), name) {
                Some(Symbol::Method(Method::Class(method))) => self.own_call(method, name, arguments, span),
                Some(_) => self.reject_call(None, None, arguments, span),
                None => self.reject_call(self.no_method(&Type::Class(class), name), None, arguments, span),
            },
            Target::Type(ty) => {
                let message = format!("`{}` is a type, and methods are called on values", self.describe(&ty));
                let hint = match ty {
                    Type::Enum(_) => self.how_to_make(&ty, &self.describe(&ty)),
                    _ => Some("a function that needs no object stands outside any class".to_owned()),
                };
                self.reject_call(NOT_CALLABLE.at(target.span, message).maybe_hint(hint), None, arguments, span)
            }
            Target::Value(target) if target.ty == Type::Error => self.reject_call(None, Some(target), arguments, span),
            Target::Value(target) if target.ty.is_reference() => self.call_through(target, name, arguments, span),
            Target::Value(target) => self.builtin_method(target, name, arguments, span),
        }
    }

    fn no_method(&self, owner: &Type, name: &ast::Name) -> Option<Diagnostic> {
        self.constructor_by_name(Some(owner), name)
            .or_else(|| self.names.unknown_method(owner, &self.describe(owner), name, &[]))
    }

    fn call_through(&mut self, target: Expr, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let method = match self.names.method(&target.ty, name) {
            Some(_) if name.text == "execute" => {
                return self.reject_call(execute_by_name(name), Some(target), arguments, span);
            }
            Some(Symbol::Method(method)) => method,
            Some(_) => return self.reject_call(None, Some(target), arguments, span),
            None => return self.reject_call(self.no_method(&target.ty, name), Some(target), arguments, span),
        };
        let result = match method {
            Method::Class(function) => self.program.functions[function].result.clone(),
            Method::Interface(interface, place) => self.program.interfaces[interface].methods[place].result.clone(),
        };
        match self.arguments(method, name, arguments, span) {
            Ok(arguments) => typed(ExprKind::CallThrough { target: target.into(), method, arguments }, result, span),
            Err(rejected) => error(vec![target, rejected], span),
        }
    }

    pub(super) fn awaited(&mut self, call: &ast::Expr, span: Span) -> Expr {
        match self.operand_or_void(call) {
            Operand::Typed(Expr { kind: ExprKind::CallThrough { target, method, arguments }, ty, .. }) => {
                if let Some(inout) = arguments.iter().find(|argument| matches!(argument.kind, ExprKind::Inout(_))) {
                    let mistake = BAD_AWAIT.at(inout.span, "an awaited method takes no `inout` arguments");
                    self.report(mistake.hint("it may run on another server: let it return the new value"));
                }
                typed(ExprKind::Await { target, method, arguments }, ty, span)
            }
            Operand::Typed(call) if call.ty == Type::Error => error(vec![call], span),
            other => {
                let hint = match call.kind {
                    ast::ExprKind::Field(..) => "give its class a method that returns the field, and await that",
                    ast::ExprKind::Call(..) => "a function that suspends is called like any other, without `await`",
                    _ => "`yield 10;` sleeps for ten frames, and `wait Hit;` until a message comes",
                };
                let mistake = BAD_AWAIT
                    .at(span, "`await` needs a method call through a reference, as in `await bank.balance()`")
                    .hint(hint);
                self.reject(mistake, vec![other.abandon()], span)
            }
        }
    }
}

fn execute_by_name(name: &ast::Name) -> Diagnostic {
    NOT_CALLABLE
        .at(name.span, "no code calls `execute` by name")
        .hint("it starts by itself in the frame after the object's birth; to repeat it, use a `loop`")
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn some_things_are_not_called() {
        assert_marked(
            "
            enum Team { Red }
            struct Item { }
            type Title = string;
            class C {
                constructor() { }
                int size() { return 1; }
                void execute() { }
                void f(C other) {
                    this.execute(); // E0325
                    other.execute(); // E0325
                    other.constructor(); // E0325
                    print(C()); // E0325: `new C(…)`
                    print(Team(0)); // E0325: `Team.Red`
                    print(Title(1)); // E0325: `str(x)`
                    print(C.size()); // E0325
                    print(new Item()); // E0328: `Item(…)`
                }
            }
            ",
        );
    }

    #[test]
    fn await_calls_through_a_reference() {
        assert_marked(
            "
            class C {
                int size() { return 1; }
                void bump(inout int n) { n++; }
                void execute() {
                    var int n = await previous.size();
                    await size(); // E0330
                    await previous.bump(inout n); // E0330: no `inout`
                }
            }
            ",
        );
    }
}
