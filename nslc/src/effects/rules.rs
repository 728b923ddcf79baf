//! Which effects are allowed where.

use std::collections::BTreeSet;

use super::explain::Explainer;
use super::graph::{Action, Effect, Link, Site, Unit, UnitId, UnitKind};
use super::infer::{Inferred, Property, disturbs, interrupts, is_barred_from_constants};
use crate::diagnostics::{Code, Diagnostic};
use crate::source::Span;

const NOT_READ_ONLY: Code = Code::new("E0401", "method is not read-only");
const IMPLEMENTATION_NOT_READ_ONLY: Code = Code::new("E0402", "interface method is not read-only");
const BIRTH_INTERRUPTED: Code = Code::new("E0403", "birth suspends, receives or quits");
const ROOT_SUSPENDS: Code = Code::new("E0404", "top-level `new` suspends");
const CONSTANT_WITH_EFFECT: Code = Code::new("E0405", "constant has an effect");
const AWAITED_WITH_EFFECT: Code = Code::new("E0407", "awaited method has an effect");
const SERVER_ONLY: Code = Code::new("E0408", "method is server-only");
const DRAWS_IN_WORLD: Code = Code::new("E0410", "drawing outside a `draw` block");
const DRAWING_WITH_EFFECT: Code = Code::new("E0411", "drawing has an effect");

pub(super) fn check(explain: Explainer<'_>, inferred: &Inferred, diagnostics: &mut Vec<Diagnostic>) {
    let rules = Rules { explain, inferred };
    // One method may implement several interfaces, and is still one mistake.
    let mut implementations = BTreeSet::new();
    for (id, unit) in explain.graph.units.iter() {
        let sites = unit.sites.iter().filter(|site| match site.action {
            Action::Use(Link::Dispatch, method) => implementations.insert(method),
            _ => true,
        });
        diagnostics.extend(sites.filter_map(|&site| rules.use_of_method(id, site)));
        match unit.kind {
            UnitKind::Function(function) => {
                if unit.class.is_some_and(|class| explain.program.classes[class].constructor == Some(function)) {
                    diagnostics.extend(rules.birth(id, "a constructor"));
                }
            }
            UnitKind::Birth(_) => diagnostics.extend(rules.birth(id, "a field initialiser")),
            UnitKind::Roots => diagnostics.extend(rules.roots(id)),
            UnitKind::Constant(_) | UnitKind::RecordInitialiser(..) | UnitKind::TransientInitialiser(..) => {
                diagnostics.extend(rules.constant(id))
            }
            UnitKind::Signature(..) | UnitKind::RecordTail => {}
        }
    }
    rules.drawing(diagnostics);
}

struct Rules<'a> {
    explain: Explainer<'a>,
    inferred: &'a Inferred,
}

impl Rules<'_> {
    fn unit(&self, id: UnitId) -> &Unit {
        &self.explain.graph.units[id]
    }

    fn use_of_method(&self, user: UnitId, site: Site) -> Option<Diagnostic> {
        let Inferred { changes, has_effects, server_only, .. } = self.inferred;
        let Action::Use(link, method) = site.action else { return None };
        let refuse = |code: Code, property: &Property, verdict: &str| {
            self.refuse_method(code, site.span, method, property, verdict)
        };
        match link {
            Link::Dispatch if changes.holds(method) => Some(
                refuse(
                    IMPLEMENTATION_NOT_READ_ONLY,
                    changes,
                    &format!("implements {}, so it must be read-only, but it", self.explain.unit(user)),
                )
                .hint("an interface lists only read-only methods; for a change, list a message after `receives`"),
            ),
            Link::Through | Link::Await if changes.holds(method) => Some(
                refuse(NOT_READ_ONLY, changes, "is not read-only: it")
                    .label("only read-only methods can be called through a reference")
                    .hint("send the object a message, and let it call the method itself"),
            ),
            Link::Await if has_effects.holds(method) => Some(
                refuse(AWAITED_WITH_EFFECT, has_effects, "cannot be awaited: it")
                    .hint("an awaited method only computes its answer; send the object a message instead"),
            ),
            Link::Through | Link::Await
                if server_only.holds(method) && !self.unit(user).is_server_code(self.explain.program) =>
            {
                Some(
                    refuse(SERVER_ONLY, server_only, "is server-only: it")
                        .label("this code is not in a server class")
                        .hint("read a public field, or have the server object send what others may know"),
                )
            }
            _ => None,
        }
    }

    fn refuse_method(&self, code: Code, span: Span, method: UnitId, property: &Property, verdict: &str) -> Diagnostic {
        let message = format!("{} {verdict} {}", self.explain.unit(method), self.explain.reason(property, method));
        self.explain.chain(code.at(span, message), property, method)
    }

    fn birth(&self, unit: UnitId, subject: &str) -> impl Iterator<Item = Diagnostic> {
        let property = &self.inferred.interrupts;
        self.offences(unit, property, interrupts).map(move |site| {
            let rule = format!("{subject} may not suspend, receive or quit, but this");
            self.refuse_site(BIRTH_INTERRUPTED, unit, site, property, &rule)
                .hint("an object is built at once; do this in `execute`, which starts in the next frame")
        })
    }

    fn roots(&self, unit: UnitId) -> impl Iterator<Item = Diagnostic> {
        let property = &self.inferred.suspends;
        self.offences(unit, property, |effect| effect == Effect::Suspend).map(move |site| {
            self.refuse_site(ROOT_SUSPENDS, unit, site, property, "a top-level `new` may not suspend, but this")
                .hint("frame 0 runs at once; do this in the `execute` of an object")
        })
    }

    /// One error says that the value is not constant, so only the first offence is reported.
    fn constant(&self, unit: UnitId) -> Option<Diagnostic> {
        let property = &self.inferred.has_effects;
        let site = self.offences(unit, property, is_barred_from_constants).next()?;
        let rule = format!("{} must be constant, but this", self.explain.unit(unit));
        let hint = match self.unit(unit).kind {
            UnitKind::RecordInitialiser(..) => "give the field its value where the record is built",
            UnitKind::TransientInitialiser(..) => "give the field its value in the constructor",
            _ => "a constant is computed before frame 0; keep this value in a field of an object instead",
        };
        Some(self.refuse_site(CONSTANT_WITH_EFFECT, unit, site, property, &rule).hint(hint))
    }

    /// Code that the world runs does not draw, and code that draws does nothing else.
    fn drawing(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Explainer { program, graph } = self.explain;
        let (before, mut blocks, mut helpers) = (diagnostics.len(), Vec::new(), Vec::new());
        for (id, unit) in graph.units.iter() {
            match (unit.kind, unit.class.map(|class| &program.classes[class])) {
                (UnitKind::Function(function), Some(class)) if class.draw == Some(function) => blocks.push(id),
                (UnitKind::Function(function), Some(class))
                    if [class.execute, class.constructor].contains(&Some(function)) =>
                {
                    diagnostics.extend(self.world_code(id));
                }
                (UnitKind::Birth(_) | UnitKind::Roots, _) => diagnostics.extend(self.world_code(id)),
                (UnitKind::Function(_), _) if self.inferred.draws.holds(id) => helpers.push(id),
                _ => {}
            }
        }
        // A function that the world calls is more likely wrong to draw than to have its effects.
        if diagnostics.len() > before {
            helpers.clear();
        }
        let Inferred { draws, disturbs: property, .. } = self.inferred;
        for id in blocks.into_iter().chain(helpers) {
            // A callee that draws answers for itself.
            let is_own = |site: &Site| !matches!(site.action, Action::Use(_, callee) if draws.holds(callee));
            diagnostics.extend(self.offences(id, property, disturbs).filter(is_own).map(|site| {
                self.refuse_site(DRAWING_WITH_EFFECT, id, site, property, "drawing may only read, but this")
                    .hint("it runs on players' screens, outside the world; do this in `execute`, and draw the result")
            }));
        }
    }

    fn world_code(&self, unit: UnitId) -> Option<Diagnostic> {
        let property = &self.inferred.draws;
        let site = self.offences(unit, property, |effect| effect == Effect::Draw).next()?;
        let mistake = self.refuse_site(DRAWS_IN_WORLD, unit, site, property, "only a `draw` block may draw, but this");
        Some(mistake.hint("give the class a block `draw { … }`, which a viewer runs for each frame that it shows"))
    }

    /// The places where a unit has a barred effect, or calls code that has the property.
    fn offences(&self, unit: UnitId, property: &Property, is_barred: fn(Effect) -> bool) -> impl Iterator<Item = Site> {
        self.unit(unit).sites.iter().copied().filter(move |site| match site.action {
            Action::Effect(effect) => is_barred(effect),
            Action::Use(Link::Call, target) => property.holds(target),
            Action::Use(Link::Through, target) => property.holds(target) && !self.inferred.changes.holds(target),
            Action::Use(..) => false,
        })
    }

    fn refuse_site(&self, code: Code, unit: UnitId, site: Site, property: &Property, rule: &str) -> Diagnostic {
        match site.action {
            Action::Effect(_) => code.at(site.span, format!("{rule} {}", self.explain.deed(unit, site))),
            Action::Use(_, callee) => {
                let (name, reason) = (self.explain.unit(callee), self.explain.reason(property, callee));
                self.explain.chain(code.at(site.span, format!("{rule} call of {name} {reason}")), property, callee)
            }
        }
    }
}
