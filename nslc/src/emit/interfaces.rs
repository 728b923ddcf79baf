//! Interfaces. A reference knows its class, so each use of a member is a `match` on that.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::comments::{blank_line, docs};
use super::functions::context_parameters;
use crate::lower::ir::is_plain;
use crate::program::{ClassId, Implementation, InterfaceId, LocalKind};

impl Emitter<'_> {
    pub fn interface(&self, id: InterfaceId) -> TokenStream {
        let (interface, names, exposed) =
            (&self.program.interfaces[id], &self.names.interfaces[id], &self.lowered.exposed);
        let (heading, name, reference) = (self.heading(&interface.name), &names.name, &names.reference);
        let classes = self.implementers(id).map(|(class, _)| &self.names.classes[class].name);
        let fields = (0..interface.fields.len()).filter(|&field| exposed.interface_fields.contains(&(id, field)));
        let methods = (0..interface.methods.len()).filter(|&method| exposed.interface_methods.contains(&(id, method)));
        let (fields, methods) = (fields.map(|at| self.field_reader(id, at)), methods.map(|at| self.dispatcher(id, at)));
        let blank = blank_line();
        quote! {
            #heading
            pub enum #name {}
            pub type #reference = Ref;

            #blank
            impl #name {
                pub const CLASSES: &'static [u16] = &[#(#classes::CLASS),*];
                #(#fields)*
                #(#methods)*
            }
        }
    }

    fn implementers(&self, id: InterfaceId) -> impl Iterator<Item = (ClassId, &Implementation)> {
        let implementers = self.lowered.exposed.implementers[id].iter();
        implementers.map(|&(class, place)| (class, &self.program.classes[class].implements[place]))
    }

    fn field_reader(&self, id: InterfaceId, member: usize) -> TokenStream {
        let (field, name) = (&self.program.interfaces[id].fields[member], &self.names.interfaces[id].fields[member]);
        let arms = self.implementers(id).map(|(class, implementation)| {
            let names = &self.names.classes[class];
            let field = &names.fields[implementation.fields[member].expect("the program has no errors")];
            let (class, table) = (&names.name, &names.table);
            quote!(#class::CLASS => Ok(&globals.#table.read(&target, cx)?.#field),)
        });
        let (blank, docs, ty) = (blank_line(), docs(&field.name), self.ty(&field.ty));
        quote! {
            #blank #docs
            #[inline]
            fn #name<'a, 'frame: 'a>(target: Ref, globals: &'a Globals, cx: &mut Cx<'frame>) -> rt::Read<&'a #ty> {
                match target.class() {
                    #(#arms)*
                    _ => Err(rt::Raised::absent(target)),
                }
            }
        }
    }

    fn dispatcher(&self, id: InterfaceId, member: usize) -> TokenStream {
        let (method, name) = (&self.program.interfaces[id].methods[member], &self.names.interfaces[id].methods[member]);
        let arguments: Vec<Ident> = (1..=method.parameters.len()).map(|at| format_ident!("argument{at}")).collect();
        let types = method.parameters.iter().map(|parameter| {
            let ty = self.ty(&parameter.ty);
            match parameter.kind {
                LocalKind::InoutParameter => quote!(&mut #ty),
                _ if is_plain(&parameter.ty) => ty,
                _ => quote!(&#ty),
            }
        });
        let arms = self.implementers(id).map(|(class, implementation)| {
            let callee = implementation.methods[member].expect("the program has no errors");
            let (names, method) = (&self.names.classes[class], &self.names.functions[callee]);
            let (class, table) = (&names.name, &names.table);
            let previous = self.effects.uses_previous(callee).then(|| quote!(target,));
            quote!(#class::CLASS => globals.#table.read(&target, cx)?.#method(#(#arguments,)* #previous globals, cx, depth),)
        });
        let (blank, docs, result, context) =
            (blank_line(), docs(&method.name), self.ty(&method.result), context_parameters());
        quote! {
            #blank #docs
            fn #name(target: Ref, #(#arguments: #types,)* #context) -> rt::Result<#result> {
                match target.class() {
                    #(#arms)*
                    _ => Err(rt::Raised::absent(target).into()),
                }
            }
        }
    }
}
