//! Variables, constants and types.

use super::Builder;
use crate::limits::NESTING;
use crate::syntax::ast::*;
use crate::syntax::codes::{INCOMPLETE, MISSING_VAR, PAST_LIMIT};
use crate::syntax::explain::type_in_nsl;
use crate::syntax::grammar::{Children, Node, Rule};

impl Builder<'_, '_> {
    pub(super) fn variables(&mut self, node: &Node) -> Vec<Variable> {
        self.variable_list(node, false)
    }

    pub(super) fn constants(&mut self, node: &Node) -> Vec<Variable> {
        self.variable_list(node, true)
    }

    pub(super) fn variable_names(&mut self, node: &Node) -> Vec<Name> {
        node.children(Rule::variable).map(|variable| self.name_in(&variable)).collect()
    }

    fn variable_list(&mut self, node: &Node, needs_values: bool) -> Vec<Variable> {
        let mut variables = Vec::new();
        let mut unwritten = VariableType::Inferred;
        for variable in node.children(Rule::variable) {
            let mut ty = match variable.child(Rule::type_) {
                Some(written) => {
                    unwritten = VariableType::Repeated;
                    VariableType::Written(self.type_(&written))
                }
                None => unwritten.clone(),
            };
            let name = self.name_in(&variable);
            let mut value = variable.child(Rule::expression).map(|value| self.expression(&value));
            if value.is_none() && needs_values {
                let diagnostic = INCOMPLETE.at(name.span, format!("the constant `{}` has no value", name.text));
                self.report.add_structural(diagnostic.hint(format!("give it one: `{} = …`", name.text)));
                value = Some(self.lost_expression(name.span));
            } else if value.is_none() && matches!(ty, VariableType::Inferred) {
                let diagnostic = INCOMPLETE.at(name.span, format!("`{}` needs a type or a value", name.text));
                self.report
                    .add_structural(diagnostic.hint(format!("write, say, `var int {0}` or `var {0} = 0`", name.text)));
                ty = VariableType::Written(Type { kind: TypeKind::Error, span: name.span });
            }
            variables.push(Variable { name, ty, value });
        }
        variables
    }

    /// Reports `int x`, which should begin with `start`.
    pub(super) fn report_missing_var(&mut self, node: &Node, start: &str, variables: &mut [Variable]) {
        let Some(Variable { name, ty: VariableType::Written(ty), .. }) = variables.first_mut() else { return };
        let mut written = node.part(Rule::variable).part(Rule::type_).as_str().trim_ascii_end().to_owned() + " ";
        if let Some(own) = type_in_nsl(written.trim_end()) {
            ty.kind = TypeKind::Error;
            written = format!("{own} ");
        } else if matches!(&ty.kind, TypeKind::Named(word) if !may_name_type(&word.text)) {
            // In `let x` or `private x`, the first word is no type.
            ty.kind = TypeKind::Error;
            written.clear();
        }
        let diagnostic =
            MISSING_VAR.at(ty.span.to(name.span), format!("the declaration of `{}` lacks `var`", name.text));
        self.report.add_structural(diagnostic.hint(format!("write `{start} {written}{}`", name.text)));
    }

    pub(super) fn type_(&mut self, node: &Node) -> Type {
        self.nested_type(node, 0).unwrap_or_else(|| {
            let span = self.span(node);
            let message = format!("this type is nested deeper than the limit of {NESTING} levels");
            self.error(PAST_LIMIT.at(span, message).hint("use fewer arrays and maps inside one another"));
            Type { kind: TypeKind::Error, span }
        })
    }

    fn nested_type(&mut self, node: &Node, outer_levels: usize) -> Option<Type> {
        let base = node.clone().into_inner().next()?;
        let levels =
            outer_levels + node.children(Rule::dimension).count() + usize::from(base.as_rule() == Rule::map_type);
        if levels > NESTING {
            return None;
        }
        let kind = match (base.as_rule(), base.as_str()) {
            (Rule::primitive, "bool") => TypeKind::Bool,
            (Rule::primitive, "int") => TypeKind::Int,
            (Rule::primitive, "float") => TypeKind::Float,
            (Rule::primitive, "string") => TypeKind::String,
            (Rule::primitive, _) => TypeKind::Void,
            (Rule::map_type, _) => {
                let mut parts = base.children(Rule::type_);
                let key = self.nested_type(&parts.next()?, levels)?;
                TypeKind::Map(Box::new(key), Box::new(self.nested_type(&parts.next()?, levels)?))
            }
            _ => TypeKind::Named(self.name(&base)),
        };
        Some(node.children(Rule::dimension).fold(Type { kind, span: self.span(&base) }, |element, dimension| Type {
            span: element.span.to(self.span(&dimension)),
            kind: TypeKind::Array(Box::new(element)),
        }))
    }
}

/// Whether a word looks like a type, going by the custom that a program's own types begin with a capital.
pub(super) fn may_name_type(word: &str) -> bool {
    !word.starts_with(char::is_lowercase) || matches!(word, "vec2" | "vec3" | "object" | "client")
}
