//! `PROGRAM`: the tables through which the runtime knows the program.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use super::comments::blank_line;
use super::types::number;
use crate::lower::ir::{PointKind, VarId};
use crate::program::{ClassId, ClassKind, Field, FunctionId, RecordId, RecordKind, Type};

/// A chain of calls up to this long fits the stack of any thread, like any other Rust code.
const SHALLOW_CALLS: usize = 48;

impl Emitter<'_> {
    pub fn definition(&self, name: &str, fingerprint: u128) -> TokenStream {
        let (program, numbers) = (self.program, &self.lowered.numbers);
        let fingerprint: Literal = format!("0x{fingerprint:032x}").parse().expect("this is a number");
        let files = self.sources.files().map(|(_, file)| (file.portable_name(), file.text()));
        let sources = files.map(|(name, text)| quote!((#name, #text)));
        let mut params: Vec<_> = program.constants.values().filter(|constant| constant.is_param).collect();
        params.sort_by_key(|param| &param.name.text);
        let params = params.into_iter().map(|param| self.field_entry(&param.name.text, &param.ty));
        let enums = numbers.enums.ids.iter().map(|&id| {
            let (name, members) = (&program.enums[id].name.text, program.enums[id].members.iter().map(|it| &it.text));
            quote!(Enum { name: #name, members: &[#(#members),*] })
        });
        let records = numbers.own_records.ids.iter().map(|&id| self.record_entry(id));
        let classes = numbers.classes.ids.iter().map(|&id| self.class_entry(id));
        let routines = numbers.routines.ids.iter().map(|&id| self.routine_entry(id));
        let tests =
            program.classes.iter().filter(|(_, it)| it.kind == ClassKind::Test).map(|(id, _)| self.test_entry(id));
        let wait_lists = self.lowered.wait_lists.iter().map(|list| self.record_numbers(list));
        let travels = |&&id: &&RecordId| match program.records[id].kind {
            RecordKind::Struct => false,
            RecordKind::Exception => !self.lowered.exposed.awaited.is_empty(),
            RecordKind::Message | RecordKind::Input | RecordKind::Event => true,
        };
        let messages = numbers.own_records.ids.iter().filter(travels).map(|&id| {
            let (number, message) = (number(numbers.record(id)), self.record(id));
            quote!((#number, rt::Parcel::read::<super::#message>))
        });
        let has_inputs = program.records.values().any(|record| record.kind == RecordKind::Input);
        let is_needed = |&&id: &&RecordId| has_inputs && self.lowered.initial_records.contains_idx(id);
        let initial_records = numbers.own_records.ids.iter().filter(is_needed).map(|&id| {
            let (number, record) = (number(numbers.record(id)), self.record(id));
            quote!((#number, |globals, out| rt::write_initial(super::#record::initial, globals, out)))
        });
        let columns = numbers.classes.ids.iter().map(|&id| &self.names.classes[id].name);
        let deep_calls = self.effects.has_recursion() || self.effects.longest_call_chain() > SHALLOW_CALLS;
        let (blank, travels) = (blank_line(), self.lowered.exposed.travels);
        quote! {
            #blank
            pub mod definition {
                use ::nsl_runtime::abi::v1::{self as rt, schema::*};

                #blank
                /// The compiled program.
                pub static PROGRAM: rt::Program = rt::Definition {
                    name: #name,
                    fingerprint: #fingerprint,
                    params: &[#(#params),*],
                    schema: Schema {
                        enums: &[#(#enums),*],
                        records: &[#(#records),*],
                        classes: &[#(#classes),*],
                        routines: &[#(#routines),*],
                    },
                    tests: &[#(#tests),*],
                    wait_lists: &[#(#wait_lists),*],
                    messages: &[#(#messages),*],
                    initial_records: &[#(#initial_records),*],
                    columns: &[#(rt::new_column::<super::#columns>),*],
                    globals: rt::new_globals::<super::Globals>,
                    deep_calls: #deep_calls,
                    travels: #travels,
                    sources: &[#(#sources),*],
                }
                .program();
            }
        }
    }

    fn type_entry(&self, ty: &Type) -> TokenStream {
        let reference = |name: &str| quote!(Type::Ref(#name));
        match ty {
            Type::Array(element) => {
                let element = self.type_entry(element);
                quote!(Type::Array(&#element))
            }
            Type::Map(key, value) => {
                let (key, value) = (self.type_entry(key), self.type_entry(value));
                quote!(Type::Map(&#key, &#value))
            }
            Type::Enum(id) => {
                let place = number(self.lowered.numbers.enums.place(*id));
                quote!(Type::Enum(#place))
            }
            Type::Record(id) => {
                let number = number(self.lowered.numbers.record(*id));
                quote!(Type::Record(#number))
            }
            Type::Class(id) => reference(&self.program.classes[*id].name.text),
            Type::Interface(id) => reference(&self.program.interfaces[*id].name.text),
            Type::Object => reference("object"),
            Type::Bool => quote!(Type::Bool),
            Type::Int => quote!(Type::Int),
            Type::Float => quote!(Type::Float),
            Type::String => quote!(Type::String),
            Type::Vec2 => quote!(Type::Vec2),
            Type::Vec3 => quote!(Type::Vec3),
            Type::Client => quote!(Type::Client),
            Type::Void | Type::Error => unreachable!("nothing of this type is stored"),
        }
    }

    fn field_entry(&self, name: &str, ty: &Type) -> TokenStream {
        let ty = self.type_entry(ty);
        quote!(Field(#name, #ty))
    }

    fn field_entries(&self, fields: &[Field]) -> TokenStream {
        let fields = fields.iter().map(|field| self.field_entry(&field.name.text, &field.ty));
        quote!(&[#(#fields),*])
    }

    fn record_numbers(&self, records: &[RecordId]) -> TokenStream {
        let numbers = &self.lowered.numbers;
        let records = numbers.in_order(records).into_iter().map(|id| number(numbers.record(id)));
        quote!(&[#(#records),*])
    }

    fn record_entry(&self, id: RecordId) -> TokenStream {
        let record = &self.program.records[id];
        let (name, number) = (&record.name.text, number(self.lowered.numbers.record(id)));
        let kind = match record.kind {
            RecordKind::Struct => quote!(Struct),
            RecordKind::Message => quote!(Message),
            RecordKind::Input => quote!(Input),
            RecordKind::Event => quote!(Event),
            RecordKind::Exception => quote!(Exception),
        };
        let fields = self.field_entries(&record.fields);
        quote!(Record { name: #name, number: #number, kind: RecordKind::#kind, fields: #fields })
    }

    fn class_entry(&self, id: ClassId) -> TokenStream {
        let class = &self.program.classes[id];
        let kind = match class.kind {
            ClassKind::Ordinary => quote!(Ordinary),
            ClassKind::Server => quote!(Server),
            ClassKind::Test => quote!(Test),
        };
        let execute = match class.execute {
            None => quote!(None),
            Some(execute) if self.effects.suspends(execute) => {
                let place = number(self.lowered.numbers.routines.place(execute));
                quote!(Routine(#place))
            }
            Some(_) => quote!(Once),
        };
        let (name, fields, receives) =
            (&class.name.text, self.field_entries(&class.fields), self.record_numbers(&class.receives));
        let shared = self.shared_fields(id).map(number);
        let interfaces = class.implements.iter().map(|it| &self.program.interfaces[it.interface].name.text);
        quote! {
            Class {
                name: #name,
                kind: ClassKind::#kind,
                fields: #fields,
                shared: &[#(#shared),*],
                interfaces: &[#(#interfaces),*],
                receives: #receives,
                execute: Execute::#execute,
            }
        }
    }

    fn routine_entry(&self, id: FunctionId) -> TokenStream {
        let code = &self.lowered.functions[id];
        let points = code.points.iter().map(|point| {
            let local = |&var: &VarId| self.field_entry(&code.vars[var].name, &code.vars[var].ty);
            let (line, locals) = (number(point.line), point.locals.iter().map(local));
            let operands = point.operands.iter().map(|&var| self.type_entry(&code.vars[var].ty));
            let callee = match point.kind {
                PointKind::Call(callee) => {
                    let place = number(self.lowered.numbers.routines.place(callee));
                    quote!(Some(#place))
                }
                PointKind::Yield | PointKind::Wait => quote!(None),
            };
            quote!(ResumePoint { line: #line, locals: &[#(#locals),*], operands: &[#(#operands),*], callee: #callee })
        });
        let (name, file) = (&code.title, self.sources.file(code.file).portable_name());
        quote!(Routine { name: #name, file: #file, points: &[#(#points),*] })
    }

    fn test_entry(&self, id: ClassId) -> TokenStream {
        let (name, class) = (&self.program.classes[id].name, &self.names.classes[id].name);
        let file = self.sources.file(name.span.file);
        let (title, line, file) = (&name.text, number(file.line(name.span.start)), file.portable_name());
        quote!(rt::Test { title: #title, file: #file, line: #line, create: rt::create_blank::<super::#class> })
    }
}
