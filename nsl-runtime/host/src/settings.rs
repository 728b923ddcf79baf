//! Turns options into the settings of a world.

use std::env;
use std::num::{IntErrorKind, NonZeroU32, ParseIntError};

use clap::ArgMatches;
use nsl_runtime::raw::{Options, ParamValue, Settings};
use nsl_runtime::schema::{Field, Type};
use nsl_runtime::{Float, Limits, Program};

use crate::failure::{Failure, Result};

/// Each thread reserves a deep stack, so a slip of the finger should not ask for a million.
pub const MOST_THREADS: usize = 1024;

const SEED: &str = "--seed ";

/// One of the [`Limits`], as an option.
pub struct Limit {
    pub option: &'static str,
    pub meaning: &'static str,
    pub most: u64,
    pub get: fn(&Limits) -> u64,
    set: fn(&mut Limits, u64),
}

macro_rules! limit {
    ($field:ident, $most:expr, $meaning:literal) => {
        Limit {
            option: concat!("max-", stringify!($field)),
            meaning: $meaning,
            most: $most as u64,
            get: |limits| limits.$field as u64,
            set: |limits, value| limits.$field = value as _,
        }
    };
}

pub const LIMITS: [Limit; 5] = [
    limit!(steps, i64::MAX, "Steps of one object in one frame"),
    limit!(depth, Limits::DEEPEST, "Calls inside one another"),
    limit!(size, u32::MAX, "Elements in one array or map, and bytes in one string"),
    limit!(mailbox, u32::MAX, "Messages waiting in one mailbox"),
    limit!(objects, u32::MAX, "Living objects"),
];

/// `base`, with whatever the options change.
pub fn settings(program: &Program, matches: &ArgMatches, mut base: Settings) -> Result<Settings> {
    base.seed = matches.get_one("seed").copied().unwrap_or(base.seed);
    if let Ok(Some(&delay)) = matches.try_get_one::<u32>("region-delay") {
        base.region_delay = NonZeroU32::new(delay).expect("the option starts at 1");
    }
    for limit in &LIMITS {
        if let Some(&value) = matches.get_one(limit.option) {
            (limit.set)(&mut base.limits, value);
        }
    }
    for assignment in matches.get_many::<String>("set").into_iter().flatten() {
        let (name, value) = param(program, assignment).map_err(Failure::unusable)?;
        base.params.insert(name.into(), value);
    }
    Ok(base)
}

/// A loaded world keeps its settings, so options may only repeat them. `source` is where it comes from.
pub fn check_unchanged(program: &Program, matches: &ArgMatches, saved: &Settings, source: &str) -> Result<()> {
    let wanted = spell(&settings(program, matches, saved.clone())?);
    let saved = spell(saved);
    let Some((option, value)) = wanted.iter().find(|option| !saved.contains(option)) else { return Ok(()) };
    let was = match saved.iter().find(|(saved_option, _)| saved_option == option) {
        // A server's seed is a secret, and its standard error is a log.
        Some(_) if option == SEED && matches.try_contains_id("listen").is_ok_and(|it| it) => "with another".to_owned(),
        Some((_, saved_value)) => format!("with {option}{saved_value}"),
        None => "without setting that param".to_owned(),
    };
    Err(Failure::unusable(format!(
        "{option}{value} contradicts {source}, whose world was started {was}\n\
         A loaded world keeps its seed, params, limits and delay; leave the option out."
    )))
}

/// Each setting as the start of an option, and its value.
pub fn spell(settings: &Settings) -> Vec<(String, String)> {
    let seed = (SEED.to_owned(), settings.seed.to_string());
    let limits = LIMITS.iter().map(|limit| (format!("--{} ", limit.option), (limit.get)(&settings.limits).to_string()));
    let params = settings.params.iter().map(|(name, value)| (format!("--set {name}="), value.to_string()));
    let delay = ("--region-delay ".to_owned(), settings.region_delay.to_string());
    [seed, delay].into_iter().chain(limits).chain(params).collect()
}

pub fn options(matches: &ArgMatches) -> Result<Options> {
    let mut options = Options::default();
    options.threads = matches.get_one("threads").copied().map_or_else(threads_in_environment, Ok)?;
    Ok(options)
}

fn threads_in_environment() -> Result<usize> {
    let Some(text) = env::var_os("NSL_THREADS").filter(|text| !text.is_empty()) else { return Ok(0) };
    let count = text.to_str().and_then(|text| text.parse().ok()).filter(|count| (1..=MOST_THREADS).contains(count));
    count.ok_or_else(|| {
        Failure::unusable(format!("NSL_THREADS is `{}`, but must be a number from 1 to {MOST_THREADS}", text.display()))
    })
}

fn param<'a>(program: &Program, assignment: &'a str) -> std::result::Result<(&'a str, ParamValue), String> {
    let Some((name, text)) = assignment.split_once('=') else {
        return Err(format!("--set takes NAME=VALUE, but `{assignment}` has no `=`"));
    };
    let Some(&Field(_, ty)) = program.params().iter().find(|Field(param, _)| *param == name) else {
        return Err(unknown_param(program, name));
    };
    let value = parse(ty, text).map_err(|reason| {
        format!("the param `{name}` has the type {}, but `{text}` is {reason}", program.schema().spell(ty))
    })?;
    Ok((name, value))
}

fn parse(ty: Type, text: &str) -> std::result::Result<ParamValue, String> {
    match ty {
        Type::Bool => text.parse().map(ParamValue::Bool).map_err(|_| "neither `true` nor `false`".into()),
        Type::Int => text.parse().map(ParamValue::Int).map_err(|error: ParseIntError| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                format!("outside the range of an int, {} to {}", i64::MIN, i64::MAX)
            }
            _ => "not a whole number".into(),
        }),
        Type::Float => text.parse::<Float>().map(ParamValue::Float).map_err(|error| error.to_string()),
        _ => Ok(ParamValue::String(text.into())),
    }
}

fn unknown_param(program: &Program, name: &str) -> String {
    let names: Vec<_> = program.params().iter().map(|Field(name, _)| *name).collect();
    if names.is_empty() {
        return format!("the program has no param named `{name}`, nor any other");
    }
    let hint = nearest(name, &names).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    format!("the program has no param named `{name}`{hint}\nIts params are: {}", names.join(", "))
}

pub fn nearest<'a>(name: &str, names: &[&'a str]) -> Option<&'a str> {
    let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    names
        .iter()
        .copied()
        .min_by_key(|other| distance(other))
        .filter(|other| distance(other) <= name.chars().count().div_ceil(3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_read_from_its_digits() {
        // As a binary float, this would lose its last bits.
        assert_eq!(parse(Type::Float, "2147483647.9999999998"), Ok(ParamValue::Float(Float::MAX)));
        assert!(parse(Type::Float, "2147483648").is_err_and(|reason| reason.contains("outside the range")));
        assert!(parse(Type::Float, "NaN").is_err());
    }

    #[test]
    fn an_int_must_be_whole_and_fit() {
        assert_eq!(parse(Type::Int, "-9223372036854775808"), Ok(ParamValue::Int(i64::MIN)));
        assert!(parse(Type::Int, "9223372036854775808").is_err_and(|reason| reason.contains("outside the range")));
        assert_eq!(parse(Type::Int, "1.5"), Err("not a whole number".into()));
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        let names = ["POINTS", "RATE"];
        assert_eq!(
            ["points", "PIONTS", "SPEED"].map(|name| nearest(name, &names)),
            [Some("POINTS"), Some("POINTS"), None]
        );
    }
}
