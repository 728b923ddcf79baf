//! Finds objects. A query is a list of terms, all of which must hold.

use std::cell::LazyCell;
use std::cmp::Ordering;

use nsl_runtime::debug::{self, Holding};
use nsl_runtime::inspect::{Object, Value};
use nsl_runtime::raw::Simulation;
use nsl_runtime::schema::Schema;
use nsl_runtime::{Float, Ref};

use super::paths;
use super::phrase::class_name;

/// Whether a comparison holds, given how its two sides are ordered.
type Holds = fn(Option<Ordering>) -> bool;

const OPERATORS: [(&str, Holds); 7] = [
    ("==", |order| order == Some(Ordering::Equal)),
    ("!=", |order| order != Some(Ordering::Equal)),
    ("<=", |order| order.is_some_and(Ordering::is_le)),
    (">=", |order| order.is_some_and(Ordering::is_ge)),
    ("=", |order| order == Some(Ordering::Equal)),
    ("<", |order| order == Some(Ordering::Less)),
    (">", |order| order == Some(Ordering::Greater)),
];

#[derive(Debug, PartialEq)]
enum Term {
    /// A class or an interface.
    Class(String),
    /// Digits of the identifier.
    Identifier(String),
    /// `is:held`, `is:ghost` or `is:controlled`.
    Holding(Holding),
    /// `in:REGION`.
    Region(String),
    /// A path, an operator's place, and what to compare with.
    Comparison(String, usize, String),
    /// Part of the class's name or of any text in the fields, in lower case.
    Text(String),
}

pub struct Query(Vec<Term>);

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Quoted(String),
    Operator(usize),
}

fn operator_at(text: &str) -> Option<usize> {
    OPERATORS.iter().position(|(sign, _)| text.starts_with(sign))
}

fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let (token, rest) = if text.is_empty() {
            return tokens;
        } else if let Some(place) = operator_at(text) {
            (Token::Operator(place), &text[OPERATORS[place].0.len()..])
        } else if let Some(quoted) = text.strip_prefix('"') {
            let (inside, rest) = quoted.split_once('"').unwrap_or((quoted, ""));
            (Token::Quoted(inside.into()), rest)
        } else {
            // A key in a path may hold anything.
            let mut brackets = 0;
            let end = text.char_indices().find(|&(at, character)| {
                brackets += i32::from(character == '[') - i32::from(character == ']');
                brackets <= 0 && (character.is_whitespace() || operator_at(&text[at..]).is_some())
            });
            let (word, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
            (Token::Word(word.into()), rest)
        };
        tokens.push(token);
        text = rest;
    }
}

impl Query {
    pub fn parse(text: &str, schema: &Schema) -> Result<Query, String> {
        let (tokens, mut terms) = (tokens(text), Vec::new());
        let mut rest = &tokens[..];
        loop {
            rest = match rest {
                [] => return Ok(Query(terms)),
                [Token::Word(path), Token::Operator(place), Token::Word(to) | Token::Quoted(to), rest @ ..] => {
                    let root = path.split(['.', '[']).next().unwrap_or_default();
                    if !schema.classes.iter().flat_map(|class| class.fields).any(|field| field.0 == root) {
                        return Err(format!("no class has a field named `{root}`"));
                    }
                    terms.push(Term::Comparison(path.clone(), *place, to.clone()));
                    rest
                }
                [Token::Operator(place), ..] => {
                    let sign = OPERATORS[*place].0;
                    return Err(format!("`{sign}` needs a field before it and a value after it"));
                }
                [Token::Quoted(text), rest @ ..] => {
                    terms.push(Term::Text(text.to_lowercase()));
                    rest
                }
                [Token::Word(word), rest @ ..] => {
                    add_word(word, schema, &mut terms)?;
                    rest
                }
            };
        }
    }

    /// `holding` says what the chosen client has of an object.
    pub fn matches(&self, world: &Simulation, id: Ref, holding: impl Fn(Ref) -> Option<Holding>) -> bool {
        let object = LazyCell::new(|| debug::inspect(world, id));
        let is_cheap = |term: &&Term| !matches!(term, Term::Comparison(..) | Term::Text(_));
        let mut terms = self.0.iter().filter(is_cheap).chain(self.0.iter().filter(|term| !is_cheap(term)));
        terms.all(|term| match term {
            Term::Class(name) => world.program().schema().is_a(id.class(), name),
            Term::Identifier(digits) => id.to_string().contains(digits),
            Term::Holding(Holding::Held) => holding(id).is_some_and(|it| it.is_whole(world.program(), id)),
            Term::Holding(wanted) => holding(id) == Some(*wanted),
            Term::Region(name) => world.region_of(id).is_some_and(|region| **region == **name),
            Term::Comparison(path, operator, to) => {
                let value = object.as_ref().and_then(|object| paths::resolve(object, path));
                value.is_some_and(|value| OPERATORS[*operator].1(compare(&value, to)))
            }
            Term::Text(text) => {
                class_name(world.program(), id).to_lowercase().contains(text)
                    || object.iter().flat_map(|object| &object.fields).any(|(_, value)| mentions(value, text))
            }
        })
    }

    pub fn needs_client(&self) -> bool {
        self.0.iter().any(|term| matches!(term, Term::Holding(_)))
    }

    /// What tells an object from the others in a list: the fields that were compared, or else its first name.
    pub fn telling_values(&self, object: &Object) -> Vec<(String, Value)> {
        let name = object.fields.iter().find(|(_, value)| matches!(value, Value::String(_) | Value::Client(_)));
        let compared = self.0.iter().filter_map(|term| match term {
            Term::Comparison(path, ..) if name.is_none_or(|(name, _)| name != path) => {
                Some((path.clone(), paths::resolve(object, path)?.into_owned()))
            }
            _ => None,
        });
        name.map(|(_, value)| (String::new(), value.clone())).into_iter().chain(compared).collect()
    }
}

fn add_word(word: &str, schema: &Schema, terms: &mut Vec<Term>) -> Result<(), String> {
    if let Some((name, digits)) = word.split_once('#') {
        terms.push(Term::Identifier(digits.to_lowercase()));
        return if name.is_empty() { Ok(()) } else { add_word(name, schema, terms) };
    }
    let is_class = schema.classes.iter().any(|class| class.name == word || class.interfaces.contains(&word));
    terms.push(match word.split_once(':') {
        Some(("is", "held")) => Term::Holding(Holding::Held),
        Some(("is", "ghost")) => Term::Holding(Holding::Ghost),
        Some(("is", "controlled")) => Term::Holding(Holding::Controlled),
        Some(("is", _)) => return Err("after `is:` comes `held`, `ghost` or `controlled`".into()),
        Some(("in", region)) => Term::Region(region.into()),
        _ if is_class => Term::Class(word.into()),
        _ => Term::Text(word.to_lowercase()),
    });
    Ok(())
}

/// A collection compares by its length, and a reference equals any end of its name.
fn compare(value: &Value, to: &str) -> Option<Ordering> {
    let with_whole = |whole: i64| match to.parse::<i64>() {
        Ok(to) => Some(whole.cmp(&to)),
        Err(_) => (whole as f64).partial_cmp(&to.parse::<f64>().ok()?),
    };
    match value {
        Value::Int(value) => with_whole(*value),
        Value::Float(value) => match to.parse::<Float>() {
            Ok(to) => Some(value.cmp(&to)),
            Err(_) => value.to_f64().partial_cmp(&to.parse::<f64>().ok()?),
        },
        Value::Array(elements) => with_whole(elements.len() as i64),
        Value::Map(entries) => with_whole(entries.len() as i64),
        Value::String(text) => Some((**text).cmp(to)),
        Value::Ref(id, class) if !id.is_null() => {
            let (name, digits) = to.split_once('#')?;
            (["", class].contains(&name) && id.to_string().ends_with(digits)).then_some(Ordering::Equal)
        }
        _ => (value.to_string() == to).then_some(Ordering::Equal),
    }
}

fn mentions(value: &Value, text: &str) -> bool {
    let has = |whole: &str| whole.to_lowercase().contains(text);
    match value {
        Value::String(whole) => has(whole),
        Value::Member(name) => has(name),
        Value::Client(client) => client.name().is_some_and(has),
        Value::Array(elements) => elements.iter().any(|element| mentions(element, text)),
        Value::Map(entries) => entries.iter().any(|(key, value)| mentions(key, text) || mentions(value, text)),
        Value::Record(_, fields) => fields.iter().any(|(_, value)| mentions(value, text)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Term>, String> {
        Query::parse(text, nsl_example::PROGRAM.schema()).map(|query| query.0)
    }

    #[test]
    fn a_query_falls_into_terms() {
        let wanted = vec![
            Term::Identifier("a8".into()),
            Term::Class("Ship".into()),
            Term::Comparison("pos.x".into(), 3, "-1.5".into()),
            Term::Comparison(r#"rocks["a <b"]"#.into(), 1, "c d".into()),
            Term::Text("ship".into()),
            Term::Text("é b".into()),
        ];
        assert_eq!(parse(r#" Ship#A8 pos.x >= -1.5 rocks["a <b"]!="c d" ship "É b"#), Ok(wanted));
    }

    #[test]
    fn a_mistake_is_named() {
        assert_eq!(parse("pso<1"), Err("no class has a field named `pso`".into()));
        assert_eq!(parse("pos <"), Err("`<` needs a field before it and a value after it".into()));
        assert!(parse("is:gone").is_err_and(|error| error.contains("`ghost`")));
    }

    #[test]
    fn numbers_compare_exactly() {
        assert_eq!(compare(&Value::Int(i64::MAX), "9223372036854775806"), Some(Ordering::Greater));
        assert_eq!(compare(&Value::Int(2), "2.5"), Some(Ordering::Less));
        assert_eq!(compare(&Value::Float(Float::lit("0.1")), "0.1"), Some(Ordering::Equal));
        assert_eq!(compare(&Value::Float(Float::MAX), "9999999999"), Some(Ordering::Less));
        assert_eq!(compare(&Value::Int(1), "one"), None);
    }
}
