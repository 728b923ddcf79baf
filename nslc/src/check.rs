//! The passes from a program's files to its typed, checked form.

use std::path::Path;

use crate::checked::Checked;
use crate::diagnostics::{self, Diagnostic};
use crate::fingerprint::fingerprint;
use crate::source::Loader;
use crate::syntax::{self, Loaded, UnreadableMain};
use crate::{effects, emit, flow, lints, types};

/// Reads and checks the program whose main file is at `main`.
///
/// The deepest expressions that [`crate::limits`] allows need up to 4 MiB of stack in a debug build.
pub fn check(main: &Path, loader: &dyn Loader) -> Result<Checked, UnreadableMain> {
    // Every file has a tree, with placeholders where its text was broken.
    let mut loaded = syntax::load(main, loader)?;
    let mut diagnostics = std::mem::take(&mut loaded.diagnostics);

    // Every name has a meaning, every expression a type, and every conversion is explicit.
    let (program, mentions) = types::check(&loaded.sources, &loaded.files, &mut diagnostics);
    let is_whole = !diagnostics.iter().any(Diagnostic::is_error);

    // Nothing is changed, suspended or revealed where that is forbidden, and constants have an order.
    let effects = effects::analyse(&program, &mut diagnostics);

    let drawing = program.functions.iter().filter(|&(id, _)| effects.draws(id));
    let fingerprint = fingerprint(&loaded, &drawing.map(|(_, function)| function.name.span).collect());
    let Loaded { sources, identities, files, natives, .. } = loaded;

    // A function with a result returns on every path.
    flow::check(&program, &mut diagnostics);

    if is_whole {
        // As far as can be told without rustc, each native function is in its file, with the declared types.
        emit::check_natives(&program, &effects, &sources, &natives, &mut diagnostics);
        lints::check(&program, &effects, &mut diagnostics);
    }
    diagnostics::sort(&mut diagnostics);
    Ok(Checked { sources, identities, files, diagnostics, program, mentions, effects, natives, fingerprint })
}

/// For the tests of every pass.
#[cfg(test)]
pub(crate) mod testing {
    use super::*;
    use crate::source::MemoryLoader;

    /// Checks a program of one file.
    pub fn checked(source: &str) -> Checked {
        checked_files(&[("main.nsl", source)])
    }

    /// Checks a program whose main file comes first.
    pub fn checked_files(files: &[(&str, &str)]) -> Checked {
        let loader = files.iter().fold(MemoryLoader::default(), |loader, (path, text)| loader.with(path, *text));
        check(Path::new(files[0].0), &loader).unwrap()
    }

    /// The code of each error, in order.
    pub fn error_codes(source: &str) -> Vec<&'static str> {
        let diagnostics = checked(source).diagnostics;
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(|diagnostic| diagnostic.code.id).collect()
    }

    /// Asserts that the lines ending in a mark like `// E0301` or `// E0301: words` have that diagnostic, with
    /// those words in its message, notes or hint, and that there is no other. A warning is ignored unless its
    /// code is marked somewhere.
    #[track_caller]
    pub fn assert_marked(source: &str) {
        assert_marked_files(&[("main.nsl", source)]);
    }

    #[track_caller]
    pub fn assert_marked_files(files: &[(&str, &str)]) {
        let Checked { sources, diagnostics, .. } = checked_files(files);
        let mut marks = Vec::new();
        for (id, file) in sources.files() {
            marks.extend((1..).zip(file.text().lines()).filter_map(|(line, text)| Some((id, line, mark(text)?))));
        }
        let counts = |diagnostic: &&Diagnostic| {
            diagnostic.is_error() || marks.iter().any(|(_, _, (code, _))| *code == diagnostic.code.id)
        };
        let mut faults = Vec::new();
        let mut unmet = marks.clone();
        for Diagnostic { code, message, span, notes, hint, .. } in diagnostics.iter().filter(counts) {
            let line = sources.position(*span).line;
            let text = format!("{message}; {}; {}", notes.join("; "), hint.as_deref().unwrap_or_default());
            let before = unmet.len();
            unmet.retain(|&(file, at, (id, words))| {
                (file, at, id) != (span.file, line, code.id) || !text.contains(words)
            });
            if unmet.len() == before {
                faults.push(format!("line {line}: unexpected {}: {text}", code.id));
            }
        }
        faults.extend(unmet.iter().map(|(_, line, (code, words))| format!("line {line}: missing {code}: {words}")));
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn mark(line: &str) -> Option<(&str, &str)> {
        let (_, comment) = line.rsplit_once("// ")?;
        let (code, words) = comment.split_once(": ").unwrap_or((comment, ""));
        (code.len() == 5 && code.starts_with(['E', 'W']) && code[1..].parse::<u16>().is_ok()).then_some((code, words))
    }
}

#[cfg(test)]
mod tests {
    use super::testing::error_codes;

    #[test]
    fn one_run_reports_the_mistakes_of_every_pass_in_order() {
        let source = "
            int late() { }
            const int ROLL = rand(6);
            const int WHOLE = 0.5;
            void f() { print(unknown); }
            void g() { print(1 +); }
        ";
        let passes: Vec<_> = error_codes(source).iter().map(|code| &code[..3]).collect();
        assert_eq!(passes, ["E04", "E04", "E03", "E02", "E01"]);
    }
}
