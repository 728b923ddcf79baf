//! The Rust types of a declaration, and whether a written type is certainly another.

use std::collections::HashSet;
use std::fmt;

use syn::ext::IdentExt;
use syn::{GenericArgument, Generics, PathArguments};

use super::outline::Outline;
use crate::emit::names::Names;
use crate::program::{Origin, Program, Type};

/// The types that a file can name without importing them, besides the program's own.
const ALWAYS_IN_SCOPE: &str = "Array Client Float Map Ref Str Vec2 Vec3 Box Option Result String Vec \
    bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
const UNIT: &str = "()";

pub struct RustType {
    name: String,
    arguments: Vec<RustType>,
}

impl RustType {
    pub fn of(ty: &Type, program: &Program, names: &Names) -> RustType {
        let named = |name: &str, arguments: &[&Type]| RustType {
            name: name.to_owned(),
            arguments: arguments.iter().map(|ty| RustType::of(ty, program, names)).collect(),
        };
        match ty {
            Type::Bool => named("bool", &[]),
            Type::Int => named("i64", &[]),
            Type::Float => named("Float", &[]),
            Type::String => named("Str", &[]),
            Type::Vec2 => named("Vec2", &[]),
            Type::Vec3 => named("Vec3", &[]),
            Type::Array(element) => named("Array", &[element]),
            Type::Map(key, value) => named("Map", &[key, value]),
            Type::Enum(id) => named(&names.enums[*id].name.to_string(), &[]),
            Type::Record(id) if program.records[*id].name.origin == Origin::BuiltIn => {
                named(&format!("::nsl_runtime::abi::v1::{}", names.records[*id].name), &[])
            }
            Type::Record(id) => named(&names.records[*id].name.to_string(), &[]),
            Type::Class(_) | Type::Interface(_) | Type::Object => named("Ref", &[]),
            Type::Client => named("Client", &[]),
            Type::Void => named(UNIT, &[]),
            Type::Error => unreachable!("every type is known"),
        }
    }

    pub fn is_unit(&self) -> bool {
        self.name == UNIT
    }
}

impl fmt::Display for RustType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(ToString::to_string).collect();
        match arguments.as_slice() {
            [] => formatter.write_str(&self.name),
            _ => write!(formatter, "{}<{}>", self.name, arguments.join(", ")),
        }
    }
}

/// What the names in one function's signature mean.
pub struct TypeScope<'a> {
    /// The program's enums and records.
    pub values: &'a HashSet<String>,
    pub outline: &'a Outline,
    pub generics: &'a Generics,
}

impl TypeScope<'_> {
    /// Whether `written` cannot be `wanted`. Aliases, paths, generics and macros are left to rustc.
    pub fn differs(&self, written: &syn::Type, wanted: &RustType) -> bool {
        match written {
            syn::Type::Paren(inner) => self.differs(&inner.elem, wanted),
            syn::Type::Tuple(tuple) => !(tuple.elems.is_empty() && wanted.is_unit()),
            syn::Type::Array(_) | syn::Type::Ptr(_) | syn::Type::Reference(_) | syn::Type::Slice(_) => true,
            syn::Type::Path(ty) if ty.qself.is_none() && ty.path.segments.len() == 1 => {
                let segment = &ty.path.segments[0];
                let name = segment.ident.unraw().to_string();
                self.is_certain(&name) && (name != wanted.name || self.arguments_differ(&segment.arguments, wanted))
            }
            _ => false,
        }
    }

    fn arguments_differ(&self, written: &PathArguments, wanted: &RustType) -> bool {
        let PathArguments::AngleBracketed(written) = written else { return !wanted.arguments.is_empty() };
        let mut pairs = written.args.iter().zip(&wanted.arguments);
        pairs.any(|(written, wanted)| matches!(written, GenericArgument::Type(ty) if self.differs(ty, wanted)))
    }

    fn is_certain(&self, name: &str) -> bool {
        let is_generic = self.generics.type_params().any(|parameter| parameter.ident.unraw() == name);
        let is_known = self.values.contains(name) || ALWAYS_IN_SCOPE.split(' ').any(|known| known == name);
        is_known && !is_generic && !self.outline.may_define_type(name)
    }
}
