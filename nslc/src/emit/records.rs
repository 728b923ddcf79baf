//! Enums and records.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::comments::{blank_line, doc, docs};
use super::types::number;
use crate::program::{EnumId, Expr, ExprKind, Name, RecordId, RecordKind};

fn unless_documented(name: &Name, keyword: &str) -> Option<TokenStream> {
    name.docs.is_empty().then(|| doc(&format!("The {keyword} `{}`.", name.text)))
}

impl Emitter<'_> {
    pub fn enumeration(&self, id: EnumId) -> TokenStream {
        let (declared, names) = (&self.program.enums[id], &self.names.enums[id]);
        let (heading, name, members) = (self.heading(&declared.name), &names.name, &names.parts);
        let (docs, texts) = (declared.members.iter().map(docs), declared.members.iter().map(|member| &member.text));
        let defaults = (0..members.len()).map(|place| (place == 0).then(|| quote!(#[default])));
        let about = unless_documented(&declared.name, "enum");
        quote! {
            #heading #about
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum #name { #(#docs #defaults #members),* }
            rt::enumeration!(#name #(, #members = #texts)*);
        }
    }

    pub fn record_struct(&self, id: RecordId) -> TokenStream {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let (heading, name, text) = (self.heading(&record.name), &names.name, &record.name.text);
        let (fields, docs) = (&names.parts, record.fields.iter().map(|field| docs(&field.name)));
        let types: Vec<_> = record.fields.iter().map(|field| self.ty(&field.ty)).collect();
        // An input's `sender` is not printed.
        let (printed, hidden) = fields.split_at(fields.len() - usize::from(record.kind == RecordKind::Input));
        let (number, initial) = (number(self.lowered.numbers.record(id)), self.initial(id));
        let default = initial.is_none().then(|| quote!(Default,));
        let about = unless_documented(&record.name, record.kind.keyword());
        quote! {
            #heading #about
            #[derive(Clone, Debug, #default PartialEq, Eq, PartialOrd, Ord)]
            pub struct #name { #(#docs pub #fields: #types),* }
            rt::record!(#name, #number, #text #(, #printed: #types)* #(; #hidden)*);
            #initial
        }
    }

    fn initial(&self, id: RecordId) -> Option<TokenStream> {
        let code = self.code(&self.lowered.roots);
        let (names, values) = (&self.names.records[id], code.all_typed(self.lowered.initial_records.get(id)?));
        let (blank, name, fields) = (blank_line(), &names.name, &names.parts);
        let known = self.program.records[id].fields.iter().map(|field| {
            field.initialiser.as_ref().and_then(|value| self.known(value)).unwrap_or_else(|| quote!(Default::default()))
        });
        Some(quote! {
            #blank
            /// Each field has its initialiser, unless only a running world can compute that. Then it is blank.
            impl Default for #name {
                fn default() -> Self {
                    Self { #(#fields: #known),* }
                }
            }

            #blank
            impl #name {
                /// Its default in NSL, where fields have their initialisers.
                fn initial(globals: &Globals) -> Self {
                    Self { #(#fields: #values),* }
                }
            }
        })
    }

    /// The value of an expression that is built from literals and plain arithmetic.
    fn known(&self, value: &Expr) -> Option<TokenStream> {
        let all = |parts: &[Expr]| parts.iter().map(|part| self.known(part)).collect::<Option<Vec<_>>>();
        match &value.kind {
            ExprKind::String(text) => Some(quote!(Str::lit(#text))),
            ExprKind::Null => Some(self.blank(&value.ty)),
            ExprKind::Array(elements) => all(elements).map(|elements| quote!(Array::from([#(#elements),*]))),
            ExprKind::Vector(parts) => {
                let (ty, parts) = (self.ty(&value.ty), all(parts)?);
                Some(quote!(#ty::new(#(#parts),*)))
            }
            ExprKind::Record(id, given) => {
                let (name, fields, given) = (self.record(*id), &self.names.records[*id].parts, all(given)?);
                Some(quote!(#name { #(#fields: #given,)* ..Default::default() }))
            }
            _ => self.lowered.fold(value).map(|value| self.literal(&value)),
        }
    }
}
