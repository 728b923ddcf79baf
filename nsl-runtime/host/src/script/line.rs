//! The keys of one line.

use nsl_runtime::raw::Draft;
use nsl_runtime::schema::{RecordKind, Schema};
use nsl_runtime::{Client, LAST_FRAME};

use super::json::{self, Json, lacks, quote};
use super::{Action, Line, values};

const KEYS: [&str; 6] = ["frame", "client", "join", "leave", "input", "fields"];

pub fn read(schema: &Schema, number: usize, text: &str) -> Result<Line, String> {
    let entries = match json::parse(text)? {
        Json::Object(entries) => entries,
        other => return Err(format!("{} is not an object: {}", quote(&other), json::ONE_A_LINE)),
    };
    let values = json::by_name(&entries, &KEYS, |key| lacks("a line", "key", key, &KEYS))?;
    let [frame, client, join, leave, input, fields] = values[..] else { unreachable!("each key has a place") };
    let frame = read_frame(frame.ok_or("`frame` is missing")?)?;
    let who = read_client(client.ok_or("`client` is missing")?)?;
    let action = match (is_set("join", join)?, is_set("leave", leave)?, input) {
        (false, false, Some(input)) => Action::Submit(read_input(schema, input, fields)?),
        (_, _, None) if fields.is_some() => return Err("there are `fields`, but no `input`".into()),
        (true, false, None) => Action::Join,
        (false, true, None) => Action::Leave,
        (false, false, None) => return Err("the line needs `\"join\": true`, `\"leave\": true` or an `input`".into()),
        _ => return Err("`join`, `leave` and `input` each need a line of their own".into()),
    };
    Ok(Line { number, frame, who, action })
}

fn read_frame(value: &Json<'_>) -> Result<u64, String> {
    let frame = if let Json::Number((digits, _)) = value { json::whole_number(digits) } else { None };
    match frame.map(u64::try_from) {
        Some(Ok(frame @ 1..=LAST_FRAME)) => Ok(frame),
        Some(Ok(0)) => Err("frame 0 only makes the world; the first frame for a player is 1".into()),
        _ => Err(format!("`frame` must be a whole number from 1 to {LAST_FRAME}, not {}", quote(value))),
    }
}

fn read_client(value: &Json<'_>) -> Result<Client, String> {
    match value {
        Json::String(name) if !name.is_empty() && !name.contains(char::is_control) => Ok(Client::named(name)),
        _ => Err(format!("`client` must be a name in quotes, not {}", quote(value))),
    }
}

fn is_set(key: &str, value: Option<&Json<'_>>) -> Result<bool, String> {
    match value {
        None => Ok(false),
        Some(&Json::Bool(is_set)) => Ok(is_set),
        Some(other) => Err(format!("`{key}` must be `true`, not {}", quote(other))),
    }
}

fn read_input(schema: &Schema, name: &Json<'_>, fields: Option<&Json<'_>>) -> Result<Draft, String> {
    let Json::String(name) = name else { return Err(format!("`input` must be a name in quotes, not {}", quote(name))) };
    let record = match schema.records.iter().find(|record| record.name == name) {
        Some(record) if record.kind == RecordKind::Input => record,
        Some(_) => return Err(format!("`{name}` is not declared as an `input`, so a player cannot send it")),
        None => {
            let inputs = schema.records.iter().filter(|record| record.kind == RecordKind::Input);
            return Err(lacks("the program", "input", name, &Vec::from_iter(inputs.map(|record| record.name))));
        }
    };
    match fields {
        None => values::input(schema, record, &[]),
        Some(Json::Object(entries)) => values::input(schema, record, entries),
        Some(other) => Err(format!("`fields` must be an object that gives each field by name, not {}", quote(other))),
    }
}
