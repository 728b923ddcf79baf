//! The Rust name of everything. A name stays as the author wrote it, unless Rust or the generated code needs it;
//! then it gets a trailing underscore, or a number.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use heck::{ToSnakeCase, ToUpperCamelCase};
use la_arena::ArenaMap;
use proc_macro2::{Ident, Span};
use unicode_normalization::UnicodeNormalization;
use unicode_security::GeneralSecurityProfile;

use crate::effects::{Effects, Precomputed};
use crate::lower::ir::{Code, PointKind, VarId};
use crate::program::{
    Body, Class, ClassId, ClassKind, EnumId, FunctionId, InterfaceId, Name, Origin, Program, RecordId,
};

const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";
/// What generated code and its macros call without a path, among types and modules. It decides names that games use,
/// so it is final: whatever else generated code comes to need, it names by a path.
const TYPES: &str = "rt nsl api generated inner definition native Globals Into Array Client Cx Depth Float Map Ref Run \
    Str Vec2 Vec3 Clone Default Option Ord bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    core std";
/// Likewise among functions and variables.
const VALUES: &str = "PROGRAM HERE Some None Ok Err call cx depth globals previous resume newborn";
/// What a class has besides the author's methods. The last three are methods of every Rust type.
const METHODS: &str = "CLASS CLASSES new constructor default clone_from into try_into";

/// One of Rust's namespaces.
#[derive(Clone)]
pub(super) struct Scope {
    taken: HashSet<String>,
    /// For a name that was wanted before, the number to try next.
    next: HashMap<String, u32>,
    reserved: &'static str,
    ascii: bool,
}

impl Scope {
    fn new(reserved: &'static str, ascii: bool) -> Scope {
        Scope { taken: HashSet::new(), next: HashMap::new(), reserved, ascii }
    }

    /// For what a Rust programmer uses: `maxSpeed` and `MAX_SPEED` become `max_speed`. A name that needs no change
    /// keeps it, wherever it stands among these.
    pub fn claim_snake_case<'a>(&mut self, wanted: impl IntoIterator<Item = &'a str>) -> Vec<Ident> {
        let converted = wanted.into_iter().map(|name| (name, snake_case(&spell(name, self.ascii))));
        let mut names: Vec<_> = converted.enumerate().collect();
        names.sort_by_key(|(_, (name, snake))| name != snake || is_reserved(snake, self.reserved));
        let mut claimed: Vec<_> = names.iter().map(|(place, (_, snake))| (*place, self.claim(snake))).collect();
        claimed.sort();
        claimed.into_iter().map(|(_, name)| name).collect()
    }

    fn claim(&mut self, wanted: &str) -> Ident {
        self.claim_beside(wanted, &HashSet::new())
    }

    /// A name that is new here, and not one of `others`.
    fn claim_beside(&mut self, wanted: &str, others: &HashSet<String>) -> Ident {
        let base = spell(wanted, self.ascii);
        let attempt = self.next.entry(base.clone()).or_insert(0);
        loop {
            *attempt += 1;
            let name = match *attempt {
                1 => base.clone(),
                2 => format!("{base}_"),
                later => format!("{base}_{}", later - 1),
            };
            if !is_reserved(&name, self.reserved) && !others.contains(&name) && self.taken.insert(name.clone()) {
                return Ident::new(&name, Span::call_site());
            }
        }
    }

    fn claim_all<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>) -> Vec<Ident> {
        names.into_iter().map(|name| self.claim(&name.text)).collect()
    }
}

fn is_reserved(name: &str, besides_keywords: &str) -> bool {
    KEYWORDS.split(' ').chain(besides_keywords.split(' ')).any(|word| word == name)
}

fn snake_case(name: &str) -> String {
    if !name.contains(char::is_uppercase) {
        return name.to_owned();
    }
    // Case conversion drops underscores at the ends, which may be all that made it a name.
    let snake = name.to_snake_case();
    if snake.starts_with(char::is_alphabetic) { snake } else { format!("_{snake}") }
}

/// The names of the types that the author declared.
fn own_types(program: &Program) -> HashSet<&str> {
    let classes = program.classes.values().filter(|class| class.kind != ClassKind::Test).map(|class| &class.name);
    let values = program.enums.values().map(|it| &it.name).chain(program.records.values().map(|it| &it.name));
    let all = classes.chain(values).chain(program.interfaces.values().map(|it| &it.name));
    all.filter(|name| name.origin == Origin::Program).map(|name| &*name.text).collect()
}

/// rustc compares names in normal form, and warns of unusual letters or may not know them yet.
fn spell(name: &str, ascii: bool) -> String {
    let mut spelled = String::new();
    for letter in name.nfc() {
        let usual = letter.is_alphanumeric() && letter.identifier_allowed() && unicode_ident::is_xid_start(letter);
        if letter.is_ascii_alphanumeric() || letter == '_' || usual && !ascii {
            spelled.push(letter);
        } else {
            write!(spelled, "u{:x}", u32::from(letter)).expect("a string takes any text");
        }
    }
    spelled
}

/// A declaration and the names of its fields or members.
pub(super) struct Parts {
    pub name: Ident,
    pub parts: Vec<Ident>,
}

pub(super) struct ClassNames {
    pub name: Ident,
    pub fields: Vec<Ident>,
    /// The field that holds the suspended `execute`.
    pub resume_at: Ident,
    pub view: Ident,
    pub reference: Ident,
    /// Its field among the globals.
    pub table: Ident,
}

pub(super) struct InterfaceNames {
    pub name: Ident,
    pub reference: Ident,
    pub fields: Vec<Ident>,
    pub methods: Vec<Ident>,
}

pub(super) struct Names {
    pub enums: ArenaMap<EnumId, Parts>,
    pub records: ArenaMap<RecordId, Parts>,
    pub classes: ArenaMap<ClassId, ClassNames>,
    pub interfaces: ArenaMap<InterfaceId, InterfaceNames>,
    pub functions: ArenaMap<FunctionId, Ident>,
    /// The enum of resume points, for each function that can suspend.
    pub calls: ArenaMap<FunctionId, Ident>,
    pub constants: HashMap<Precomputed, Ident>,
    free_functions: Scope,
    types: Scope,
}

impl Names {
    pub fn of(program: &Program, effects: &Effects, ascii: bool) -> Names {
        let scope = |reserved| Scope::new(reserved, ascii);
        // A native file names enums and records, and has to compile however the world is built.
        let has_natives = program.functions.values().any(|function| matches!(function.body, Body::Native(_)));
        let value_scope = |reserved| Scope::new(reserved, ascii && !has_natives);
        let (mut types, mut globals) = (value_scope(TYPES), scope("default"));
        // A game sees these names, so a standard type or a test gives way to the author's.
        let own = own_types(program);
        let wanted = |name: &Name| match name.origin {
            Origin::Standard if own.contains(&*name.text) => format!("Std{}", name.text),
            _ => name.text.to_string(),
        };
        let mut parts = |name: &Name, parts: Vec<Ident>| Parts {
            // The built-in records are the runtime's.
            name: if name.origin == Origin::BuiltIn { scope("").claim(&name.text) } else { types.claim(&wanted(name)) },
            parts,
        };
        let enums = program.enums.iter().map(|(id, it)| (id, parts(&it.name, value_scope("").claim_all(&it.members))));
        let enums = enums.collect();
        // A game builds and reads records too.
        let records = program.records.iter().map(|(id, it)| {
            (id, parts(&it.name, value_scope("").claim_snake_case(it.fields.iter().map(|field| &*field.name.text))))
        });
        let records = records.collect();
        types.ascii = ascii;
        let class_name = |id: ClassId| match &program.classes[id] {
            test if test.kind == ClassKind::Test => if own.contains("Test") { "TestBlock" } else { "Test" }.to_owned(),
            class => wanted(&class.name),
        };
        let classes: Vec<_> = program.classes.iter().map(|(id, _)| (id, types.claim(&class_name(id)))).collect();
        let interfaces: Vec<_> =
            program.interfaces.iter().map(|(id, it)| (id, types.claim(&wanted(&it.name)))).collect();

        // Only now that the author's names are taken come those that are made from them.
        let constants = effects.constant_order().iter().map(|&constant| match constant.names(program) {
            (None, name) => (constant, globals.claim(&name.text)),
            (Some(owner), name) => (constant, globals.claim(&format!("{}_{}", owner.text, name.text))),
        });
        let constants = constants.collect();
        let classes = classes.into_iter().map(|(id, name)| {
            let mut own = scope("");
            let fields = own.claim_all(program.classes[id].fields.iter().map(|field| &field.name));
            let (view, reference) = (types.claim(&format!("{name}View")), types.claim(&format!("{name}Ref")));
            let (resume_at, table) = (own.claim("resume_at"), globals.claim(&name.to_string()));
            (id, ClassNames { name, fields, resume_at, view, reference, table })
        });
        let classes: ArenaMap<_, _> = classes.collect();
        let interfaces = interfaces.into_iter().map(|(id, name)| {
            let (interface, mut own) = (&program.interfaces[id], scope(METHODS));
            let methods = own.claim_all(interface.methods.iter().map(|method| &method.name));
            let fields = own.claim_all(interface.fields.iter().map(|field| &field.name));
            (id, InterfaceNames { reference: types.claim(&format!("{name}Ref")), name, fields, methods })
        });
        let interfaces = interfaces.collect();

        let (mut free_functions, mut methods) = (scope(VALUES), HashMap::new());
        let (mut functions, mut calls) = (ArenaMap::new(), ArenaMap::new());
        for (id, function) in program.functions.iter() {
            let (owner, name) = (function.class.map(|class| &classes[class].name), &function.name.text);
            let scope = function.class.map_or(&mut free_functions, |id| methods.entry(id).or_insert(scope(METHODS)));
            functions.insert(id, scope.claim(name));
            if effects.suspends(id) {
                calls.insert(id, types.claim(&owner.map_or(format!("{name}_call"), |class| format!("{class}_{name}"))));
            }
        }
        Names { enums, records, classes, interfaces, functions, calls, constants, free_functions, types }
    }

    /// A new namespace in which these words are taken.
    pub fn scope(&self, reserved: &'static str) -> Scope {
        Scope::new(reserved, self.types.ascii)
    }

    /// `arena` gives `Arena`, or `ArenaScript` if that name is in use.
    pub fn for_host(&self, program: &Program, program_name: &str) -> HostNames {
        let mut types = self.types.clone();
        let title = spell(&program_name.to_upper_camel_case(), true);
        let title = if title.starts_with(char::is_alphabetic) { title } else { format!("World{title}") };
        let in_use = types.taken.contains(&title) || is_reserved(&title, TYPES);
        let script = types.claim(&if in_use { format!("{title}Script") } else { title });
        let (builder, constants) =
            (types.claim(&format!("{script}Builder")), types.claim(&format!("{script}Constants")));
        let is_internal = |name: &Name| name.origin == Origin::Standard && name.text.starts_with('_');
        let is_shown = |class: &Class| class.kind != ClassKind::Test && !is_internal(&class.name);
        let classes = self.classes.iter().filter(|&(id, _)| is_shown(&program.classes[id]));
        let objects = classes.map(|(id, class)| (id, types.claim(&format!("{}Object", class.name)))).collect();
        HostNames { script, builder, constants, objects }
    }

    pub fn locals(&self, code: &Code) -> LocalNames {
        let (mut scope, functions) = (self.scope(VALUES), &self.free_functions.taken);
        let (mut vars, mut shared) = (ArenaMap::new(), HashMap::new());
        // Locals of one name have separate scopes, as in Rust, unless they are hoisted out of them.
        let mut hoisted = HashSet::new();
        for (id, var) in code.vars.iter().filter(|(_, var)| !var.is_temporary) {
            let name = if var.hoisted && !hoisted.insert(&var.name) {
                scope.claim_beside(&var.name, functions)
            } else {
                shared.entry(&var.name).or_insert_with(|| scope.claim_beside(&var.name, functions)).clone()
            };
            vars.insert(id, name);
        }
        let mut claim = |name: &str| scope.claim_beside(name, functions);
        for (id, var) in code.vars.iter().filter(|(_, var)| var.is_temporary) {
            vars.insert(id, claim(&var.name));
        }
        let callees = code.points.iter().map(|point| matches!(point.kind, PointKind::Call(_)).then(|| claim("callee")));
        let callees = callees.collect();
        let saved = code.points.iter().map(|point| point.locals.len() + point.operands.len() + 1).max();
        let saved = (0..saved.unwrap_or(0)).map(|place| claim(&format!("saved{place}"))).collect();

        let mut variants = Scope::new("Start", true);
        let points = code.points.iter().map(|point| {
            let word = match point.kind {
                PointKind::Yield => "Yield",
                PointKind::Wait => "Wait",
                PointKind::Call(_) => "Call",
            };
            variants.claim(&format!("{word}{}", point.line))
        });
        LocalNames { vars, callees, saved, points: points.collect() }
    }
}

/// The types of the API for a game.
pub(super) struct HostNames {
    pub script: Ident,
    pub builder: Ident,
    pub constants: Ident,
    /// For each class but those of tests, and those internal to a standard module.
    pub objects: ArenaMap<ClassId, Ident>,
}

/// The names within one function.
pub(super) struct LocalNames {
    pub vars: ArenaMap<VarId, Ident>,
    /// For each resume point: its variant, which is named after its line.
    pub points: Vec<Ident>,
    /// For each resume point that is a call: the variable for the suspended callee.
    pub callees: Vec<Option<Ident>>,
    /// Enough spare names to take any variant apart.
    pub saved: Vec<Ident>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(names: &[&str], ascii: bool) -> Vec<String> {
        let mut scope = Scope::new(VALUES, ascii);
        names.iter().map(|name| scope.claim(name).to_string()).collect()
    }

    #[test]
    fn names_stay_unless_they_are_needed() {
        let wanted = ["fooBar", "self_", "self__", "cx_", "__", "i", "i_", "i_2"];
        assert_eq!(claimed(&["fooBar", "self", "self_", "cx", "_", "i", "i", "i"], false), wanted);
    }

    #[test]
    fn a_name_in_snake_case_is_never_given_to_another() {
        let names =
            Scope::new("", false).claim_snake_case(["fooBar", "foo_bar", "type", "type_", "_x", "MAX_X", "_2D"]);
        let names: Vec<_> = names.iter().map(Ident::to_string).collect();
        assert_eq!(names, ["foo_bar_", "foo_bar", "type_2", "type_", "_x", "max_x", "_2d"]);
    }

    #[test]
    fn names_that_rustc_would_take_for_one_are_kept_apart() {
        assert_eq!(claimed(&["\u{e9}", "e\u{301}", "色", "ǅ"], false), ["é", "é_", "色", "u1c5"]);
        assert_eq!(claimed(&["größe"], true), ["gruf6udfe"]);
    }
}
