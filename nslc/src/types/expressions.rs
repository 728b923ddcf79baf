//! Literals, names, fields and indices.

use super::operand::Operand;
use super::{Checker, Site, error, typed};
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{Builtin, ClassId, ConstantId, Expr, ExprKind, Sought, Type};
use crate::resolve::{Slot, Symbol, Wanted};
use crate::source::Span;
use crate::syntax::ast;

const VOID_VALUE: Code = Code::new("E0302", "use of a result that does not exist");
const NO_OBJECT: Code = Code::new("E0316", "no object here");
const THIS_ALONE: Code = Code::new("E0317", "`this` alone");
const PRIVATE: Code = Code::new("E0318", "member out of reach");
const NOT_INDEXED: Code = Code::new("E0319", "index into something that has no elements");

/// What stands before a dot.
pub(super) enum Target {
    /// `this`, in code that has an object.
    Own(ClassId),
    Type(Type),
    Value(Expr),
}

impl Target {
    /// The type whose members follow the dot, and how they are reached.
    pub fn owner(&self) -> (Type, fn(Type) -> Sought) {
        match self {
            Target::Own(class) => (Type::Class(*class), Sought::InOwnObject),
            Target::Type(ty) => (ty.clone(), Sought::InType),
            Target::Value(value) => (value.ty.clone(), Sought::InValue),
        }
    }
}

impl Checker<'_> {
    /// Checks an expression whose context asks for no particular type.
    pub(super) fn value(&mut self, syntax: &ast::Expr) -> Expr {
        let operand = self.operand(syntax);
        self.close(operand)
    }

    /// Checks an expression that must have a value.
    pub(super) fn operand(&mut self, syntax: &ast::Expr) -> Operand {
        match self.operand_or_void(syntax) {
            Operand::Typed(call) if call.ty == Type::Void => {
                let mistake = VOID_VALUE.at(syntax.span, "this call returns nothing, so it has no value to use");
                let changes = matches!(call.kind, ExprKind::Change { .. });
                let hint = changes.then_some("it changes the collection in place: call it in a statement of its own");
                Operand::Typed(self.reject(mistake.maybe_hint(hint), vec![call], syntax.span))
            }
            operand => operand,
        }
    }

    pub(super) fn operand_or_void(&mut self, syntax: &ast::Expr) -> Operand {
        use ast::ExprKind as Syntax;
        let span = syntax.span;
        match &syntax.kind {
            Syntax::Null => Operand::Null(span),
            Syntax::Array(elements) => {
                Operand::Array(elements.iter().map(|element| self.operand(element)).collect(), span)
            }
            Syntax::Conditional(condition, yes, no) => self.conditional(condition, yes, no, span),
            Syntax::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Syntax::Call(name, arguments) => self.call(name, arguments, span),
            _ => Operand::Typed(self.self_typed(syntax)),
        }
    }

    /// The expressions whose type never depends on their context.
    fn self_typed(&mut self, syntax: &ast::Expr) -> Expr {
        use ast::ExprKind as Syntax;
        let span = syntax.span;
        match &syntax.kind {
            Syntax::Bool(value) => typed(ExprKind::Bool(*value), Type::Bool, span),
            Syntax::Int(value) => typed(ExprKind::Int(*value), Type::Int, span),
            Syntax::Float(bits) => typed(ExprKind::Float(*bits), Type::Float, span),
            Syntax::String(text) => typed(ExprKind::String(text.clone()), Type::String, span),
            Syntax::This => self.this_alone(span),
            Syntax::Previous => self.previous(span),
            Syntax::Name(name) => self.name(name),
            Syntax::Field(target, name) => self.field(target, name, span),
            Syntax::Index(collection, index) => self.index(collection, index, span),
            Syntax::MethodCall { target, method, arguments } => self.method_call(target, method, arguments, span),
            Syntax::New(class, arguments) => self.new_object(class, arguments, span),
            Syntax::Inout(place) => self.stray_inout(place, span),
            Syntax::Await(call) => self.awaited(call, span),
            Syntax::Unary(operator, operand) => self.unary(*operator, operand, span),
            Syntax::And(left, right) => self.logical(ExprKind::And, left, right, span),
            Syntax::Or(left, right) => self.logical(ExprKind::Or, left, right, span),
            Syntax::Is(reference, ty) => self.is(reference, ty, span),
            Syntax::As(reference, ty) => self.cast(reference, ty, span),
            Syntax::Error => error(Vec::new(), span),
            Syntax::Null | Syntax::Array(_) | Syntax::Conditional(..) | Syntax::Binary(..) | Syntax::Call(..) => {
                self.value(syntax)
            }
        }
    }

    /// The class of the code's own object, which `what` needs. Reports it if there is none.
    pub(super) fn require_object(&mut self, what: &str, span: Span) -> Option<ClassId> {
        let class = self.context.own_class();
        if class.is_none() {
            self.report(if self.context.site == Site::Constant {
                NO_OBJECT.at(span, format!("a constant cannot use `{what}`, which needs an object")).note(
                    "constants, and the initialisers of records and transient fields, are computed before frame 0",
                )
            } else {
                NO_OBJECT.at(span, format!("`{what}` belongs in classes and tests only"))
            });
        }
        class
    }

    fn this_alone(&mut self, span: Span) -> Expr {
        let mistake = self.require_object("this", span).map(|_| {
            THIS_ALONE.at(span, "`this` alone is not a value").hint("`previous` is a reference to this object")
        });
        self.reject(mistake, Vec::new(), span)
    }

    fn previous(&mut self, span: Span) -> Expr {
        match self.require_object("previous", span) {
            Some(class) => typed(ExprKind::Previous, Type::Class(class), span),
            None => error(Vec::new(), span),
        }
    }

    fn name(&mut self, name: &ast::Name) -> Expr {
        self.mention_value(name);
        match self.names.value(name, &self.context.scope) {
            Some(symbol) => self.symbol_value(symbol, name, name.span),
            None => self.reject(self.names.unknown(name, Wanted::Value, &self.context.scope), Vec::new(), name.span),
        }
    }

    fn symbol_value(&mut self, symbol: Symbol, name: &ast::Name, span: Span) -> Expr {
        match symbol {
            Symbol::Local(local) => typed(ExprKind::Local(local), self.context.scope.locals[local].ty.clone(), span),
            Symbol::Number(bits) => typed(ExprKind::Float(bits), Type::Float, span),
            Symbol::Constant(constant) => self.constant(constant, name, span),
            Symbol::Part(place) => self
                .require_object(&name.text, name.span)
                .and_then(|class| self.slot_type(Slot::ClassField(class, place), name))
                .map_or(error(Vec::new(), span), |ty| typed(ExprKind::OwnField(place), ty, span)),
            _ => {
                let hint = self.type_of_symbol(&symbol).and_then(|ty| self.how_to_make(&ty, &name.text));
                let mistake = symbol.misused(name, Wanted::Value).map(|mistake| mistake.maybe_hint(hint));
                self.reject(mistake, Vec::new(), span)
            }
        }
    }

    /// A hint for code that names a type where it needs a value of it.
    pub(super) fn how_to_make(&self, ty: &Type, name: &str) -> Option<String> {
        Some(match ty {
            Type::Record(_) | Type::Vec2 | Type::Vec3 => format!("build one with `{name}(…)`"),
            Type::Class(_) => format!("create an object with `new {name}(…)`"),
            Type::Enum(id) => {
                let first = &self.program.enums[*id].members.first()?.text;
                format!("name a member, as in `{name}.{first}`; to loop over them or pick one, list them in an array")
            }
            Type::String => "`str(x)` turns any value into text".to_owned(),
            Type::Array(_) => "write an array as in `[1, 2]`".to_owned(),
            Type::Map(..) => format!("a variable starts out empty: `var {name} table;`"),
            _ => return None,
        })
    }

    fn constant(&mut self, constant: ConstantId, name: &ast::Name, span: Span) -> Expr {
        self.slot_type(Slot::Constant(constant), name)
            .map_or(error(Vec::new(), span), |ty| typed(ExprKind::Constant(constant), ty, span))
    }

    pub(super) fn target(&mut self, syntax: &ast::Expr) -> Target {
        match &syntax.kind {
            ast::ExprKind::This => match self.require_object("this", syntax.span) {
                Some(class) => Target::Own(class),
                None => Target::Value(error(Vec::new(), syntax.span)),
            },
            ast::ExprKind::Name(name) => {
                self.mention_value(name);
                match self.names.value(name, &self.context.scope).and_then(|symbol| self.type_of_symbol(&symbol)) {
                    Some(Type::Error) => Target::Value(error(Vec::new(), syntax.span)),
                    Some(ty) => Target::Type(ty),
                    None => Target::Value(self.name(name)),
                }
            }
            _ => Target::Value(self.value(syntax)),
        }
    }

    fn field(&mut self, target: &ast::Expr, name: &ast::Name, span: Span) -> Expr {
        let whole = self.target(target);
        let (owner, sought) = whole.owner();
        self.mention_member(name, &owner, sought);
        match whole {
            Target::Own(class) => match self.names.member(&Type::Class(class), name) {
                Some(symbol) => self.symbol_value(symbol, name, span),
                None => self.reject(self.no_member(&Type::Class(class), name), Vec::new(), span),
            },
            Target::Type(ty) => self.member_of_type(ty, name, span),
            Target::Value(whole) if self.means_own_type(target, &whole.ty, name) => {
                if let ast::ExprKind::Name(ty) = &target.kind {
                    self.mention_type(ty);
                }
                self.member_of_type(whole.ty, name, span)
            }
            Target::Value(whole) => self.field_of_value(whole, name, span),
        }
    }

    /// Whether `target` is a variable named after its type `ty`, as in `var Team Team`, and `member` is the type's.
    fn means_own_type(&self, target: &ast::Expr, ty: &Type, member: &ast::Name) -> bool {
        let ast::ExprKind::Name(name) = &target.kind else { return false };
        matches!((ty, self.names.member(ty, member)), (Type::Enum(_), _) | (_, Some(Symbol::Constant(_))))
            && self.names.global(name).and_then(|symbol| self.type_of_symbol(&symbol)).as_ref() == Some(ty)
    }

    /// `Team.Red` or `Point.RADIUS`.
    pub(super) fn member_of_type(&mut self, ty: Type, name: &ast::Name, span: Span) -> Expr {
        let mistake = match (&ty, self.names.member(&ty, name)) {
            (&Type::Enum(id), Some(Symbol::Part(place))) => return typed(ExprKind::Member(id, place), ty, span),
            (_, Some(Symbol::Constant(constant))) => return self.constant(constant, name, span),
            (_, Some(Symbol::Part(_))) => {
                let message = format!("`{}` is a field of each `{}`, not of the type", name.text, self.describe(&ty));
                Some(PRIVATE.at(name.span, message).hint("put a variable of that type before the dot"))
            }
            (_, Some(_)) => None,
            (_, None) => self.no_member(&ty, name),
        };
        self.reject(mistake, Vec::new(), span)
    }

    fn field_of_value(&mut self, whole: Expr, name: &ast::Name, span: Span) -> Expr {
        let place = match (&whole.ty, self.names.member(&whole.ty, name)) {
            (Type::Error, _) | (_, Some(Symbol::Broken)) => return error(vec![whole], span),
            (Type::Enum(_), Some(_)) | (_, Some(Symbol::Constant(_))) => {
                let owner = self.describe(&whole.ty);
                let mistake =
                    PRIVATE.at(name.span, format!("`{}` belongs to the type `{owner}`, not to a value", name.text));
                return self.reject(mistake.hint(format!("write `{owner}.{}`", name.text)), vec![whole], span);
            }
            (_, Some(Symbol::Part(place))) => place,
            _ => return self.reject(self.no_member(&whole.ty, name), vec![whole], span),
        };
        let slot = match whole.ty {
            Type::Class(class) => {
                self.check_public(class, place, name);
                Slot::ClassField(class, place)
            }
            Type::Interface(interface) => Slot::InterfaceField(interface, place),
            Type::Client => return typed(ExprKind::Builtin(Builtin::ClientName, vec![whole]), Type::String, span),
            Type::Record(record) => {
                let ty = self.program.records[record].fields[place].ty.clone();
                return typed(ExprKind::Part(whole.into(), place), ty, span);
            }
            _ => return typed(ExprKind::Part(whole.into(), place), Type::Float, span),
        };
        match self.slot_type(slot, name) {
            Some(ty) => typed(ExprKind::ReadField(whole.into(), place), ty, span),
            None => error(vec![whole], span),
        }
    }

    fn check_public(&mut self, class: ClassId, place: usize, name: &ast::Name) {
        let owner = &self.program.classes[class];
        let field = &owner.fields[place];
        if !field.public {
            let mistake = PRIVATE
                .at(name.span, format!("`{}` is private to each `{}`", name.text, owner.name.text))
                .secondary(field.name.span, "declared here")
                .note("a reference reaches only public fields, even from the same class")
                .hint("declare it `public var`, or add a method that returns it");
            self.report(mistake);
        }
    }

    fn no_member(&self, owner: &Type, name: &ast::Name) -> Option<Diagnostic> {
        self.names.unknown_member(owner, &self.describe(owner), name)
    }

    fn index(&mut self, collection: &ast::Expr, index: &ast::Expr, span: Span) -> Expr {
        let collection = self.value(collection);
        let (key, element) = match &collection.ty {
            Type::Array(element) => (&Type::Int, element),
            Type::Map(key, value) => (&**key, value),
            ty => {
                let mistake = (*ty != Type::Error).then(|| {
                    NOT_INDEXED
                        .at(collection.span, format!("only arrays and maps have an index, not `{}`", self.describe(ty)))
                        .maybe_hint((*ty == Type::String).then_some("`s.slice(i, i + 1)` is one character of a string"))
                });
                self.report(mistake);
                return error(vec![collection, self.expect(index, &Type::Error)], span);
            }
        };
        let (index, element) = (self.expect(index, key), Type::clone(element));
        typed(ExprKind::Index(collection.into(), index.into()), element, span)
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_call_without_a_result_is_never_a_value() {
        assert_marked(
            r#"
            void nothing() { }
            void f(inout int[] items, bool b) {
                var x = nothing(); // E0302
                print(nothing()); // E0302
                print([nothing()]); // E0302
                print("" + nothing()); // E0302
                print(b ? 1 : nothing()); // E0302
                print(nothing() == 1); // E0302
                print(array(1, nothing())); // E0302
                print(str(nothing())); // E0302
                print(nothing().x); // E0302
                for item in items.sort() { } // E0302: in place
            }
            "#,
        );
    }

    #[test]
    fn some_words_need_an_object() {
        assert_marked(
            r#"
            message Hit { }
            void f(object any) {
                print(previous); // E0316
                print(this.size); // E0316
                watch(any); // E0316
                wait Hit as hit; // E0316
                receive Hit { } // E0316
                migrate "north"; // E0316
                yield;
                quit; // E0316
            }
            class C { void f() { print(this); } } // E0317: `previous`
            test "has an object" { watch(previous); wait Hit; send(previous, Hit()); quit; }
            "#,
        );
    }

    #[test]
    fn a_variable_named_after_its_type_leaves_the_members_of_the_type_in_reach() {
        assert_marked(
            "
            enum Team { Red, Blue }
            class Guard {
                const int RANGE = 1;
                var Team Team = Team.Red;
                void f(Guard Guard, Team side) {
                    Team = Team.Blue;
                    print(Guard.RANGE);
                    print(side.Red); // E0318: write `Team.Red`
                }
            }
            ",
        );
    }

    #[test]
    fn a_reference_reaches_public_fields_only() {
        assert_marked(
            "
            class C {
                const int N = 1;
                public var int open;
                var int secret;
                void f(C other, string text) {
                    print(other.open, C.N, this.N, this.secret);
                    print(other.secret); // E0318: private
                    print(previous.secret); // E0318: private
                    print(other.N); // E0318: write `C.N`
                    print(C.open); // E0318: not of the type
                    print(text[0]); // E0319: slice
                    print(vec2(1, 2).z); // E0204
                }
            }
            ",
        );
    }
}
