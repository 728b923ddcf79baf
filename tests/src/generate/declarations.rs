//! Writes the top-level declarations other than classes.

use super::bodies::Size;
use super::expressions::Demand;
use super::model::{Abilities, Kind, Record, Role, Routine, Storage, Type, Variable};
use super::names::DOC_COMMENTS;
use super::scope::Class;
use super::{CROWD_PARAM, Generator};

/// The places in `Declared::kinds` of the interface and the classes that the solo can use.
pub const THING: usize = 1;
pub const PASSIVE_CLASSES: [usize; 2] = [2, 3];

const BUILT_IN_EXCEPTIONS: &[&str] = &[
    "NullReference",
    "MissingObject",
    "NotReady",
    "IndexOutOfBounds",
    "MissingKey",
    "DivideByZero",
    "BadArgument",
    "Unreachable",
];

/// Declarations that are empty, endless or dead, and that nothing runs. `@` is a name that some local has too.
const DECOYS: &[&str] = &[
    "struct @ { }",
    "struct @ { int only; }",
    "message @ { }",
    "input @ { vec2 direction; }",
    "event @ { }",
    "exception @ { }",
    "enum @ { Only }",
    "interface @ { }",
    "interface @ { public var int size; bool ask(int about); }",
    "class @ { }",
    "server class @ { var int secret; void execute() { } }",
    "type @ = int[][];",
    "const int @ = 1;",
    "param bool @ = true;",
    "void @(int unused, inout string untouched) { }",
    "int @() { loop { yield; } }",
    "int @() { throw BadArgument(); }",
    "int @(int down) { return @(down) + 1; }",
    "void @() { yield; @(); }",
    "void @() { return; yield; }",
    "void @() { while false { yield; } try { } catch { yield; } }",
    "interface @ { public var int size; bool ask(inout int about); receives Ended; }\n\
     bool asks@(@ nobody) { var asked = nobody.size; return nobody is @ and nobody.ask(inout asked); }",
    "class @ { void execute() { loop { } } }",
    "class @ { int leaves() { quit; } void execute() { print(leaves()); } }",
    "class @ { public var @ twin, int size = 1, other; constructor() { throw NotReady(); } }",
    "class @ { }\nbool makes@() { return new @() == null; }",
];

impl Generator {
    pub(super) fn doc_comment(&mut self) -> String {
        if self.percent(12) { format!("{}\n", self.pick(DOC_COMMENTS)) } else { String::new() }
    }

    pub(super) fn add_item(&mut self, text: &str) {
        let doc = self.doc_comment();
        self.items.push(doc + text);
    }

    /// Names a class or an interface, whose members come later.
    pub(super) fn add_kind(&mut self, mut supertypes: Vec<Type>) -> usize {
        supertypes.push(Type::OBJECT);
        self.declared.kinds.push(Kind { name: self.names.type_name(), supertypes, ..Kind::default() });
        self.declared.kinds.len() - 1
    }

    pub(super) fn declare_types(&mut self) {
        self.declare_enum();
        self.declared.kinds.push(Kind { name: "object".to_owned(), receives: true, ..Kind::default() });
        self.add_kind(Vec::new());
        let [first, second] = PASSIVE_CLASSES.map(|_| Type::Reference(self.add_kind(vec![Type::Reference(THING)])));
        let values = [Type::Bool, Type::Int, Type::Float, Type::String, Type::Vec2, Type::Vec3, Type::Enum];
        self.declared.palette.extend(values.into_iter().chain([Type::Int.array(), Type::String.array()]));
        self.declare_record("struct", Role::Struct);
        self.declare_collections();
        self.declared.palette.extend([Type::OBJECT, Type::Reference(THING), first.clone(), second]);
        let extra = self.pick(&[vec![Type::Client], vec![first.array(), Type::Reference(THING).array()]]);
        self.declared.palette.extend(extra);
        self.declare_record("struct", Role::Struct);
        self.declare_collections();
        let second_message = self.pick(&["message", "input"]);
        self.declare_record("message", Role::Message);
        self.declare_record(second_message, Role::Message);
        self.declare_record("event", Role::Event);
        self.declare_record("exception", Role::Exception);
        self.add_built_in_records();
        let (alias, aliased) = (self.names.type_name(), self.common_type());
        self.add_item(&format!("type {alias} = {};", self.declared.spell(&aliased)));
        self.declared.alias = Some((alias, aliased));
    }

    fn declare_enum(&mut self) {
        self.declared.enum_name = self.names.type_name();
        self.declared.enum_members = (0..3).map(|_| self.names.type_name()).collect();
        self.add_item(&format!("enum {} {{ {} }}", self.declared.enum_name, self.declared.enum_members.join(", ")));
    }

    /// An array and a map of types that are there already.
    fn declare_collections(&mut self) {
        let mut keys = vec![Type::Bool, Type::Int, Type::Int, Type::Float, Type::String, Type::Vec2, Type::Enum];
        keys.extend([Type::Int.array(), Type::OBJECT].into_iter().filter(|key| self.declared.palette.contains(key)));
        let newest = self.declared.palette.last().cloned().filter(|_| self.percent(50));
        let array = newest.unwrap_or_else(|| self.common_type()).array();
        let map = Type::Map(Box::new(self.pick(&keys)), Box::new(self.common_type()));
        for collection in [array, map] {
            if !self.declared.palette.contains(&collection) {
                self.declared.palette.push(collection);
            }
        }
    }

    fn declare_record(&mut self, keyword: &str, role: Role) {
        let name = self.names.type_name();
        let count = self.between(u32::from(role == Role::Struct), 3);
        let required = self.between(0, count as u32);
        let mut fields: Vec<Variable> = Vec::new();
        let mut text = format!("{keyword} {name} {{ ");
        for index in 0..count {
            let siblings: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
            let field =
                Variable { name: self.names.record_field(&siblings), ty: self.common_type(), storage: Storage::Field };
            let value = if index < required { String::new() } else { format!(" = {}", self.literal(&field.ty).text) };
            text += &format!("{} {}{value}; ", self.spell(&field.ty), field.name);
            fields.push(field);
        }
        self.add_item(&(text + "}"));
        self.declared.palette.push(Type::Record(self.declared.records.len()));
        self.declared.records.push(Record { name, role, fields, required });
    }

    fn add_built_in_records(&mut self) {
        let who = Variable { name: "who".to_owned(), ty: Type::OBJECT, storage: Storage::Field };
        let record = |name: &str, role, fields| Record { name: name.to_owned(), role, fields, required: 0 };
        self.declared.records.push(record("Ended", Role::Notice, vec![who]));
        self.declared.records.extend(BUILT_IN_EXCEPTIONS.iter().map(|name| record(name, Role::Exception, Vec::new())));
    }

    pub(super) fn declare_constants(&mut self) {
        for (name, ty) in [("FPS", Type::Int), ("PI", Type::Float), ("HALF_PI", Type::Float), ("TWO_PI", Type::Float)] {
            self.add_constant(name.to_owned(), ty);
        }
        self.items.push(format!("param bool {CROWD_PARAM} = true;"));
        let settable = self.pick(&[Type::Bool, Type::Int, Type::Float, Type::String]);
        for (keyword, ty) in [("param", settable), ("const", self.common_type())] {
            let (name, spelled, value) = (self.names.global(), self.spell(&ty), self.literal(&ty).text);
            self.add_item(&format!("{keyword} {spelled} {name} = {value};"));
            self.add_constant(name, ty);
        }
        self.declare_computed_constant();
    }

    /// A constant that calls a function, which catches whatever it throws, so that the world starts.
    fn declare_computed_constant(&mut self) {
        let (name, ty) = (self.names.global(), self.common_type());
        let compute = Routine { name: self.names.global(), result: ty.clone(), ..Routine::default() };
        self.open(&compute, Size { statements: 2, budget: 0 });
        let attempt = self.protected(|this| {
            let mut statements = this.statements(0);
            statements.push(format!("return {};", this.converted(&ty, Demand::depth(2)).text));
            statements
        });
        let (spelled, fallback) = (self.spell(&ty), self.literal(&ty).text);
        let body = self.close(vec![attempt, format!("return {fallback};")]);
        self.add_item(&format!("{spelled} {}() {body}", compute.name));
        self.add_item(&format!("const {spelled} {name} = {}();", compute.name));
        self.add_constant(name, ty);
    }

    pub(super) fn add_constant(&mut self, name: String, ty: Type) {
        self.declared.constants.push(Variable { name, ty, storage: Storage::Constant });
    }

    pub(super) fn declare_functions(&mut self) {
        self.scope.class = Class::default();
        let size = Size { statements: 3, budget: 150 };
        let abilities = self.pick(&[Abilities::empty(), Abilities::EFFECTS, Abilities::EFFECTS | Abilities::SUSPEND]);
        let mut plain = self.signature(abilities);
        let text = self.define(&mut plain, size);
        self.items.push(text);
        self.declared.functions.push(plain);
        let (recursive, text) = self.define_recursive(Abilities::EFFECTS | Abilities::SUSPEND, size);
        self.items.push(text);
        self.declared.functions.push(recursive);
    }

    pub(super) fn declare_test(&mut self) {
        self.scope.class = Class::default();
        let needs = Abilities::EFFECTS | Abilities::SUSPEND | Abilities::TIMING;
        self.open(&Routine { needs, ..Routine::default() }, Size { statements: 2, budget: 300 });
        let statements = self.statements(80);
        let (title, body) = (self.literal(&Type::String).text, self.close(statements));
        self.add_item(&format!("test {title} {body}"));
    }

    pub(super) fn declare_decoys(&mut self) {
        const DECOYS_IN_A_PROGRAM: usize = 5;
        let first = (self.seed % DECOYS.len() as u64) as usize * DECOYS_IN_A_PROGRAM;
        for decoy in DECOYS.iter().cycle().skip(first).take(DECOYS_IN_A_PROGRAM) {
            let name = self.names.decoy();
            self.add_item(&decoy.replace('@', &name));
        }
    }
}
