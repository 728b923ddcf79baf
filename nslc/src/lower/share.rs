//! Finds the fields that code on a client can reach through a reference. A ghost has these and no others.
//!
//! A client runs ordinary classes only, so what server code alone reads never leaves the server this way.

use std::collections::HashSet;

use super::Exposed;
use crate::program::{Body, ClassId, ClassKind, ExprKind, FunctionId, Implementation, InterfaceId, Method, Node};
use crate::program::{Program, Type};

struct Search<'a> {
    program: &'a Program,
    exposed: &'a Exposed,
    fields: HashSet<(ClassId, usize)>,
    found: HashSet<Code>,
    unseen: Vec<Code>,
}

/// Something that a client may run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code {
    /// A function, on the running object or on one that it is making.
    Own(FunctionId),
    /// A function, on an object that was reached through a reference.
    Through(FunctionId),
    /// A class's initialisers and constructor. They run where the parent does, which may be the server alone.
    Birth(ClassId),
}

pub(super) fn shared_fields(program: &Program, exposed: &Exposed) -> HashSet<(ClassId, usize)> {
    let mut search = Search { program, exposed, fields: HashSet::new(), found: HashSet::new(), unseen: Vec::new() };
    for class in program.classes.values().filter(|class| class.kind == ClassKind::Ordinary) {
        class.execute.iter().for_each(|&execute| search.reach(Code::Own(execute)));
    }
    while let Some(code) = search.unseen.pop() {
        match code {
            Code::Own(id) | Code::Through(id) => {
                let function = &program.functions[id];
                let through = function.class.filter(|_| matches!(code, Code::Through(_)));
                if let Body::Block(body) = &function.body {
                    body.walk(&mut |node| search.visit(node, through));
                }
            }
            Code::Birth(id) => {
                let class = &program.classes[id];
                class.constructor.iter().for_each(|&constructor| search.reach(Code::Own(constructor)));
                for initialiser in class.fields.iter().filter_map(|field| field.initialiser.as_ref()) {
                    Node::Expr(initialiser).walk(&mut |node| search.visit(node, None));
                }
            }
        }
    }
    search.fields
}

impl<'a> Search<'a> {
    fn reach(&mut self, code: Code) {
        if self.found.insert(code) {
            self.unseen.push(code);
        }
    }

    fn implementations(&self, id: InterfaceId) -> impl Iterator<Item = (ClassId, &'a Implementation)> + use<'a> {
        let program = self.program;
        self.exposed.implementers[id].iter().map(|&(class, place)| (class, &program.classes[class].implements[place]))
    }

    /// `through` is the class of the code's own object, if that was reached through a reference.
    fn visit(&mut self, node: Node<'_>, through: Option<ClassId>) {
        let Node::Expr(expr) = node else { return };
        match expr.kind {
            ExprKind::OwnField(field) => self.fields.extend(through.map(|class| (class, field))),
            ExprKind::ReadField(ref target, field) => match target.ty {
                Type::Class(class) => drop(self.fields.insert((class, field))),
                Type::Interface(id) => {
                    let fields = self.implementations(id).filter_map(|(class, it)| Some((class, it.fields[field]?)));
                    self.fields.extend(fields);
                }
                _ => unreachable!("only classes and interfaces have fields to read"),
            },
            ExprKind::New(class, _) => self.reach(Code::Birth(class)),
            ExprKind::Call(callee, _) if through.is_some() => self.reach(Code::Through(callee)),
            ExprKind::Call(callee, _) => self.reach(Code::Own(callee)),
            ExprKind::CallThrough { method: Method::Class(method), .. } => self.reach(Code::Through(method)),
            ExprKind::CallThrough { method: Method::Interface(id, method), .. } => {
                let methods = self.implementations(id).filter_map(|(_, it)| it.methods[method]);
                methods.for_each(|method| self.reach(Code::Through(method)));
            }
            _ => {}
        }
    }
}
