//! Calls, `new`, and reads through references.

use proc_macro2::TokenStream;
use quote::quote;

use super::exprs::Form;
use super::functions::FunctionEmitter;
use crate::lower::ir::{Expr, ExprKind, Op, is_plain};
use crate::program::{ClassId, FunctionId, Method, Type};

impl FunctionEmitter<'_> {
    pub fn call(&self, op: &Op, operands: &[Expr], line: u32) -> TokenStream {
        let call = match *op {
            Op::CallSuspending(callee, point) => return self.suspending_call(callee, point, operands, line),
            Op::Call(callee) => self.own_call(callee, self.arguments(operands)),
            Op::New(class) => {
                let (class, arguments) = (&self.names.classes[class].name, self.arguments(operands));
                quote!(#class::new(#(#arguments,)* globals, cx, depth))
            }
            Op::CallThrough(Method::Class(callee)) => {
                let class = self.program.functions[callee].class.expect("a method has a class");
                let (name, arguments) = (&self.names.functions[callee], self.arguments(&operands[1..]));
                let view = self.view(class, self.target_of_call(&operands[0], Method::Class(callee), line), line);
                let target = self.value(&operands[0]);
                let previous = self.effects.uses_previous(callee).then(|| quote!(#target,));
                quote!(#view.#name(#(#arguments,)* #previous globals, cx, depth))
            }
            Op::CallThrough(Method::Interface(interface, method)) => {
                let (names, arguments) = (&self.names.interfaces[interface], self.arguments(&operands[1..]));
                let target = self.target_of_call(&operands[0], Method::Interface(interface, method), line);
                let (interface, method) = (&names.name, &names.methods[method]);
                quote!(#interface::#method(#target, #(#arguments,)* globals, cx, depth))
            }
            _ => unreachable!("{op:?} is not a call"),
        };
        self.fallible(call, line)
    }

    /// Calls a free function, or a method of the same object.
    pub fn own_call(&self, callee: FunctionId, arguments: Vec<TokenStream>) -> TokenStream {
        let name = &self.names.functions[callee];
        let receiver = self.program.functions[callee].class.map(|_| quote!(self.));
        let previous = self.effects.uses_previous(callee).then(|| quote!(previous,));
        quote!(#receiver #name(#(#arguments,)* #previous globals, cx, depth))
    }

    fn arguments(&self, operands: &[Expr]) -> Vec<TokenStream> {
        let argument = |operand: &Expr| {
            if is_plain(&operand.ty) || is_lent(operand) { self.typed(operand) } else { self.reference(operand) }
        };
        operands.iter().map(argument).collect()
    }

    pub fn read_field(&self, target: &Expr, field: usize, line: u32) -> Form {
        let reference = self.target_of_read(target, field, line);
        match target.ty {
            Type::Class(class) => {
                let (view, field) = (self.view(class, reference, line), &self.names.classes[class].fields[field]);
                Form::Place(quote!(#view.#field))
            }
            Type::Interface(interface) => {
                let names = &self.names.interfaces[interface];
                let (interface, field) = (&names.name, &names.fields[field]);
                Form::Shared(self.fallible(quote!(#interface::#field(#reference, globals, cx)), line))
            }
            _ => unreachable!("only classes and interfaces have fields to read"),
        }
    }

    /// An object as it was at the end of the last frame.
    fn view(&self, class: ClassId, target: TokenStream, line: u32) -> TokenStream {
        let table = &self.names.classes[class].table;
        self.fallible(quote!(globals.#table.read(&#target, cx)), line)
    }
}

pub(super) fn is_lent(operand: &Expr) -> bool {
    matches!(operand.kind, ExprKind::Apply(Op::Lend, _))
}
