//! Expressions: variables, places, operators and constructors.

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};

use super::functions::FunctionEmitter;
use super::types::number;
use crate::lower::ir::{Expr, ExprKind, Holds, Literal, Op, is_plain};
use crate::program::{BinaryOp, Conversion, Type, UnaryOp};

/// What a piece of Rust gives, so that its user copies or borrows no more than it must.
pub(super) enum Form {
    Value(TokenStream),
    Place(TokenStream),
    /// A `&T`.
    Shared(TokenStream),
    /// A `&mut T`.
    Exclusive(TokenStream),
}

/// Keeps an operand together. The pretty-printer adds parentheses where they are needed.
pub(super) fn grouped(tokens: TokenStream) -> TokenStream {
    let group = Group::new(Delimiter::None, tokens);
    quote!(#group)
}

/// Drops the marks of [`grouped`] once they have shaped the tree. Left in, they hide an operand from the
/// pretty-printer, which then omits the parentheses in `!(a || b) && c`.
pub(super) struct Ungroup;

impl VisitMut for Ungroup {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        while let syn::Expr::Group(group) = expr {
            *expr = std::mem::replace(&mut group.expr, syn::Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

impl Form {
    /// For a field access or a method call, which look through references.
    pub fn receiver(self) -> TokenStream {
        let (Form::Value(tokens) | Form::Place(tokens) | Form::Shared(tokens) | Form::Exclusive(tokens)) = self;
        grouped(tokens)
    }

    pub fn place(self) -> TokenStream {
        let is_pointer = matches!(self, Form::Shared(_) | Form::Exclusive(_));
        let tokens = self.receiver();
        if is_pointer { grouped(quote!(*#tokens)) } else { tokens }
    }
}

impl FunctionEmitter<'_> {
    pub fn value(&self, expr: &Expr) -> TokenStream {
        match self.form(expr) {
            form @ Form::Value(_) => form.receiver(),
            form if is_plain(&expr.ty) => form.place(),
            form => {
                let original = form.receiver();
                grouped(quote!(#original.clone()))
            }
        }
    }

    /// A value where Rust knows what type to expect, so that a literal needs no suffix.
    pub fn typed(&self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Literal(literal) => grouped(self.literal(literal)),
            _ => self.value(expr),
        }
    }

    pub fn all_typed(&self, exprs: &[Expr]) -> Vec<TokenStream> {
        exprs.iter().map(|expr| self.typed(expr)).collect()
    }

    pub fn receiver(&self, expr: &Expr) -> TokenStream {
        self.form(expr).receiver()
    }

    pub fn reference(&self, expr: &Expr) -> TokenStream {
        match self.form(expr) {
            form @ Form::Shared(_) => form.receiver(),
            form => {
                let place = form.place();
                grouped(quote!(&#place))
            }
        }
    }

    /// A place that is about to be changed.
    pub fn changing(&self, place: &Expr) -> Form {
        match &place.kind {
            ExprKind::Apply(Op::Part(part), operands) => {
                self.part(self.changing(&operands[0]).receiver(), &operands[0].ty, *part)
            }
            ExprKind::Apply(Op::Index, operands) => {
                let collection = self.changing(&operands[0]).receiver();
                let index = self.index(operands);
                Form::Exclusive(self.fallible(quote!(#collection.try_get_mut(#index)), place.line))
            }
            _ => self.form(place),
        }
    }

    pub fn lent(&self, place: &Expr) -> TokenStream {
        match self.changing(place) {
            form @ Form::Exclusive(_) => form.receiver(),
            form => {
                let place = form.place();
                quote!(&mut #place)
            }
        }
    }

    pub fn form(&self, expr: &Expr) -> Form {
        Form::Value(match &expr.kind {
            ExprKind::Literal(Literal::Int(value)) => {
                let value = proc_macro2::Literal::i64_suffixed(*value);
                quote!(#value)
            }
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Blank => self.blank(&expr.ty),
            ExprKind::Initial(record) => {
                let record = self.record(*record);
                quote!(#record::initial(globals))
            }
            ExprKind::Var(var) => {
                let name = &self.locals.vars[*var];
                return match self.code.vars[*var].holds {
                    Holds::Borrowed => Form::Shared(quote!(#name)),
                    Holds::Inout => Form::Exclusive(quote!(#name)),
                    Holds::Value | Holds::Mail | Holds::Caught => Form::Place(quote!(#name)),
                };
            }
            ExprKind::Take(var) => {
                let name = &self.locals.vars[*var];
                let stays_declared = self.code.vars[*var].hoisted && !is_plain(&expr.ty);
                if stays_declared { quote!(rt::take(&mut #name)) } else { quote!(#name) }
            }
            ExprKind::OwnField(field) => {
                let field = &self.names.classes[self.code.class.expect("only a class has fields")].fields[*field];
                return Form::Place(quote!(self.#field));
            }
            ExprKind::Constant(constant) => {
                let name = &self.names.constants[constant];
                if !self.lowered.folded.contains_key(constant) {
                    return Form::Place(quote!(globals.#name));
                }
                quote!(Globals::#name)
            }
            ExprKind::Previous => quote!(previous),
            ExprKind::With(bindings, result) => {
                let bindings = bindings.iter().map(|(var, value)| self.declaration(*var, self.typed(value)));
                let result = self.value(result);
                quote!({ #(#bindings)* #result })
            }
            ExprKind::Apply(op, operands) => return self.operation(op, operands, expr),
        })
    }

    fn operation(&self, op: &Op, operands: &[Expr], whole: &Expr) -> Form {
        let line = whole.line;
        let (value, receiver) = (|at: usize| self.value(&operands[at]), |at: usize| self.receiver(&operands[at]));
        Form::Value(match op {
            Op::Part(part) => return self.part(receiver(0), &operands[0].ty, *part),
            Op::Index => {
                let (collection, index) = (receiver(0), self.index(operands));
                return Form::Shared(self.fallible(quote!(#collection.try_get(#index)), line));
            }
            Op::ReadField(field) => return self.read_field(&operands[0], *field, line),
            Op::Array => {
                let (ty, elements) = (self.ty(&whole.ty), self.all_typed(operands));
                self.fallible(quote!(<#ty>::literal([#(#elements),*], cx)), line)
            }
            Op::Record(record) => {
                let (fields, values) = (&self.names.records[*record].parts, self.all_typed(operands));
                let record = self.record(*record);
                quote!(#record { #(#fields: #values),* })
            }
            Op::Vector => {
                let (ty, components) = (self.ty(&whole.ty), self.all_typed(operands));
                quote!(#ty::new(#(#components),*))
            }
            Op::Unary(operator) => self.unary(*operator, &operands[0]),
            Op::Binary(operator) => self.binary(*operator, &operands[0], &operands[1], line),
            Op::Square => method(value(0), "squared", &[]),
            Op::LengthUpTo => method(value(0), "length_up_to", &[value(1)]),
            Op::SquareUpTo => method(value(0), "square_up_to", &[value(1)]),
            Op::And => infix(value(0), quote!(&&), value(1)),
            Op::Or => infix(value(0), quote!(||), value(1)),
            Op::Conditional => {
                let (condition, yes, no) = (value(0), value(1), self.typed(&operands[2]));
                quote!(if #condition { #yes } else { #no })
            }
            Op::Convert(conversion) => self.convert(*conversion, &operands[0], line),
            Op::Is(ty) => match self.classes_of(ty) {
                Some(classes) => method(value(0), "is", &[classes]),
                None => infix(value(0), quote!(!=), quote!(Ref::NULL)),
            },
            Op::As(ty) => self.classes_of(ty).map_or_else(|| value(0), |to| method(value(0), "cast", &[to])),
            Op::Copy => value(0),
            Op::Lend => self.lent(&operands[0]),
            Op::Resuming(first, last) => resuming(*first, *last),
            Op::Builtin(builtin) => self.builtin(*builtin, operands, whole),
            Op::Change(change) => self.change(*change, operands, line),
            Op::Call(_) | Op::CallSuspending(..) | Op::CallThrough(_) | Op::New(_) => self.call(op, operands, line),
            Op::Migrate | Op::Ask(_) | Op::Answer(_) => self.region_operation(op, operands, line),
            _ => self.runtime_operation(op, operands, line),
        })
    }

    fn part(&self, whole: TokenStream, ty: &Type, part: usize) -> Form {
        let part = match ty {
            Type::Record(record) => self.names.records[*record].parts[part].clone(),
            _ => format_ident!("{}", ["x", "y", "z"][part]),
        };
        Form::Place(quote!(#whole.#part))
    }

    /// The arguments of `try_get` and `try_get_mut`, given the collection and the index.
    fn index(&self, operands: &[Expr]) -> TokenStream {
        if let Type::Map(..) = operands[0].ty {
            let key = self.reference(&operands[1]);
            return quote!(#key, cx);
        }
        self.typed(&operands[1])
    }

    fn unary(&self, operator: UnaryOp, operand: &Expr) -> TokenStream {
        let value = self.value(operand);
        match operator {
            UnaryOp::Negate if operand.ty == Type::Int => quote!(#value.wrapping_neg()),
            UnaryOp::Negate => quote!(-#value),
            UnaryOp::Not | UnaryOp::Complement => quote!(!#value),
        }
    }

    fn binary(&self, operator: BinaryOp, left: &Expr, right: &Expr, line: u32) -> TokenStream {
        let sign = match operator {
            BinaryOp::Add => quote!(+),
            BinaryOp::Subtract => quote!(-),
            BinaryOp::Multiply => quote!(*),
            BinaryOp::BitAnd => quote!(&),
            BinaryOp::BitXor => quote!(^),
            BinaryOp::BitOr => quote!(|),
            BinaryOp::Equal => quote!(==),
            BinaryOp::NotEqual => quote!(!=),
            BinaryOp::Less => quote!(<),
            BinaryOp::LessOrEqual => quote!(<=),
            BinaryOp::Greater => quote!(>),
            BinaryOp::GreaterOrEqual => quote!(>=),
            _ => quote!(),
        };
        if !is_plain(&left.ty) {
            return self.deep_binary(operator, sign, [left, right], line);
        }
        let on_ints = |name: &str| {
            let (name, left, right) = (format_ident!("{name}"), self.typed(left), self.typed(right));
            quote!(rt::int::#name(#left, #right))
        };
        let with = |name: &str| method(self.value(left), name, &[self.typed(right)]);
        match (operator, left.ty == Type::Int) {
            (BinaryOp::Add, true) => with("wrapping_add"),
            (BinaryOp::Subtract, true) => with("wrapping_sub"),
            (BinaryOp::Multiply, true) => with("wrapping_mul"),
            (BinaryOp::Divide, true) => self.fallible(on_ints("div"), line),
            (BinaryOp::Remainder, true) => self.fallible(on_ints("rem"), line),
            (BinaryOp::Divide, false) => self.fallible(with("divide"), line),
            (BinaryOp::Remainder, false) => self.fallible(with("remainder"), line),
            (BinaryOp::ShiftLeft, _) => on_ints("shl"),
            (BinaryOp::ShiftRight, _) => on_ints("shr"),
            (BinaryOp::ShiftRightUnsigned, _) => on_ints("ushr"),
            // Other crates add their own comparisons to `i64`, so a large literal needs its suffix.
            _ => match right.kind {
                ExprKind::Literal(Literal::Int(small)) if i32::try_from(small).is_ok() => {
                    infix(self.value(left), sign, self.typed(right))
                }
                _ => infix(self.value(left), sign, self.value(right)),
            },
        }
    }

    /// Joins or compares values that may be long, at a cost in steps.
    fn deep_binary(&self, operator: BinaryOp, sign: TokenStream, [left, right]: [&Expr; 2], line: u32) -> TokenStream {
        let right = self.reference(right);
        if operator == BinaryOp::Add {
            return self.fallible(method(self.value(left), "try_concat", &[right, quote!(cx)]), line);
        }
        let left = self.reference(left);
        let equal = self.fallible(quote!(rt::equal(#left, #right, cx)), line);
        match operator {
            BinaryOp::Equal => equal,
            BinaryOp::NotEqual => quote!(!#equal),
            _ => infix(self.fallible(quote!(rt::compare(#left, #right, cx)), line), sign, quote!(rt::Ordering::Equal)),
        }
    }

    fn convert(&self, conversion: Conversion, operand: &Expr, line: u32) -> TokenStream {
        if conversion == Conversion::ToString {
            let operand = self.reference(operand);
            return self.fallible(quote!(rt::text(&[#operand], cx)), line);
        }
        let value = self.value(operand);
        match conversion {
            Conversion::IntToFloat => quote!(Float::from_int(#value)),
            Conversion::FloatToInt => quote!(#value.to_int()),
            Conversion::EnumToInt => quote!(#value as i64),
            Conversion::ToString | Conversion::Widen => value,
        }
    }
}

pub(super) fn method(receiver: TokenStream, name: &str, arguments: &[TokenStream]) -> TokenStream {
    let name = format_ident!("{name}");
    quote!(#receiver.#name(#(#arguments),*))
}

fn infix(left: TokenStream, sign: TokenStream, right: TokenStream) -> TokenStream {
    quote!(#left #sign #right)
}

fn resuming(first: u32, last: u32) -> TokenStream {
    let (from, to) = (number(first), number(last));
    match first {
        _ if first == last => quote!(resume == #to),
        0 => quote!(resume <= #to),
        _ => quote!((#from..=#to).contains(&resume)),
    }
}
