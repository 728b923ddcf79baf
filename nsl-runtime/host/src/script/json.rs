//! JSON whose numbers are still digits, and the words for what is wrong with it.

use std::borrow::Cow;

use hifijson::token::Lex as _;
use hifijson::value::{Value, parse_bounded};
use hifijson::{Error, Expect, SliceLexer};

use crate::settings::nearest;

pub type Json<'a> = Value<&'a str, Cow<'a, str>>;
pub type Entries<'a> = [(Cow<'a, str>, Json<'a>)];

/// Bounds the stack.
const DEEPEST: usize = 200;
/// How much of a line is quoted before a mistake.
const CONTEXT_BYTES: usize = 20;
const QUOTED_CHARACTERS: usize = 60;

pub fn parse(text: &str) -> Result<Json<'_>, String> {
    let mut lexer = SliceLexer::new(text.trim_start().as_bytes());
    let parsed = lexer.exactly_one(SliceLexer::ws_peek, |next, lexer| parse_bounded(DEEPEST, next, lexer));
    parsed.map_err(|error| {
        let (before, rest) = text.split_at(text.floor_char_boundary(text.len() - lexer.as_slice().len()));
        let column = before.chars().count() + 1;
        match error {
            Error::Token(Expect::Eof) => format!("there is more after the value, at column {column}: {ONE_A_LINE}"),
            Error::Token(_) if rest.is_empty() && !before.ends_with(['}', ']']) => {
                format!("the line ends in the middle of its JSON: {ONE_A_LINE}")
            }
            _ => {
                let start = text.floor_char_boundary(before.len().saturating_sub(CONTEXT_BYTES));
                format!("this is not JSON, near column {column}: {error}, in {}", quote(&text[start..]))
            }
        }
    })
}

pub const ONE_A_LINE: &str = "write one whole object on each line, with no commas between them";

/// The value of each of `names`, in that order. `unknown` words what a key that is not among them fails to be.
pub fn by_name<'a, 'text>(
    entries: &'a Entries<'text>,
    names: &[&str],
    unknown: impl Fn(&str) -> String,
) -> Result<Vec<Option<&'a Json<'text>>>, String> {
    let mut values = vec![None; names.len()];
    for (key, value) in entries {
        let place = names.iter().position(|name| name == key).ok_or_else(|| unknown(key))?;
        if values[place].replace(value).is_some() {
            return Err(format!("`{key}` is given twice"));
        }
    }
    Ok(values)
}

/// A number such as `12`, `12.0` or `1.2e1`, saturated. `None` if it has a fraction.
pub fn whole_number(digits: &str) -> Option<i128> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let beyond = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole.trim_start_matches('-'), decimals].concat();
    let significant = all.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let shift = (all.len() - significant.len()) as i64 - decimals.len() as i64;
    let zeros = u64::try_from(exponent.parse().unwrap_or(beyond).saturating_add(shift)).ok()?;
    let scale = 10_i128.saturating_pow(zeros.try_into().unwrap_or(u32::MAX));
    let magnitude = significant.parse().unwrap_or(i128::MAX).saturating_mul(scale);
    Some(if whole.starts_with('-') { -magnitude } else { magnitude })
}

/// A value or a name from the file, short enough and safe to show on a terminal.
pub fn quote(text: &(impl ToString + ?Sized)) -> String {
    let text = text.to_string();
    let mut characters = text.chars().map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it });
    let shown: String = characters.by_ref().take(QUOTED_CHARACTERS).collect();
    format!("`{shown}{}`", if characters.next().is_some() { "…" } else { "" })
}

pub fn suggestion(name: &str, names: &[&str]) -> String {
    nearest(name, names).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// As in "`Gear` has no member `Hihg`; did you mean `High`?".
pub fn lacks(owner: &str, kind: &str, name: &str, names: &[&str]) -> String {
    let hint = match suggestion(name, names) {
        _ if names.is_empty() => ", nor any other".to_owned(),
        none if none.is_empty() => format!("; its {kind}s are: {}", names.join(", ")),
        near => near,
    };
    format!("{owner} has no {kind} {}{hint}", quote(name))
}
