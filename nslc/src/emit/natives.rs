//! The Rust files of `native` blocks, each as a module beside the generated one.

use proc_macro2::{Ident, Span};

use super::comments::plain;
use crate::syntax::NativeFile;

/// The file keeps its text and layout. It sees NSL's value types, and the program's enums and records.
pub(super) fn module(place: usize, file: &NativeFile) -> String {
    let (name, text) = (plain(&file.portable_name), &file.text);
    format!(
        "\n// {name}\n#[allow(non_snake_case, dead_code)]\nmod native{place} {{\n{text}\n\
         #[allow(unused_imports)]\nuse super::generated::values::*;\n}}\n"
    )
}

/// A native function has its NSL name in Rust too, as a raw identifier if need be.
pub(super) fn function_name(name: &str) -> Ident {
    let raw = || syn::parse_str(&format!("r#{name}"));
    syn::parse_str(name).or_else(|_| raw()).unwrap_or_else(|_| Ident::new(&format!("{name}_"), Span::call_site()))
}
