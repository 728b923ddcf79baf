//! Types and literals.

use nsl_std::Float;
use proc_macro2::{Ident, Literal as Token, TokenStream};
use quote::quote;

use super::Emitter;
use crate::lower::ir::{Holds, Literal, Var};
use crate::program::{Origin, RecordId, Type};

pub(super) fn number(value: impl TryInto<u64>) -> Token {
    Token::u64_unsuffixed(value.try_into().ok().expect("a count is not negative"))
}

impl Emitter<'_> {
    pub fn ty(&self, ty: &Type) -> TokenStream {
        let named = |name: &Ident| quote!(#name);
        match ty {
            Type::Bool => quote!(bool),
            Type::Int => quote!(i64),
            Type::Float => quote!(Float),
            Type::String => quote!(Str),
            Type::Vec2 => quote!(Vec2),
            Type::Vec3 => quote!(Vec3),
            Type::Array(element) => {
                let element = self.ty(element);
                quote!(Array<#element>)
            }
            Type::Map(key, value) => {
                let (key, value) = (self.ty(key), self.ty(value));
                quote!(Map<#key, #value>)
            }
            Type::Enum(id) => named(&self.names.enums[*id].name),
            Type::Record(id) => self.record(*id),
            Type::Class(id) => named(&self.names.classes[*id].reference),
            Type::Interface(id) => named(&self.names.interfaces[*id].reference),
            Type::Object => quote!(Ref),
            Type::Client => quote!(Client),
            Type::Void => quote!(()),
            Type::Error => unreachable!("the program has no errors"),
        }
    }

    pub fn record(&self, id: RecordId) -> TokenStream {
        let name = &self.names.records[id].name;
        if self.program.records[id].name.origin == Origin::BuiltIn { quote!(rt::#name) } else { quote!(#name) }
    }

    pub fn var_type(&self, var: &Var) -> TokenStream {
        let ty = self.ty(&var.ty);
        match var.holds {
            Holds::Value => ty,
            Holds::Borrowed => quote!(&#ty),
            Holds::Inout => quote!(&mut #ty),
            Holds::Mail => quote!(rt::Mail),
            Holds::Caught => quote!(rt::Caught),
        }
    }

    pub fn blank(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Bool => quote!(false),
            Type::Int => quote!(0_i64),
            Type::Class(_) | Type::Interface(_) | Type::Object => quote!(Ref::NULL),
            Type::Array(_) | Type::Map(..) | Type::Void => {
                let ty = self.ty(ty);
                quote!(<#ty>::default())
            }
            _ => {
                let ty = self.ty(ty);
                quote!(#ty::default())
            }
        }
    }

    /// An `int` has no suffix, so the context has to give it its type.
    pub fn literal(&self, literal: &Literal) -> TokenStream {
        match literal {
            Literal::Bool(value) => quote!(#value),
            Literal::Int(value) => {
                let value = Token::i64_unsuffixed(*value);
                quote!(#value)
            }
            Literal::Float(bits) => {
                let value = Float::from_bits(*bits);
                if Float::from_int(value.to_int()) == value {
                    let whole = Token::i64_unsuffixed(value.to_int());
                    return quote!(Float::from_int(#whole));
                }
                let digits = value.to_string();
                quote!(const { Float::lit(#digits) })
            }
            Literal::String(text) => quote!(Str::lit(#text)),
            Literal::Member(id, member) => {
                let (name, member) = (&self.names.enums[*id].name, &self.names.enums[*id].parts[*member]);
                quote!(#name::#member)
            }
        }
    }

    /// The numbers of the classes that are a `ty`.
    pub fn classes_of(&self, ty: &Type) -> Option<TokenStream> {
        match *ty {
            Type::Class(id) => {
                let class = &self.names.classes[id].name;
                Some(quote!(&[#class::CLASS]))
            }
            Type::Interface(id) => {
                let interface = &self.names.interfaces[id].name;
                Some(quote!(#interface::CLASSES))
            }
            _ => None,
        }
    }
}
