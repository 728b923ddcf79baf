//! Spells a lowered program as Rust.
//!
//! Everything is built from tokens, so no text of the program can become code. The result names only
//! `nsl_runtime::abi::v1`.

mod builtins;
mod calls;
mod classes;
mod comments;
mod definition;
mod drawing;
mod exprs;
mod functions;
mod globals;
mod host;
mod host_objects;
mod in_place;
mod interfaces;
mod names;
mod natives;
mod records;
mod regions;
mod resume;
mod stmts;
mod types;

use la_arena::ArenaMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::visit_mut::VisitMut;

use self::comments::{blank_line, restore_blank_lines};
use self::exprs::Ungroup;
use self::names::Names;
pub(crate) use self::natives::check_natives;
pub use self::natives::{Author, RustFile};
use crate::checked::Checked;
use crate::effects::Effects;
use crate::lower::{Lowered, lower};
use crate::program::{FunctionId, Name, Program};
use crate::source::{FileId, Sources};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// What the program calls itself.
    pub name: &'a str,
    /// Spells names in ASCII. rustc's lints on mixed scripts can only be turned off for a whole crate.
    pub ascii_names: bool,
    /// Where the files for `native` blocks go, from the folder of the module's own file.
    pub native_folder: &'a str,
    /// Measures every call, for `run --profile`.
    pub is_profiled: bool,
}

/// A program as Rust.
#[derive(Clone, Debug)]
pub struct RustModule {
    /// Items that depend on `nsl_runtime` alone, and define `PROGRAM`.
    pub text: String,
    /// The files that the text names. There are none unless some of the program is the user's own Rust.
    pub native_files: Vec<RustFile>,
}

struct Emitter<'a> {
    program: &'a Program,
    effects: &'a Effects,
    sources: &'a Sources,
    natives: &'a [FileId],
    lowered: &'a Lowered,
    names: &'a Names,
    is_profiled: bool,
    /// For each function that can suspend, the fields that a caller fills to start it.
    start_fields: ArenaMap<FunctionId, Vec<Ident>>,
}

/// Translates a program that has no errors.
pub fn emit(checked: &Checked, options: &Options<'_>) -> RustModule {
    let Checked { program, effects, sources, natives, .. } = checked;
    let lowered = &lower(program, effects, sources);
    let names = &Names::of(program, effects, options.ascii_names);
    let (is_profiled, start_fields) = (options.is_profiled, ArenaMap::new());
    let mut emitter = Emitter { program, effects, sources, natives, lowered, names, is_profiled, start_fields };
    let routines = lowered.numbers.routines.ids.iter();
    emitter.start_fields = routines.map(|&id| (id, emitter.function_code(id).start_field_names())).collect();

    let mut file = syn::parse2(emitter.module(options, checked.fingerprint)).expect("the emitter writes valid Rust");
    Ungroup.visit_file_mut(&mut file);
    let text = restore_blank_lines(&prettyplease::unparse(&file));
    RustModule { text, native_files: emitter.native_files(options.native_folder) }
}

impl Emitter<'_> {
    fn module(&self, &Options { name, native_folder, .. }: &Options<'_>, fingerprint: u128) -> TokenStream {
        let (declarations, globals, native) = (self.declarations(), self.globals(), self.native_module(native_folder));
        let (definition, blank) = (self.definition(name, fingerprint), blank_line());
        let (version_check, api) = (version_check(), self.host_api(&self.names.for_host(self.program, name), name));
        let allowed = quote! {
            #[allow(nonstandard_style, unused, missing_docs, missing_debug_implementations, unreachable_pub)]
            #[allow(bindings_with_variant_name, double_negations, unused_comparisons)]
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction, rustdoc::all)]
        };
        quote! {
            #version_check

            #blank
            #[allow(unused_imports, unreachable_pub)]
            pub use self::{api::*, generated::definition::PROGRAM};

            #blank
            #[comment = " Names and unused code are the NSL author's, and nslc has warned of them where they stand."]
            #allowed
            mod generated {
                use ::nsl_runtime::abi::v1::{
                    self as rt, Array, At as _, Client, Cx, Depth, Float, Map, Record as _, Ref, Run, Str, Vec2, Vec3,
                };

                #(#declarations)*
                #globals
                #definition
            }

            #blank
            #allowed
            mod api { #api }
            #native
        }
    }

    /// In the order of the source, so that the two can be read side by side.
    fn declarations(&self) -> Vec<TokenStream> {
        let program = self.program;
        let records = self.lowered.numbers.own_records.ids.iter();
        let functions = program.functions.iter().filter(|(_, function)| function.class.is_none());
        let mut all: Vec<(&Name, TokenStream)> = Vec::new();
        all.extend(program.enums.iter().map(|(id, it)| (&it.name, self.enumeration(id))));
        all.extend(records.map(|&id| (&program.records[id].name, self.record_struct(id))));
        all.extend(program.interfaces.iter().map(|(id, it)| (&it.name, self.interface(id))));
        all.extend(program.classes.iter().map(|(id, it)| (&it.name, self.class(id))));
        all.extend(functions.map(|(id, it)| {
            let (function, resume_points) = (self.function(id), self.resume_points(id));
            (&it.name, quote!(#function #resume_points))
        }));
        all.sort_by_key(|(name, _)| name.span);
        all.into_iter().map(|(_, tokens)| tokens).collect()
    }

    fn resume_points(&self, id: FunctionId) -> Option<TokenStream> {
        self.function_code(id).resume_points(id)
    }

    /// The program's enums and records.
    fn value_types(&self) -> impl Iterator<Item = &Ident> {
        let records = self.lowered.numbers.own_records.ids.iter().map(|&id| &self.names.records[id].name);
        self.names.enums.values().map(|names| &names.name).chain(records)
    }
}

/// A runtime that is too old says so, ahead of whatever else it fails to compile.
fn version_check() -> TokenStream {
    let version = env!("CARGO_PKG_VERSION");
    let message = format!(
        "this world was compiled by nslc {version} and needs nsl-runtime {version} or later: \
         update nsl-runtime, or compile the world with the nslc of the runtime's version"
    );
    quote!(::nsl_runtime::abi::require!(#version, #message);)
}
