//! Defines aliases and records, each after the types that it contains.

use std::collections::HashMap;

use super::order::dependencies_first;
use super::written::TYPE_TOO_LARGE;
use super::{Checker, Context, Site};
use crate::limits;
use crate::program::{Origin, RecordId, Type};
use crate::resolve::{Declarations, Symbol};
use crate::syntax::ast::{self, TypeKind, VariableType};

/// The size of a type.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// Arrays, maps and records, one inside the other.
    pub depth: usize,
    /// Numbers and the like that a value holds in place. A collection keeps its own elsewhere.
    scalars: usize,
    /// It holds a mistake, so it has no size, and neither has a record that holds it.
    broken: bool,
    /// For a record, the fields up to the last that has no initialiser.
    pub required_fields: usize,
}

impl Checker<'_> {
    pub(super) fn define_aliases_and_records(&mut self, declarations: &Declarations) {
        let built_in = self.program.records.iter().filter(|(_, record)| record.name.origin == Origin::BuiltIn);
        for record in built_in.map(|(id, _)| id).collect::<Vec<_>>() {
            self.define_record(record, &[]);
        }

        // Aliases are numbered first, so a cycle through both kinds is reported at a record's field.
        let Declarations { aliases, records, .. } = declarations;
        let numbers: HashMap<RecordId, usize> = records.iter().map(|(id, _)| *id).zip(aliases.len()..).collect();
        let mut uses = vec![Vec::new(); aliases.len() + records.len()];
        for ((_, written), uses) in aliases.iter().zip(&mut uses) {
            self.collect_uses(written, &numbers, uses);
        }
        for (record, fields) in records {
            for field in fields {
                if let VariableType::Written(written) = &field.ty {
                    self.collect_uses(written, &numbers, &mut uses[numbers[record]]);
                }
            }
        }

        for number in dependencies_first(&uses) {
            if let Some((_, written)) = aliases.get(number) {
                let ty = self.written_type(written);
                self.aliases.insert(number, ty);
            } else {
                let (record, fields) = &records[number - aliases.len()];
                self.define_record(*record, fields);
            }
        }
    }

    fn collect_uses(&self, written: &ast::Type, numbers: &HashMap<RecordId, usize>, uses: &mut Vec<usize>) {
        match &written.kind {
            TypeKind::Named(name) => match self.names.global(name) {
                Some(Symbol::Alias(alias)) => uses.push(alias),
                Some(Symbol::Type(Type::Record(record))) => uses.extend(numbers.get(&record)),
                _ => {}
            },
            TypeKind::Array(element) => self.collect_uses(element, numbers, uses),
            TypeKind::Map(key, value) => [key, value].into_iter().for_each(|ty| self.collect_uses(ty, numbers, uses)),
            _ => {}
        }
    }

    fn define_record(&mut self, id: RecordId, written: &[&ast::Variable]) {
        let mut last = Type::Error;
        for (place, field) in written.iter().enumerate() {
            self.program.records[id].fields[place].ty = self.variable_type(field, &mut last).unwrap_or(Type::Error);
        }

        let record = &self.program.records[id];
        let mut shape = Shape { depth: 1, ..Shape::default() };
        for (place, field) in record.fields.iter().enumerate() {
            let part = self.shape(&field.ty);
            shape.depth = shape.depth.max(part.depth + 1);
            shape.scalars += part.scalars.max(1);
            shape.broken |= part.broken;
            if field.initialiser.is_none() {
                shape.required_fields = place + 1;
            }
        }
        let (span, reported) = (record.name.span, self.diagnostics.len());
        if shape.depth > limits::TYPE_DEPTH {
            self.report_too_deep(span);
        } else if shape.scalars > limits::RECORD_SCALARS {
            let message = format!("a record may hold at most {} values in place", limits::RECORD_SCALARS);
            let mistake = TYPE_TOO_LARGE.at(span, message).note("the fields of the records inside it count too");
            self.report(mistake.hint("keep them in an array, which counts as one"));
        }
        if shape.broken || self.diagnostics.len() > reported {
            shape = Shape { depth: 0, scalars: 0, broken: true, ..shape };
        }
        self.shapes.insert(id, shape);
    }

    pub(super) fn shape(&self, ty: &Type) -> Shape {
        let flat = |scalars| Shape { scalars, ..Shape::default() };
        let around = |left: Shape, right: Shape| Shape {
            depth: left.depth.max(right.depth) + 1,
            broken: left.broken || right.broken,
            ..flat(1)
        };
        match ty {
            Type::Vec2 => flat(2),
            Type::Vec3 => flat(3),
            Type::Array(element) => around(self.shape(element), flat(0)),
            Type::Map(key, value) => around(self.shape(key), self.shape(value)),
            Type::Record(record) => self.shapes[record],
            Type::Error => Shape { broken: true, ..flat(0) },
            _ => flat(1),
        }
    }

    pub(super) fn check_record_initialisers(&mut self, declarations: &Declarations) {
        self.context = Context::new(Site::Constant, None);
        for (record, fields) in &declarations.records {
            for (place, field) in fields.iter().enumerate() {
                let ty = self.program.records[*record].fields[place].ty.clone();
                let initialiser = field.value.as_ref().map(|value| self.expect(value, &ty));
                self.program.records[*record].fields[place].initialiser = initialiser;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::error_codes;

    #[test]
    fn records_nest_to_the_limit() {
        let chain = |depth: usize| {
            let links: String = (1..depth).map(|n| format!("struct R{n} {{ R{} inner; }}", n + 1)).collect();
            format!("{links} struct R{depth} {{ int n; }}")
        };
        let limit = crate::limits::TYPE_DEPTH;
        assert_eq!(error_codes(&chain(limit)), [""; 0]);
        assert_eq!(error_codes(&format!("{} void f(R1[] all) {{ }}", chain(limit))), ["E0307"]);
        assert_eq!(error_codes(&chain(limit + 1)), ["E0307"]);
        assert_eq!(error_codes(&chain(5_000)), ["E0307"]);
    }

    #[test]
    fn a_record_holds_scalars_up_to_the_limit() {
        let fields = |ty: &str, count| -> String { (0..count).map(|n| format!("{ty} f{n};")).collect() };
        let rows = crate::limits::RECORD_SCALARS / 64;
        let grid =
            |more| format!("struct Row {{ {} }} struct Grid {{ {} {more} }}", fields("vec2", 32), fields("Row", rows));
        assert_eq!(error_codes(&grid("")), [""; 0]);
        assert_eq!(error_codes(&format!("{} struct Outer {{ Grid a; Grid b; }}", grid("bool more;"))), ["E0307"]);
    }
}
