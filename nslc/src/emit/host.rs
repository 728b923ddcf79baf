//! The typed API that a game uses: a type for the program, its builder, and a type for each class.
//!
//! Every function is `#[inline]`, so that rustc compiles only those that the game calls.
//!
//! Games use the names that come out of this, so the words that are reserved here and in `host_objects` are final. A
//! later method has to give way to the author's names, as an object's `id` does.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::comments::{blank_line, doc, docs};
use super::names::HostNames;
use crate::effects::Precomputed;
use crate::program::{ClassId, Name, Origin, RecordKind, Type};

/// The author's comment, or else `fallback`.
pub(super) fn described(name: &Name, fallback: &str) -> TokenStream {
    let (blank, docs) = (blank_line(), if name.docs.is_empty() { doc(fallback) } else { docs(name) });
    quote!(#blank #docs)
}

/// Whether it belongs to the insides of a standard module, which are no part of any API.
pub(super) fn is_internal(name: &Name) -> bool {
    name.origin == Origin::Standard && name.text.starts_with('_')
}

impl Emitter<'_> {
    pub fn host_api(&self, names: &HostNames, program_name: &str) -> TokenStream {
        let HostNames { script, builder, constants, .. } = names;
        let about = doc(&format!("The NSL program `{program_name}`."));
        let records = || self.lowered.numbers.own_records.ids.iter().copied();
        let (internal, offered): (Vec<_>, Vec<_>) = self
            .program
            .enums
            .iter()
            .map(|(id, it)| (&it.name, &self.names.enums[id].name))
            .chain(records().map(|id| (&self.program.records[id].name, &self.names.records[id].name)))
            .partition(|(name, _)| is_internal(name));
        let [internal, offered] = [internal, offered].map(|types| types.into_iter().map(|(_, rust_name)| rust_name));
        let markers = records().filter(|&id| !is_internal(&self.program.records[id].name)).filter_map(|id| {
            let record = &self.names.records[id].name;
            match self.program.records[id].kind {
                RecordKind::Message => Some(quote!(impl nsl::Message<#script> for #record {})),
                RecordKind::Input => Some(quote! {
                    impl nsl::Message<#script> for #record {}
                    impl nsl::Input<#script> for #record {}
                }),
                RecordKind::Event => Some(quote!(impl nsl::Event<#script> for #record {})),
                RecordKind::Struct | RecordKind::Exception => None,
            }
        });
        let classes = names.objects.iter().map(|(id, object): (ClassId, _)| self.host_class(id, object, script));
        let (builder_type, constants_type, blank) = (self.builder(names), self.constants(constants), blank_line());
        quote! {
            use ::nsl_runtime::abi::v1::{self as rt, Array, Client, Float, Map, Ref, Str, Vec2, Vec3};
            use ::nsl_runtime as nsl;

            #blank
            use super::generated::{self as inner #(, #internal)*};
            pub use super::generated::{#(#offered),*};

            #blank #about
            #[derive(Clone, Copy, Debug)]
            pub enum #script {}

            #blank
            impl #script {
                /// Sets up a world, to start it or to load it.
                #[inline]
                pub fn builder() -> #builder {
                    #builder(Default::default())
                }
            }

            #blank
            impl nsl::Script for #script {
                type Constants<'a> = #constants<'a>;
                const PROGRAM: &'static nsl::Program = &super::PROGRAM;

                #blank
                #[inline]
                fn constants(view: nsl::View<'_, Self>) -> #constants<'_> {
                    #constants(rt::constants_of(view))
                }
            }

            #(#markers)*
            #builder_type
            #constants_type
            #(#classes)*
        }
    }

    fn builder(&self, HostNames { script, builder, .. }: &HostNames) -> TokenStream {
        let params = || self.program.constants.values().filter(|constant| constant.is_param);
        let mut scope = self.names.scope("seed limits threads history start load clone into");
        let setters = params().zip(scope.claim_snake_case(params().map(|it| &*it.name.text))).map(|(param, name)| {
            let text = &param.name.text;
            let (ty, value) = match param.ty {
                Type::Float => (quote!(impl Into<Float>), quote!(value.into())),
                Type::String => (quote!(&str), quote!(Str::from(value))),
                _ => (self.ty(&param.ty), quote!(value)),
            };
            let docs = described(&param.name, &format!("Sets the param `{text}`."));
            quote! {
                #docs
                #[inline]
                pub fn #name(mut self, value: #ty) -> Self {
                    self.0.set(#text, #value);
                    self
                }
            }
        });
        let blank = blank_line();
        quote! {
            #blank
            /// Sets up a world. A param that is not set has its default.
            #[derive(Clone, Debug)]
            #[must_use]
            pub struct #builder(rt::Builder<#script>);
            rt::builder!(#builder, #script);

            #blank
            impl #builder { #(#setters)* }
        }
    }

    fn constants(&self, constants: &Ident) -> TokenStream {
        let shown = self.program.constants.iter().filter(|(_, it)| it.is_param || it.name.origin == Origin::Program);
        let titled = shown.map(|(id, constant)| match constant.class {
            Some(class) => (id, format!("{}.{}", self.program.classes[class].name.text, constant.name.text)),
            None => (id, constant.name.text.to_string()),
        });
        let mut titled: Vec<_> = titled.collect();
        // A global constant keeps its name if that of a class's comes out the same.
        titled.sort_by_key(|&(id, _)| self.program.constants[id].class.is_some());
        let wanted: Vec<_> = titled.iter().map(|(_, title)| title.replace('.', "_")).collect();
        let names = self.names.scope("clone into").claim_snake_case(wanted.iter().map(String::as_str));
        let getters = titled.iter().zip(names).map(|(&(id, ref title), name)| {
            let (constant, id) = (&self.program.constants[id], Precomputed::Constant(id));
            let field = &self.names.constants[&id];
            let folded = self.lowered.folded.contains_key(&id);
            let place = if folded { quote!(inner::Globals::#field) } else { quote!(self.0.#field) };
            self.getter(described(&constant.name, &format!("The value of `{title}`.")), &name, &constant.ty, place)
        });
        let (blank, title) = (blank_line(), constants.to_string());
        quote! {
            #blank
            /// The params and constants of a world.
            #[derive(Clone, Copy)]
            pub struct #constants<'a>(&'a inner::Globals);

            #blank
            impl<'a> #constants<'a> { #(#getters)* }

            #blank
            impl ::core::fmt::Debug for #constants<'_> {
                #[inline]
                fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    out.debug_struct(#title).finish_non_exhaustive()
                }
            }
        }
    }
}
