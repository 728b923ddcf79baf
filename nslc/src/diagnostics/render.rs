//! A diagnostic as text for a terminal.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::{Sources, Span};

/// How much of a line is shown on each side of the place that is pointed at.
const CONTEXT_BYTES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Off,
    On,
}

impl Diagnostic {
    /// The message with its excerpts, notes and hint, without a final line end.
    pub fn render(&self, sources: &Sources, colour: Colour) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)).id(self.code.id));
        let mut shown_file = None;
        for excerpt in self.excerpts(sources) {
            // The place is given apart from the excerpt, whose columns are not the file's if its line was cut.
            if shown_file.replace(excerpt.anchor.file) != Some(excerpt.anchor.file) {
                let position = sources.position(excerpt.anchor);
                let origin = Origin::path(printable(sources.file(excerpt.anchor.file).name()));
                group = group.element(origin.line(position.line as usize).char_column(position.column as usize));
            }
            group = group.element(excerpt.snippet(sources));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable_lines(note)));
        let hint = self.hint.iter().map(|hint| Level::HELP.message(printable_lines(hint)));
        let renderer = match colour {
            Colour::Off => Renderer::plain(),
            Colour::On => Renderer::styled(),
        };
        renderer.render(&[group.elements(notes.chain(hint))])
    }

    /// The primary place first. Places that are close on one line share an excerpt.
    fn excerpts(&self, sources: &Sources) -> Vec<Excerpt<'_>> {
        let primary = Mark { kind: AnnotationKind::Primary, span: self.span, label: self.label.as_deref() };
        let secondary = self.secondary.iter().map(|(span, label)| Mark {
            kind: AnnotationKind::Context,
            span: *span,
            label: Some(label),
        });
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for mark in std::iter::once(primary).chain(secondary) {
            match excerpts.iter_mut().find(|excerpt| excerpt.shows(mark.span)) {
                Some(excerpt) => excerpt.marks.push(mark),
                None => excerpts.push(Excerpt::around(mark, sources)),
            }
        }
        excerpts
    }
}

struct Mark<'a> {
    kind: AnnotationKind,
    span: Span,
    label: Option<&'a str>,
}

/// A bounded part of one line, so that rendering costs the same in a file of any size.
struct Excerpt<'a> {
    anchor: Span,
    line: u32,
    shown: Range<usize>,
    marks: Vec<Mark<'a>>,
}

impl<'a> Excerpt<'a> {
    fn around(mark: Mark<'a>, sources: &Sources) -> Self {
        let file = sources.file(mark.span.file);
        let line = file.line(mark.span.start);
        let (whole, at) = (file.line_range(line), mark.span.start as usize);
        let start = file.text().floor_char_boundary(at.saturating_sub(CONTEXT_BYTES)).max(whole.start);
        let end = file.text().ceil_char_boundary(at + CONTEXT_BYTES).min(whole.end);
        Excerpt { anchor: mark.span, line, shown: start..end, marks: vec![mark] }
    }

    fn shows(&self, span: Span) -> bool {
        span.file == self.anchor.file && (self.shown.start..=self.shown.end).contains(&(span.start as usize))
    }

    fn snippet(&self, sources: &Sources) -> Snippet<'static, Annotation<'static>> {
        let file = sources.file(self.anchor.file);
        let whole = file.line_range(self.line);
        let cut_mark = |is_cut| if is_cut { "..." } else { "" };
        let up_to = |offset: usize| {
            let end = file.text().floor_char_boundary(offset).clamp(self.shown.start, self.shown.end);
            cut_mark(self.shown.start > whole.start).to_owned() + &printable(&file.text()[self.shown.start..end])
        };
        let annotations = self.marks.iter().map(|mark| {
            let range = up_to(mark.span.start as usize).len()..up_to(mark.span.end as usize).len();
            mark.kind.span(range).label(mark.label.map(printable))
        });
        let text = up_to(self.shown.end) + cut_mark(self.shown.end < whole.end) + "\n";
        Snippet::source(text).line_start(self.line as usize).annotations(annotations)
    }
}

/// `text` with a visible stand-in for each character that a terminal would obey.
fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let stand_in = |character: char| match character {
        '\t' => character,
        '\0'..='\u{1f}' => char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}
