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
    let ordinary = program.classes.values().filter(|class| class.kind == ClassKind::Ordinary);
    search(program, exposed, ordinary.filter_map(|class| class.execute).map(Code::Own)).fields
}

/// The functions that a viewer may run. What they read is not shared for their sake, so drawing costs no traffic.
pub(super) fn drawing_code(program: &Program, exposed: &Exposed) -> HashSet<FunctionId> {
    let blocks = program.classes.values().filter_map(|class| class.draw).map(Code::Own);
    let functions = search(program, exposed, blocks).found.into_iter().filter_map(|code| match code {
        Code::Own(id) | Code::Through(id) => Some(id),
        Code::Birth(_) => None,
    });
    functions.collect()
}

/// The fields that a call of this method through a reference may reach.
pub fn fields_behind(program: &Program, exposed: &Exposed, method: FunctionId) -> HashSet<(ClassId, usize)> {
    search(program, exposed, [Code::Through(method)].into_iter()).fields
}

fn search<'a>(program: &'a Program, exposed: &'a Exposed, starts: impl Iterator<Item = Code>) -> Search<'a> {
    let mut search = Search { program, exposed, fields: HashSet::new(), found: HashSet::new(), unseen: Vec::new() };
    starts.for_each(|code| search.reach(code));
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
    search
}

impl<'a> Search<'a> {
    fn reach(&mut self, code: Code) {
        if self.found.insert(code) {
            self.unseen.push(code);
        }
    }

    fn implementations(&self, id: InterfaceId) -> impl Iterator<Item = (ClassId, &'a Implementation)> + use<'a> {
        self.exposed.implementations(self.program, id)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::testing::{checked, error_codes};

    /// The shared fields of a program, in order of name.
    fn shared(source: &str) -> Vec<String> {
        assert_eq!(error_codes(source), [""; 0]);
        let program = &checked(source).program;
        let name = |(class, field): (ClassId, usize)| {
            let class = &program.classes[class];
            format!("{}.{}", class.name.text, class.fields[field].name.text)
        };
        let mut names: Vec<_> = shared_fields(program, &Exposed::of(program)).into_iter().map(name).collect();
        names.sort();
        names
    }

    #[test]
    fn a_server_class_shares_only_the_public_fields_that_ordinary_code_reaches() {
        let source = "
            interface Timed { public var int clock; int twice(); }
            interface Table { int peek(); }
            server class Dealer implements Timed, Table {
                public var int round, int clock, int stake, int unread, int forRivals;
                var int card;
                int peek() { return card; }
                int twice() { return 2 * bet(); }
                int bet() { return stake; }
                void execute() { print(previous.peek(), (previous as Table).peek(), previous.forRivals); }
            }
            class Pawn {
                var Dealer dealer, Timed timed;
                void execute() { print(dealer.round, timed.clock, timed.twice()); }
            }";
        assert_eq!(shared(source), ["Dealer.clock", "Dealer.round", "Dealer.stake"]);
    }

    #[test]
    fn what_only_the_server_reads_is_not_shared() {
        let source = "
            class Chest {
                public var int byServer, int byFunction, int byTest, int byRoot, int byUnused;
                public var int byConstructor, int byInitialiser, int byMethod, int seen;
                var int gold;
                int worth() { return gold; }
            }
            int look(Chest chest) { return chest.byFunction; }
            class Guard {
                var Chest chest;
                var int first = chest.byInitialiser;
                constructor(Chest given, int n) { print(given.byConstructor); }
                int count() { return chest.byMethod; }
                int unused() { return chest.byUnused; }
                void execute() { print(chest.seen, first); }
            }
            server class Judge {
                var Chest chest;
                void execute() { print(chest.byServer, chest.worth(), look(chest), new Guard(chest, 0).count()); }
            }
            test \"reads\" { print(new Chest().byTest); }
            new Guard(null, new Chest().byRoot);";
        assert_eq!(shared(source), ["Chest.seen"]);
    }

    #[test]
    fn all_that_a_client_can_run_is_followed() {
        let source = "
            class Chest {
                public var int byConstructor, int byInitialiser, int byFunction, int byOwnMethod;
                var int[] coins, int spare, int kept;
                int worth() { return len(coins) + extra(); }
                int extra() { new Spark(previous); return spare; }
                void execute() { kept++; print(own()); }
                int own() { return kept; }
            }
            class Spark {
                var Chest chest;
                var int first = chest.byInitialiser;
                constructor(Chest from) { print(from.byConstructor, look(from), own()); }
                int own() { return first + chest.byOwnMethod; }
            }
            int look(Chest chest) { return chest.byFunction; }
            class Thief { var Chest chest; void execute() { print(chest.worth()); } }";
        let wanted = ["byConstructor", "byFunction", "byInitialiser", "byOwnMethod", "coins", "spare"];
        assert_eq!(shared(source), wanted.map(|field| format!("Chest.{field}")));
    }
}
