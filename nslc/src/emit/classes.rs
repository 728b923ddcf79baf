//! Classes, and the views that other objects have of them.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::comments::{blank_line, doc, docs};
use super::functions::context_parameters;
use super::types::number;
use crate::lower::ir::is_plain;
use crate::program::{ClassId, ClassKind, FunctionId};

impl Emitter<'_> {
    pub fn class(&self, id: ClassId) -> TokenStream {
        let (class, names) = (&self.program.classes[id], &self.names.classes[id]);
        let (heading, name, reference) = (self.heading(&class.name), &names.name, &names.reference);
        let title = (class.kind == ClassKind::Test).then(|| doc(&format!("The test \"{}\".", class.name.text)));
        let (fields, docs) = (&names.fields, class.fields.iter().map(|field| docs(&field.name)));
        let types = class.fields.iter().map(|field| self.ty(&field.ty));
        let call = class.execute.and_then(|execute| self.names.calls.get(execute));
        let (resume_at, call): (Vec<_>, Vec<_>) = call.map(|call| (&names.resume_at, call)).into_iter().unzip();

        let mut methods: Vec<FunctionId> =
            class.execute.iter().chain(&class.draw).chain(&class.methods).copied().collect();
        methods.sort_by_key(|&method| self.program.functions[method].name.span);
        let resume_points = methods.iter().map(|&method| self.resume_points(method));
        let methods = methods.iter().map(|&method| self.function(method));
        let (number, constructor) = (number(self.lowered.numbers.classes.place(id)), self.constructor(id));
        let (view, class_impl, blank) = (self.view_struct(id), self.class_impl(id), blank_line());
        quote! {
            #heading #title
            #[derive(Clone, Default)]
            pub struct #name { #(#docs pub #fields: #types,)* #(#resume_at: #call)* }
            rt::data!(#name #(, #fields)* #(, #resume_at)*);
            pub type #reference = Ref;

            #blank
            impl #name {
                pub const CLASS: u16 = #number;
                #constructor
                #(#methods)*
            }

            #(#resume_points)*
            #(
                #blank
                impl Default for #call {
                    fn default() -> Self {
                        Self::Start {}
                    }
                }
            )*
            #view
            #class_impl
        }
    }

    fn constructor(&self, id: ClassId) -> TokenStream {
        let (class, code) = (&self.program.classes[id], self.code(&self.lowered.constructors[id]));
        let heading = class.constructor.map_or_else(blank_line, |it| self.heading(&self.program.functions[it].name));
        let (parameters, context, blank) = (code.parameters(), context_parameters(), blank_line());
        let arguments = code.code.parameters.iter().map(|&parameter| &code.locals.vars[parameter]);
        let (here, enter, body) = (code.here(), code.enter(), code.body());
        let body = self.measured(&quote!(()), quote!(#enter #body));
        quote! {
            #blank
            pub(crate) fn new(#parameters #context) -> rt::Result<Ref> {
                rt::create(cx, |newborn: &mut Self, previous, cx| newborn.constructor(#(#arguments,)* previous, globals, cx, depth))
            }

            #heading
            fn constructor(&mut self, #parameters previous: Ref, #context) -> rt::Result<()> {
                #here
                #body
            }
        }
    }

    fn exposed_fields(&self, id: ClassId) -> impl Iterator<Item = usize> {
        (0..self.program.classes[id].fields.len())
            .filter(move |&field| self.lowered.exposed.fields.contains(&(id, field)))
    }

    pub(super) fn shared_fields(&self, id: ClassId) -> impl Iterator<Item = usize> {
        self.exposed_fields(id).filter(move |&field| self.lowered.shared.contains(&(id, field)))
    }

    fn share(&self, id: ClassId) -> Option<TokenStream> {
        let (blank, names) = (blank_line(), &self.names.classes[id]);
        let (view, fields) = (&names.view, Vec::from_iter(self.shared_fields(id).map(|field| &names.fields[field])));
        (!fields.is_empty()).then(|| {
            quote! {
                #blank
                fn share(view: &#view, out: &mut rt::Writer) {
                    #(rt::Data::write(&view.#fields, out);)*
                }
            }
        })
    }

    /// The read-only methods are the same code again, over the view's fields.
    fn view_struct(&self, id: ClassId) -> TokenStream {
        let (class, names) = (&self.program.classes[id], &self.names.classes[id]);
        let (blank, view) = (blank_line(), &names.view);
        let about =
            doc(&format!("What other objects use of a `{}`, as it was at the end of the last frame.", names.name));
        let fields = self.exposed_fields(id).map(|field| {
            let (name, ty) = (&names.fields[field], self.ty(&class.fields[field].ty));
            quote!(#name: #ty)
        });
        let methods = class.methods.iter().filter(|method| self.lowered.exposed.methods.contains(method));
        let methods: Vec<_> = methods.map(|&method| self.function(method)).collect();
        let methods = (!methods.is_empty()).then(|| quote!(#blank impl #view { #(#methods)* }));
        quote! {
            #blank #about
            #[derive(Default)]
            pub struct #view { #(#fields),* }
            #methods
        }
    }

    fn class_impl(&self, id: ClassId) -> TokenStream {
        let (class, names) = (&self.program.classes[id], &self.names.classes[id]);
        let (blank, name, view, table) = (blank_line(), &names.name, &names.view, &names.table);
        let copies = self.exposed_fields(id).map(|field| {
            let (name, plain) = (&names.fields[field], is_plain(&class.fields[field].ty));
            if plain { quote!(view.#name = self.#name;) } else { quote!(view.#name.clone_from(&self.#name);) }
        });
        let (context, resume, neighbours) = (context_parameters(), self.resume_execute(id), self.neighbours(id));
        let (share, drawing, transients) = (self.share(id), self.drawing(id), self.reset_transients(id));
        quote! {
            #blank
            impl rt::Class for #name {
                type Globals = Globals;
                type View = #view;
                const NUMBER: u16 = Self::CLASS;

                #blank
                fn table(globals: &mut Globals) -> &mut rt::Table<Self> {
                    &mut globals.#table
                }

                #blank
                fn publish(&self, view: &mut #view) {
                    #(#copies)*
                }

                #share
                #neighbours
                #drawing
                #transients

                #blank
                fn resume(&mut self, #context) -> rt::Result<Run<(), ()>> {
                    #resume
                }
            }
        }
    }

    fn neighbours(&self, id: ClassId) -> Option<TokenStream> {
        let fields = &self.lowered.neighbours[id];
        let mut names =
            fields.iter().map(|&field| &self.names.classes[id].fields[field]).map(|name| quote!(self.#name));
        let (blank, first, second) = (blank_line(), names.next()?, names.next().unwrap_or(quote!(Ref::NULL)));
        Some(quote!(#blank fn neighbours(&self) -> [Ref; 2] { [#first, #second] }))
    }

    fn resume_execute(&self, id: ClassId) -> TokenStream {
        let Some(execute) = self.program.classes[id].execute else { return quote!(Ok(Run::Done(()))) };
        let (name, resume_at) = (&self.names.functions[execute], &self.names.classes[id].resume_at);
        let previous = self.effects.uses_previous(execute).then(|| quote!(cx.running(),));
        if !self.effects.suspends(execute) {
            return quote!(self.#name(#previous globals, cx, depth).map(Run::Done));
        }
        let callee = self.function_code(execute).resume_callee(quote!(self), quote!(depth)).map(|goes_on| {
            quote! {
                let (call, previous) = (&mut state, cx.running());
                if #goes_on {
                    self.#resume_at = state;
                    return Ok(Run::Paused(()));
                }
            }
        });
        quote! {
            let mut state = rt::take(&mut self.#resume_at);
            #callee
            let Run::Paused(call) = self.#name(state, #previous globals, cx, depth)? else {
                return Ok(Run::Done(()));
            };
            self.#resume_at = call;
            Ok(Run::Paused(()))
        }
    }
}
