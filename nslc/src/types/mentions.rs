//! Notes what each name means as the checker comes to it.

use super::Checker;
use super::methods::is_built_in_method;
use crate::program::{Meaning, Method, Sought, Type};
use crate::resolve::Symbol;
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn mention_type(&mut self, name: &ast::Name) {
        self.mention(name, self.names.global(name), Sought::Type);
    }

    pub(super) fn mention_value(&mut self, name: &ast::Name) {
        self.mention(name, self.names.value(name, &self.context.scope), Sought::InScope);
    }

    pub(super) fn mention_callee(&mut self, name: &ast::Name) {
        self.mention(name, self.names.callee(name, &self.context.scope), Sought::InScope);
    }

    pub(super) fn mention_member(&mut self, name: &ast::Name, owner: &Type, sought: fn(Type) -> Sought) {
        self.mention(name, self.names.member(owner, name), sought(owner.clone()));
    }

    pub(super) fn mention_method(&mut self, name: &ast::Name, owner: &Type, sought: fn(Type) -> Sought) {
        if is_built_in_method(owner, &name.text) {
            return self.mentions.push((name.span, Meaning::BuiltInMethod(owner.clone())));
        }
        self.mention(name, self.names.method(owner, name), sought(owner.clone()));
    }

    fn mention(&mut self, name: &ast::Name, symbol: Option<Symbol>, sought: Sought) {
        let scope = &self.context.scope;
        let meaning = match symbol {
            Some(Symbol::Type(ty)) => Meaning::Type(ty),
            Some(Symbol::Alias(place)) => Meaning::Alias(place),
            Some(Symbol::Function(id) | Symbol::Method(Method::Class(id))) => Meaning::Function(id),
            Some(Symbol::Method(Method::Interface(id, place))) => Meaning::Signature(id, place),
            Some(Symbol::Constant(id)) => Meaning::Constant(id),
            Some(Symbol::Local(id)) => Meaning::Local(scope.locals[id].name.span),
            Some(Symbol::Builtin(_) | Symbol::ToString | Symbol::Number(_)) => Meaning::BuiltIn,
            Some(Symbol::Part(place)) => match sought {
                Sought::InOwnObject(owner) | Sought::InType(owner) | Sought::InValue(owner) => {
                    Meaning::Part(owner, place)
                }
                _ => scope.class.map_or(Meaning::Unknown(sought), |class| Meaning::Part(Type::Class(class), place)),
            },
            Some(Symbol::Broken) | None => Meaning::Unknown(sought),
        };
        self.mentions.push((name.span, meaning));
    }
}
