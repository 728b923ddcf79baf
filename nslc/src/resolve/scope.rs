//! The locals in sight at one point of a function.

use std::collections::HashMap;

use la_arena::Arena;

use super::table::declared_twice;
use crate::diagnostics::{Code, Diagnostic};
use crate::program::{ClassId, Local, LocalId, LocalKind, Type};

const HIDES_LOCAL: Code = Code::new("E0203", "local hides another local");

#[derive(Default)]
pub(crate) struct Scope {
    /// The class whose members are in sight.
    pub class: Option<ClassId>,
    /// Every local so far, in sight or not.
    pub locals: Arena<Local>,
    visible: HashMap<String, Binding>,
    /// The locals of the open blocks, each with the binding that it replaced.
    open: Vec<(LocalId, Option<Binding>)>,
}

#[derive(Clone, Copy)]
struct Binding {
    local: LocalId,
    /// False if a broken statement only seemed to declare it.
    certain: bool,
}

/// Where a block began.
pub(crate) struct BlockStart(usize);

impl Scope {
    pub fn inside(class: Option<ClassId>) -> Scope {
        Scope { class, ..Scope::default() }
    }

    pub fn local(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name).map(|binding| binding.local)
    }

    /// Innermost first.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.open.iter().rev().map(|(local, _)| self.locals[*local].name.text.as_str())
    }

    pub fn open_block(&self) -> BlockStart {
        BlockStart(self.open.len())
    }

    pub fn close_block(&mut self, start: BlockStart) {
        for (local, replaced) in self.open.drain(start.0..).rev() {
            let name = &self.locals[local].name.text;
            match replaced {
                Some(binding) => self.visible.insert(name.clone(), binding),
                None => self.visible.remove(name),
            };
        }
    }

    pub fn declare(&mut self, mut local: Local) -> (LocalId, Option<Diagnostic>) {
        let hidden = self.visible.get(&local.name.text).filter(|binding| binding.certain);
        let hidden = hidden.map(|binding| &self.locals[binding.local]);
        let mistake = hidden.map(|hidden| clash(&local, hidden));
        // From here on, a use of the name may mean either.
        if hidden.is_some_and(|hidden| hidden.ty != local.ty) {
            local.ty = Type::Error;
        }
        (self.bind(local, true), mistake)
    }

    /// Declares a name that a broken statement seemed to declare, unless it is a local already.
    pub fn suppose(&mut self, local: Local) {
        if self.local(&local.name.text).is_none() {
            self.bind(local, false);
        }
    }

    fn bind(&mut self, local: Local, certain: bool) -> LocalId {
        let name = local.name.text.clone();
        let local = self.locals.alloc(local);
        self.open.push((local, self.visible.insert(name, Binding { local, certain })));
        local
    }
}

fn clash(local: &Local, hidden: &Local) -> Diagnostic {
    let is_parameter = |local: &Local| matches!(local.kind, LocalKind::Parameter | LocalKind::InoutParameter);
    let name = &local.name;
    if is_parameter(local) {
        return declared_twice(&name.text, name.span, hidden.name.span);
    }
    let what = if is_parameter(hidden) { "parameter" } else { "local" };
    HIDES_LOCAL
        .at(name.span, format!("there is already a {what} named `{}`", name.text))
        .secondary(hidden.name.span, "declared here")
        .hint("a local may hide a field or a global, but not a local or a parameter: choose another name")
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_marked;

    #[test]
    fn a_local_hides_fields_and_globals_but_no_local() {
        assert_marked(
            r#"
            const int N = 1;
            class C {
                var int size;
                void f(int p) {
                    var string N = "n" + N, size = "s";
                    { var int inner; }
                    { var bool inner; }
                    var string p; // E0203: parameter
                    print(p * 2, len(p));
                    for i in 0..3 {
                        var int i; // E0203: local
                    }
                    print(inner); // E0201
                    var int own = own; // E0201
                }
            }
            "#,
        );
    }
}
