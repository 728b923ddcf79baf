//! What an NSL declaration asks of a Rust function.

use heck::ToSnakeCase;
use proc_macro2::Ident;

use super::outline::Outline;
use super::types::RustType;
use crate::emit::names::Names;
use crate::program::{Body, FunctionId, Name, Program};

pub struct Declaration<'a> {
    pub id: FunctionId,
    pub name: &'a Name,
    /// Its file's place among the native files.
    pub file: usize,
    /// Each with the name that Rust would give it.
    pub parameters: Vec<(Ident, RustType)>,
    pub result: RustType,
}

impl<'a> Declaration<'a> {
    pub fn all(program: &'a Program, names: &'a Names) -> impl Iterator<Item = Declaration<'a>> {
        program.functions.iter().filter_map(|(id, function)| {
            let Body::Native(file) = function.body else { return None };
            let locals = function.parameters.iter().map(|&id| &function.locals[id]);
            let snake_case = names.scope("").claim_snake_case(locals.clone().map(|local| &*local.name.text));
            let parameters = snake_case.into_iter().zip(locals.map(|local| RustType::of(&local.ty, program, names)));
            let result = RustType::of(&function.result, program, names);
            Some(Declaration { id, name: &function.name, file, parameters: parameters.collect(), result })
        })
    }

    /// The function has its NSL name, or that name in snake case.
    pub fn name_in(&self, outline: Option<&Outline>) -> String {
        let (exact, snake) = (identifier(&self.name.text), identifier(&self.name.text.to_snake_case()));
        let has = |name: &str| outline.is_some_and(|outline| outline.has_value(name));
        if !has(&exact) && has(&snake) { snake } else { exact }
    }

    pub fn signature(&self, name: &str) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        format!("pub fn {name}({}){}", parameters.join(", "), self.arrow())
    }

    pub fn pointer_type(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|(_, ty)| ty.to_string()).collect();
        format!("fn({}){}", parameters.join(", "), self.arrow())
    }

    fn arrow(&self) -> String {
        if self.result.is_unit() { String::new() } else { format!(" -> {}", self.result) }
    }
}

/// A keyword becomes a raw identifier, and the few that cannot get a trailing underscore.
fn identifier(name: &str) -> String {
    // syn does not know that edition 2024 reserves `gen`.
    let is_valid = |name: &String| name != "gen" && syn::parse_str::<Ident>(name).is_ok();
    [name.to_owned(), format!("r#{name}")].into_iter().find(is_valid).unwrap_or_else(|| format!("{name}_"))
}
