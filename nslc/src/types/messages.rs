//! Records at work: messages, events and exceptions.

use std::collections::{HashMap, HashSet};

use super::calls::SERVER_ONLY;
use super::{Checker, array_of, error};
use crate::diagnostics::Code;
use crate::program::{Expr, Handler, LocalKind, RecordId, RecordKind, StmtKind, Type};
use crate::source::Span;
use crate::syntax::ast;

const WRONG_RECORD: Code = Code::new("E0331", "wrong kind of record");
const NOT_RECEIVED: Code = Code::new("E0332", "message that the receiver never takes");
const HANDLED_TWICE: Code = Code::new("W0302", "type handled twice");

/// Who receives what, and who is sent what. Receivers are classes and interfaces.
#[derive(Default)]
pub(super) struct Mail {
    received: HashSet<(Type, RecordId)>,
    /// Receivers with a mistake that may hide a type that they receive.
    pub uncertain: HashSet<Type>,
    sent: Vec<(Type, RecordId, Span)>,
}

impl Checker<'_> {
    /// The record that `ty` is, if it is of the `wanted` kind. An input counts as a message.
    fn record_of_kind(&mut self, ty: &Type, wanted: RecordKind, span: Span) -> Option<RecordId> {
        let (article, word) = (if wanted == RecordKind::Message { "a" } else { "an" }, wanted.keyword());
        let mistake = WRONG_RECORD.at(span, format!("`{}` is not {article} {word}", self.describe(ty)));
        let mistake = match ty {
            Type::Error => return None,
            Type::Record(id) => {
                let record = &self.program.records[*id];
                if record.kind == wanted || (record.kind, wanted) == (RecordKind::Input, RecordKind::Message) {
                    return Some(*id);
                }
                mistake.secondary(record.name.span, format!("declared with `{}`, not `{word}`", record.kind.keyword()))
            }
            _ => mistake.hint(format!("declare one, as in `{word} Name {{ … }}`, with this as a field")),
        };
        self.report(mistake);
        None
    }

    /// Checks an expression that is sent, emitted or thrown.
    pub(super) fn record_value(&mut self, syntax: &ast::Expr, wanted: RecordKind) -> Expr {
        let value = self.value(syntax);
        match self.record_of_kind(&value.ty, wanted, value.span) {
            Some(_) => value,
            None => error(vec![value], syntax.span),
        }
    }

    fn named_record(&mut self, name: &ast::Name, wanted: RecordKind) -> Option<RecordId> {
        let ty = self.named_type(name);
        self.record_of_kind(&ty, wanted, name.span)
    }

    /// Notes that a class or an interface receives the type `name`.
    pub(super) fn receives(&mut self, receiver: Option<Type>, name: &ast::Name) -> Option<RecordId> {
        let message = self.named_record(name, RecordKind::Message);
        match (receiver, message) {
            (Some(receiver), Some(message)) if self.mail.received.insert((receiver.clone(), message)) => match receiver
            {
                Type::Class(class) => self.program.classes[class].receives.push(message),
                Type::Interface(interface) => self.program.interfaces[interface].receives.push(message),
                _ => {}
            },
            (receiver, None) => self.mail.uncertain.extend(receiver),
            _ => {}
        }
        message
    }

    /// Notes that the code being checked may receive more than it shows.
    pub(super) fn lose_track_of_mail(&mut self) {
        self.mail.uncertain.extend(self.context.own_class().map(Type::Class));
    }

    pub(super) fn may_receive(&self, receiver: &Type, message: RecordId) -> bool {
        self.mail.received.contains(&(receiver.clone(), message))
            || self.mail.uncertain.contains(receiver)
            || self.names.is_incomplete(receiver)
    }

    /// The arguments of `send`.
    pub(super) fn send(&mut self, receiver: &ast::Expr, message: &ast::Expr) -> Vec<Expr> {
        let receiver = match self.value(receiver) {
            receiver if receiver.ty.is_reference() => receiver,
            receiver => self.wrong_type(receiver, "a reference to an object"),
        };
        let message = self.record_value(message, RecordKind::Message);
        if let (Type::Class(_) | Type::Interface(_), Type::Record(record)) = (&receiver.ty, &message.ty) {
            self.mail.sent.push((receiver.ty.clone(), *record, message.span));
        }
        vec![receiver, message]
    }

    pub(super) fn check_sends(&mut self) {
        for (receiver, message, span) in std::mem::take(&mut self.mail.sent) {
            if self.may_receive(&receiver, message) {
                continue;
            }
            let (name, message) = (self.describe(&receiver), &self.program.records[message].name.text);
            let hint = match receiver {
                Type::Interface(_) => format!("add `receives {message};` to the interface"),
                _ => format!("a class receives the types that its code names, as in `receive {message} {{ … }}`"),
            };
            self.report(NOT_RECEIVED.at(span, format!("`{name}` does not receive `{message}`")).hint(hint));
        }
    }

    pub(super) fn wait(
        &mut self,
        types: &[ast::Name],
        timeout: Option<&ast::Expr>,
        binding: Option<&ast::Name>,
        span: Span,
    ) -> StmtKind {
        let class = self.require_object("wait", span).map(Type::Class);
        let mut seen = HashSet::new();
        let records: Vec<RecordId> = types
            .iter()
            .filter_map(|name| self.receives(class.clone(), name))
            .filter(|record| seen.insert(*record))
            .collect();
        let timeout = timeout.map(|timeout| self.expect(timeout, &Type::Int));
        let ty = records.first().copied().map_or(Type::Error, Type::Record);
        let binding = binding.map(|name| self.declare_local(name, ty, LocalKind::Constant));
        match class {
            Some(_) => StmtKind::Wait { types: records, timeout, binding },
            None => StmtKind::Error,
        }
    }

    pub(super) fn receive(
        &mut self,
        all: bool,
        handlers: &[ast::Handler],
        otherwise: Option<&ast::Block>,
        span: Span,
    ) -> StmtKind {
        let keyword = Span { end: span.start + "receive".len() as u32, ..span };
        let class = self.require_object("receive", keyword).map(Type::Class);
        self.context.loops += usize::from(all);
        let handlers = self.handlers(handlers, |checker, name| checker.receives(class.clone(), name));
        self.context.loops -= usize::from(all);
        let otherwise = otherwise.map(|block| self.block(block));
        match class {
            Some(_) => StmtKind::Receive { all, handlers, otherwise },
            None => StmtKind::Error,
        }
    }

    pub(super) fn try_catch(
        &mut self,
        body: &ast::Block,
        handlers: &[ast::Handler],
        catch_all: Option<&ast::Block>,
    ) -> StmtKind {
        StmtKind::Try {
            body: self.block(body),
            handlers: self.handlers(handlers, |checker, name| checker.named_record(name, RecordKind::Exception)),
            catch_all: catch_all.map(|block| self.block(block)),
        }
    }

    /// The arms of a `receive` or a `try`. One that can never run is kept, since every rule holds for it too.
    fn handlers(
        &mut self,
        arms: &[ast::Handler],
        record: impl Fn(&mut Self, &ast::Name) -> Option<RecordId>,
    ) -> Vec<Handler> {
        let mut first_arms = HashMap::new();
        let mut handlers = Vec::new();
        for arm in arms {
            let record = record(self, &arm.ty);
            let start = self.context.scope.open_block();
            let ty = record.map_or(Type::Error, Type::Record);
            let binding = arm.binding.as_ref().map(|name| self.declare_local(name, ty, LocalKind::Constant));
            let body = self.block(&arm.body);
            self.context.scope.close_block(start);

            let first = record.map_or(arm.ty.span, |record| *first_arms.entry(record).or_insert(arm.ty.span));
            handlers.push(Handler { record, binding, body, span: arm.span });
            if first != arm.ty.span {
                let message = format!("this block never runs, because an earlier one takes every `{}`", arm.ty.text);
                self.report(HANDLED_TWICE.at(arm.ty.span, message).secondary(first, "taken here"));
            }
        }
        handlers
    }

    pub(super) fn emit(&mut self, event: &ast::Expr, to: Option<&ast::Expr>, span: Span) -> StmtKind {
        let event = self.record_value(event, RecordKind::Event);
        let to = to.map(|client| self.expect(client, &Type::Client));
        if to.is_some() && !self.in_server_code() {
            self.report(SERVER_ONLY.at(span, "only code of a server class may emit an event to one client"));
            return StmtKind::Expr(error([event].into_iter().chain(to).collect(), span));
        }
        StmtKind::Emit { event, to }
    }

    pub(super) fn migrate(&mut self, region: &ast::Expr, companions: Option<&ast::Expr>, span: Span) -> StmtKind {
        let class = self.require_object("migrate", span);
        let region = self.expect(region, &Type::String);
        let companions = companions.map(|companions| self.expect(companions, &array_of(Type::Object)));
        class.map_or(StmtKind::Error, |_| StmtKind::Migrate { region, companions })
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_receiver_is_sent_only_what_it_receives() {
        assert_marked(
            "
            message Hit { } message Heal { } input Steer { }
            interface Unit { receives Hit; }
            void f(Guard guard, Unit unit, object any, Typo typo, client who) {
                send(guard, Hit()); send(guard, Steer()); send(unit, Hit()); send(any, Heal()); send(typo, Heal());
                send(guard, Heal()); // E0332: `receive Heal
                send(unit, Heal()); // E0332: `receives Heal;`
                send(who, Hit()); // E0301
            }
            class Guard { void execute() { wait Hit; } void later() { receive Steer { } } }
            class Typo { void execute() { wait Hael; } } // E0201
            ",
        );
    }

    #[test]
    fn a_block_that_never_runs_keeps_to_the_rules_all_the_same() {
        assert_marked(
            "
            class C {
                constructor() {
                    try { } catch NotReady { } catch NotReady {
                        yield; // E0403
                    }
                }
            }
            ",
        );
    }

    #[test]
    fn each_kind_of_record_has_its_own_use() {
        assert_marked(
            r#"
            struct Item { } message Hit { } event Boom { } exception Jammed { }
            class C {
                void f(client who) {
                    send(previous, Boom()); // E0331: not a message
                    receive Item { } // E0331
                    wait Jammed; // E0331
                    emit Hit(); // E0331: not an event
                    emit Boom() to who; // E0329
                    try { } catch Hit { } // E0331: not an exception
                    try { } catch Jammed { }
                    catch Jammed { } // W0302
                    throw "text"; // E0331
                }
            }
            "#,
        );
    }
}
