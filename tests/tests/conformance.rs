//! One test for each case in `tests/conformance`, through the real command line. Its README has the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use nsl_tests::{Finished, Run, nslc, workspace_dir};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for case in cases("run") {
        let verbs = case.headers("command").next().map_or(vec!["run", "verify"], |command| vec![command]);
        for verb in verbs.into_iter().map(str::to_owned) {
            let case = case.clone();
            trials.push(Trial::test(format!("{}::{verb}", case.name), move || case.judge_output(&verb)));
        }
    }
    for (folder, severity, exit) in [("reject", "error", 1), ("warn", "warning", 0)] {
        for case in cases(folder) {
            trials.push(Trial::test(case.name.clone(), move || case.judge_diagnostics(severity, exit)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn cases(folder: &str) -> Vec<Case> {
    let entries = fs::read_dir(workspace_dir().join("tests/conformance").join(folder)).expect("the folder exists");
    let paths: BTreeSet<PathBuf> = entries.map(|entry| entry.expect("the folder can be listed").path()).collect();
    let sources = paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "nsl"));
    sources.map(|path| Case::read(folder, path)).collect()
}

#[derive(Clone)]
struct Case {
    name: String,
    path: PathBuf,
    source: String,
}

impl Case {
    fn read(folder: &str, path: &Path) -> Self {
        let stem = path.file_stem().expect("a case has a name").display();
        let text = fs::read_to_string(path).expect("a case is UTF-8");
        let source = text.trim_start_matches('\u{feff}').to_owned();
        Self { name: format!("{folder}/{stem}"), path: path.to_owned(), source }
    }

    fn headers(&self, key: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("// {key}:");
        self.source.lines().filter_map(move |line| line.strip_prefix(&prefix)).map(str::trim)
    }

    /// Works in the case's folder, so that messages name the bare file.
    fn call(&self, verb: &str, arguments: &[String]) -> Finished {
        let folder = self.path.parent().expect("a case lies in a folder");
        let file = self.path.file_name().expect("a case has a name");
        nslc().current_dir(folder).arg(verb).arg(file).args(arguments).finish()
    }

    fn judge_output(&self, verb: &str) -> Result<(), Failed> {
        let arguments = self.headers("args").collect::<Vec<_>>().join(" ");
        let finished = self.call(verb, &shlex::split(&arguments).ok_or("`args` has an open quote")?);
        let exit = self.headers("exit").next().map_or(Ok(0), str::parse)?;
        if finished.code != Some(exit) {
            return Err(format!("expected exit status {exit}\n{finished}").into());
        }
        if let Some(text) = self.headers("stderr").find(|text| !finished.stderr.contains(text)) {
            return Err(format!("expected {text:?} on standard error\n{finished}").into());
        }
        if verb == "test" {
            return Ok(());
        }
        let expected = fs::read_to_string(self.path.with_extension("out"))?;
        nsl_tests::first_difference(&expected, &finished.stdout).map_or(Ok(()), |difference| Err(difference.into()))
    }

    fn judge_diagnostics(&self, severity: &str, exit: i32) -> Result<(), Failed> {
        let mark = format!("// {severity}");
        let marked = (1..).zip(self.source.lines()).filter(|(_, line)| line.trim_end().ends_with(&mark));
        let expected: BTreeSet<u64> = marked.map(|(number, _)| number).collect();
        let finished = self.call("check", &["--format".to_owned(), "json".to_owned()]);
        let diagnostics = finished.json_lines();
        let relevant = diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == severity);
        let reported: BTreeSet<u64> = relevant.filter_map(|diagnostic| diagnostic["line"].as_u64()).collect();
        if finished.code == Some(exit) && reported == expected {
            return Ok(());
        }
        Err(format!("expected status {exit} and {severity}s on lines {expected:?}, not {reported:?}\n{finished}")
            .into())
    }
}
