//! The types through which a game reads objects.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::comments::{blank_line, doc};
use super::host::{described, is_internal};
use crate::lower::ir::is_plain;
use crate::program::{ClassId, FunctionId, LocalKind, Name, Origin, Type};

impl Emitter<'_> {
    pub fn host_class(&self, id: ClassId, object: &Ident, script: &Ident) -> TokenStream {
        let (class, names) = (&self.program.classes[id], &self.names.classes[id]);
        let (name, blank) = (&names.name, blank_line());
        let offered = |name: &Name, public| name.origin != Origin::Standard || public && !is_internal(name);
        let fields = || class.fields.iter().zip(&names.fields).filter(|(field, _)| offered(&field.name, field.public));
        let callable = |&id: &FunctionId| {
            self.effects.is_read_only(id) && !self.effects.draws(id) && offered(&self.program.functions[id].name, true)
        };
        let methods = || class.methods.iter().copied().filter(callable);
        let wanted = fields().map(|(field, _)| &field.name);
        let wanted = wanted.chain(methods().map(|method| &self.program.functions[method].name));
        // The author's names come first: a field `id` keeps its name, and the reference is then `id_`.
        let mut scope = self.names.scope("clone into");
        let members = scope.claim_snake_case(wanted.map(|name| &*name.text));
        let common = scope.claim_snake_case(["id", "before", "lerp"]);
        let (getters, calls) = members.split_at(fields().count());
        let fields = fields().zip(getters).map(|((field, inner), getter)| {
            let docs = described(&field.name, &format!("The field `{}`.", field.name.text));
            self.getter(docs, getter, &field.ty, quote!(self.0.state().#inner))
        });
        let methods = methods().zip(calls).map(|(method, name)| self.host_method(method, name));
        let class_docs = described(&class.name, &format!("The class `{}`.", class.name.text));
        let usage = doc(&format!("A view's `all::<{name}>()` and `get::<{name}>(id)` give a [`{object}`]."));
        let object_docs = doc(&format!("A living [`{name}`] in a view."));
        quote! {
            #class_docs
            #[doc = ""]
            #usage
            #[derive(Clone, Copy, Debug)]
            pub enum #name {}

            #blank #object_docs
            #[derive(Clone, Copy)]
            pub struct #object<'a>(rt::Seen<'a, inner::#name>);
            rt::object!(#object, #name, #script, inner::#name, #(#common),*);

            #blank
            impl<'a> #object<'a> { #(#fields)* #(#methods)* }
        }
    }

    /// A method that lends out `place`, which lives for `'a`.
    pub fn getter(&self, docs: TokenStream, name: &Ident, ty: &Type, place: TokenStream) -> TokenStream {
        let (ty, value) = match ty {
            _ if is_plain(ty) => (self.host_type(ty), place),
            Type::String => (quote!(&'a str), quote!(#place.as_str())),
            Type::Array(element) => {
                let element = self.host_type(element);
                (quote!(&'a [#element]), quote!(#place.as_slice()))
            }
            _ => {
                let ty = self.host_type(ty);
                (quote!(&'a #ty), quote!(&#place))
            }
        };
        quote! {
            #docs
            #[inline]
            pub fn #name(self) -> #ty {
                #value
            }
        }
    }

    fn host_method(&self, id: FunctionId, name: &Ident) -> TokenStream {
        let (method, inner) = (&self.program.functions[id], &self.names.functions[id]);
        let parameters = || method.parameters.iter().map(|&parameter| &method.locals[parameter]);
        let locals = self.names.scope("state globals cx depth").claim_snake_case(parameters().map(|it| &*it.name.text));
        let parameters = parameters().zip(locals).map(|(parameter, name)| {
            let ty = self.host_type(&parameter.ty);
            match &parameter.ty {
                _ if parameter.kind == LocalKind::InoutParameter => (quote!(#name: &mut #ty), quote!(#name)),
                Type::String => (quote!(#name: &str), quote!(&Str::from(#name))),
                Type::Array(element) => {
                    let element = self.host_type(element);
                    (quote!(#name: &[#element]), quote!(&Array::from(#name.to_vec())))
                }
                plain if is_plain(plain) => (quote!(#name: #ty), quote!(#name)),
                _ => (quote!(#name: &#ty), quote!(#name)),
            }
        });
        let (parameters, arguments): (Vec<_>, Vec<_>) = parameters.unzip();
        let previous = self.effects.uses_previous(id).then(|| quote!(self.0.id(),));
        let docs = described(&method.name, &format!("Calls the read-only method `{}`.", method.name.text));
        let result = self.host_type(&method.result);
        quote! {
            #docs
            #[inline]
            pub fn #name(self, #(#parameters),*) -> ::core::result::Result<#result, nsl::Fault> {
                self.0.call(|state, globals, cx, depth| state.#inner(#(#arguments,)* #previous globals, cx, depth))
            }
        }
    }

    /// The aliases that say what a reference is to stay inside the generated module.
    fn host_type(&self, ty: &Type) -> TokenStream {
        self.ty(&without_classes(ty))
    }
}

fn without_classes(ty: &Type) -> Type {
    match ty {
        Type::Array(element) => Type::Array(without_classes(element).into()),
        Type::Map(key, value) => Type::Map(without_classes(key).into(), without_classes(value).into()),
        _ if ty.is_reference() => Type::Object,
        _ => ty.clone(),
    }
}
