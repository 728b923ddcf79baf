//! A diagnostic as text for a terminal.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::{SourceFile, Sources, Span};

/// How much of a line is shown on each side of the place that is pointed at.
const CONTEXT_BYTES: usize = 160;

/// Stands for the rest of a longer line.
const CUT: &str = "...";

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
        let excerpts = self.excerpts(sources);
        let title = level.primary_title(printable(&self.message)).id(self.code.id);
        let group = title.elements(excerpts.iter().map(|excerpt| excerpt.snippet(sources)));
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable_lines(note)));
        let hint = self.hint.iter().map(|hint| Level::HELP.message(printable_lines(hint)));
        let renderer = match colour {
            Colour::Off => Renderer::plain(),
            Colour::On => Renderer::styled(),
        };
        let text = renderer.render(&[group.elements(notes.chain(hint))]);
        excerpts.iter().fold(text, |text, excerpt| excerpt.correct_column(text, sources))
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

    /// The excerpt as it is shown, up to a place in the file.
    fn text_before(&self, offset: usize, file: &SourceFile) -> String {
        let end = file.text().floor_char_boundary(offset).clamp(self.shown.start, self.shown.end);
        let cut = if self.shown.start > file.line_range(self.line).start { CUT } else { "" };
        cut.to_owned() + &printable(&file.text()[self.shown.start..end])
    }

    fn snippet(&self, sources: &Sources) -> Snippet<'static, Annotation<'static>> {
        let file = sources.file(self.anchor.file);
        let annotations = self.marks.iter().map(|mark| {
            let [start, end] =
                [mark.span.start, mark.span.end].map(|offset| self.text_before(offset as usize, file).len());
            mark.kind.span(start..end).label(mark.label.map(printable))
        });
        let cut = if self.shown.end < file.line_range(self.line).end { CUT } else { "" };
        let text = self.text_before(self.shown.end, file) + cut + "\n";
        Snippet::source(text).path(printable(file.name())).line_start(self.line as usize).annotations(annotations)
    }

    /// annotate-snippets counts the column in its heading from the start of the excerpt, even if the line was cut.
    fn correct_column(&self, rendered: String, sources: &Sources) -> String {
        let file = sources.file(self.anchor.file);
        let heading = |column| format!("{}:{}:{column}\n", printable(file.name()), self.line);
        let in_excerpt = self.text_before(self.anchor.start as usize, file).chars().count() + 1;
        rendered.replacen(&heading(in_excerpt), &heading(sources.position(self.anchor).column as usize), 1)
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
