//! A longer account of each code, with a wrong and a right example.

/// Markdown, with one `# CODE: title` section for each code.
const CHAPTERS: &[&str] = &[
    include_str!("explanations/syntax.md"),
    include_str!("explanations/names.md"),
    include_str!("explanations/types.md"),
    include_str!("explanations/effects.md"),
    include_str!("explanations/native.md"),
];

pub(crate) struct Explanation {
    pub id: &'static str,
    pub title: &'static str,
    /// Markdown that reads well as plain text.
    pub body: &'static str,
}

pub(crate) fn explanations() -> impl Iterator<Item = Explanation> {
    let sections = CHAPTERS.iter().flat_map(|chapter| chapter.trim_start_matches("# ").split("\n# "));
    sections.filter_map(|section| {
        let (id, rest) = section.split_once(": ")?;
        let (title, body) = rest.split_once('\n')?;
        Some(Explanation { id, title: title.trim(), body: body.trim() })
    })
}
