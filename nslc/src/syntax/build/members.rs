//! Functions, and the members of classes, interfaces, records and `native` blocks.

use super::items::declaration_in;
use super::recovery::Piece;
use super::{Builder, range};
use crate::limits::{FIELDS, PARAMETERS};
use crate::syntax::ast::*;
use crate::syntax::codes::*;
use crate::syntax::grammar::{Children, Node, Rule};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Container<'name> {
    Class(&'name str),
    Interface,
    Record,
    Native,
}

impl Container<'_> {
    fn contents(self) -> &'static str {
        match self {
            Container::Class(_) => {
                "a class holds fields, constants, a constructor, methods and a `draw` block; \
                 it receives the messages that its code names in a `receive` or a `wait`"
            }
            Container::Interface => "an interface lists public fields, methods without bodies, and what it `receives`",
            Container::Record => {
                "a record holds only fields, such as `int count = 1;`; write functions and constants outside it"
            }
            Container::Native => "a `native` block lists only functions, without bodies",
        }
    }
}

impl Builder<'_, '_> {
    /// The members of `owner`, and whether they are all there. In a class, the name of a broken one is enough.
    pub(super) fn members(&mut self, owner: &Node, container: Container) -> (Vec<Member>, bool) {
        let list = owner.part(Rule::members);
        let mut members = Vec::new();
        let mut complete = !self.ends_by_guess(&list);
        for piece in self.pieces(&list, Rule::member) {
            let (kind, text) = match piece {
                Piece::Whole(member) => (self.member(&member, container), range(&member)),
                Piece::Broken(range, _) => {
                    self.explain(range.clone(), Rule::probe_member);
                    (MemberKind::Error(self.declared_names(range.clone())), range)
                }
            };
            if let MemberKind::Error(names) = &kind {
                complete &= matches!(container, Container::Class(_)) && !self.may_lose_names(text.clone(), names);
            }
            let span = self.span_of(text);
            members.push(Member { kind, docs: self.docs(span.start), span });
        }
        let mut fields = members.iter().flat_map(|member| match &member.kind {
            MemberKind::Fields { variables, .. } => variables.as_slice(),
            _ => &[],
        });
        if let Some(field) = fields.nth(FIELDS) {
            let diagnostic = PAST_LIMIT.at(field.name.span, format!("this field is past the limit of {FIELDS} fields"));
            self.error(diagnostic.hint("gather related fields into structs or arrays"));
        }
        (members, complete)
    }

    fn member(&mut self, member: &Node, container: Container) -> MemberKind {
        let node = declaration_in(member);
        match (node.as_rule(), container) {
            (Rule::variables | Rule::bare_variables, Container::Class(_) | Container::Interface) => {
                self.object_fields(member, &node, container == Container::Interface)
            }
            (Rule::variables | Rule::bare_variables, Container::Record) => {
                self.modifiers(member, &[]);
                self.record_fields(&node)
            }
            (Rule::receives, Container::Record) => self.fields_of_type_receives(&node),
            (Rule::constants, Container::Class(_)) => {
                self.modifiers(member, &[]);
                MemberKind::Const(self.constants(&node))
            }
            (Rule::receives, Container::Interface) => {
                self.modifiers(member, &[]);
                MemberKind::Receives(self.names_in(&node))
            }
            (Rule::signature, Container::Class(class)) => {
                self.modifiers(member, &[]);
                self.method_or_constructor(member, class)
            }
            (Rule::drawing, Container::Class(_)) => {
                self.modifiers(member, &[]);
                let name = self.name(&node.part(Rule::DRAW));
                let (result, body) =
                    (Type { kind: TypeKind::Void, span: name.span }, self.block(&node.part(Rule::block)));
                MemberKind::Draw(Function { name, parameters: Vec::new(), result, body: Some(body) })
            }
            (Rule::drawing, _) => MemberKind::Error(self.misplaced_drawing(&node)),
            (Rule::signature, Container::Interface | Container::Native) => {
                self.modifiers(member, &[]);
                self.function(member, false).map_or_else(|name| MemberKind::Error(vec![name]), MemberKind::Method)
            }
            (rule, _) => {
                let (what, names) = match rule {
                    Rule::signature => ("a function", vec![self.name_in(&node)]),
                    Rule::receives => ("`receives`", Vec::new()),
                    Rule::constants => ("a constant", self.variable_names(&node)),
                    _ => ("a field", self.variable_names(&node)),
                };
                self.error(
                    MISPLACED.at(self.span(&node), format!("{what} cannot stand here")).hint(container.contents()),
                );
                MemberKind::Error(names)
            }
        }
    }

    /// Gives the names that it declares, which are none.
    pub(super) fn misplaced_drawing(&mut self, node: &Node) -> Vec<Name> {
        let diagnostic = MISPLACED.at(self.span(&node.part(Rule::DRAW)), "only a class has a `draw` block");
        self.error(diagnostic.hint("move it into a class; for a backdrop, into one of which there is a single object"));
        Vec::new()
    }

    /// The modifiers of an item or a member that are `allowed`. The first other one is reported.
    pub(super) fn modifiers<'text>(&mut self, owner: &Node<'text>, allowed: &[&str]) -> Vec<&'text str> {
        let mut found = Vec::new();
        let mut reported = false;
        for modifier in owner.children(Rule::modifier).map(|modifier| modifier.part(Rule::modifier_word)) {
            let (word, span) = (modifier.as_str(), self.span(&modifier));
            if allowed.contains(&word) && !found.contains(&word) {
                found.push(word);
            } else if !std::mem::replace(&mut reported, true) {
                self.report.add_repaired(match word {
                    _ if found.contains(&word) => {
                        MISPLACED.at(span, format!("`{word}` is written twice")).hint("remove one")
                    }
                    "public" | "transient" | "server" => {
                        MISPLACED.at(span, format!("`{word}` cannot stand here")).hint(modifier_hint(word))
                    }
                    _ => FOREIGN.at(span, format!("NSL has no `{word}`")).hint(modifier_hint(word)),
                });
            }
        }
        found
    }

    fn object_fields(&mut self, member: &Node, node: &Node, in_interface: bool) -> MemberKind {
        let modifiers = self.modifiers(member, if in_interface { &["public"] } else { &["public", "transient"] });
        let public = modifiers.contains(&"public");
        let mut variables = self.variables(node);
        if node.as_rule() == Rule::bare_variables {
            let start = if in_interface || public { "public var" } else { "var" };
            self.report_missing_var(node, start, &mut variables);
        } else if in_interface && !public {
            let diagnostic = INCOMPLETE.at(self.span(&node.part(Rule::VAR)), "the fields of an interface are public");
            self.report.add_structural(diagnostic.hint("write `public var`"));
        }
        if in_interface {
            for variable in &mut variables {
                if let Some(value) = variable.value.take() {
                    let diagnostic = MISPLACED.at(value.span, "a field of an interface cannot have a value");
                    self.error(diagnostic.hint("give it its value in each class"));
                }
                if matches!(variable.ty, VariableType::Inferred) {
                    variable.ty = VariableType::Written(Type { kind: TypeKind::Error, span: variable.name.span });
                }
            }
        }
        MemberKind::Fields { public: public || in_interface, transient: modifiers.contains(&"transient"), variables }
    }

    fn record_fields(&mut self, node: &Node) -> MemberKind {
        let mut variables = self.variables(node);
        if let Some(var) = node.child(Rule::VAR) {
            let diagnostic = MISPLACED.at(self.span(&var), "the fields of a record have no `var`");
            self.error(diagnostic.hint("write just the type and the name, as in `int count;`"));
        }
        for variable in variables.iter_mut().filter(|variable| matches!(variable.ty, VariableType::Inferred)) {
            variable.ty = VariableType::Written(Type { kind: TypeKind::Error, span: variable.name.span });
        }
        MemberKind::Fields { public: false, transient: false, variables }
    }

    /// Outside an interface, `receives` is an ordinary name.
    fn fields_of_type_receives(&mut self, node: &Node) -> MemberKind {
        let word = self.name(&node.part(Rule::RECEIVES));
        let mut ty = VariableType::Written(Type { span: word.span, kind: TypeKind::Named(word) });
        let variable = |name| Variable { name, ty: std::mem::replace(&mut ty, VariableType::Repeated), value: None };
        MemberKind::Fields {
            public: false,
            transient: false,
            variables: self.names_in(node).into_iter().map(variable).collect(),
        }
    }

    fn method_or_constructor(&mut self, member: &Node, class: &str) -> MemberKind {
        let signature = member.part(Rule::signature);
        let mut name = self.name_in(&signature);
        let result = signature.child(Rule::type_).map(|result| self.type_(&result));
        let leading_name = result.as_ref().map(|result| match &result.kind {
            TypeKind::Named(leading) => Some(leading),
            _ => None,
        });
        match (name.text.as_str(), leading_name) {
            ("constructor", Some(Some(leading))) if leading.text != class => {
                let message = format!("this is the constructor of `{class}`, not of `{}`", leading.text);
                let hint = format!("write `{class} constructor(…)`, or just `constructor(…)`");
                self.error(MISNAMED_CONSTRUCTOR.at(leading.span, message).hint(hint));
            }
            ("constructor", None | Some(Some(_))) => {}
            (text, leading)
                if text == class && leading.is_none_or(|word| word.is_some_and(|word| word.text == "public")) =>
            {
                let diagnostic = MISNAMED_CONSTRUCTOR.at(name.span, "a constructor is not named after its class");
                self.error(diagnostic.hint(format!("write `constructor(…)` or `{class} constructor(…)`")));
                name.text = "constructor".to_owned();
            }
            (text, _) => {
                if text == "constructor" && result.is_some_and(|result| matches!(result.kind, TypeKind::Void)) {
                    let diagnostic =
                        METHOD_NAMED_CONSTRUCTOR.at(name.span, "this is an ordinary method, which `new` does not run");
                    self.report.add(diagnostic.hint("remove `void` to make it the constructor"));
                }
                return self
                    .function(member, true)
                    .map_or_else(|name| MemberKind::Error(vec![name]), MemberKind::Method);
            }
        }
        let result = Type { kind: TypeKind::Void, span: name.span };
        self.rest_of_function(member, name, result, true)
            .map_or_else(|name| MemberKind::Error(vec![name]), MemberKind::Constructor)
    }

    /// The function that an item or a member declares, or only its name if its parameters are broken.
    pub(super) fn function(&mut self, owner: &Node, needs_body: bool) -> Result<Function, Name> {
        let signature = owner.part(Rule::signature);
        let name = self.name_in(&signature);
        let result = signature.child(Rule::type_).map(|result| self.type_(&result)).unwrap_or_else(|| {
            let diagnostic = match name.text.as_str() {
                "constructor" => MISPLACED.at(name.span, "only a class has a constructor").hint("move it into one"),
                "draw" => INCOMPLETE
                    .at(name.span, "`draw` has no result type")
                    .hint("for what a viewer shows, write `draw { … }` in a class; a function has its type first"),
                text => INCOMPLETE
                    .at(name.span, format!("`{text}` has no result type"))
                    .hint(format!("write the type first, or `void {text}(…)` if it returns nothing")),
            };
            self.report.add_structural(diagnostic);
            Type { kind: TypeKind::Error, span: name.span }
        });
        self.rest_of_function(owner, name, result, needs_body)
    }

    fn rest_of_function(&mut self, owner: &Node, name: Name, result: Type, needs_body: bool) -> Result<Function, Name> {
        let signature = owner.part(Rule::signature);
        self.explain_header(&signature, Rule::probe_parameters);
        let body = owner.child(Rule::block).map(|block| self.block(&block));
        let Some(list) = signature.child(Rule::parameters) else { return Err(name) };
        let parameters: Vec<_> = list.children(Rule::parameter).map(|parameter| self.parameter(&parameter)).collect();
        if let Some(parameter) = parameters.get(PARAMETERS) {
            let message = format!("this parameter is past the limit of {PARAMETERS} parameters");
            self.error(PAST_LIMIT.at(parameter.name.span, message).hint("pass a struct or an array"));
            return Err(name);
        }
        let body = match body {
            None if needs_body => {
                if owner.has(Rule::semicolon) {
                    let diagnostic = INCOMPLETE.at(name.span, format!("`{}` has no body", name.text));
                    self.report.add_structural(diagnostic.hint("write its code in braces, in place of the `;`"));
                }
                Some(self.lost_block(name.span))
            }
            Some(_) if !needs_body => {
                let diagnostic = MISPLACED.at(name.span, format!("`{}` cannot have a body here", name.text));
                self.error(
                    diagnostic.hint("end the declaration with `;`; the code belongs in the class or the Rust file"),
                );
                None
            }
            body => body,
        };
        Ok(Function { name, parameters, result, body })
    }

    fn parameter(&mut self, node: &Node) -> Parameter {
        Parameter { ty: self.type_(&node.part(Rule::type_)), name: self.name_in(node), inout: node.has(Rule::INOUT) }
    }
}

fn modifier_hint(word: &str) -> &'static str {
    match word {
        "public" => {
            "remove it: only the fields of classes and interfaces are marked `public`, and all else is visible already"
        }
        "transient" => "remove it: only the fields of a class can be `transient`",
        "server" => "remove it: only a whole class can be marked `server`",
        "private" | "protected" | "internal" => "remove it: a field is private unless it is marked `public`",
        "static" => "use a `const` or a function outside the class; objects share no variables",
        "final" | "readonly" => "a value that never changes is declared with `const`",
        "async" => "remove it: any function may suspend, with `yield` or `wait`",
        "export" | "pub" => {
            "remove it: every declaration is visible in all files, and a field is shown with `public var`"
        }
        _ => "remove it: classes do not inherit, they implement interfaces",
    }
}
