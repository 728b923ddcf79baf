//! Compares `native` declarations with the functions in their files. Only what is certainly wrong is reported.

use std::collections::HashSet;

use heck::ToSnakeCase;
use syn::spanned::Spanned;
use syn::{FnArg, ItemFn, ReturnType, Safety, Visibility};

use super::declaration::Declaration;
use super::outline::Outline;
use super::types::TypeScope;
use crate::diagnostics::{Code, Diagnostic};
use crate::effects::Effects;
use crate::emit::names::Names;
use crate::program::{Origin, Program};
use crate::source::{FileId, SourceFile, Sources};

const MISSING_FUNCTION: Code = Code::new("E0504", "native function that is not in its file");
const MISFIT: Code = Code::new("E0505", "native function that does not fit its declaration");

/// For a program in which every type is known.
pub fn check_natives(
    program: &Program,
    effects: &Effects,
    sources: &Sources,
    natives: &[FileId],
    diagnostics: &mut Vec<Diagnostic>,
) {
    if natives.is_empty() {
        return;
    }
    let outlines: Vec<_> = natives.iter().map(|&id| Outline::of(id, sources, diagnostics)).collect();
    let names = Names::of(program, effects, false);
    let records = names.records.iter().filter(|&(id, _)| program.records[id].name.origin != Origin::BuiltIn);
    let values = records.map(|(_, record)| record).chain(names.enums.values());
    let values: HashSet<String> = values.map(|value| value.name.to_string()).collect();

    for declaration in Declaration::all(program, &names) {
        let Some(outline) = &outlines[declaration.file] else { continue };
        let (name, file) = (declaration.name_in(Some(outline)), sources.file(natives[declaration.file]));
        if let Some(function) = outline.function(&name) {
            let scope = TypeScope { values: &values, outline, generics: &function.sig.generics };
            let faults = faults(function, &declaration, &scope);
            if !faults.is_empty() {
                let mark = |misfit: Diagnostic, (span, fault)| misfit.secondary(outline.span(span), fault);
                diagnostics.push(faults.into_iter().fold(misfit(&declaration, &name, file), mark));
            }
        } else if !outline.may_define_value(&name) {
            diagnostics.push(missing(&declaration, &name, file));
        }
    }
}

pub(super) fn misfit(declaration: &Declaration, name: &str, file: &SourceFile) -> Diagnostic {
    let message = format!("`{}` in `{}` does not fit this declaration", declaration.name.text, file.name());
    MISFIT.at(declaration.name.span, message).hint(format!("it must be `{}`", declaration.signature(name)))
}

fn missing(declaration: &Declaration, name: &str, file: &SourceFile) -> Diagnostic {
    let (text, snake_case) = (&declaration.name.text, declaration.name.text.to_snake_case());
    let or = if snake_case.is_empty() || snake_case == *text { String::new() } else { format!(" or `{snake_case}`") };
    MISSING_FUNCTION
        .at(declaration.name.span, format!("`{}` has no function `{text}`{or}", file.name()))
        .hint(format!("add `{}` at the top level of that file", declaration.signature(name)))
}

/// Each place in `function` that keeps it from fitting, with a label.
fn faults(function: &ItemFn, declaration: &Declaration, scope: &TypeScope) -> Vec<(proc_macro2::Span, String)> {
    let signature = &function.sig;
    let mut faults = Vec::new();
    let is_private = match &function.vis {
        Visibility::Public(_) => false,
        Visibility::Restricted(restricted) => restricted.path.is_ident("self"),
        Visibility::Inherited => true,
    };
    if is_private {
        faults.push((signature.ident.span(), "this is not `pub`".to_owned()));
    }
    if let Some(word) = &signature.asyncness {
        faults.push((word.span(), "it cannot be `async`".to_owned()));
    }
    if let Safety::Unsafe(word) = &signature.safety {
        faults.push((word.span(), "it cannot be `unsafe`".to_owned()));
    }

    let (found, wanted) = (signature.inputs.len(), declaration.parameters.len());
    if signature.inputs.iter().any(|input| matches!(input, FnArg::Typed(typed) if !typed.attrs.is_empty())) {
        // `cfg` may remove a parameter.
    } else if found != wanted {
        let plural = if found == 1 { "" } else { "s" };
        faults.push((signature.paren_token.span.join(), format!("this has {found} parameter{plural}, not {wanted}")));
    } else {
        for (input, (_, wanted)) in signature.inputs.iter().zip(&declaration.parameters) {
            if let FnArg::Typed(input) = input
                && scope.differs(&input.ty, wanted)
            {
                faults.push((input.ty.span(), format!("this must be `{wanted}`")));
            }
        }
    }

    let wanted = &declaration.result;
    match &signature.output {
        ReturnType::Default if !wanted.is_unit() => {
            faults.push((signature.paren_token.span.close(), format!("`-> {wanted}` is missing")));
        }
        ReturnType::Type(_, ty) if scope.differs(ty, wanted) => {
            faults.push((ty.span(), format!("this must be `{wanted}`")));
        }
        _ => {}
    }
    faults
}
