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
    /// Each function, and whether it runs on an object that was reached through a reference.
    found: HashSet<(FunctionId, bool)>,
    unseen: Vec<(FunctionId, bool)>,
}

pub(super) fn shared_fields(program: &Program, exposed: &Exposed) -> HashSet<(ClassId, usize)> {
    let mut search = Search { program, exposed, fields: HashSet::new(), found: HashSet::new(), unseen: Vec::new() };
    for class in program.classes.values().filter(|class| class.kind == ClassKind::Ordinary) {
        class.execute.iter().chain(&class.constructor).for_each(|&function| search.reach(function, false));
        for initialiser in class.fields.iter().filter_map(|field| field.initialiser.as_ref()) {
            Node::Expr(initialiser).walk(&mut |node| search.visit(node, None));
        }
    }
    while let Some((id, is_through)) = search.unseen.pop() {
        let function = &program.functions[id];
        if let Body::Block(body) = &function.body {
            body.walk(&mut |node| search.visit(node, function.class.filter(|_| is_through)));
        }
    }
    search.fields
}

impl<'a> Search<'a> {
    fn reach(&mut self, function: FunctionId, is_through: bool) {
        if self.found.insert((function, is_through)) {
            self.unseen.push((function, is_through));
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
            ExprKind::Call(callee, _) => self.reach(callee, through.is_some()),
            ExprKind::CallThrough { method: Method::Class(method), .. } => self.reach(method, true),
            ExprKind::CallThrough { method: Method::Interface(id, method), .. } => {
                self.implementations(id).filter_map(|(_, it)| it.methods[method]).for_each(|it| self.reach(it, true));
            }
            _ => {}
        }
    }
}
