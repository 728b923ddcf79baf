//! What a template is about: the types behind `T`, `E` and `K`, and the routine or field that it names.

use super::Generator;
use super::forms::Form;
use super::model::{Abilities, Parameter, Role, Routine, Type};

/// The subjects that a template can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Nothing,
    Any,
    Number,
    Vector,
    Enum,
    Reference,
    /// `T` works with `<`.
    Ordered,
    /// `T` prints briefly.
    Scalar,
    /// `T` is an array of `E`.
    Array,
    /// `T` is a map from `K` to `E`.
    Map,
    /// `T` converts to `E`.
    Widening,
    /// Some references of type `T` are of type `E`.
    Narrowing,
    /// A way to build the record `T`.
    Record,
    /// A way to create an object of the class `T`.
    Class,
    /// A field, of type `E`, of the record or vector `T`.
    Part,
    /// A field, of type `E`, of the objects that `T` refers to.
    PublicField,
    /// Likewise a read-only method, which gives an `E`.
    PublicMethod,
    /// A free function that gives an `E`.
    Function,
    OwnMethod,
    Event,
    Message,
    /// `T` receives the message `E`.
    Delivery,
    /// `T` and `E` are different types that can be received.
    Mail,
    /// `T` and `E` are different exceptions, and `T` is the program's own.
    Exceptions,
    /// The function being written gives a `T`.
    Returned,
    NothingReturned,
}

#[derive(Clone, Default)]
pub struct Subject {
    pub whole: Type,
    pub part: Type,
    pub key: Type,
    /// For a field, only the name counts.
    pub routine: Routine,
}

impl Subject {
    pub fn of(whole: &Type, part: &Type) -> Self {
        Self { whole: whole.clone(), part: part.clone(), ..Self::default() }
    }

    pub fn calling(whole: &Type, routine: &Routine) -> Self {
        Self { routine: routine.clone(), ..Self::of(whole, &routine.result) }
    }

    fn reading(whole: &Type, name: &str, part: &Type) -> Self {
        Self { routine: Routine { name: name.to_owned(), ..Routine::default() }, ..Self::of(whole, part) }
    }

    /// The type that a word in a template stands for.
    pub fn resolve(&self, word: &str) -> Type {
        match word {
            "T" => self.whole.clone(),
            "E" => self.part.clone(),
            "K" => self.key.clone(),
            _ => Type::built_in(word).unwrap_or_else(|| panic!("a template names the unknown type {word}")),
        }
    }
}

impl Generator {
    /// The subjects with which a form can stand here.
    pub(super) fn subjects_for(&self, form: &Form) -> Vec<Subject> {
        if !self.scope.can(form.needs) {
            return Vec::new();
        }
        let mut subjects = self.subjects(form.family);
        subjects.retain(|subject| self.scope.can_call(&subject.routine));
        subjects.retain(|subject| form.result.is_none_or(|result| subject.resolve(result) != Type::Void));
        subjects
    }

    /// Leans toward the types of the variables at hand, so that code keeps touching the same ones.
    pub(super) fn choose_subject(&mut self, mut subjects: Vec<Subject>) -> Option<Subject> {
        let at_hand: Vec<Type> = self.scope.locals_and_fields().map(|variable| variable.ty.clone()).collect();
        let recent = self.scope.recent.as_ref().map(|variable| variable.ty.clone());
        self.prefer(50, &mut subjects, |subject| at_hand.contains(&subject.whole));
        self.prefer(40, &mut subjects, |subject| recent.as_ref() == Some(&subject.whole));
        self.choose(&subjects)
    }

    fn subjects(&self, family: Family) -> Vec<Subject> {
        let declared = &self.declared;
        let palette = &declared.palette;
        let result = &self.scope.result;
        let with = |roles| declared.records_with(roles);
        let calls = |routines: &[Routine]| routines.iter().map(|each| Subject::calling(&Type::Void, each)).collect();
        match family {
            Family::Nothing => vec![Subject::default()],
            Family::Function => calls(&declared.functions),
            Family::OwnMethod => calls(&self.scope.class.methods),
            Family::Returned => singles(std::slice::from_ref(result), |ty| *ty != Type::Void),
            Family::NothingReturned => singles(std::slice::from_ref(result), |ty| *ty == Type::Void),
            Family::Any => singles(palette, |_| true),
            Family::Number => singles(palette, |ty| matches!(ty, Type::Int | Type::Float)),
            Family::Vector => singles(palette, |ty| matches!(ty, Type::Vec2 | Type::Vec3)),
            Family::Enum => singles(palette, |ty| *ty == Type::Enum),
            Family::Reference => singles(palette, |ty| matches!(ty, Type::Reference(_))),
            Family::Ordered => singles(palette, |ty| matches!(ty, Type::Int | Type::Float | Type::String | Type::Enum)),
            Family::Scalar => singles(&[Type::Bool, Type::Int, Type::Float, Type::Vec2, Type::Enum], |_| true),
            Family::Event => singles(&with(&[Role::Event]), |_| true),
            Family::Message => singles(&with(&[Role::Message]), |_| true),
            Family::Widening => pairs(palette, palette, |from, to| declared.widens(from, to)),
            Family::Narrowing => {
                pairs(palette, palette, |from, to| matches!(from, Type::Reference(_)) && declared.widens(to, from))
            }
            Family::Delivery => pairs(
                palette,
                &with(&[Role::Message]),
                |target, _| matches!(target, Type::Reference(kind) if declared.kinds[*kind].receives),
            ),
            Family::Mail => {
                let mail = with(&[Role::Message, Role::Notice]);
                pairs(&mail, &mail, |first, second| first != second)
            }
            Family::Exceptions => {
                let exceptions = with(&[Role::Exception]);
                pairs(&exceptions, &exceptions, |first, second| first != second && palette.contains(first))
            }
            _ => palette.iter().flat_map(|ty| self.subjects_within(family, ty)).collect(),
        }
    }

    /// For the families whose `T` has several ways in.
    fn subjects_within(&self, family: Family, ty: &Type) -> Vec<Subject> {
        let declared = &self.declared;
        match (family, ty) {
            (Family::Array, Type::Array(element)) => vec![Subject::of(ty, element)],
            (Family::Map, Type::Map(key, value)) => vec![Subject { key: (**key).clone(), ..Subject::of(ty, value) }],
            (Family::Part, _) => {
                declared.parts(ty).iter().map(|(name, part)| Subject::reading(ty, name, part)).collect()
            }
            (Family::Record, Type::Record(index)) => {
                let record = &declared.records[*index];
                let build = |given: usize| Routine {
                    name: record.name.clone(),
                    parameters: record.fields[..given].iter().map(|field| Parameter::Value(field.ty.clone())).collect(),
                    ..Routine::default()
                };
                (record.required..=record.fields.len()).map(|given| Subject::calling(ty, &build(given))).collect()
            }
            (Family::Class, Type::Reference(kind)) => {
                declared.kinds[*kind].constructor.iter().map(|routine| Subject::calling(ty, routine)).collect()
            }
            (Family::PublicField, Type::Reference(kind)) => {
                let fields = &declared.kinds[*kind].public_fields;
                fields.iter().map(|field| Subject::reading(ty, &field.name, &field.ty)).collect()
            }
            (Family::PublicMethod, Type::Reference(kind)) if self.scope.can(Abilities::EFFECTS) => {
                declared.kinds[*kind].read_only_methods.iter().map(|routine| Subject::calling(ty, routine)).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn singles(types: &[Type], fits: impl Fn(&Type) -> bool) -> Vec<Subject> {
    types.iter().filter(|ty| fits(ty)).map(|ty| Subject::of(ty, &Type::Void)).collect()
}

fn pairs(wholes: &[Type], parts: &[Type], fits: impl Fn(&Type, &Type) -> bool) -> Vec<Subject> {
    let all = wholes.iter().flat_map(|whole| parts.iter().map(move |part| (whole, part)));
    all.filter(|(whole, part)| fits(whole, part)).map(|(whole, part)| Subject::of(whole, part)).collect()
}
