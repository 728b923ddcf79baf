//! What a request asks for.

use std::collections::BTreeMap;
use std::str::FromStr;

use nsl_runtime::{Ref, Stopped, debug};

use super::marks::{Kind, Toward};
use super::recording::Recording;
use crate::http::Request;

/// Why there is no answer, in words for the user.
pub struct Refusal(pub String);

pub type Answer<T> = Result<T, Refusal>;

impl From<Stopped> for Refusal {
    fn from(stopped: Stopped) -> Refusal {
        Refusal(format!("{stopped}, though it did not the first time; this world is not deterministic"))
    }
}

pub struct Question<'a> {
    request: &'a Request,
    /// The recording that it is about, and its place.
    pub recording: &'a Recording,
    pub side: usize,
}

impl<'a> Question<'a> {
    pub fn new(request: &'a Request, recordings: &'a [Recording]) -> Answer<Question<'a>> {
        let side = Question { request, recording: &recordings[0], side: 0 }.number("recording")?.unwrap_or(0);
        let recording = recordings.get(side).ok_or_else(|| Refusal(format!("there is no recording {side}")))?;
        Ok(Question { request, recording, side })
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.request.query(name)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name).is_some_and(|text| text == "true")
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Answer<Option<T>> {
        let parse = |text: String| text.parse().map_err(|_| Refusal(format!("`{name}` is not a whole number")));
        self.text(name).map(parse).transpose()
    }

    /// The nearest to `frame` that can be shown.
    pub fn frame(&self) -> Answer<u64> {
        let frame = self.number("frame")?.unwrap_or(0);
        Ok(frame.clamp(self.recording.tape.first_frame(), self.recording.reached()))
    }

    pub fn object(&self) -> Answer<Option<Ref>> {
        let unknown = || Refusal("the address names no object of this program".into());
        self.text("object").map(|key| debug::from_key(self.recording.program, &key).ok_or_else(unknown)).transpose()
    }

    pub fn toward(&self) -> Toward {
        if self.text("toward").is_some_and(|text| text == "past") { Toward::Past } else { Toward::Future }
    }

    /// All of them, unless some are listed.
    pub fn kinds(&self) -> Vec<Kind> {
        let listed = self.text("kinds");
        let is_listed = |kind: &Kind| listed.as_ref().is_none_or(|list| list.split(',').any(|it| it == kind.name()));
        Kind::ALL.into_iter().filter(is_listed).collect()
    }

    /// The paths that are unfolded, and how many parts of each to show.
    pub fn open(&self) -> Answer<BTreeMap<String, usize>> {
        let parse = |text: String| serde_json::from_str(&text).map_err(|cause| Refusal(format!("`open`: {cause}")));
        self.text("open").map_or(Ok(BTreeMap::new()), parse)
    }
}
