//! How a viewer draws the objects of a class.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Emitter;
use super::comments::blank_line;
use super::functions::{FunctionEmitter, context_parameters};
use crate::lower::fields_behind;
use crate::lower::ir::Expr;
use crate::program::{ClassId, DrawFunction, FunctionId, Implementation, InterfaceId, Method, Type};

impl Emitter<'_> {
    /// The part of `impl rt::Class` that draws, if the class is drawn.
    pub(super) fn drawing(&self, id: ClassId) -> Option<TokenStream> {
        let body = self.program.classes[id].draw.map(|block| self.draw_block(block)).or_else(|| self.marker(id))?;
        let (blank, context) = (blank_line(), context_parameters());
        Some(quote! {
            #blank
            const IS_DRAWN: bool = true;

            #blank
            fn draw(&self, #context) -> rt::Result {
                #body
            }
        })
    }

    fn draw_block(&self, block: FunctionId) -> TokenStream {
        let (name, previous) = (&self.names.functions[block], self.effects.uses_previous(block));
        let previous = previous.then(|| quote!(cx.running(),));
        quote!(self.#name(#previous globals, cx, depth))
    }

    fn marker(&self, id: ClassId) -> Option<TokenStream> {
        let (at, radius) = self.program.classes[id].marker()?;
        let fields = &self.names.classes[id].fields;
        let (at, radius) = (&fields[at], radius.map(|place| &fields[place]));
        let radius = radius.map_or(quote!(None), |radius| quote!(Some(self.#radius)));
        Some(quote! {
            rt::draw::marker(self.#at, #radius, cx);
            Ok(())
        })
    }
}

impl FunctionEmitter<'_> {
    pub(super) fn draw_function(&self, function: DrawFunction, operands: &[Expr], line: u32) -> TokenStream {
        use DrawFunction::*;
        let (name, optional) = match function {
            Circle => ("circle", Some(3)),
            Rect => ("rect", Some(3)),
            Line => ("line", Some(3)),
            Polygon => ("polygon", Some(2)),
            Text => ("text", Some(4)),
            Layer => ("layer", None),
            Screen => ("screen", None),
            Camera => ("camera", None),
            Background => ("background", None),
            Viewer => ("viewer", None),
            Controlled => ("controlled", Some(0)),
            Visible => ("visible", None),
        };
        let (name, mut arguments) = (format_ident!("{name}"), self.all_typed(operands));
        if let Some(place) = optional {
            let last = arguments.split_off(place).pop();
            arguments.push(last.map_or(quote!(None), |value| quote!(Some(#value))));
        }
        let call = quote!(rt::draw::#name(#(#arguments,)* cx));
        if matches!(function, Circle | Rect | Line | Polygon | Text | Camera) {
            self.fallible(call, line)
        } else {
            call
        }
    }

    /// The reference through which a field is read.
    pub(super) fn target_of_read(&self, target: &Expr, field: usize, line: u32) -> TokenStream {
        self.guarded(target, line, || match target.ty {
            Type::Class(class) => vec![(class, field)],
            Type::Interface(id) => {
                self.implementations(id).filter_map(|(class, it)| Some((class, it.fields[field]?))).collect()
            }
            _ => unreachable!("only classes and interfaces have fields to read"),
        })
    }

    /// The reference through which a method is called.
    pub(super) fn target_of_call(&self, target: &Expr, method: Method, line: u32) -> TokenStream {
        self.guarded(target, line, || {
            let methods = match method {
                Method::Class(method) => vec![method],
                Method::Interface(id, place) => {
                    self.implementations(id).filter_map(|(_, it)| it.methods[place]).collect()
                }
            };
            let own_fields = |method: FunctionId| {
                let fields = fields_behind(self.program, &self.lowered.exposed, method).into_iter();
                fields.filter(move |&(class, _)| self.program.functions[method].class == Some(class))
            };
            methods.into_iter().flat_map(own_fields).collect()
        })
    }

    /// A ghost has blanks for the fields that are not shared, and drawing must not take those for values.
    fn guarded(&self, target: &Expr, line: u32, fields: impl FnOnce() -> Vec<(ClassId, usize)>) -> TokenStream {
        let target = self.value(target);
        if self.is_drawing && !fields().iter().all(|field| self.lowered.shared.contains(field)) {
            return self.fallible(quote!(rt::draw::held(#target, cx)), line);
        }
        target
    }

    fn implementations(&self, id: InterfaceId) -> impl Iterator<Item = (ClassId, &Implementation)> {
        self.lowered.exposed.implementations(self.program, id)
    }
}
