//! Words for messages.

use super::Checker;
use crate::program::{Program, Type};

/// How many names a message lists at most.
pub(super) const LISTED_NAMES: usize = 5;

impl Checker<'_> {
    pub(super) fn describe(&self, ty: &Type) -> String {
        self.program.describe(ty)
    }
}

impl Program {
    /// A type as a program would write it.
    pub(crate) fn describe(&self, ty: &Type) -> String {
        let name = match ty {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::String => "string",
            Type::Vec2 => "vec2",
            Type::Vec3 => "vec3",
            Type::Array(element) => return format!("{}[]", self.describe(element)),
            Type::Map(key, value) => return format!("map<{}, {}>", self.describe(key), self.describe(value)),
            Type::Enum(id) => &self.enums[*id].name.text,
            Type::Record(id) => &self.records[*id].name.text,
            Type::Class(id) => &self.classes[*id].name.text,
            Type::Interface(id) => &self.interfaces[*id].name.text,
            Type::Object => "object",
            Type::Client => "client",
            Type::Void => "void",
            Type::Error => "?",
        };
        name.to_owned()
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// "a, b and c", from the first few items.
pub(super) fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(LISTED_NAMES + 1).collect();
    if let Some(excess) = items.get_mut(LISTED_NAMES) {
        *excess = "more".to_owned();
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
