//! Statements, and the way that a failure takes out of them.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Lifetime;

use super::exprs::{Form, grouped};
use super::functions::FunctionEmitter;
use super::types::number;
use crate::lower::ir::{Expr, Holds, Label, Literal, LoopHead, Raise, Stmt, VarId};
use crate::program::Type;

fn lifetime(label: Label) -> Lifetime {
    Lifetime::new(&format!("'{}{}", label.purpose, label.number), Span::call_site())
}

fn heading(label: Option<Label>) -> Option<TokenStream> {
    label.map(lifetime).map(|label| quote!(#label:))
}

fn starts_with_block(tokens: TokenStream) -> bool {
    let Some(TokenTree::Group(group)) = tokens.into_iter().next() else { return false };
    group.delimiter() == Delimiter::Brace || group.delimiter() == Delimiter::None && starts_with_block(group.stream())
}

impl FunctionEmitter<'_> {
    /// The value of something that can fail at this line of NSL.
    pub fn fallible(&self, result: TokenStream, line: u32) -> TokenStream {
        let (result, line) = (grouped(result), number(line));
        self.propagated(quote!(#result.at(HERE, #line)))
    }

    pub fn propagated(&self, result: TokenStream) -> TokenStream {
        let result = grouped(result);
        grouped(match self.handler.get().map(lifetime) {
            None => quote!(#result?),
            Some(label) => quote!(match #result { Ok(value) => value, Err(trap) => break #label Some(trap) }),
        })
    }

    pub fn block(&self, stmts: &[Stmt]) -> TokenStream {
        stmts.iter().map(|stmt| self.stmt(stmt)).collect()
    }

    pub fn declaration(&self, id: VarId, value: TokenStream) -> TokenStream {
        let (var, name) = (&self.code.vars[id], &self.locals.vars[id]);
        if var.hoisted {
            return quote!(#name = #value;);
        }
        let (mutable, ty) = (var.mutable.then(|| quote!(mut)), self.var_type(var));
        quote!(let #mutable #name: #ty = #value;)
    }

    fn stmt(&self, stmt: &Stmt) -> TokenStream {
        match stmt {
            Stmt::Let(var, value) if self.code.vars[*var].holds == Holds::Borrowed => {
                self.declaration(*var, self.reference(value))
            }
            Stmt::Let(var, value) => self.declaration(*var, self.typed(value)),
            Stmt::Store(place, value) => {
                let (place, value) = (self.changing(place).place(), self.typed(value));
                quote!(#place = #value;)
            }
            Stmt::Eval(value) => {
                // A place is looked up for the sake of its checks, and must not be moved out of.
                let form = self.form(value);
                let borrow = matches!(form, Form::Place(_)).then(|| quote!(&));
                let value = form.receiver();
                quote!(#borrow #value;)
            }
            Stmt::Block(label, body) => {
                let (label, body) = (heading(*label), self.block(body));
                quote!(#label { #body })
            }
            Stmt::Apart(body) => {
                let outer = self.handler.take();
                let body = self.block(body);
                self.handler.set(outer);
                let call = self.propagated(quote!(rt::apart(&mut || { #body Ok(()) })));
                quote!(#call;)
            }
            Stmt::If(arms, otherwise) => {
                let arms = arms.iter().map(|(condition, body)| {
                    let (condition, body) = (self.value(condition), self.block(body));
                    quote!(if #condition { #body })
                });
                let otherwise = (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter();
                quote!(#(#arms)else* #(else { #otherwise })*)
            }
            Stmt::Match(subject, arms, otherwise) => self.switch(subject, arms, otherwise.as_deref()),
            Stmt::Loop(label, head, body) => {
                let (label, head, body) = (heading(*label), self.loop_head(head), self.block(body));
                quote!(#label #head { #body })
            }
            Stmt::Try(caught, label, body) => {
                let outer = self.handler.replace(Some(*label));
                let (label, body) = (lifetime(*label), self.block(body));
                self.handler.set(outer);
                self.declaration(*caught, quote!(rt::Caught(#label: { #body None })))
            }
            Stmt::Break(label) => {
                let label = lifetime(*label);
                quote!(break #label;)
            }
            Stmt::Continue(label) => {
                let label = lifetime(*label);
                quote!(continue #label;)
            }
            Stmt::Return(value) => {
                let result = self.returned(value.as_ref());
                quote!(return #result;)
            }
            Stmt::Raise(raise, line) => self.raise(raise, *line),
            Stmt::Suspend(point) => {
                let paused = self.paused(*point);
                quote!(return #paused;)
            }
            Stmt::Land(_) => quote!(resume = 0;),
        }
    }

    pub fn returned(&self, value: Option<&Expr>) -> TokenStream {
        let value = value.map_or(quote!(()), |value| self.typed(value));
        if self.resumable.is_some() { quote!(Ok(Run::Done(#value))) } else { quote!(Ok(#value)) }
    }

    fn switch(&self, subject: &Expr, arms: &[(Vec<Literal>, Vec<Stmt>)], otherwise: Option<&[Stmt]>) -> TokenStream {
        let subject = match subject.ty {
            Type::String => {
                let text = self.receiver(subject);
                quote!(#text.as_str())
            }
            _ => self.value(subject),
        };
        let pattern =
            |label: &Literal| if let Literal::String(text) = label { quote!(#text) } else { self.literal(label) };
        let arms = arms.iter().map(|(labels, body)| {
            let (patterns, body) = (labels.iter().map(pattern), self.block(body));
            quote!(#(#patterns)|* => { #body })
        });
        let otherwise = otherwise.map(|body| self.block(body)).into_iter();
        quote!(match #subject { #(#arms)* #(_ => { #otherwise })* })
    }

    fn loop_head(&self, head: &LoopHead) -> TokenStream {
        let pattern = |var: VarId| {
            let name = &self.locals.vars[var];
            if self.code.vars[var].holds == Holds::Borrowed { quote!(#name) } else { quote!(&#name) }
        };
        match head {
            LoopHead::Forever => quote!(loop),
            LoopHead::While(condition) => {
                let condition = self.value(condition);
                quote!(while #condition)
            }
            LoopHead::Range(var, from, to) => {
                let (name, from, to) = (&self.locals.vars[*var], self.value(from), self.typed(to));
                // A block there would be taken for the body of the loop.
                let to = if starts_with_block(to.clone()) { quote!((#to)) } else { to };
                quote!(for #name in #from..#to)
            }
            LoopHead::Each { key, value, collection } => {
                let (value, elements) = (pattern(*value), self.receiver(collection));
                match (key, &collection.ty) {
                    (None, _) => quote!(for #value in #elements.iter()),
                    (Some(key), Type::Map(..)) => {
                        let key = pattern(*key);
                        quote!(for (#key, #value) in #elements.iter())
                    }
                    (Some(index), _) => {
                        let index = &self.locals.vars[*index];
                        quote!(for (#index, #value) in (0_i64..).zip(#elements.iter()))
                    }
                }
            }
        }
    }

    fn raise(&self, raise: &Raise, line: u32) -> TokenStream {
        let trap = match raise {
            Raise::Throw(exception) => {
                let exception = self.value(exception);
                quote!(throw(#exception))
            }
            Raise::Assertion(Some(message)) => {
                let message = self.value(message);
                quote!(assertion(Some(#message)))
            }
            Raise::Assertion(None) => quote!(assertion(None)),
            Raise::Quit => quote!(quit()),
        };
        let line = number(line);
        let trap = quote!(rt::Trap::#trap.at(HERE, #line));
        match self.handler.get().map(lifetime) {
            None => quote!(return Err(#trap);),
            Some(label) => quote!(break #label Some(#trap);),
        }
    }
}
