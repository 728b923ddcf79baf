//! Calls of what the program declares: functions, methods, constructors and records.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::describe::counted;
use super::expressions::Target;
use super::operand::Operand;
use super::{Checker, Site, agree, error, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{
    ClassKind, Expr, ExprKind, FunctionId, Local, LocalKind, Method, RecordId, RecordKind, Root, Type,
};
use crate::resolve::{Symbol, Wanted};
use crate::source::Span;
use crate::syntax::ast;

const ARGUMENT_COUNT: Code = Code::new("E0324", "wrong number of arguments");
const NOT_CALLABLE: Code = Code::new("E0325", "call of something that cannot be called");
const INOUT_MARK: Code = Code::new("E0326", "`inout` does not match the parameter");
const INOUT_OVERLAP: Code = Code::new("E0327", "two `inout` arguments from one variable");
const NOT_A_CLASS: Code = Code::new("E0328", "`new` without a class");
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
                let mistake = NOT_CALLABLE.at(target.span, message);
                self.reject_call(
                    mistake.hint("a function that needs no object stands outside any class"),
                    None,
                    arguments,
                    span,
                )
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

    pub(super) fn new_object(&mut self, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let ty = self.named_type(name);
        let Type::Class(class) = ty else {
            let mistake = (ty != Type::Error).then(|| {
                let hint = self.how_to_make(&ty, &name.text).map(|how| format!("a value needs no `new`: {how}"));
                NOT_A_CLASS
                    .at(name.span, format!("`new` needs a class, and `{}` is not one", name.text))
                    .maybe_hint(hint)
            });
            return self.reject_call(mistake, None, arguments, span);
        };
        if self.program.classes[class].kind == ClassKind::Server
            && self.context.site != Site::Root
            && !self.in_server_code()
        {
            let message = format!("`{}` is a server class, which this code may not create", name.text);
            self.report(
                SERVER_ONLY.at(span, message).hint("create it in a top-level `new` statement or in a server class"),
            );
        }
        let arguments = match self.names.constructor(&ty) {
            Some(Symbol::Function(constructor)) => self.arguments(Method::Class(constructor), name, arguments, span),
            None if arguments.is_empty() => Ok(Vec::new()),
            None if !self.names.is_incomplete(&ty) => {
                let mistake = wrong_count(name, 0..=0, arguments.len()).note("the class has no constructor");
                Err(self.reject_call(mistake, None, arguments, span))
            }
            _ => Err(self.reject_call(None, None, arguments, span)),
        };
        match arguments {
            Ok(arguments) => typed(ExprKind::New(class, arguments), ty, span),
            Err(rejected) => Expr { ty, ..rejected },
        }
    }

    /// A call whose name is a type.
    fn construct(&mut self, ty: Type, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let components = match ty {
            Type::Record(record) => return self.record(record, name, arguments, span),
            Type::Int | Type::Float | Type::String => return self.explicit_conversion(ty, name, arguments, span),
            Type::Error => return self.reject_call(None, None, arguments, span),
            Type::Vec2 => 2,
            Type::Vec3 => 3,
            _ => {
                let mistake = NOT_CALLABLE.at(name.span, format!("the type `{}` cannot be called", name.text));
                return self.reject_call(mistake.maybe_hint(self.how_to_make(&ty, &name.text)), None, arguments, span);
            }
        };
        match self.plain_arguments(&vec![Type::Float; components], name, arguments, span) {
            Ok(components) => typed(ExprKind::Vector(components), ty, span),
            Err(rejected) => Expr { ty, ..rejected },
        }
    }

    fn record(&mut self, id: RecordId, name: &ast::Name, arguments: &[ast::Expr], span: Span) -> Expr {
        let (ty, record) = (Type::Record(id), &self.program.records[id]);
        let counts =
            self.shapes[&id].required_fields..=record.fields.len() - usize::from(record.kind == RecordKind::Input);
        if self.names.is_incomplete(&ty) {
            return Expr { ty, ..self.reject_call(None, None, arguments, span) };
        }
        if !counts.contains(&arguments.len()) {
            let missing = record.fields.get(arguments.len()).filter(|_| arguments.len() < *counts.start());
            let hint = missing.map(|field| {
                format!(
                    "`{}` comes next; only trailing fields that have an initialiser may be left out",
                    field.name.text
                )
            });
            let mistake = wrong_count(name, counts, arguments.len()).secondary(record.name.span, "declared here");
            return Expr { ty, ..self.reject_call(mistake.maybe_hint(hint), None, arguments, span) };
        }
        let types: Vec<Type> = record.fields[..arguments.len()].iter().map(|field| field.ty.clone()).collect();
        let fields = arguments.iter().zip(&types).map(|(argument, ty)| self.expect(argument, ty)).collect();
        typed(ExprKind::Record(id, fields), ty, span)
    }

    /// The arguments of something built in. `Err` holds the expression that stands for a rejected call.
    pub(super) fn plain_arguments(
        &mut self,
        types: &[Type],
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Vec<Expr>, Expr> {
        self.require_count(types.len(), name, arguments, span)?;
        Ok(arguments.iter().zip(types).map(|(argument, ty)| self.expect(argument, ty)).collect())
    }

    pub(super) fn require_count(
        &mut self,
        count: usize,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<(), Expr> {
        if arguments.len() == count {
            return Ok(());
        }
        let hint = (name.text == "rand")
            .then_some("`rand(1.0)` draws a fraction, and `low + rand(high - low)` a number in a range");
        Err(self.reject_call(wrong_count(name, count..=count, arguments.len()).maybe_hint(hint), None, arguments, span))
    }

    fn arguments(
        &mut self,
        callee: Method,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Vec<Expr>, Expr> {
        let (declared, count) = match callee {
            Method::Class(id) => (&self.program.functions[id].name, self.program.functions[id].parameters.len()),
            Method::Interface(id, place) => {
                let signature = &self.program.interfaces[id].methods[place];
                (&signature.name, signature.parameters.len())
            }
        };
        if arguments.len() != count {
            let mistake = wrong_count(name, count..=count, arguments.len()).secondary(declared.span, "declared here");
            return Err(self.reject_call(mistake, None, arguments, span));
        }
        let mut changed = HashMap::new();
        Ok((0..count).map(|place| self.argument(callee, place, &arguments[place], &mut changed)).collect())
    }

    fn parameter(&self, callee: Method, place: usize) -> &Local {
        match callee {
            Method::Class(id) => &self.program.functions[id].locals[self.program.functions[id].parameters[place]],
            Method::Interface(id, method) => &self.program.interfaces[id].methods[method].parameters[place],
        }
    }

    /// `changed` holds the variables of the call's `inout` arguments so far.
    fn argument(
        &mut self,
        callee: Method,
        place: usize,
        syntax: &ast::Expr,
        changed: &mut HashMap<Root, Span>,
    ) -> Expr {
        let parameter = self.parameter(callee, place);
        let (ty, span) = (parameter.ty.clone(), syntax.span);
        if parameter.kind != LocalKind::InoutParameter {
            return self.expect(syntax, &ty);
        }
        let ast::ExprKind::Inout(variable) = &syntax.kind else {
            let mistake = INOUT_MARK
                .at(span, format!("the parameter `{}` is `inout`, and the call must say so too", parameter.name.text))
                .secondary(parameter.name.span, "declared here")
                .hint("write `inout` before the argument");
            return self.reject_call(mistake, None, std::slice::from_ref(syntax), span);
        };
        let variable = self.place(variable);
        let Some(root) = variable.place_root() else { return variable };
        if !agree(&variable.ty, &ty) {
            let wanted = format!("exactly `{}` for an `inout` argument", self.describe(&ty));
            return self.wrong_type(variable, &wanted);
        }
        if let Some(first) = changed.insert(root, span) {
            let mistake = INOUT_OVERLAP.at(span, "two `inout` arguments of one call start from the same variable");
            self.report(
                mistake
                    .secondary(first, "the other one")
                    .hint("copy one into a `var`, and store it back after the call"),
            );
        }
        typed(ExprKind::Inout(variable.into()), ty, span)
    }

    pub(super) fn stray_inout(&mut self, variable: &ast::Expr, span: Span) -> Expr {
        let mistake = INOUT_MARK
            .at(span, "this parameter is not `inout`")
            .hint("remove the word, or add it to the declaration too");
        self.reject_call(mistake, None, std::slice::from_ref(variable), span)
    }
}

fn execute_by_name(name: &ast::Name) -> Diagnostic {
    NOT_CALLABLE
        .at(name.span, "no code calls `execute` by name")
        .hint("it starts by itself in the frame after the object's birth; to repeat it, use a `loop`")
}

pub(super) fn wrong_count(name: &ast::Name, counts: RangeInclusive<usize>, given: usize) -> Diagnostic {
    let (fewest, most) = counts.into_inner();
    let wanted = if fewest == most { counted(most, "argument") } else { format!("{fewest} to {most} arguments") };
    ARGUMENT_COUNT
        .at(name.span, format!("`{}` takes {wanted}, but the call has {}", name.text, counted(given, "argument")))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn calls_pass_one_argument_for_each_parameter() {
        assert_marked(
            r#"
            struct Item { string name; int count = 1; }
            class Plain { }
            class Made { constructor(int n) { } }
            int twice(int n) { return 2 * n; }
            void f() {
                print(Item("a"), Item("a", 2), new Plain(), new Made(1));
                twice(); // E0324: takes 1 argument, but the call has no arguments
                print(Item()); // E0324: `name` comes next
                print(Item("a", 1, 2)); // E0324: 1 to 2
                print(vec3(1, 2)); // E0324
                new Plain(1); // E0324: no constructor
                new Made(); // E0324
                twice(1, 2, // E0324
                    nothing); // E0201
            }
            "#,
        );
    }

    #[test]
    fn inout_is_marked_exact_and_unshared() {
        assert_marked(
            "
            void bump(inout float x) { }
            void both(inout int a, inout int b, int c) { }
            void f(int p) {
                var int n, m, int[] list, vec2 v;
                bump(inout v.x); both(inout n, inout list[m], n);
                bump(v.x); // E0326: write `inout`
                both(inout n, inout m, inout list[0]); // E0326: not `inout`
                print(inout n); // E0326
                bump(inout n); // E0301: exactly `float`
                both(inout list[0], inout list[1], 0); // E0327
                both(inout p, inout n, 0); // E0321
            }
            ",
        );
    }

    #[test]
    fn some_things_are_not_called() {
        assert_marked(
            "
            enum Team { Red }
            struct Item { }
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
                    print(C.size()); // E0325
                    print(new Item()); // E0328: `Item(…)`
                }
            }
            ",
        );
    }

    #[test]
    fn server_objects_come_from_server_code() {
        assert_marked(
            r#"
            server class Lobby { var Lobby next = new Lobby(); }
            class Holder { constructor(Lobby lobby) { } }
            class C { void execute() { new Lobby(); } } // E0329
            Lobby make() { return new Lobby(); } // E0329
            test "is server code" { new Lobby(); }
            new Holder(new Lobby());
            "#,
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
