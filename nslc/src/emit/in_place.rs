//! Resumes a chain of suspended calls where it is stored.
//!
//! Mostly the innermost call runs a little and suspends again. Its callers are then neither unpacked nor packed, and
//! nothing is allocated. Only when it ends does the next one out run, and finds the outcome in place of the call.

use proc_macro2::TokenStream;
use quote::quote;

use super::comments::{blank_line, doc};
use super::functions::{FunctionEmitter, context_parameters};
use crate::lower::ir::{Holds, PointKind};
use crate::program::FunctionId;

impl FunctionEmitter<'_> {
    /// An `inout` argument has to be lent anew by a caller that runs, and a profile counts each caller's resumptions.
    pub fn is_resumed_in_place(&self, id: FunctionId) -> bool {
        let code = &self.lowered.functions[id];
        let is_lent_to = code.parameters.iter().any(|&parameter| code.vars[parameter].holds == Holds::Inout);
        !is_lent_to && !self.is_profiled && self.lowered.suspending_callees.contains(&id)
    }

    /// A condition that resumes what `call` is waiting for, if anything, and says whether that goes on waiting.
    pub fn resume_callee(&self, object: TokenStream, depth: TokenStream) -> Option<TokenStream> {
        let name = self.resumable?;
        let arms = self.code.points.iter().enumerate().filter_map(|(place, point)| {
            let PointKind::Call(callee) = point.kind else { return None };
            let (variant, field) = (&self.locals.points[place], &self.locals.callees[place]);
            let unbox = self.lowered.boxed.contains(&callee).then(|| quote!(.get_mut()));
            let object = self.program.functions[callee].class.map(|_| quote!(#object,));
            let previous = self.effects.uses_previous(callee).then(|| quote!(previous,));
            self.is_resumed_in_place(callee).then(|| {
                quote!(#name::#variant { #field: call, .. } => call #unbox .resume(#object #previous globals, cx, #depth),)
            })
        });
        let arms = TokenStream::from_iter(arms);
        (!arms.is_empty()).then(|| quote!(match call { #arms _ => false }))
    }

    /// The method by which a caller resumes the function in place.
    pub fn resume_in_place(&self, id: FunctionId) -> TokenStream {
        let (call, name, context) = (self.resumable, &self.names.functions[id], context_parameters());
        let class = self.code.class.map(|class| &self.names.classes[class].name);
        let (object, receiver) = class.map(|class| (quote!(object: &mut #class,), quote!(object.))).unzip();
        let (previous, passed) =
            self.effects.uses_previous(id).then(|| (quote!(previous: Ref,), quote!(previous,))).unzip();
        let callee = self.resume_callee(quote!(object), quote!(depth.resumed()));
        let callee = callee.map(|goes_on| quote!(if #goes_on { return true; }));
        let (blank, about) =
            (blank_line(), doc("Says whether it is suspended again. If not, this becomes its outcome."));
        quote! {
            #blank
            impl #call {
                #about
                fn resume(&mut self, #object #previous #context) -> bool {
                    let call = self;
                    #callee
                    let run = #receiver #name(rt::replace(call, #call::Ended(rt::Outcome::PENDING)), #passed globals, cx, depth);
                    rt::store_run(call, run, #call::Ended)
                }
            }
        }
    }
}
