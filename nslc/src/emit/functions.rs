//! Whole functions.
//!
//! Besides its own parameters, each takes `previous` if it needs it, the `globals`, the running object's context
//! `cx`, and the call `depth` that is left.

use std::cell::Cell;
use std::ops::Deref;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Emitter;
use super::names::LocalNames;
use super::types::number;
use crate::lower::ir::{Code, Holds, Label, LoopHead, Stmt, VarId};
use crate::program::{Body, FunctionId, Type};

pub(super) struct FunctionEmitter<'a> {
    emitter: &'a Emitter<'a>,
    pub code: &'a Code,
    pub locals: LocalNames,
    /// The enum of its resume points, if it can suspend.
    pub resumable: Option<&'a Ident>,
    /// Whether a viewer may run it.
    pub is_drawing: bool,
    /// The innermost `try` around the code being emitted.
    pub handler: Cell<Option<Label>>,
}

impl<'a> Deref for FunctionEmitter<'a> {
    type Target = Emitter<'a>;

    fn deref(&self) -> &Emitter<'a> {
        self.emitter
    }
}

/// The parameters that every function ends with.
pub(super) fn context_parameters() -> TokenStream {
    quote!(globals: &Globals, cx: &mut Cx<'_>, depth: Depth)
}

impl<'a> Emitter<'a> {
    pub fn code(&'a self, code: &'a Code) -> FunctionEmitter<'a> {
        FunctionEmitter {
            emitter: self,
            code,
            locals: self.names.locals(code),
            resumable: None,
            is_drawing: false,
            handler: Cell::new(None),
        }
    }

    pub fn function_code(&'a self, id: FunctionId) -> FunctionEmitter<'a> {
        let (resumable, is_drawing) = (self.names.calls.get(id), self.lowered.drawing.contains(&id));
        FunctionEmitter { resumable, is_drawing, ..self.code(&self.lowered.functions[id]) }
    }

    pub fn measured(&self, result: &TokenStream, body: TokenStream) -> TokenStream {
        if self.is_profiled { quote!(rt::measured(HERE, cx, |cx| -> rt::Result<#result> { #body })) } else { body }
    }

    pub fn function(&self, id: FunctionId) -> TokenStream {
        let (function, code) = (&self.program.functions[id], self.function_code(id));
        let (heading, name, result) =
            (self.heading(&function.name), &self.names.functions[id], self.ty(&function.result));
        let receiver = match function.class {
            None => quote!(),
            Some(_) if self.effects.is_read_only(id) => quote!(&self,),
            Some(_) => quote!(&mut self,),
        };
        let previous = self.effects.uses_previous(id).then(|| quote!(previous: Ref,));
        // The runtime starts `execute`, so that is not counted as a call.
        let counted = function.class.is_none_or(|class| self.program.classes[class].execute != Some(id));
        let (parameters, result, prologue) = match code.resumable {
            None => (code.parameters(), result, counted.then(|| code.enter())),
            Some(call) => {
                (code.resumable_parameters(call), quote!(Run<#result, #call>), Some(code.restore(id, call, counted)))
            }
        };
        let (here, context) = (code.here(), context_parameters());
        let body = if let Body::Native(_) = function.body { code.native_body(name) } else { code.body() };
        let body = self.measured(&result, quote!(#prologue #body));
        quote! {
            #heading
            pub(crate) fn #name(#receiver #parameters #previous #context) -> rt::Result<#result> {
                #here
                #body
            }
        }
    }
}

impl FunctionEmitter<'_> {
    /// Each is followed by a comma.
    pub fn parameters(&self) -> TokenStream {
        self.code.parameters.iter().map(|&id| self.parameter(id)).collect()
    }

    pub fn parameter(&self, id: VarId) -> TokenStream {
        let (name, ty) = (&self.locals.vars[id], self.var_type(&self.code.vars[id]));
        quote!(#name: #ty,)
    }

    /// Names the function for the reports of its faults.
    pub fn here(&self) -> TokenStream {
        let (title, file) = (&self.code.title, self.sources.file(self.code.file).portable_name());
        quote!(const HERE: &rt::Source = &rt::Source { function: #title, file: #file };)
    }

    pub fn enter(&self) -> TokenStream {
        let line = number(self.code.line);
        quote!(let depth = cx.enter(depth).at(HERE, #line)?;)
    }

    pub fn body(&self) -> TokenStream {
        let (stmts, end) = match self.code.body.split_last() {
            Some((Stmt::Return(value), before)) => (before, self.returned(value.as_ref())),
            Some((Stmt::Raise(..) | Stmt::Loop(None, LoopHead::Forever, _), _)) => (&self.code.body[..], quote!()),
            _ if self.code.result == Type::Void => (&self.code.body[..], self.returned(None)),
            // Rust cannot always see that every path has returned.
            _ => (&self.code.body[..], quote!(unreachable!())),
        };
        let stmts = self.block(stmts);
        quote!(#stmts #end)
    }

    fn native_body(&self, name: &Ident) -> TokenStream {
        let arguments = self.code.parameters.iter().map(|&id| {
            let name = &self.locals.vars[id];
            if self.code.vars[id].holds == Holds::Borrowed { quote!(#name.clone()) } else { quote!(#name) }
        });
        let line = number(self.code.line);
        quote!(rt::call_native(|| super::native::declared::#name(#(#arguments),*)).at(HERE, #line))
    }
}
