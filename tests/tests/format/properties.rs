//! What the formatter promises of any program, checked on all that are at hand.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use nsl_tests::generate::{COVERING_SEEDS, generate};
use nsl_tests::{Run, Scratch, first_difference, workspace_dir};
use nslc::fingerprint::fingerprint;
use nslc::source::{FileId, MemoryLoader, SourceFile};
use nslc::syntax::{load, parse};
use rayon::prelude::*;

#[test]
fn samples_modules_and_conformance_cases() {
    assert_promises(&written_programs());
}

#[test]
fn generated_programs() {
    assert_promises(&(0..COVERING_SEEDS).map(generate).collect::<Vec<_>>());
}

#[test]
fn programs_with_comments_and_line_breaks_anywhere() {
    let programs = written_programs().into_iter().chain((0..2).map(generate)).filter(|text| is_well_formed(text));
    let scrambled = (0..).zip(programs).map(|(seed, text)| scramble(&text, &mut Rng::with_seed(seed)));
    let scrambled: Vec<String> = scrambled.collect();
    assert!(scrambled.iter().filter(|text| is_well_formed(text)).count() > scrambled.len() * 9 / 10);
    assert_promises(&scrambled);
}

fn assert_promises(programs: &[String]) {
    let scratch = Scratch::new();
    let name = |index: usize| format!("{index}.nsl");
    for (index, text) in programs.iter().enumerate() {
        scratch.write(&name(index), text);
    }
    let well_formed: Vec<bool> = programs.par_iter().map(|text| is_well_formed(text)).collect();
    let format_all = || {
        scratch.nslc().args(["fmt", "."]).finish().exits_with(well_formed.contains(&false).into());
        (0..programs.len()).map(|index| scratch.read(&name(index))).collect::<Vec<_>>()
    };
    let (once, twice) = (format_all(), format_all());
    programs.par_iter().enumerate().for_each(|(index, before)| {
        let after = &once[index];
        assert_eq!(first_difference(after, &twice[index]), None, "a second run changed\n{after}");
        if well_formed[index] {
            assert!(meaning(before) == meaning(after), "the fingerprint or a comment changed in\n{before}");
            assert!(after.split(['\r', '\n']).all(|line| line == line.trim_end()), "a line ends in a space:\n{after}");
        } else {
            assert_eq!(before, after);
        }
    });
}

/// The fingerprint, and each comment without the space around its lines.
fn meaning(text: &str) -> (u128, Vec<Vec<String>>) {
    let loaded = load(Path::new("main.nsl"), &MemoryLoader::default().with("main.nsl", text)).unwrap();
    let lines = |span: &_| loaded.sources.text(*span).split(['\r', '\n']).map(|line| line.trim().to_owned()).collect();
    (fingerprint(&loaded, &Default::default()), loaded.files[0].tree.comments.iter().map(lines).collect())
}

fn is_well_formed(text: &str) -> bool {
    !parse(FileId(0), &SourceFile::new("", "", text)).1.iter().any(|diagnostic| diagnostic.is_error())
}

fn written_programs() -> Vec<String> {
    let mut paths: Vec<PathBuf> =
        ["samples", "nsl-std/modules", "tests/conformance"].map(|folder| workspace_dir().join(folder)).into();
    let mut programs = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() && !path.ends_with("target") {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "nsl") {
            programs.push(fs::read_to_string(path).unwrap());
        }
    }
    assert!(programs.len() > 100);
    programs.sort();
    programs
}

/// Puts white space and comments at some of the places between tokens.
fn scramble(text: &str, random: &mut Rng) -> String {
    const FILLERS: &[&str] = &[
        "\t",
        "\n",
        "\n\n\n",
        " // line \n",
        "\n// own line\n",
        "\n\n/// doc\n\n",
        " /* block */ ",
        " /* a */ /* b */\n",
        "\n/* leading */",
        " /* two\n  lines */ ",
        "\n/*\n* stars\n*/\n",
        "\n/*\n* stars\n*/ ",
        " /* a block comment that is long enough to push most of the lines that hold it past the right margin */",
    ];
    let source = SourceFile::new("", "", &text.replace("\r\n", "\n").replace('\r', "\n"));
    let comments = parse(FileId(0), &source).0.comments;
    let (mut scrambled, mut in_string, mut escaped, mut previous) = (String::new(), false, false, ' ');
    let in_comment = |at| comments.get(comments.partition_point(|it| it.end < at)).is_some_and(|it| it.start <= at);
    let rarity = random.usize(2..30);
    for (at, character) in source.text().char_indices() {
        if !in_comment(at as u32) {
            let is_between = [previous, character].iter().any(|side| " ()[]{},;".contains(*side));
            if is_between && !in_string && random.usize(..rarity) == 0 {
                scrambled += FILLERS[random.usize(..FILLERS.len())];
            }
            in_string ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
        }
        scrambled.push(character);
        previous = character;
    }
    scrambled
}
