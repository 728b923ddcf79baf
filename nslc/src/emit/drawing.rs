//! How a viewer draws the objects of a class.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::comments::blank_line;
use super::functions::context_parameters;
use crate::program::{ClassId, Type};

impl Emitter<'_> {
    /// The part of `impl rt::Class` that draws, if the class is drawn.
    pub(super) fn drawing(&self, id: ClassId) -> Option<TokenStream> {
        let (blank, context, body) = (blank_line(), context_parameters(), self.marker(id)?);
        Some(quote! {
            #blank
            const IS_DRAWN: bool = true;

            #blank
            fn draw(&self, #context) -> rt::Result {
                #body
            }
        })
    }

    fn marker(&self, id: ClassId) -> Option<TokenStream> {
        let public = |name: &str, ty: Type| {
            let mut fields = self.program.classes[id].fields.iter();
            let place = fields.position(|field| field.public && field.name.text == name && field.ty == ty)?;
            Some(&self.names.classes[id].fields[place])
        };
        let at = public("pos", Type::Vec2).or_else(|| public("position", Type::Vec2))?;
        let radius = public("radius", Type::Float).map_or(quote!(None), |radius| quote!(Some(self.#radius)));
        Some(quote! {
            rt::draw::marker(self.#at, #radius, cx);
            Ok(())
        })
    }
}
