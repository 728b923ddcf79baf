//! The names that every program starts with.

use la_arena::Arena;
use nsl_std::Float;

use super::{Members, Names, Symbol};
use crate::program::{Builtin, DrawFunction, Field, Name, Origin, PlayerFunction, Record, RecordKind, Type};
use crate::source::Span;

pub(crate) const NAMED_TYPES: [(&str, Type); 6] = [
    ("int", Type::Int),
    ("float", Type::Float),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("object", Type::Object),
    ("client", Type::Client),
];

const NUMBERS: [(&str, Float); 3] = [("PI", Float::PI), ("HALF_PI", Float::HALF_PI), ("TWO_PI", Float::TWO_PI)];

const FUNCTIONS: &[(&str, Builtin)] = &[
    ("abs", Builtin::Abs),
    ("min", Builtin::Min),
    ("max", Builtin::Max),
    ("clamp", Builtin::Clamp),
    ("sign", Builtin::Sign),
    ("floor", Builtin::Floor),
    ("ceil", Builtin::Ceil),
    ("round", Builtin::Round),
    ("sqrt", Builtin::Sqrt),
    ("lerp", Builtin::Lerp),
    ("sin", Builtin::Sin),
    ("cos", Builtin::Cos),
    ("tan", Builtin::Tan),
    ("asin", Builtin::Asin),
    ("acos", Builtin::Acos),
    ("atan", Builtin::Atan),
    ("atan2", Builtin::Atan2),
    ("exp", Builtin::Exp),
    ("log", Builtin::Log),
    ("pow", Builtin::Pow),
    ("len", Builtin::Len),
    ("lenSq", Builtin::LenSq),
    ("dot", Builtin::Dot),
    ("dist", Builtin::Dist),
    ("cross", Builtin::Cross),
    ("normalize", Builtin::Normalize),
    ("rotate", Builtin::Rotate),
    ("angleTo", Builtin::AngleTo),
    ("array", Builtin::Array),
    ("frame", Builtin::Frame),
    ("region", Builtin::Region),
    ("alive", Builtin::Alive),
    ("here", Builtin::Here),
    ("watch", Builtin::Watch),
    ("rand", Builtin::Rand),
    ("send", Builtin::Send),
    ("print", Builtin::Print),
    ("rgb", Builtin::Rgb),
    ("hsv", Builtin::Hsv),
    ("fade", Builtin::Fade),
    ("circle", Builtin::Draw(DrawFunction::Circle)),
    ("rect", Builtin::Draw(DrawFunction::Rect)),
    ("line", Builtin::Draw(DrawFunction::Line)),
    ("polygon", Builtin::Draw(DrawFunction::Polygon)),
    ("text", Builtin::Draw(DrawFunction::Text)),
    ("layer", Builtin::Draw(DrawFunction::Layer)),
    ("screen", Builtin::Draw(DrawFunction::Screen)),
    ("camera", Builtin::Draw(DrawFunction::Camera)),
    ("background", Builtin::Draw(DrawFunction::Background)),
    ("viewer", Builtin::Draw(DrawFunction::Viewer)),
    ("controlled", Builtin::Draw(DrawFunction::Controlled)),
    ("visible", Builtin::Draw(DrawFunction::Visible)),
    ("control", Builtin::Player(PlayerFunction::Control)),
    ("release", Builtin::Player(PlayerFunction::Release)),
    ("show", Builtin::Player(PlayerFunction::Show)),
    ("hide", Builtin::Player(PlayerFunction::Hide)),
    ("view", Builtin::Player(PlayerFunction::View)),
    ("viewAll", Builtin::Player(PlayerFunction::ViewAll)),
    ("transfer", Builtin::Player(PlayerFunction::Transfer)),
    ("kick", Builtin::Player(PlayerFunction::Kick)),
    ("join", Builtin::Player(PlayerFunction::Join)),
    ("submit", Builtin::Player(PlayerFunction::Submit)),
    ("leave", Builtin::Player(PlayerFunction::Leave)),
];

const EXCEPTIONS: [&str; 8] = [
    "NullReference",
    "MissingObject",
    "NotReady",
    "IndexOutOfBounds",
    "MissingKey",
    "DivideByZero",
    "BadArgument",
    "Unreachable",
];

#[cfg(all(test, feature = "cli"))]
pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, _)| *name)
}

pub(super) fn built_in_name(text: &str) -> Name {
    Name { text: text.to_owned(), span: Span::default(), docs: Vec::new(), origin: Origin::BuiltIn }
}

pub(super) fn built_in_field(name: &str, ty: Type) -> Field {
    Field { name: built_in_name(name), ty, initialiser: None, public: true, transient: false }
}

impl Names<'_> {
    /// Enters everything but `FPS`, which depends on the program.
    pub(super) fn provide_builtins(&mut self, records: &mut Arena<Record>) {
        let types = NAMED_TYPES.map(|(name, ty)| (name, Symbol::Type(ty)));
        let numbers = NUMBERS.map(|(name, value)| (name, Symbol::Number(value.to_bits())));
        let functions = FUNCTIONS.iter().map(|&(name, function)| (name, Symbol::Builtin(function)));
        for (name, symbol) in functions.chain(types).chain(numbers).chain([("str", Symbol::ToString)]) {
            self.globals[Origin::BuiltIn as usize].provide(name, symbol);
        }

        for owner in [Type::Vec2, Type::Vec3, Type::Client] {
            self.provide_parts(owner.clone(), owner.built_in_parts().iter().copied());
        }

        let exceptions = EXCEPTIONS.map(|name| (name, RecordKind::Exception, Vec::new()));
        let who = ("who", Type::Client);
        let messages = [
            ("Ended", vec![("who", Type::Object)]),
            ("ClientJoined", vec![who.clone()]),
            ("ClientLeft", vec![who.clone()]),
            ("ClientDeparted", vec![who.clone(), ("to", Type::String)]),
            ("ClientArrived", vec![who, ("controls", Type::Array(Type::Object.into()))]),
        ];
        let messages = messages.map(|(name, fields)| (name, RecordKind::Message, fields));
        // Their order gives them the numbers that the runtime and stored data have, so a new one must come last of all.
        for (name, kind, fields) in exceptions.into_iter().chain(messages) {
            let typed_fields = fields.iter().map(|(name, ty)| built_in_field(name, ty.clone())).collect();
            let record = Type::Record(records.alloc(Record { name: built_in_name(name), kind, fields: typed_fields }));
            self.provide_parts(record.clone(), fields.iter().map(|(name, _)| *name));
            self.globals[Origin::BuiltIn as usize].provide(name, Symbol::Type(record));
        }
    }

    fn provide_parts(&mut self, owner: Type, parts: impl Iterator<Item = &'static str>) {
        let mut members = Members::default();
        parts.enumerate().for_each(|(place, name)| members.values.provide(name, Symbol::Part(place)));
        self.members.insert(owner, members);
    }
}
