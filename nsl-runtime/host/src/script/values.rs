//! From JSON to the fields of an input.

use std::collections::BTreeSet;

use nsl_runtime::raw::Draft;
use nsl_runtime::schema::{Field, Record, RecordKind, Schema, Type};
use nsl_runtime::{Client, Float, Ref, Str};

use super::json::{self, Entries, Json, lacks, quote};

type Outcome = Result<(), String>;

pub fn input(schema: &Schema, record: &Record, fields: &Entries<'_>) -> Result<Draft, String> {
    let mut filler = Filler { schema, draft: Draft::new(record.number) };
    filler.record(record, fields, record.name).map(|()| filler.draft)
}

/// In each method, `path` says where the value stands, as in `Order.items[2].count`.
struct Filler<'a> {
    schema: &'a Schema,
    draft: Draft,
}

impl Filler<'_> {
    fn value(&mut self, ty: Type, value: &Json<'_>, path: &str) -> Outcome {
        let unfit =
            |reason: &str| format!("`{path}` has the type {}, but {} is {reason}", self.schema.spell(ty), quote(value));
        match (ty, value) {
            (Type::Bool, Json::Bool(value)) => self.draft.value(value),
            (Type::Int, Json::Number((digits, _))) => {
                let whole = json::whole_number(digits).ok_or_else(|| unfit("not a whole number"))?;
                let outside = |_| unfit(&format!("outside the range of an int, {} to {}", i64::MIN, i64::MAX));
                self.draft.value(&i64::try_from(whole).map_err(outside)?);
            }
            (Type::Float, Json::Number((digits, _))) => {
                self.draft.value(&digits.parse::<Float>().map_err(|error| unfit(&error.to_string()))?);
            }
            (Type::String, Json::String(text)) => self.draft.value(&Str::from(&**text)),
            (Type::Vec2, Json::Array(parts)) if parts.len() == 2 => self.vector(parts, path)?,
            (Type::Vec3, Json::Array(parts)) if parts.len() == 3 => self.vector(parts, path)?,
            (Type::Array(&element), Json::Array(elements)) => {
                self.draft.count(elements.len());
                for (index, value) in elements.iter().enumerate() {
                    self.value(element, value, &format!("{path}[{index}]"))?;
                }
            }
            (Type::Map(&key, &to), Json::Object(entries)) => {
                let keys: Vec<_> = entries.iter().map(|(text, _)| map_key(key, text)).collect();
                self.map(key, to, keys.iter().zip(entries.iter().map(|(_, value)| value)).collect(), path)?;
            }
            (Type::Map(&key, &to), Json::Array(pairs)) => {
                let entries: Option<_> = pairs.iter().map(pair).collect();
                self.map(key, to, entries.ok_or_else(|| unfit(form(ty)))?, path)?;
            }
            (Type::Enum(place), Json::String(name)) => {
                let declared = &self.schema.enums[place as usize];
                let unknown = || lacks(&format!("in `{path}`, `{}`", declared.name), "member", name, declared.members);
                self.draft.count(declared.members.iter().position(|member| member == name).ok_or_else(unknown)?);
            }
            (Type::Record(number), Json::Object(fields)) => {
                self.record(self.schema.record(number).expect("the type is from this schema"), fields, path)?;
            }
            (Type::Ref(_), Json::Null) => self.draft.value(&Ref::NULL),
            (Type::Client, Json::Null) => self.draft.value(&Client::NULL),
            (Type::Client, Json::String(name)) => self.draft.value(&Client::named(name)),
            _ => return Err(unfit(form(ty))),
        }
        Ok(())
    }

    fn vector(&mut self, parts: &[Json<'_>], path: &str) -> Outcome {
        let mut parts = parts.iter().zip(["x", "y", "z"]);
        parts.try_for_each(|(part, axis)| self.value(Type::Float, part, &format!("{path}.{axis}")))
    }

    fn map(&mut self, key_type: Type, value_type: Type, entries: Vec<(&Json<'_>, &Json<'_>)>, path: &str) -> Outcome {
        let mut seen = BTreeSet::new();
        self.draft.count(entries.len());
        for (index, (key, value)) in entries.into_iter().enumerate() {
            self.value(key_type, key, &format!("{path}.keys()[{index}]"))?;
            if !seen.insert(key.to_string()) {
                return Err(format!("`{path}` has the key {} twice", quote(key)));
            }
            self.value(value_type, value, &format!("{path}[{}]", quote(key).trim_matches('`')))?;
        }
        Ok(())
    }

    fn record(&mut self, record: &Record, entries: &Entries<'_>, path: &str) -> Outcome {
        let is_input = record.kind == RecordKind::Input;
        let settable = &record.fields[..record.fields.len() - usize::from(is_input)];
        let names = Vec::from_iter(settable.iter().map(|&Field(name, _)| name));
        let given = json::by_name(entries, &names, |name| match name {
            "sender" if is_input => format!("`{path}.sender` cannot be set: it is the line's `client`"),
            _ => lacks(&format!("`{path}`"), "field", name, &names),
        })?;
        if record.fields.is_empty() {
            self.draft.count(0);
        }
        for (place, &Field(name, ty)) in record.fields.iter().enumerate() {
            match given.get(place).copied().flatten() {
                Some(value) => self.value(ty, value, &format!("{path}.{name}"))?,
                None => self.draft.leave_out(record.number, place),
            }
        }
        Ok(())
    }
}

/// JSON has only strings for keys, so a key of another type stands inside one.
fn map_key(ty: Type, text: &str) -> Json<'_> {
    let inner = (!matches!(ty, Type::String | Type::Enum(_) | Type::Client)).then(|| json::parse(text).ok());
    inner.flatten().unwrap_or(Json::String(text.into()))
}

fn pair<'a, 'text>(entry: &'a Json<'text>) -> Option<(&'a Json<'text>, &'a Json<'text>)> {
    let Json::Array(parts) = entry else { return None };
    if let [key, value] = &parts[..] { Some((key, value)) } else { None }
}

/// What a value of the wrong form fails to be.
fn form(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "neither `true` nor `false`",
        Type::Int | Type::Float => "not a number",
        Type::String => "not text in quotes",
        Type::Vec2 => "not an array of two numbers",
        Type::Vec3 => "not an array of three numbers",
        Type::Array(_) => "not an array",
        Type::Map(..) => "neither an object nor an array of `[key, value]` pairs",
        Type::Enum(_) => "not the name of a member, in quotes",
        Type::Record(_) => "not an object that gives each field by name",
        Type::Client => "neither a name in quotes nor `null`",
        _ => "not `null`, the only reference that a file can give",
    }
}
