//! Calls of built-in functions.

use super::arguments::wrong_count;
use super::calls::SERVER_ONLY;
use super::operand::Operand;
use super::operators::{is_number, is_vector};
use super::{Checker, array_of, error, typed};
use crate::program::{Builtin, ClassKind, Conversion, DrawFunction, Expr, ExprKind, PlayerFunction, RecordKind, Type};
use crate::resolve::COLORS;
use crate::source::Span;
use crate::syntax::ast;

/// The converted arguments and the result's type, or the expression that stands for a rejected call.
type Checked = Result<(Vec<Expr>, Type), Expr>;

/// One call as written.
#[derive(Clone, Copy)]
struct Call<'c> {
    name: &'c ast::Name,
    arguments: &'c [ast::Expr],
    span: Span,
}

impl Checker<'_> {
    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Operand {
        if let (Builtin::Array, [count, element]) = (builtin, arguments) {
            return Operand::Repeated((self.expect(count, &Type::Int), self.operand(element)).into(), span);
        }
        Operand::Typed(match self.builtin(builtin, Call { name, arguments, span }) {
            Ok((arguments, ty)) => typed(ExprKind::Builtin(builtin, arguments), ty, span),
            Err(rejected) => rejected,
        })
    }

    fn builtin(&mut self, builtin: Builtin, call: Call) -> Checked {
        use Builtin::*;
        use Type::{Bool, Float, Int, Object, Vec2, Void};
        match builtin {
            Abs | Sign | Rand => self.on_numbers(1, call),
            Min | Max => self.on_numbers(2, call),
            Clamp => self.on_numbers(3, call),
            Floor | Ceil | Round | Sqrt | Sin | Cos | Tan | Asin | Acos | Atan | Exp | Log => {
                self.fixed(&[Float], Float, call)
            }
            Atan2 | Pow => self.fixed(&[Float, Float], Float, call),
            Lerp => self.lerp(call),
            Len => self.length(call),
            LenSq => self.on_vectors(1, |_| Float, call),
            Dot | Dist => self.on_vectors(2, |_| Float, call),
            Cross => self.on_vectors(2, |vector| if vector == Vec2 { Float } else { vector }, call),
            Normalize => self.on_vectors(1, |vector| vector, call),
            Rotate => self.fixed(&[Vec2, Float], Vec2, call),
            AngleTo => self.fixed(&[Vec2, Vec2], Float, call),
            Array => self.fixed(&[Int, Type::Error], Type::Error, call),
            Frame => self.fixed(&[], Int, call),
            Region => self.fixed(&[], Type::String, call),
            Alive | Here => self.fixed(&[Object], Bool, call),
            Watch => match self.require_object("watch", call.name.span) {
                Some(_) => self.fixed(&[Object], Void, call),
                None => Err(self.reject_call(None, None, call.arguments, call.span)),
            },
            Send => {
                self.require_count(2, call.name, call.arguments, call.span)?;
                Ok((self.send(&call.arguments[0], &call.arguments[1]), Void))
            }
            Print => Ok((call.arguments.iter().map(|argument| self.value(argument)).collect(), Void)),
            Rgb | Hsv => self.fixed(&[Float, Float, Float], Int, call),
            Fade => self.fixed(&[Int, Float], Int, call),
            Draw(function) => self.draw_function(function, call),
            Player(function) => self.player_function(function, call),
            Contains | IndexOf | Slice | Split | Has | Get | Keys | Values | ClientName => {
                unreachable!("a built-in method has no global name")
            }
        }
    }

    fn fixed(&mut self, parameters: &[Type], result: Type, call: Call) -> Checked {
        Ok((self.plain_arguments(parameters, call.name, call.arguments, call.span)?, result))
    }

    /// The arguments of an overloaded function, each with its own type.
    fn values(&mut self, count: usize, call: Call) -> Result<Vec<Expr>, Expr> {
        self.require_count(count, call.name, call.arguments, call.span)?;
        Ok(call.arguments.iter().map(|argument| self.value(argument)).collect())
    }

    fn convert_all(&mut self, arguments: Vec<Expr>, ty: &Type) -> Vec<Expr> {
        arguments.into_iter().map(|argument| self.convert_expr(argument, ty)).collect()
    }

    fn on_numbers(&mut self, count: usize, call: Call) -> Checked {
        let mut arguments = Vec::new();
        for argument in self.values(count, call)? {
            arguments.push(if is_number(&argument.ty) { argument } else { self.wrong_type(argument, "a number") });
        }
        let has = |ty| arguments.iter().any(|argument| argument.ty == ty);
        if has(Type::Error) {
            return Err(error(arguments, call.span));
        }
        let ty = if has(Type::Float) { Type::Float } else { Type::Int };
        Ok((self.convert_all(arguments, &ty), ty))
    }

    fn on_vectors(&mut self, count: usize, result: fn(Type) -> Type, call: Call) -> Checked {
        let arguments = self.values(count, call)?;
        let Some(ty) = arguments.iter().map(|argument| argument.ty.clone()).find(is_vector) else {
            return Err(self.no_overload(arguments, "a vector", call));
        };
        Ok((self.convert_all(arguments, &ty), result(ty)))
    }

    fn lerp(&mut self, call: Call) -> Checked {
        let mut arguments = self.values(3, call)?;
        let ty = match &arguments[0].ty {
            ty if is_vector(ty) => ty.clone(),
            ty if is_number(ty) => Type::Float,
            _ => return Err(self.no_overload(arguments, "a number or a vector", call)),
        };
        let fraction = arguments.split_off(2);
        let mut arguments = self.convert_all(arguments, &ty);
        arguments.extend(self.convert_all(fraction, &Type::Float));
        Ok((arguments, ty))
    }

    fn length(&mut self, call: Call) -> Checked {
        let arguments = self.values(1, call)?;
        match arguments[0].ty {
            Type::Vec2 | Type::Vec3 => Ok((arguments, Type::Float)),
            Type::Array(_) | Type::Map(..) | Type::String => Ok((arguments, Type::Int)),
            _ => Err(self.no_overload(arguments, "an array, a map, a string or a vector", call)),
        }
    }

    /// Rejects a call whose first argument picks none of the function's variants.
    fn no_overload(&mut self, arguments: Vec<Expr>, wanted: &str, call: Call) -> Expr {
        self.reject(self.not_one_of(&arguments[0].ty, wanted, arguments[0].span), arguments, call.span)
    }

    fn player_function(&mut self, function: PlayerFunction, call: Call) -> Checked {
        use PlayerFunction::*;
        use Type::{Client, Object, Void};
        let name = &call.name.text;
        let misplaced = match function {
            Join | Submit | Leave if self.own_class_kind() != Some(ClassKind::Test) => Some(
                SERVER_ONLY.at(call.name.span, format!("`{name}` plays a player's part, so it belongs in tests only")),
            ),
            _ if !self.in_server_code() => Some(
                SERVER_ONLY
                    .at(call.name.span, format!("only code of a server class may call `{name}`"))
                    .hint("send a message to an object of a `server class`, and call it there"),
            ),
            _ => None,
        };
        if misplaced.is_some() {
            return Err(self.reject_call(misplaced, None, call.arguments, call.span));
        }
        match function {
            Control | Release | Show | Hide => self.fixed(&[Client, Object], Void, call),
            View => self.fixed(&[Client, array_of(Object)], Void, call),
            ViewAll | Leave => self.fixed(&[Client], Void, call),
            Transfer | Kick => self.fixed(&[Client, Type::String], Void, call),
            Join => self.fixed(&[Type::String], Client, call),
            Submit => {
                self.require_count(2, call.name, call.arguments, call.span)?;
                let client = self.expect(&call.arguments[0], &Client);
                Ok((vec![client, self.record_value(&call.arguments[1], RecordKind::Input)], Void))
            }
        }
    }

    /// The effects pass sees to it that only drawing code gets here.
    fn draw_function(&mut self, function: DrawFunction, call: Call) -> Checked {
        use DrawFunction::*;
        use Type::{Bool, Client, Float, Int, Object, Vec2, Void};
        let (parameters, optional, result, usage) = match function {
            Circle => (vec![Vec2, Float, Int, Float], 1, Void, "center, radius, color"),
            Rect => (vec![Vec2, Vec2, Int, Float], 1, Void, "corner, size, color"),
            Line => (vec![Vec2, Vec2, Int, Float], 1, Void, "from, to, color"),
            Polygon => (vec![array_of(Vec2), Int, Float], 1, Void, "points, color"),
            Text => (vec![Vec2, Type::String, Float, Int, Float], 1, Void, "at, value, size, color"),
            Layer => (vec![Int], 0, Void, "number"),
            Screen => (vec![Vec2], 0, Void, "vec2(0, 0)"),
            Camera => (vec![Vec2, Vec2], 0, Void, "center, vec2(width, height)"),
            Background => (vec![Int], 0, Void, "color"),
            Viewer => (vec![], 0, Client, ""),
            Controlled => (vec![Object], 1, Bool, ""),
            Visible => (vec![Object], 0, Bool, "reference"),
        };
        let counts = parameters.len() - optional..=parameters.len();
        let example = format!("write `{}({usage})`", call.name.text);
        if !counts.contains(&call.arguments.len()) {
            let mistake = wrong_count(call.name, counts, call.arguments.len()).hint(example);
            return Err(self.reject_call(mistake, None, call.arguments, call.span));
        }
        let color = usage.split(", ").position(|parameter| parameter == "color");
        let arguments = call.arguments.iter().zip(parameters).enumerate().map(|(place, (argument, ty))| {
            if ty == Type::String {
                return self.explicit_conversion(ty, call.name, std::slice::from_ref(argument), argument.span);
            }
            let operand = self.operand(argument);
            if self.fits(&operand, &ty) {
                return self.convert(operand, &ty);
            }
            let mistake = match self.mismatch(&operand, &ty) {
                mistake if color == Some(place) => mistake.hint(COLORS),
                mistake if mistake.hint.is_none() => mistake.hint(&example),
                mistake => mistake,
            };
            self.reject(mistake, vec![operand.abandon()], argument.span)
        });
        Ok((arguments.collect(), result))
    }

    /// `int(x)`, `float(x)` or `str(x)`.
    pub(super) fn explicit_conversion(
        &mut self,
        ty: Type,
        name: &ast::Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Expr {
        if let Err(rejected) = self.require_count(1, name, arguments, span) {
            return Expr { ty, ..rejected };
        }
        let value = self.value(&arguments[0]);
        let conversion = match (&value.ty, &ty) {
            (from, to) if from == to => return value,
            (_, Type::String) => Conversion::ToString,
            (Type::Int, Type::Float) => Conversion::IntToFloat,
            (Type::Float, Type::Int) => Conversion::FloatToInt,
            (Type::Enum(_), Type::Int) => Conversion::EnumToInt,
            (_, Type::Int) => return self.wrong_type(value, "a number or a member of an enum"),
            _ => return self.wrong_type(value, "a number"),
        };
        typed(ExprKind::Convert(conversion, value.into()), ty, span)
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn results_follow_the_arguments() {
        for (calls, expected) in [
            (
                &["abs(1)", "min(1, 2)", "clamp(1, 2, 3)", "sign(1)", "rand(2)", "len(\"\")", "len([v])", "int(0.5)"][..],
                "int",
            ),
            (
                &[
                    "max(1, 2.5)",
                    "sign(0.5)",
                    "rand(2.0)",
                    "floor(1)",
                    "lerp(1, 2, 1)",
                    "len(w)",
                    "cross(v, v)",
                    "dot(w, w)",
                ],
                "float",
            ),
            (&["lerp(v, v, 1)", "rotate(v, 1)", "normalize(v)"], "vec2"),
            (&["cross(w, w)", "normalize(w)"], "vec3"),
            (&["str(v)", "region()"], "string"),
        ] {
            for call in calls {
                assert_marked(&format!("bool f(vec2 v, vec3 w) {{ return {call}; }} // E0301: found `{expected}`"));
            }
        }
    }

    #[test]
    fn arguments_must_suit_a_variant() {
        assert_marked(
            r#"
            void f(vec2 v, vec3 w, client who) {
                print(abs(v)); // E0301: a number
                print(min(1)); // E0324
                print(array(1)); // E0324
                print(dot(v, w)); // E0301: expected `vec2`
                print(dist(1, 2)); // E0301: a vector
                print(lerp(v, 1, 1)); // E0301
                print(rotate(w, 1)); // E0301
                print(len(1)); // E0301
                print(alive(who)); // E0301
                print(int("1")); // E0301
                print(float(true)); // E0301
            }
            "#,
        );
    }

    #[test]
    fn player_functions_belong_in_server_code() {
        assert_marked(
            r#"
            input Steer { }
            message Hit { }
            server class Lobby {
                void f(client who) {
                    control(who, previous); view(who, []); viewAll(null); kick(who, "bye");
                    leave(who); // E0329: tests only
                }
            }
            class C { void f(client who) { show(who, previous); } } // E0329: server class
            test "plays" {
                submit(join("ann"), Steer());
                submit(join("bob"), Hit()); // E0331: not an input
            }
            "#,
        );
    }
}
