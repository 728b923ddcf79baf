//! Built-in functions and methods, and the operations of the runtime.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::exprs::method;
use super::functions::FunctionEmitter;
use super::types::number;
use crate::lower::ir::{Expr, Op, is_plain};
use crate::program::{Builtin, Change, PlayerFunction, Type};

impl FunctionEmitter<'_> {
    pub fn builtin(&self, builtin: Builtin, operands: &[Expr], whole: &Expr) -> TokenStream {
        let line = whole.line;
        let subject = operands.first().map_or(&Type::Void, |first| &first.ty);
        let (is_int, is_text) = (*subject == Type::Int, *subject == Type::String);
        let call = |path: TokenStream| {
            let arguments = self.all_typed(operands);
            quote!(#path(#(#arguments),*))
        };
        let in_world = |path: TokenStream| {
            let arguments = self.all_typed(operands);
            quote!(#path(#(#arguments,)* cx))
        };
        let math = |name: &str| {
            let name = format_ident!("{name}");
            call(quote!(rt::math::#name))
        };
        let on_value = |name: &str| method(self.value(&operands[0]), name, &self.all_typed(&operands[1..]));
        // The argument after the collection is looked for, so it is only borrowed.
        let searching = |name: &str| {
            let mut arguments = vec![self.reference(&operands[1])];
            arguments.extend(self.all_typed(&operands[2..]));
            self.charged(self.receiver(&operands[0]), name, arguments, line)
        };
        let walking =
            |name: &str| self.charged(self.receiver(&operands[0]), name, self.all_typed(&operands[1..]), line);
        match builtin {
            Builtin::Abs if is_int => call(quote!(rt::int::abs)),
            Builtin::Sign if is_int => call(quote!(rt::int::sign)),
            Builtin::Clamp if is_int => self.fallible(call(quote!(rt::int::clamp)), line),
            Builtin::Clamp => self.fallible(on_value("clamped"), line),
            Builtin::Sqrt => self.fallible(on_value("sqrt"), line),
            Builtin::Abs => on_value("abs"),
            Builtin::Sign => on_value("sign"),
            Builtin::Min => on_value("min"),
            Builtin::Max => on_value("max"),
            Builtin::Floor => on_value("floor"),
            Builtin::Ceil => on_value("ceil"),
            Builtin::Round => on_value("round"),
            Builtin::Lerp => on_value("lerp"),
            Builtin::Sin => math("sin"),
            Builtin::Cos => math("cos"),
            Builtin::Tan => math("tan"),
            Builtin::Asin => math("asin"),
            Builtin::Acos => math("acos"),
            Builtin::Atan => math("atan"),
            Builtin::Atan2 => math("atan2"),
            Builtin::Exp => math("exp"),
            Builtin::Log => self.fallible(math("log"), line),
            Builtin::Pow => self.fallible(math("pow"), line),
            Builtin::Len if is_text => walking("length"),
            Builtin::Len => method(self.receiver(&operands[0]), "length", &[]),
            Builtin::LenSq => on_value("length_squared"),
            Builtin::Dot => on_value("dot"),
            Builtin::Dist => on_value("distance"),
            Builtin::Cross => on_value("cross"),
            Builtin::Normalize => on_value("normalize"),
            Builtin::Rotate => on_value("rotate"),
            Builtin::AngleTo => on_value("angle_to"),
            Builtin::Array => {
                let ty = self.ty(&whole.ty);
                self.fallible(in_world(quote!(<#ty>::filled)), line)
            }
            Builtin::Contains if is_text => searching("contains_text"),
            Builtin::Contains => searching("try_contains"),
            Builtin::IndexOf => searching("index_of"),
            Builtin::Split => searching("split_by"),
            Builtin::Has => searching("has"),
            Builtin::Get => searching("get_or"),
            Builtin::Slice => walking("slice"),
            Builtin::Keys => walking("try_keys"),
            Builtin::Values => walking("try_values"),
            Builtin::Frame => quote!(cx.frame()),
            Builtin::Region => quote!(cx.region()),
            Builtin::Alive | Builtin::Here => in_world(quote!(rt::alive)),
            Builtin::Rand if is_int => self.fallible(in_world(quote!(rt::rand_int)), line),
            Builtin::Rand => self.fallible(in_world(quote!(rt::rand_float)), line),
            Builtin::Send => self.fallible(in_world(quote!(rt::send)), line),
            Builtin::Watch => {
                let watched = self.value(&operands[0]);
                self.fallible(quote!(rt::watch(#watched, previous, cx)), line)
            }
            Builtin::Print => {
                let values = operands.iter().map(|value| self.reference(value));
                self.fallible(quote!(rt::print(&[#(#values),*], cx)), line)
            }
            Builtin::ClientName => {
                let client = self.reference(&operands[0]);
                self.fallible(quote!(rt::client_name(#client)), line)
            }
            Builtin::Rgb => call(quote!(rt::color::rgb)),
            Builtin::Hsv => call(quote!(rt::color::hsv)),
            Builtin::Fade => call(quote!(rt::color::fade)),
            Builtin::Draw(function) => self.draw_function(function, operands, line),
            Builtin::Player(function) => match function {
                PlayerFunction::Control => in_world(quote!(rt::players::control)),
                PlayerFunction::Release => in_world(quote!(rt::players::release)),
                PlayerFunction::Show => in_world(quote!(rt::players::show)),
                PlayerFunction::Hide => in_world(quote!(rt::players::hide)),
                PlayerFunction::View => self.fallible(in_world(quote!(rt::players::view)), line),
                PlayerFunction::ViewAll => in_world(quote!(rt::players::view_all)),
                PlayerFunction::Kick => in_world(quote!(rt::players::kick)),
                PlayerFunction::Join => in_world(quote!(rt::players::join)),
                PlayerFunction::Submit => in_world(quote!(rt::players::submit)),
                PlayerFunction::Leave => in_world(quote!(rt::players::leave)),
                PlayerFunction::Transfer => in_world(quote!(rt::players::transfer)),
            },
        }
    }

    pub fn change(&self, change: Change, operands: &[Expr], line: u32) -> TokenStream {
        let (place, arguments) = (&operands[0], &operands[1..]);
        let receiver = || self.changing(place).receiver();
        let with_values = |name: &str| self.charged(receiver(), name, self.all_typed(arguments), line);
        match change {
            Change::Push => with_values("try_push"),
            Change::Insert => with_values("try_insert"),
            Change::RemoveAt => with_values("remove_at"),
            Change::Sort => with_values("try_sort"),
            Change::Reverse => with_values("try_reverse"),
            Change::Remove => self.charged(receiver(), "try_remove", vec![self.detached(&arguments[0])], line),
            Change::Pop => self.fallible(method(receiver(), "try_pop", &[]), line),
            Change::Clear => method(receiver(), "clear", &[]),
            Change::Shuffle => {
                let array = self.lent(place);
                self.fallible(quote!(rt::shuffle(#array, cx)), line)
            }
        }
    }

    /// The operations that lowering adds.
    pub fn runtime_operation(&self, op: &Op, operands: &[Expr], line: u32) -> TokenStream {
        let changing = || self.changing(&operands[0]).receiver();
        let receiver = || self.receiver(&operands[0]);
        match op {
            Op::Set => self.charged(changing(), "set", self.all_typed(&operands[1..]), line),
            Op::Append => self.charged(changing(), "try_append", vec![self.detached(&operands[1])], line),
            Op::ContinueLiteral => {
                let elements = self.all_typed(&operands[1..]);
                self.charged(changing(), "continue_literal", vec![quote!([#(#elements),*])], line)
            }
            Op::FirstKey => {
                let map = self.reference(&operands[0]);
                quote!(rt::first_key(#map))
            }
            Op::TakeFirst => {
                let map = self.lent(&operands[0]);
                quote!(rt::take_first(#map))
            }
            Op::Step => self.fallible(quote!(cx.step()), line),
            Op::Emit => {
                let event = self.value(&operands[0]);
                match operands.get(1).map(|to| self.value(to)) {
                    Some(to) => quote!(rt::players::emit_to(#event, #to, cx)),
                    None => quote!(rt::emit(#event, cx)),
                }
            }
            Op::Sleep => self.fallible(method(quote!(cx), "sleep", &self.all_typed(operands)), line),
            Op::Wait(list) => {
                let heed = list.map(number).map_or(quote!(rt::Heed::ANYTHING), |list| quote!(rt::Heed::list(#list)));
                let timeout = self.all_typed(operands).pop().map_or(quote!(None), |frames| quote!(Some(#frames)));
                quote!(cx.wait(#heed, #timeout))
            }
            Op::Receive(messages) => {
                let messages = messages.iter().map(|&message| self.record(message));
                quote!(cx.receive(&[#(#messages::NUMBER),*]))
            }
            Op::Holds(record) | Op::Open(record) => {
                let (holder, ty) = (receiver(), self.record(*record));
                if let Op::Holds(_) = op { quote!(#holder.is::<#ty>()) } else { quote!(#holder.open::<#ty>()) }
            }
            Op::CaughtAny => method(receiver(), "is_any", &[]),
            Op::CaughtFatal => method(receiver(), "is_fatal", &[]),
            // The trap has noted its line in this function already.
            Op::PassOn => self.propagated(method(receiver(), "pass_on", &[])),
            _ => unreachable!("{op:?} has an emitter of its own"),
        }
    }

    /// Calls a method that counts steps or checks a size.
    fn charged(&self, receiver: TokenStream, name: &str, mut arguments: Vec<TokenStream>, line: u32) -> TokenStream {
        arguments.push(quote!(cx));
        self.fallible(method(receiver, name, &arguments), line)
    }

    /// A reference to a copy, since the value may be a part of what is being changed.
    fn detached(&self, argument: &Expr) -> TokenStream {
        let value = self.typed(argument);
        if is_plain(&argument.ty) { quote!(&{ #value }) } else { quote!(&#value) }
    }
}
