//! The enum of a function's resume points, and the code that fills and empties it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::calls::is_lent;
use super::comments::{blank_line, doc};
use super::functions::FunctionEmitter;
use super::types::number;
use crate::lower::ir::{Expr, Holds, Point, PointKind, VarId};
use crate::program::FunctionId;

impl FunctionEmitter<'_> {
    /// The enum itself, with its canonical bytes.
    pub fn resume_points(&self, id: FunctionId) -> Option<TokenStream> {
        let name = self.resumable?;
        let about = doc(&format!("Where `{}` starts or is suspended, and what it holds there.", self.code.title));
        let start = (quote!(Start), self.fields(self.start_vars()));
        let points = (0..).zip(&self.code.points).map(|(place, point): (usize, _)| {
            let (variant, mut fields) = (&self.locals.points[place], self.fields(saved(point)));
            fields.extend(self.callee(place).map(|(name, callee)| (name, self.callee_type(callee))));
            (quote!(#variant), fields)
        });
        let (mut variants, mut layouts) = (Vec::new(), Vec::new());
        for (place, (variant, fields)) in std::iter::once(start).chain(points).enumerate() {
            let ((names, types), place): ((Vec<_>, Vec<_>), _) = (fields.into_iter().unzip(), number(place));
            variants.push(quote!(#variant { #(#names: #types),* }));
            layouts.push(quote!(#place => #variant { #(#names),* }));
        }
        let (blank, result) = (blank_line(), self.ty(&self.code.result));
        let (ended, resume) = self.is_resumed_in_place(id).then(|| (quote!(; Ended), self.resume_in_place(id))).unzip();
        variants.extend(ended.is_some().then(|| quote!(Ended(rt::Outcome<#result>))));
        Some(quote! {
            #blank #about
            #[derive(Clone)]
            pub enum #name { #(#variants),* }
            rt::resume_points!(#name, #(#layouts),* #ended);
            #resume
        })
    }

    fn fields(&self, vars: impl Iterator<Item = VarId>) -> Vec<(&Ident, TokenStream)> {
        vars.map(|var| (&self.locals.vars[var], self.ty(&self.code.vars[var].ty))).collect()
    }

    /// An `inout` parameter is lent anew each time, so it is no part of the start.
    fn start_vars(&self) -> impl Iterator<Item = VarId> {
        self.code.parameters.iter().copied().filter(|&var| !self.is_inout(var))
    }

    fn is_inout(&self, var: VarId) -> bool {
        self.code.vars[var].holds == Holds::Inout
    }

    /// If the point at this place is a call: the name for the suspended callee, and the function.
    fn callee(&self, place: usize) -> Option<(&Ident, FunctionId)> {
        let PointKind::Call(callee) = self.code.points[place].kind else { return None };
        Some((self.locals.callees[place].as_ref()?, callee))
    }

    fn callee_type(&self, callee: FunctionId) -> TokenStream {
        let call = &self.names.calls[callee];
        if self.lowered.boxed.contains(&callee) { quote!(rt::Boxed<#call>) } else { quote!(#call) }
    }

    pub fn resumable_parameters(&self, call: &Ident) -> TokenStream {
        let lent = self.code.parameters.iter().filter(|&&var| self.is_inout(var)).map(|&var| self.parameter(var));
        quote!(call: #call, #(#lent)*)
    }

    /// Declares the hoisted variables, and gives those that `call` holds their values.
    pub fn restore(&self, id: FunctionId, call: &Ident, counted: bool) -> TokenStream {
        let hoisted = self.code.vars.iter().filter(|(_, var)| var.hoisted).map(|(id, var)| {
            let (name, ty) = (&self.locals.vars[id], self.var_type(var));
            quote!(let mut #name: #ty = Default::default();)
        });
        let callees = (0..self.code.points.len()).filter_map(|place| self.callee(place)).map(|(name, callee)| {
            let call = &self.names.calls[callee];
            quote!(let mut #name: Option<#call> = None;)
        });
        let start = self.restoring_arm(quote!(#call::Start), self.start_vars(), None, 0);
        let arms = self.code.points.iter().zip(&self.locals.points).enumerate().map(|(place, (point, variant))| {
            self.restoring_arm(quote!(#call::#variant), saved(point), self.callee(place), place + 1)
        });
        let ended = self.is_resumed_in_place(id).then(|| quote!(#call::Ended(outcome) => return outcome.open(),));
        let line = number(self.code.line);
        let depth = counted
            .then(|| quote!(let depth = if resume == 0 { cx.enter(depth).at(HERE, #line)? } else { depth.resumed() };));
        let blank = blank_line();
        quote! {
            #(#hoisted)*
            #(#callees)*
            let mut resume: u32 = match call { #start #(#arms)* #ended };
            #depth
            #blank
        }
    }

    fn restoring_arm(
        &self,
        variant: TokenStream,
        vars: impl Iterator<Item = VarId>,
        callee: Option<(&Ident, FunctionId)>,
        point: usize,
    ) -> TokenStream {
        let (mut spare, mut fields, mut stores) = (self.locals.saved.iter(), Vec::new(), Vec::new());
        for (var, value) in vars.zip(&mut spare) {
            let (name, through) = (&self.locals.vars[var], self.is_inout(var).then(|| quote!(*)));
            fields.push(quote!(#name: #value));
            stores.push(quote!(#through #name = #value;));
        }
        if let Some(((name, callee), value)) = callee.zip(spare.next()) {
            let open = self.lowered.boxed.contains(&callee).then(|| quote!(.open()));
            fields.push(quote!(#name: #value));
            stores.push(quote!(#name = Some(#value #open);));
        }
        let point = number(point);
        quote!(#variant { #(#fields),* } => { #(#stores)* #point })
    }

    /// The result that suspends at a point. For a call, the callee's variable holds its state.
    pub fn paused(&self, point: u32) -> TokenStream {
        let place = point as usize - 1;
        let (call, variant) = (self.resumable, &self.locals.points[place]);
        let vars = saved(&self.code.points[place]).map(|var| {
            let name = &self.locals.vars[var];
            if self.is_inout(var) { quote!(#name: rt::take(#name)) } else { quote!(#name) }
        });
        let callee = self.callee(place).map(|(name, callee)| {
            if self.lowered.boxed.contains(&callee) { quote!(#name: rt::Boxed::new(#name)) } else { quote!(#name) }
        });
        quote!(Ok(Run::Paused(#call::#variant { #(#vars,)* #callee })))
    }

    pub fn suspending_call(&self, callee: FunctionId, point: u32, operands: &[Expr], line: u32) -> TokenStream {
        let (state, _) = self.callee(point as usize - 1).expect("the point is this call");
        let (lent, given): (Vec<_>, Vec<_>) = operands.iter().partition(|operand| is_lent(operand));
        let (call, parameters) = (&self.names.calls[callee], &self.start_fields[callee]);
        let values = given.into_iter().map(|value| self.typed(value));
        let arguments = std::iter::once(quote!(call)).chain(lent.into_iter().map(|place| self.value(place)));
        let (run, paused) = (self.fallible(self.own_call(callee, arguments.collect()), line), self.paused(point));
        quote!({
            let call = match #state.take() {
                Some(suspended) => suspended,
                None => #call::Start { #(#parameters: #values),* },
            };
            resume = 0;
            match #run {
                Run::Done(result) => result,
                Run::Paused(#state) => return #paused,
            }
        })
    }

    /// The fields of the `Start` variant, which callers need to know.
    pub fn start_field_names(&self) -> Vec<Ident> {
        self.start_vars().map(|var| self.locals.vars[var].clone()).collect()
    }
}

fn saved(point: &Point) -> impl Iterator<Item = VarId> {
    point.locals.iter().chain(&point.operands).copied()
}
