//! Writes interfaces and classes: the passive ones, the solo, and the crowd.

use super::bodies::Size;
use super::declarations::{PASSIVE_CLASSES, THING};
use super::expressions::Demand;
use super::forms::Form;
use super::model::{Abilities, Parameter, Role, Routine, Storage, Type, Variable};
use super::scope::Class;
use super::subjects::Subject;
use super::{CROWD_PARAM, Generator};

/// What a read-only method may spend. A call through an interface costs more, so that none calls itself that way.
const READ_ONLY: Size = Size { statements: 1, budget: 30 };
const CONSTRUCTOR: Size = Size { statements: 1, budget: 20 };

/// What the methods of an object that runs may do, besides that which depends on timing.
const ACTIVE: Abilities = Abilities::EFFECTS.union(Abilities::WRITE).union(Abilities::SUSPEND).union(Abilities::MAIL);

/// A class being written.
struct Draft {
    kind: usize,
    /// `TIMING` for the crowd, and otherwise nothing.
    timing: Abilities,
    members: Vec<String>,
    constructor: Routine,
}

impl Generator {
    pub(super) fn declare_passive_classes(&mut self) {
        self.declare_interface(THING, Abilities::empty());
        for kind in PASSIVE_CLASSES {
            let mut draft = self.begin_class(kind, Abilities::empty(), 1);
            self.scope.class.previous = Some(Type::Reference(kind));
            self.implement_interfaces(&mut draft);
            if kind == PASSIVE_CLASSES[0] {
                self.add_method(&mut draft, Abilities::EFFECTS, READ_ONLY);
                self.add_constructor(&mut draft);
            }
            self.finish_class(draft);
        }
    }

    /// Gives the name of the class.
    pub(super) fn declare_solo(&mut self) -> String {
        let kind = self.add_kind(Vec::new());
        let mut draft = self.begin_class(kind, Abilities::empty(), 5);
        let size = Size { statements: 3, budget: 200 };
        self.add_method(&mut draft, Abilities::EFFECTS | Abilities::WRITE, size);
        if self.percent(50) {
            self.add_method(&mut draft, ACTIVE, size);
        } else {
            let (method, text) = self.define_recursive(ACTIVE, size);
            draft.members.push(text);
            self.scope.class.methods.push(method);
        }
        let mut drills = Routine { name: self.names.global(), result: Type::Int, needs: ACTIVE, ..Routine::default() };
        draft.members.push(self.define_with(&mut drills, Size { statements: 0, budget: 3000 }, Self::drills));
        let run_drills = format!("try {{ print({}()); }} catch {{ }}", drills.name);
        self.add_execute(&mut draft, 2, Size { statements: 14, budget: 2000 }, &run_drills);
        self.finish_root(draft, "class")
    }

    /// Gives the name of the class that makes the rest.
    pub(super) fn declare_crowd(&mut self) -> String {
        let interface = self.add_kind(Vec::new());
        let [brief, lasting] = [vec![], vec![Type::Reference(THING)]]
            .map(|others| self.add_kind([vec![Type::Reference(interface)], others].concat()));
        for kind in [interface, brief, lasting] {
            self.declared.kinds[kind].receives = true;
            self.declared.palette.push(Type::Reference(kind));
        }
        self.declared.palette.push(Type::Reference(interface).array());
        self.declare_interface(interface, Abilities::TIMING);
        self.declare_actor(brief, 2, Size { statements: 3, budget: 80 });
        self.declare_actor(lasting, 4, Size { statements: 8, budget: 1500 });
        self.declare_director(interface, [brief, lasting])
    }

    fn declare_actor(&mut self, kind: usize, rounds: usize, size: Size) {
        let mut draft = self.begin_class(kind, Abilities::TIMING, 2);
        self.implement_interfaces(&mut draft);
        self.add_constructor(&mut draft);
        self.add_method(&mut draft, ACTIVE, Size { statements: size.statements / 3, budget: size.budget / 8 });
        let last_words =
            self.pick(&["quit;", "return;", "assert false, \"the end\";", "throw BadArgument();", "wait timeout 9;"]);
        self.add_execute(&mut draft, rounds, size, last_words);
        self.finish_class(draft);
    }

    /// The root of the crowd makes actors, watches them, writes to them and reads them.
    fn declare_director(&mut self, interface: usize, actors: [usize; 2]) -> String {
        let kind = self.add_kind(Vec::new());
        let mut draft = self.begin_class(kind, Abilities::TIMING, 0);
        let actor = Type::Reference(interface);
        let cast = Variable { name: self.names.class_field(), ty: actor.array(), storage: Storage::Field };
        draft.members.push(format!("var {} {};", self.spell(&cast.ty), cast.name));
        self.scope.class.fields.push(cast.clone());
        self.open(
            &Routine { needs: ACTIVE | Abilities::TIMING, ..Routine::default() },
            Size { statements: 0, budget: 2000 },
        );
        let (round, member, name) = (self.reserve_local(), self.reserve_local(), cast.name);
        let mut lines = vec![format!("for {round} in 0..5 {{")];
        for kind in actors {
            let constructor = self.declared.kinds[kind].constructor.clone().expect("the actors are finished");
            lines.push(self.protected(|this| {
                let arguments = this.arguments(&constructor, Demand::depth(0));
                vec![format!("{name}.push(new {}({arguments}));", constructor.name)]
            }));
        }
        lines.push(format!("for {member} in {name} {{"));
        let field = self.declared.kinds[interface].public_fields[0].name.clone();
        lines.push(self.protected(|this| {
            let message = this.pick(&this.declared.records_with(&[Role::Message]));
            let message = this.exact(&message, Demand::depth(1)).text;
            vec![format!("watch({member}); send({member}, {message}); print(frame(), {member}.{field});")]
        }));
        lines.push(format!("}}\n{}\nyield {round} + 1;\n}}", self.drain_mailbox()));
        lines.extend(self.drills());
        lines.push(format!("loop {{\nwait;\n{}\n}}", self.drain_mailbox()));
        draft.members.push(format!("void execute() {{\nif {CROWD_PARAM} {}\n}}", self.close(lines)));
        let keyword = self.pick(&["class", "server class"]);
        self.finish_root(draft, keyword)
    }

    fn declare_interface(&mut self, kind: usize, timing: Abilities) {
        self.scope.class = Class::default();
        let field = Variable { name: self.names.class_field(), ty: self.common_type(), storage: Storage::Field };
        let method = Routine { cost: READ_ONLY.budget + 1, ..self.signature(Abilities::EFFECTS | timing) };
        let parameters = self.open(&method, READ_ONLY);
        let (field_type, result) = (self.spell(&field.ty), self.spell(&method.result));
        let messages = self.declared.records_with(&[Role::Message]);
        let messages: Vec<String> = messages.iter().map(|message| self.declared.spell(message)).collect();
        let interface = &mut self.declared.kinds[kind];
        let receives = if interface.receives { format!(" receives {};", messages.join(", ")) } else { String::new() };
        let members =
            format!("public var {field_type} {}; {result} {}({parameters});{receives}", field.name, method.name);
        let text = format!("interface {} {{ {members} }}", interface.name);
        interface.public_fields.push(field);
        interface.read_only_methods.push(method);
        self.add_item(&text);
    }

    fn interfaces(&self, kind: usize) -> Vec<usize> {
        let supertypes = self.declared.kinds[kind].supertypes.iter();
        supertypes.filter_map(|ty| if let Type::Reference(index @ 1..) = ty { Some(*index) } else { None }).collect()
    }

    /// Writes the constant and the fields.
    fn begin_class(&mut self, kind: usize, timing: Abilities, own_fields: usize) -> Draft {
        let ty = Type::Reference(kind);
        self.scope.class = Class { previous: (!timing.is_empty()).then(|| ty.clone()), ..Class::default() };
        let name = self.declared.kinds[kind].name.clone();
        let constructor =
            Routine { name, result: ty, needs: Abilities::EFFECTS | timing, cost: 1, ..Routine::default() };
        let mut draft = Draft { kind, timing, members: Vec::new(), constructor };
        if self.percent(30) {
            self.add_class_constant(&mut draft);
        }
        for interface in self.interfaces(kind) {
            let field = self.declared.kinds[interface].public_fields[0].clone();
            self.add_field(&mut draft, field, "public ");
        }
        for _ in 0..own_fields {
            let field =
                Variable { name: self.names.class_field(), ty: self.field_type(&draft), storage: Storage::Field };
            let modifier = self.pick(&["", "", "public ", "public ", "transient "]);
            self.add_field(&mut draft, field, modifier);
        }
        draft
    }

    /// Leans toward collections and records, which have parts to fight over, and in the crowd toward references.
    fn field_type(&mut self, draft: &Draft) -> Type {
        let mut types = self.declared.palette.clone();
        self.prefer(if draft.timing.is_empty() { 0 } else { 40 }, &mut types, |ty| matches!(ty, Type::Reference(_)));
        self.prefer(70, &mut types, |ty| matches!(ty, Type::Array(_) | Type::Map(..) | Type::Record(_)));
        if self.percent(70) { self.pick(&types) } else { self.common_type() }
    }

    fn add_class_constant(&mut self, draft: &mut Draft) {
        self.enter(Abilities::empty(), &Type::Void, 0);
        let (name, ty) = (self.names.global(), self.common_type());
        draft.members.push(format!("const {} {name} = {};", self.spell(&ty), self.literal(&ty).text));
        self.add_constant(format!("{}.{name}", draft.constructor.name), ty.clone());
        self.scope.class.constants.push(Variable { name, ty, storage: Storage::Constant });
    }

    /// An initialiser may throw only where no root depends on it.
    fn add_field(&mut self, draft: &mut Draft, field: Variable, modifier: &str) {
        let constant = modifier == "transient ";
        self.enter(
            if constant { Abilities::empty() } else { draft.constructor.needs },
            &Type::Void,
            CONSTRUCTOR.budget,
        );
        let value = match self.between(0, 9) {
            0 => String::new(),
            1..=3 if !constant && !draft.timing.is_empty() => {
                format!(" = {}", self.converted(&field.ty, Demand::depth(1)).text)
            }
            _ => format!(" = {}", self.literal(&field.ty).text),
        };
        draft.constructor.cost += self.scope.cost;
        draft.members.push(format!(
            "{}{modifier}var {} {}{value};",
            self.doc_comment(),
            self.spell(&field.ty),
            field.name
        ));
        if modifier == "public " {
            self.declared.kinds[draft.kind].public_fields.push(field.clone());
        }
        self.scope.class.fields.push(field);
    }

    fn implement_interfaces(&mut self, draft: &mut Draft) {
        for interface in self.interfaces(draft.kind) {
            let method = self.declared.kinds[interface].read_only_methods[0].clone();
            self.add_member(draft, method, READ_ONLY);
        }
    }

    fn add_method(&mut self, draft: &mut Draft, abilities: Abilities, size: Size) {
        let method = self.signature(abilities | draft.timing);
        self.add_member(draft, method, size);
    }

    fn add_member(&mut self, draft: &mut Draft, mut method: Routine, size: Size) {
        draft.members.push(self.define(&mut method, size));
        if !method.needs.contains(Abilities::WRITE) {
            self.declared.kinds[draft.kind].read_only_methods.push(method.clone());
        }
        self.scope.class.methods.push(method);
    }

    /// It takes the values of some fields.
    fn add_constructor(&mut self, draft: &mut Draft) {
        let fields: Vec<Variable> = self.scope.class.fields.iter().rev().take(2).cloned().collect();
        draft.constructor.parameters = fields.iter().map(|field| Parameter::Value(field.ty.clone())).collect();
        let needs = draft.constructor.needs | Abilities::WRITE;
        let parameters = self.open(&Routine { needs, result: Type::Void, ..draft.constructor.clone() }, CONSTRUCTOR);
        let store = |(field, parameter): (&Variable, &Variable)| format!("this.{} = {};", field.name, parameter.name);
        let mut statements = vec![fields.iter().zip(&self.scope.locals).map(store).collect::<Vec<_>>().join(" ")];
        statements.extend(self.statements(70));
        draft.constructor.cost += self.scope.cost;
        let class = if self.percent(50) { format!("{} ", draft.constructor.name) } else { String::new() };
        draft.members.push(format!("{class}constructor({parameters}) {}", self.close(statements)));
    }

    /// Runs the same statements for some rounds, so that they meet the state that they left.
    fn add_execute(&mut self, draft: &mut Draft, rounds: usize, size: Size, ending: &str) {
        self.open(&Routine { needs: ACTIVE | draft.timing, ..Routine::default() }, size);
        let round = self.reserve_local();
        self.scope.locals.push(Variable { name: round.clone(), ty: Type::Int, storage: Storage::Constant });
        self.scope.repeats = rounds;
        let mut lines = vec![format!("for {round} in 0..{rounds} {{")];
        lines.extend(self.statements(100));
        for method in self.scope.class.methods.clone().iter().filter(|method| method.needs.contains(Abilities::WRITE)) {
            let (call, subject) = (Form::of("$name($arguments);"), Subject::calling(&Type::Void, method));
            lines.push(self.protected(|this| vec![this.fill(&call, &subject, Demand::depth(1))]));
        }
        lines.extend(self.report(usize::MAX));
        lines.push(format!("{}\n{}\n}}", self.drain_mailbox(), self.pause()));
        self.scope.locals.clear();
        lines.push(ending.to_owned());
        draft.constructor.cost += self.scope.cost;
        draft.members.push(format!("void execute() {}", self.close(lines)));
    }

    /// Takes all mail, and thereby makes the class receive every message.
    fn drain_mailbox(&mut self) -> String {
        let letter = self.name_local(&[]);
        let timeless = !self.scope.can(Abilities::TIMING);
        let arm = |ty: &Type| {
            let shown = if timeless && self.declared.holds_reference(ty) { "\"mail\"" } else { &letter };
            format!("{} as {letter} {{ print({shown}); }}", self.declared.spell(ty))
        };
        let arms: Vec<String> = self.declared.records_with(&[Role::Message, Role::Notice]).iter().map(arm).collect();
        format!("receive all {{ {} }}", arms.join(" "))
    }

    fn finish_class(&mut self, draft: Draft) {
        self.declared.kinds[draft.kind].constructor = Some(draft.constructor.clone());
        self.finish_root(draft, "class");
    }

    /// Finishes a class that only a top-level statement creates, and gives its name.
    fn finish_root(&mut self, draft: Draft, keyword: &str) -> String {
        let names: Vec<&str> =
            self.interfaces(draft.kind).iter().map(|kind| &*self.declared.kinds[*kind].name).collect();
        let implements = if names.is_empty() { String::new() } else { format!(" implements {}", names.join(", ")) };
        let name = draft.constructor.name;
        self.add_item(&format!("{keyword} {name}{implements} {{\n{}\n}}", draft.members.join("\n")));
        name
    }
}
