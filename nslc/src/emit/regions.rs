//! `migrate`, `await` and `transient`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::comments::blank_line;
use super::functions::{FunctionEmitter, context_parameters};
use crate::lower::ir::{Expr, Op, is_plain};
use crate::program::{ClassId, Method, Name, Origin, Type};

impl FunctionEmitter<'_> {
    pub fn region_operation(&self, op: &Op, operands: &[Expr], line: u32) -> TokenStream {
        let call = match op {
            Op::Migrate => {
                let region = self.typed(&operands[0]);
                let companions = operands.get(1).map_or(quote!(Array::default()), |list| self.typed(list));
                quote!(rt::migrate(#region, #companions, cx))
            }
            Op::Ask(method) => {
                let (target, name) = (self.typed(&operands[0]), self.question_name(*method));
                let arguments = operands[1..].iter().map(|argument| self.reference(argument));
                quote!(rt::ask(#target, #name, &[#(#arguments),*], globals, cx))
            }
            Op::Answer(ty) => {
                let ty = self.ty(ty);
                quote!(rt::answer::<#ty>(cx))
            }
            _ => unreachable!("{op:?} does not concern regions"),
        };
        self.fallible(call, line)
    }
}

impl Emitter<'_> {
    /// A question that is on its way is stored under this, so it follows from the source alone.
    fn question_name(&self, method: Method) -> String {
        let (owner, method): (&Name, &Name) = match method {
            Method::Class(id) => {
                let function = &self.program.functions[id];
                (&self.program.classes[function.class.expect("a method has a class")].name, &function.name)
            }
            Method::Interface(id, place) => {
                (&self.program.interfaces[id].name, &self.program.interfaces[id].methods[place].name)
            }
        };
        let module = if owner.origin == Origin::Standard { "std." } else { "" };
        format!("{module}{}.{}", owner.text, method.text)
    }

    /// The method of the globals that calls each awaited method.
    pub fn answers(&self) -> Option<TokenStream> {
        let (blank, arms) = (blank_line(), self.lowered.exposed.awaited.iter().map(|&method| self.answer(method)));
        (!self.lowered.exposed.awaited.is_empty()).then(|| {
            quote! {
                #blank
                fn answer(&self, method: &str, target: Ref, asked: &mut rt::Asked<'_>, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<()> {
                    let globals = self;
                    match method { #(#arms)* _ => {} }
                    Ok(())
                }
            }
        })
    }

    fn answer(&self, method: Method) -> TokenStream {
        let (callee, previous, parameters): (_, _, Vec<&Type>) = match method {
            Method::Class(id) => {
                let (function, name) = (&self.program.functions[id], &self.names.functions[id]);
                let table = &self.names.classes[function.class.expect("a method has a class")].table;
                let previous = self.effects.uses_previous(id).then(|| quote!(target,));
                let parameters = function.parameters.iter().map(|&parameter| &function.locals[parameter].ty);
                (quote!(globals.#table.read(&target, cx)?.#name), (None, previous), parameters.collect())
            }
            Method::Interface(id, place) => {
                let (interface, name) = (&self.names.interfaces[id].name, &self.names.interfaces[id].methods[place]);
                let parameters = self.program.interfaces[id].methods[place].parameters.iter().map(|it| &it.ty);
                (quote!(#interface::#name), (Some(quote!(target,)), None), parameters.collect())
            }
        };
        let names: Vec<Ident> = (1..=parameters.len()).map(|at| format_ident!("argument{at}")).collect();
        let types = parameters.iter().map(|ty| self.ty(ty));
        let arguments =
            names.iter().zip(&parameters).map(|(name, ty)| if is_plain(ty) { quote!(#name) } else { quote!(&#name) });
        let (name, (first, last)) = (self.question_name(method), previous);
        quote! {
            #name => {
                #(let #names: #types = asked.argument();)*
                asked.reply(&#callee(#first #(#arguments,)* #last globals, cx, depth)?);
            }
        }
    }

    pub fn reset_transients(&self, id: ClassId) -> Option<TokenStream> {
        let code = self.code(self.lowered.transients.get(id)?);
        let (blank, context, here, body) = (blank_line(), context_parameters(), code.here(), code.body());
        Some(quote!(#blank fn reset_transients(&mut self, #context) -> rt::Result<()> { #here #body }))
    }
}
