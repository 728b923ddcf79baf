//! Values that mention no variable, and hardly ever throw.

use super::Generator;
use super::expressions::Expression;
use super::helpers::Helper;
use super::model::{Abilities, Parameter, Routine, Type};
use super::names::STRINGS;
use super::precedence::Level;

const INTS: &[&str] = &["0", "1", "2", "3", "4", "5", "7", "12", "-1", "-6", "1_000", "0xFF"];
const EXTREME_INTS: &[&str] = &["9223372036854775807", "-9223372036854775808", "(-1 ^ 0x8000000000000000)", "64"];
const FLOATS: &[&str] = &["0.0", "1.5", "100.", ".5", "1e3", "25e-2", "0.1f", "-2.75", "3.0"];
const EXTREME_FLOATS: &[&str] = &["2147483647.99", "-2147483648.0", "0.0000000003"];

impl Generator {
    /// A value of exactly this type.
    pub(super) fn literal(&mut self, ty: &Type) -> Expression {
        let text = self.literal_text(ty, true);
        Expression { level: if text.starts_with('-') { Level::Prefix } else { Level::Postfix }, text }
    }

    /// A value that depends on no choice. Sample maps hold this key.
    pub(super) fn usual_key(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "true".to_owned(),
            Type::Int => "1".to_owned(),
            Type::Float => "1.5".to_owned(),
            Type::String => "\",\"".to_owned(),
            Type::Vec2 => "vec2(1, 2)".to_owned(),
            Type::Enum => format!("{}.{}", self.declared.enum_name, self.declared.enum_members[0]),
            Type::Array(element) => format!("[{}]", self.usual_key(element)),
            _ => "null".to_owned(),
        }
    }

    /// The arguments of a constructor make no further objects, so that a literal is finite.
    fn literal_text(&mut self, ty: &Type, may_create: bool) -> String {
        let extreme = self.percent(6);
        match ty {
            Type::Void => unreachable!("nothing asks for a value of no type"),
            Type::Bool => self.pick(&["true", "false"]).to_owned(),
            Type::Int => self.pick(if extreme { EXTREME_INTS } else { INTS }).to_owned(),
            Type::Float => self.pick(if extreme { EXTREME_FLOATS } else { FLOATS }).to_owned(),
            Type::String => self.pick(STRINGS).to_owned(),
            Type::Vec2 => format!("vec2({})", self.literals(&[Type::Float, Type::Int], false)),
            Type::Vec3 => format!("vec3({})", self.literals(&[Type::Int, Type::Float, Type::Float], false)),
            Type::Client => format!("{}(null)", self.helper(Helper::Same, ty)),
            Type::Enum => {
                let member = self.pick(&self.declared.enum_members.clone());
                format!("{}.{member}", self.declared.enum_name)
            }
            Type::Record(index) => {
                let record = self.declared.records[*index].clone();
                let given = if self.percent(50) { record.required } else { record.fields.len() };
                let types: Vec<Type> = record.fields[..given].iter().map(|field| field.ty.clone()).collect();
                format!("{}({})", record.name, self.literals(&types, may_create))
            }
            Type::Array(element) => {
                let length = if matches!(**element, Type::Int | Type::Float) { 3 } else { 2 };
                format!("[{}]", self.literals(&vec![(**element).clone(); length], may_create))
            }
            Type::Map(_, value) => {
                format!("{}({})", self.helper(Helper::Sample, ty), self.literal_text(value, may_create))
            }
            Type::Reference(_) => self.reference(ty, may_create),
        }
    }

    fn literals(&mut self, types: &[Type], may_create: bool) -> String {
        types.iter().map(|ty| self.literal_text(ty, may_create)).collect::<Vec<_>>().join(", ")
    }

    /// `previous`, a new object or, failing those, `null`.
    fn reference(&mut self, ty: &Type, may_create: bool) -> String {
        let fits = |other: &Type| other == ty || self.declared.widens(other, ty);
        let own = self.scope.class.previous.clone().filter(|own| fits(own) && self.scope.can(Abilities::EFFECTS));
        let constructors = self.declared.kinds.iter().filter_map(|kind| kind.constructor.as_ref());
        let usable = |routine: &&Routine| may_create && fits(&routine.result) && self.scope.can_call(routine);
        let constructors: Vec<Routine> = constructors.filter(usable).cloned().collect();
        let constructor = self.choose(&constructors).filter(|_| own.is_none() || self.percent(40));
        let (text, found) = match (constructor, own) {
            (Some(constructor), _) => (self.birth(&constructor), constructor.result),
            (None, Some(own)) => ("previous".to_owned(), own),
            (None, None) => ("null".to_owned(), Type::Void),
        };
        if found == *ty { text } else { format!("{}({text})", self.helper(Helper::Same, ty)) }
    }

    pub(super) fn birth(&mut self, constructor: &Routine) -> String {
        self.charge(constructor);
        let values = constructor.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Value(ty) => Some(ty.clone()),
            Parameter::Inout(_) | Parameter::Depth(_) => None,
        });
        format!("new {}({})", constructor.name, self.literals(&values.collect::<Vec<_>>(), false))
    }
}
