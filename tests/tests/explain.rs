//! `nslc explain`, its examples, and `nslc completions`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use nsl_tests::{Run, nslc, workspace_dir};
use nslc::package::compile;
use nslc::source::MemoryLoader;
use rayon::prelude::*;

fn listing() -> BTreeSet<String> {
    nslc().arg("explain").finish().success().stdout.lines().map(str::to_owned).collect()
}

#[test]
fn the_explanations_are_of_exactly_the_codes_that_the_compiler_declares() {
    let (mut paths, mut declared) = (vec![workspace_dir().join("nslc/src")], BTreeSet::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.ends_with("tests.rs") {
            for declaration in fs::read_to_string(path).unwrap().split(" Code::new(").skip(1) {
                let quoted: Vec<_> = declaration.splitn(5, '"').collect();
                declared.insert(format!("{}: {}", quoted[1], quoted[3]));
            }
        }
    }
    let unmatched: Vec<_> = declared.symmetric_difference(&listing()).cloned().collect();
    assert!(unmatched.is_empty(), "nslc/src/diagnostics/explanations and the code differ in {unmatched:#?}");
}

#[test]
fn each_wrong_example_draws_its_code_and_each_right_one_nothing() {
    let faults = listing().into_par_iter().filter_map(|line| {
        let code = &line[..5];
        let text = nslc().args(["explain", code]).finish().success().stdout;
        let (wrong, right) = text.split_once("\nWrong:\n").unwrap().1.split_once("\nRight:\n").unwrap();
        let [mut wrong, right] = [wrong, right].map(codes_of);
        // Too many errors need some to count.
        wrong.retain(|found| (code, *found) != ("E0141", "E0102"));
        (wrong != BTreeSet::from([code]) || !right.is_empty()).then(|| format!("{code}: {wrong:?}, then {right:?}"))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

/// Checks an example, after doing what its comments say.
fn codes_of(example: &str) -> BTreeSet<&'static str> {
    let mut files = vec![("main.nsl", Vec::new())];
    for line in example.lines().map(|line| line.strip_prefix("    ").unwrap_or(line)) {
        let contents = &mut files.last_mut().unwrap().1;
        if let Some(name) = line.strip_prefix("// file: ") {
            files.push((name, Vec::new()));
        } else if let Some((first, last)) = line.split_once("// and so on, up to ") {
            contents.extend(
                (1..=last.parse().unwrap()).flat_map(|n: u32| (first.replace('1', &n.to_string()) + "\n").into_bytes()),
            );
        } else if line.ends_with("// saved as Latin-1") {
            contents.extend(line.chars().map(|character| u8::try_from(character).unwrap()));
        } else {
            contents.extend(line.bytes().chain([b'\n']));
        }
    }
    let loader = files.into_iter().fold(MemoryLoader::default(), |loader, (name, bytes)| loader.with(name, bytes));
    compile(Path::new("main.nsl"), &loader, |_| ()).unwrap().diagnostics.iter().map(|it| it.code.id).collect()
}

#[test]
fn a_code_may_be_typed_loosely_or_pasted() {
    for typed in ["e0301", "301", "error[E0301]:"] {
        nslc().args(["explain", typed]).finish().success().stdout_has("E0301: wrong type\n");
    }
    nslc().args(["explain", "w301"]).finish().success().stdout_has("W0301: ");
    for unknown in ["E9999", "", "é"] {
        nslc().args(["explain", unknown]).finish().exits_with(2).stderr_has("`nslc explain` lists");
    }
}

#[test]
fn completions_know_the_commands_of_the_compiler_and_of_worlds() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        nslc().args(["completions", shell]).finish().success().stdout_has("emit-only").stdout_has("frames");
    }
    nslc().args(["completions", "cmd"]).finish().exits_with(2).stderr_has("bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_command() {
    let script = nslc().args(["completions", "bash"]).finish().success().stdout
        + "COMP_WORDS=(nslc expl) COMP_CWORD=1; _nslc nslc expl nslc; echo \"${COMPREPLY[*]}\"";
    let file = nsl_tests::Scratch::new();
    std::process::Command::new("bash").arg(file.write("try", script)).finish().success().stdout_is("explain\n");
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_is_pointed_to_the_explanation() {
    let scratch = nsl_tests::Scratch::new();
    scratch.write("a.nsl", "const float A = 1 / FPS; const int B = 0.5;");
    assert!(!scratch.nslc().args(["check", "a.nsl"]).finish().exits_with(1).stderr.contains("nslc explain"));
    scratch.nslc_in_terminal("check a.nsl").finish().exits_with(1).stdout_has("`nslc explain E0301`");
}
