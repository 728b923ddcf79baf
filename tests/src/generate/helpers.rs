//! One-line functions, each declared when it is first needed for a type.

use super::model::{Abilities, Type};
use super::{Generator, Variant};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    /// Gives its argument back, which turns `null` or `[]` into a value of one type.
    Same,
    /// Gives its argument back after a pause.
    Slow,
    /// A class whose one method gives its argument back, to be awaited.
    Echo,
    /// Stores a value in a place and gives the old one, so that any place can change inside any expression.
    Swap,
    SlowSwap,
    /// Gives a map that holds its argument under the usual key.
    Sample,
}

impl Generator {
    pub(super) fn helper(&mut self, helper: Helper, ty: &Type) -> String {
        let slowed = helper == Helper::Swap && self.scope.can(Abilities::SUSPEND) && self.percent(40);
        let helper = if slowed { Helper::SlowSwap } else { helper };
        self.suspensions += usize::from(matches!(helper, Helper::Slow | Helper::SlowSwap | Helper::Echo));
        if let Some(name) = self.helpers.get(&(helper, ty.clone())) {
            return name.clone();
        }
        let spelled = self.declared.spell(ty);
        if helper == Helper::Echo {
            let (class, method) = (self.names.type_name(), self.names.global());
            self.items.push(format!("class {class} {{ {spelled} {method}({spelled} given) {{ return given; }} }}"));
            return self.helpers.entry((helper, ty.clone())).or_insert(format!("new {class}().{method}")).clone();
        }
        let name = self.names.global();
        let pause = if matches!(helper, Helper::Slow | Helper::SlowSwap) { self.pause() } else { "" };
        let rest = match (helper, ty) {
            (Helper::Sample, Type::Map(key, value)) => {
                let (key, value) = (self.usual_key(key), self.declared.spell(value));
                format!("({value} one) {{ var {spelled} table; table[{key}] = one; return table; }}")
            }
            (Helper::Swap | Helper::SlowSwap, _) => format!(
                "(inout {spelled} place, {spelled} fresh) {{ var old = place; place = fresh; {pause} return old; }}"
            ),
            _ => format!("({spelled} given) {{ {pause} return given; }}"),
        };
        self.items.push(format!("{spelled} {name}{rest}"));
        self.helpers.insert((helper, ty.clone()), name.clone());
        name
    }

    /// Code that gives the value of `argument` after a suspension. Every third program uses `await` for some of those.
    pub(super) fn slowly(&mut self, ty: &Type, argument: &str) -> String {
        if self.seed % 3 != 1 || !self.suspensions.is_multiple_of(3) || !self.scope.can(Abilities::EFFECTS) {
            return format!("{}({argument})", self.helper(Helper::Slow, ty));
        }
        let keyword = if self.variant == Variant::Suspending { "await " } else { "" };
        format!("({keyword}{}({argument}))", self.helper(Helper::Echo, ty))
    }

    /// A statement that suspends, except in the straight variant.
    pub(super) fn pause(&self) -> &'static str {
        match self.variant {
            Variant::Suspending => "yield;",
            Variant::Straight => "{ }",
        }
    }
}
