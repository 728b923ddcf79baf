//! What all objects share: the constants, and a table of views for each class.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::comments::blank_line;
use super::functions::context_parameters;
use crate::effects::Precomputed;
use crate::lower::ir::Code;

impl Emitter<'_> {
    pub fn globals(&self) -> TokenStream {
        let computed = &self.lowered.computed;
        let names = computed.iter().map(|(constant, _)| &self.names.constants[constant]);
        let types = computed.iter().map(|(_, code)| self.ty(&code.result));
        let (tables, classes): (Vec<_>, Vec<_>) = self.names.classes.values().map(|it| (&it.table, &it.name)).unzip();
        let folded = self.effects.constant_order().iter().filter_map(|&constant| self.folded(constant));
        let functions = computed.iter().map(|(constant, code)| self.constant_function(*constant, code));
        let stores = computed.iter().map(|&(constant, _)| self.store_constant(constant));
        let fps = Precomputed::Constant(self.program.fps);
        let (name, is_folded) = (&self.names.constants[&fps], self.lowered.folded.contains_key(&fps));
        let fps = if is_folded { quote!(Self::#name) } else { quote!(self.#name) };
        let (roots, answers) = (self.code(&self.lowered.roots), self.answers());
        let (here, roots, blank) = (roots.here(), roots.body(), blank_line());
        quote! {
            #blank
            /// The params and constants, and every object as it was at the end of the last frame.
            #[derive(Default)]
            pub struct Globals { #(pub #names: #types,)* #(#tables: rt::Table<#classes>,)* }

            #blank
            impl Globals { #(#folded)* #(#functions)* }

            #blank
            impl rt::Globals for Globals {
                fn compute(&mut self, settings: &rt::Settings, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<()> {
                    #(#stores)*
                    Ok(())
                }

                #blank
                fn populate(&self, cx: &mut Cx<'_>, depth: Depth) -> rt::Result<()> {
                    #here
                    let globals = self;
                    #roots
                }

                #blank
                fn fps(&self) -> i64 {
                    #fps
                }

                #answers
            }
        }
    }

    fn folded(&self, constant: Precomputed) -> Option<TokenStream> {
        let value = self.literal(self.lowered.folded.get(&constant)?);
        let (heading, name) = (self.heading(constant.names(self.program).1), &self.names.constants[&constant]);
        let ty = self.ty(&constant.value(self.program).ty);
        Some(quote!(#heading pub const #name: #ty = #value;))
    }

    fn constant_function(&self, constant: Precomputed, code: &Code) -> TokenStream {
        let (heading, name) = (self.heading(constant.names(self.program).1), &self.names.constants[&constant]);
        let (ty, context, code) = (self.ty(&code.result), context_parameters(), self.code(code));
        let (here, body) = (code.here(), code.body());
        quote!(#heading fn #name(#context) -> rt::Result<#ty> { #here #body })
    }

    fn store_constant(&self, constant: Precomputed) -> TokenStream {
        let name = &self.names.constants[&constant];
        let value = quote!(Self::#name(self, cx, depth)?);
        match constant {
            Precomputed::Constant(id) if self.program.constants[id].is_param => {
                let text = &self.program.constants[id].name.text;
                quote!(self.#name = match settings.param(#text) { Some(value) => value, None => #value };)
            }
            _ => quote!(self.#name = #value;),
        }
    }
}
