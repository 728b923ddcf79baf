//! What a program has declared so far.

use bitflags::bitflags;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    #[default]
    Void,
    Bool,
    Int,
    Float,
    String,
    Vec2,
    Vec3,
    Client,
    /// The program's one enum that is in use.
    Enum,
    /// A place in [`Declared::records`].
    Record(usize),
    /// A place in [`Declared::kinds`].
    Reference(usize),
    Array(Box<Type>),
    Map(Box<Type>, Box<Type>),
}

impl Type {
    pub const OBJECT: Self = Self::Reference(0);

    pub fn array(&self) -> Self {
        Self::Array(Box::new(self.clone()))
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Some(match name {
            "void" => Self::Void,
            "bool" => Self::Bool,
            "int" => Self::Int,
            "float" => Self::Float,
            "string" => Self::String,
            "vec2" => Self::Vec2,
            "vec3" => Self::Vec3,
            "strings" => Self::String.array(),
            "object" => Self::OBJECT,
            _ => return None,
        })
    }
}

bitflags! {
    /// What a piece of code may do, or what a form or a call asks of the code around it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Abilities: u16 {
        /// Declare locals, which an initialiser cannot.
        const LOCALS = 1;
        /// What a constant may not: print, emit, create and use objects.
        const EFFECTS = 1 << 1;
        const SUSPEND = 1 << 2;
        /// Change own fields.
        const WRITE = 1 << 3;
        /// Receive and wait, in a class that receives every message.
        const MAIL = 1 << 4;
        /// Whatever could come out differently in another frame, and so is barred from the solo.
        const TIMING = 1 << 5;
        const BREAK = 1 << 6;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Struct,
    Message,
    /// A message that only the runtime builds.
    Notice,
    Event,
    Exception,
}

#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub role: Role,
    pub fields: Vec<Variable>,
    /// How many leading fields have no initialiser.
    pub required: usize,
}

/// A class, an interface or `object`.
#[derive(Clone, Default)]
pub struct Kind {
    pub name: String,
    /// The other reference types that it converts to.
    pub supertypes: Vec<Type>,
    pub public_fields: Vec<Variable>,
    pub read_only_methods: Vec<Routine>,
    /// Known once the class is finished, so that no class creates itself.
    pub constructor: Option<Routine>,
    pub receives: bool,
}

/// A local, a parameter, a field or a constant.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// A `var` local or an `inout` parameter.
    Mutable,
    Constant,
    Field,
}

#[derive(Clone)]
pub enum Parameter {
    Value(Type),
    Inout(Type),
    /// How much deeper a recursive function may go, with the argument to pass.
    Depth(String),
}

/// Whatever takes arguments: a function, a method, a constructor or the name of a record.
#[derive(Clone, Default)]
pub struct Routine {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub needs: Abilities,
    pub suspends: bool,
    /// The most statements that a call runs, counting the whole life of an object that it creates.
    pub cost: usize,
}

#[derive(Default)]
pub struct Declared {
    /// The types that expressions may have. It holds the parts of each of its types.
    pub palette: Vec<Type>,
    pub enum_name: String,
    pub enum_members: Vec<String>,
    pub records: Vec<Record>,
    pub kinds: Vec<Kind>,
    pub alias: Option<(String, Type)>,
    pub constants: Vec<Variable>,
    pub functions: Vec<Routine>,
}

impl Declared {
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Int => "int".to_owned(),
            Type::Float => "float".to_owned(),
            Type::String => "string".to_owned(),
            Type::Vec2 => "vec2".to_owned(),
            Type::Vec3 => "vec3".to_owned(),
            Type::Client => "client".to_owned(),
            Type::Enum => self.enum_name.clone(),
            Type::Record(record) => self.records[*record].name.clone(),
            Type::Reference(kind) => self.kinds[*kind].name.clone(),
            Type::Array(element) => format!("{}[]", self.spell(element)),
            Type::Map(key, value) => format!("map<{}, {}>", self.spell(key), self.spell(value)),
        }
    }

    /// The fields of a record or the components of a vector.
    pub fn parts(&self, ty: &Type) -> Vec<(&str, &Type)> {
        const COMPONENTS: [(&str, &Type); 3] = [("x", &Type::Float), ("y", &Type::Float), ("z", &Type::Float)];
        match ty {
            Type::Vec2 => COMPONENTS[..2].to_vec(),
            Type::Vec3 => COMPONENTS.to_vec(),
            Type::Record(record) => {
                self.records[*record].fields.iter().map(|field| (&*field.name, &field.ty)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Such a value prints with identifiers, which depend on the frames of births.
    pub fn holds_reference(&self, ty: &Type) -> bool {
        match ty {
            Type::Reference(_) => true,
            Type::Array(element) => self.holds_reference(element),
            Type::Map(key, value) => self.holds_reference(key) || self.holds_reference(value),
            _ => self.parts(ty).iter().any(|(_, part)| self.holds_reference(part)),
        }
    }

    /// Whether `from` is another type that converts to `to` implicitly.
    pub fn widens(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Int, Type::Float) => true,
            (Type::Reference(kind), _) => self.kinds[*kind].supertypes.contains(to),
            (Type::Array(from), Type::Array(to)) => matches!(**from, Type::Reference(_)) && self.widens(from, to),
            _ => false,
        }
    }

    pub fn records_with(&self, roles: &[Role]) -> Vec<Type> {
        let records = self.records.iter().enumerate().filter(|(_, record)| roles.contains(&record.role));
        records.map(|(index, _)| Type::Record(index)).collect()
    }
}
