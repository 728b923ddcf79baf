//! Text with references in it, as the page takes it: a list of strings and links.

use nsl_runtime::inspect::Value;
use nsl_runtime::{Parcel, Program, Ref, debug};
use serde_json::{Value as Json, json};

/// About how many characters of a collection or record are shown in one line.
const SUMMARY_CHARACTERS: usize = 90;
/// And of a string that stands alone.
const TEXT_CHARACTERS: usize = 4000;
/// What a link takes on the page.
const LINK_CHARACTERS: usize = 12;

pub struct Phrase<'a> {
    program: &'a Program,
    spans: Vec<Json>,
    /// What is left of a summary's characters.
    room: usize,
}

pub fn class_name(program: &Program, id: Ref) -> &'static str {
    program.schema().classes.get(usize::from(id.class())).map_or("", |class| class.name)
}

pub fn link(program: &Program, id: Ref) -> Json {
    json!({ "key": debug::key(id), "name": format!("{}{id}", class_name(program, id)) })
}

fn shortened(text: &str, most: usize) -> (&str, &'static str) {
    text.char_indices().nth(most).map_or((text, ""), |(end, _)| (&text[..end], "…"))
}

impl<'a> Phrase<'a> {
    pub fn new(program: &'a Program) -> Phrase<'a> {
        Phrase { program, spans: Vec::new(), room: 0 }
    }

    pub fn text(mut self, text: &str) -> Self {
        let (text, ellipsis) = shortened(text, TEXT_CHARACTERS);
        self.add(text);
        self.add(ellipsis);
        self
    }

    pub fn object(self, id: Ref) -> Self {
        self.value(&Value::Ref(id, ""))
    }

    pub fn record(self, record: &Parcel) -> Self {
        let value = debug::value_of(self.program, record);
        self.value(&value)
    }

    pub fn value(mut self, value: &Value) -> Self {
        self.room = if matches!(value, Value::String(_)) { TEXT_CHARACTERS } else { SUMMARY_CHARACTERS };
        self.summarise(value);
        self
    }

    fn summarise(&mut self, value: &Value) {
        match value {
            Value::Ref(id, _) if !id.is_null() => {
                self.room = self.room.saturating_sub(LINK_CHARACTERS);
                self.spans.push(link(self.program, *id));
            }
            Value::String(text) => {
                let (text, ellipsis) = shortened(text, self.room);
                self.add(&format!("{text:?}{ellipsis}"));
            }
            Value::Array(elements) => self.list("[", elements, "]", Phrase::summarise),
            Value::Map(entries) => self.list("{", entries, "}", |phrase, (key, value)| {
                phrase.summarise(key);
                phrase.add(": ");
                phrase.summarise(value);
            }),
            Value::Record(name, fields) => self.list(&format!("{name}("), fields, ")", |phrase, (name, value)| {
                phrase.add(&format!("{name}: "));
                phrase.summarise(value);
            }),
            _ => self.add(&value.to_string()),
        }
    }

    fn list<T>(&mut self, opening: &str, items: &[T], closing: &str, add_item: impl Fn(&mut Self, &T)) {
        self.add(opening);
        for (place, item) in items.iter().enumerate() {
            self.add(if place > 0 { ", " } else { "" });
            if self.room == 0 {
                self.add("…");
                break;
            }
            add_item(self, item);
        }
        self.add(closing);
    }

    fn add(&mut self, text: &str) {
        self.room = self.room.saturating_sub(text.chars().count());
        match self.spans.last_mut() {
            Some(Json::String(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.spans.push(text.into()),
        }
    }

    pub fn finish(self) -> Json {
        self.spans.into()
    }
}
