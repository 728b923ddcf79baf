//! Templates for expressions and statements.
//!
//! A template is NSL with holes, written `$word` or `$(word type)`. A type is a built-in one, or `T`, `E` or `K`,
//! which the form's [`Subject`](super::subjects::Subject) supplies. [`Hole`] lists the words.

use std::sync::LazyLock;

use super::helpers::Helper;
use super::model::Abilities;
use super::precedence::{Level, level_between, level_of};
use super::subjects::Family;
use super::{expression_forms, statement_forms};

/// Templates that share their subjects. An expression's begins with its type and a colon.
pub struct Group {
    pub family: Family,
    pub needs: Abilities,
    /// How often each template is tried, relative to others.
    pub weight: usize,
    pub templates: &'static [&'static str],
}

impl Group {
    pub const fn new(family: Family, weight: usize, templates: &'static [&'static str]) -> Self {
        Self { family, needs: Abilities::empty(), weight, templates }
    }

    pub const fn needing(mut self, needs: Abilities) -> Self {
        self.needs = self.needs.union(needs);
        self
    }
}

pub static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for (groups, typed) in [(expression_forms::GROUPS, true), (statement_forms::GROUPS, false)] {
        for group in groups {
            forms.extend(group.templates.iter().map(|template| Form::parse(group, template, typed)));
        }
    }
    forms
});

pub struct Form {
    pub family: Family,
    pub needs: Abilities,
    pub weight: usize,
    /// The type of an expression, or `None` for a statement.
    pub result: Option<&'static str>,
    pub template: &'static str,
    pub level: Level,
    /// Each hole with the text before it.
    pub holes: Vec<(&'static str, Hole)>,
    pub ending: &'static str,
}

#[derive(Clone, Copy)]
pub enum Hole {
    /// `$T`: an expression of exactly this type.
    Exact(&'static str),
    /// `$(into T)`: an expression that converts to the type.
    Into(&'static str),
    /// `$(tangle T)`: an expression of many operators.
    Tangle(&'static str),
    /// `$(place T)`: something that can be changed.
    Place(&'static str),
    /// `$(key K)`: a key that most maps hold.
    Key(&'static str),
    /// `$small` and its kin: an expression from [`expression_forms::SHAPES`].
    Shape(&'static str),
    /// `$printable`: an expression of any type that prints the same in both variants.
    Printable,
    /// `$arguments`: those of the subject's routine.
    Arguments,
    /// `$block`.
    Block,
    /// `$body`: a block that may repeat and say `break`.
    Body,
    /// `$guarded`: a body that counts in `$counter`, and breaks when it has run often enough.
    Guarded,
    /// `$(type T)`.
    Type(&'static str),
    /// `$name`: that of the subject.
    Name,
    /// `$(member 0)`: a member of the enum, as a `case` may spell it.
    Member(&'static str),
    /// `$(var T)`: declares a local, from the next hole of this kind or the end of the template.
    Var(&'static str),
    /// `$(const T)`: likewise, a constant.
    Const(&'static str),
    /// `$(bind T)`: declares a constant for the next block.
    Bind(&'static str),
    /// `$counter`: the name of an `int` that only the template changes.
    Counter,
    /// `$variables`: some of those in scope.
    Variables,
    /// `$mail`: the names of all messages.
    Mail,
    /// `$pause`: a suspension that the straight variant leaves out.
    Pause,
    /// `$(swap T)` and `$(same T)`: the name of a helper function.
    Helper(Helper, &'static str),
}

impl Hole {
    fn parse(text: &'static str) -> Self {
        match text.split_once(' ').unwrap_or((text, "")) {
            ("into", ty) => Self::Into(ty),
            ("tangle", ty) => Self::Tangle(ty),
            ("place", ty) => Self::Place(ty),
            ("key", ty) => Self::Key(ty),
            ("small" | "positive" | "fraction" | "rarely", _) => Self::Shape(text),
            ("printable", _) => Self::Printable,
            ("arguments", _) => Self::Arguments,
            ("block", _) => Self::Block,
            ("body", _) => Self::Body,
            ("guarded", _) => Self::Guarded,
            ("type", ty) => Self::Type(ty),
            ("name", _) => Self::Name,
            ("member", number) => Self::Member(number),
            ("var", ty) => Self::Var(ty),
            ("const", ty) => Self::Const(ty),
            ("bind", ty) => Self::Bind(ty),
            ("counter", _) => Self::Counter,
            ("variables", _) => Self::Variables,
            ("mail", _) => Self::Mail,
            ("pause", _) => Self::Pause,
            ("swap", ty) => Self::Helper(Helper::Swap, ty),
            ("same", ty) => Self::Helper(Helper::Same, ty),
            _ => Self::Exact(text),
        }
    }

    pub fn is_block(self) -> bool {
        matches!(self, Self::Block | Self::Body | Self::Guarded)
    }

    /// Whether it holds code, in which a suspension can stand.
    pub fn is_operand(self) -> bool {
        use Hole::*;
        self.is_block() || matches!(self, Exact(_) | Into(_) | Place(_) | Key(_) | Shape(_) | Printable | Arguments)
    }
}

impl Form {
    fn parse(group: &Group, text: &'static str, typed: bool) -> Self {
        let (result, template) = text.split_once(": ").filter(|_| typed).map_or((None, text), |(a, b)| (Some(a), b));
        let mut form = Self { family: group.family, weight: group.weight, result, ..Self::of(template) };
        form.needs |= group.needs;
        form
    }

    /// A form that stands in no table.
    pub fn of(template: &'static str) -> Self {
        let mut holes = Vec::new();
        let mut rest = template;
        while let Some((before, after)) = rest.split_once('$') {
            let hole;
            (hole, rest) = match after.strip_prefix('(') {
                Some(inside) => inside.split_once(')').expect("a hole is closed"),
                None => after.split_at(after.find(|c: char| !c.is_alphanumeric()).unwrap_or(after.len())),
            };
            holes.push((before, Hole::parse(hole)));
        }
        // A place may have to be declared first.
        let changes = holes.iter().any(|(_, hole)| matches!(hole, Hole::Place(_)));
        let needs = if changes { Abilities::LOCALS } else { Abilities::empty() };
        let level = level_of(template);
        Self { family: Family::Nothing, needs, weight: 0, result: None, template, level, holes, ending: rest }
    }

    /// The least level of an operand that needs no parentheses in this hole.
    pub fn level_for(&self, hole: usize) -> Level {
        level_between(self.holes[hole].0, self.holes.get(hole + 1).map_or(self.ending, |(before, _)| before))
    }

    /// Whether it is an operator that Rust is likely to spell as one too.
    pub fn is_scalar_operator(&self) -> bool {
        self.level < Level::Postfix && matches!(self.family, Family::Nothing | Family::Number | Family::Ordered)
    }

    /// Whether the template itself suspends, whatever fills it.
    pub fn suspends(&self) -> bool {
        self.needs.contains(Abilities::SUSPEND)
    }
}
