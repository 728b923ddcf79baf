//! Compiles many programs in one cargo run, as modules of a few executables that pick their world by name.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::panic;
use std::path::{Path, PathBuf};
use std::process::Command;

use nsl_tests::generate::{generate, generate_straight};
use nsl_tests::{Run, cargo, target_dir, workspace_dir};
use nslc::check::check;
use nslc::diagnostics::Diagnostic;
use nslc::emit::{Options, emit};
use nslc::source::MemoryLoader;
use rayon::prelude::*;
use serde_json::Value;

/// Enough to share the cost of linking, and few enough that a round has work for several cores.
const SEEDS_IN_AN_EXECUTABLE: usize = 6;

pub struct World {
    executable: PathBuf,
    module: String,
}

impl World {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.env("GENERATED_WORLD", &self.module);
        command
    }
}

/// The two variants of a seed.
pub struct Worlds {
    pub suspending: World,
    pub straight: World,
}

/// The name of each variant's module and files.
fn modules(seed: u64) -> [String; 2] {
    [format!("seed_{seed}"), format!("seed_{seed}_straight")]
}

pub struct Workshop {
    folder: PathBuf,
    /// Keeps a second test run waiting.
    _lock: File,
}

impl Workshop {
    pub fn open() -> Self {
        let folder = target_dir().join("generated");
        fs::create_dir_all(&folder).expect("the build folder can be written");
        let lock = File::create(folder.join("lock")).expect("the build folder can be written");
        lock.lock().expect("the build folder can be locked");
        let workshop = Self { folder, _lock: lock };
        workshop.write("Cargo.toml", &manifest());
        fs::copy(workspace_dir().join("Cargo.lock"), workshop.folder.join("Cargo.lock")).expect("the lock file copies");
        workshop
    }

    /// Gives the worlds of each seed, or what nslc or rustc had against them. They last until the next call.
    pub fn build(&self, seeds: &[u64]) -> Vec<(u64, Result<Worlds, String>)> {
        let sources = self.folder.join("src");
        if sources.exists() {
            fs::remove_dir_all(sources).expect("the last round can be removed");
        }
        let refused = seeds.par_iter().filter_map(|&seed| Some((seed, self.translate(seed).err()?)));
        let mut problems: BTreeMap<u64, String> = refused.collect();
        let executables = self.compile(seeds, &mut problems);
        let mut results = Vec::new();
        for (number, batch) in seeds.chunks(SEEDS_IN_AN_EXECUTABLE).enumerate() {
            let world = |module| World { executable: executables[&executable_name(number)].clone(), module };
            for &seed in batch {
                let [suspending, straight] = modules(seed).map(world);
                results.push((seed, problems.remove(&seed).map_or(Ok(Worlds { suspending, straight }), Err)));
            }
        }
        results
    }

    /// Saves the files of a seed that failed, and gives the path of its program.
    pub fn keep(&self, seed: u64, problem: &str) -> PathBuf {
        for file in modules(seed).iter().flat_map(|module| [format!("{module}.nsl"), format!("{module}.rs")]) {
            if let Ok(text) = fs::read_to_string(self.folder.join("src").join(&file)) {
                self.write(&format!("failures/{file}"), &text);
            }
        }
        self.write(&format!("failures/seed_{seed}.txt"), problem);
        self.folder.join(format!("failures/seed_{seed}.nsl"))
    }

    fn translate(&self, seed: u64) -> Result<(), String> {
        for (module, source) in modules(seed).iter().zip([generate(seed), generate_straight(seed)]) {
            let file = format!("{module}.nsl");
            self.write(&format!("src/{file}"), &source);
            let rust = panic::catch_unwind(|| to_rust(seed, &file, &source))
                .map_err(|_| format!("nslc panicked on {file}"))?;
            self.write(&format!("src/{module}.rs"), &rust?);
        }
        Ok(())
    }

    /// Builds again without the seeds that rustc rejects until it succeeds. A warning is as bad as an error.
    fn compile(&self, seeds: &[u64], problems: &mut BTreeMap<u64, String>) -> BTreeMap<String, PathBuf> {
        loop {
            for (number, batch) in seeds.chunks(SEEDS_IN_AN_EXECUTABLE).enumerate() {
                let sound = batch.iter().filter(|seed| !problems.contains_key(seed));
                let modules: Vec<String> = sound.flat_map(|&seed| modules(seed)).collect();
                self.write(&format!("src/bin/{}.rs", executable_name(number)), &executable_source(&modules));
            }
            let mut command = cargo();
            command.args(["build", "--bins", "--keep-going", "--message-format", "json", "--manifest-path"]);
            let finished = command.arg(self.folder.join("Cargo.toml")).arg("--target-dir").arg(target_dir()).finish();
            let messages = finished.json_lines();
            let known = problems.len();
            for (seed, complaint) in messages.iter().filter_map(complaint) {
                problems.entry(seed).or_default().push_str(complaint);
            }
            if finished.code == Some(0) {
                return messages.iter().filter_map(executable).collect();
            }
            let rendered: String = messages.iter().filter_map(|line| line["message"]["rendered"].as_str()).collect();
            assert!(problems.len() > known, "cargo failed, and no seed is to blame\n{rendered}{}", finished.stderr);
        }
    }

    /// Leaves a file alone that is already right, so that cargo does not build it again.
    fn write(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().expect("a file lies in a folder")).expect("the folder can be made");
            fs::write(path, text).expect("the file can be written");
        }
    }
}

/// Odd seeds try the spelling of names in ASCII.
fn to_rust(seed: u64, file: &str, source: &str) -> Result<String, String> {
    let checked = check(Path::new(file), &MemoryLoader::default().with(file, source)).expect("the file is in memory");
    if !checked.has_errors() {
        return Ok(emit(
            &checked,
            &Options {
                name: "generated",
                ascii_names: seed % 2 == 1,
                native_folder: "native",
                is_profiled: seed % 4 == 3,
            },
        )
        .text);
    }
    let describe =
        |error: &Diagnostic| format!("{file}:{}: {}\n", checked.sources.position(error.span).line, error.message);
    Err(checked.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(describe).collect())
}

/// What rustc said about a seed's module, if this message of cargo's is such a thing.
fn complaint(line: &Value) -> Option<(u64, &str)> {
    let seed = line["message"]["spans"].as_array()?.iter().find_map(|span| {
        let module = Path::new(span["file_name"].as_str()?).file_stem()?.to_str()?;
        module.strip_prefix("seed_")?.trim_end_matches("_straight").parse().ok()
    })?;
    Some((seed, line["message"]["rendered"].as_str()?))
}

fn executable(line: &Value) -> Option<(String, PathBuf)> {
    Some((line["target"]["name"].as_str()?.to_owned(), line["executable"].as_str()?.into()))
}

fn executable_name(number: usize) -> String {
    format!("generated_{number}")
}

/// The crate-wide attributes are those that `nslc build` writes.
fn executable_source(modules: &[String]) -> String {
    let declarations: String =
        modules.iter().map(|name| format!("#[path = \"../{name}.rs\"]\nmod {name};\n")).collect();
    let arms: String =
        modules.iter().map(|name| format!("Ok({name:?}) => nsl_host::main(&{name}::PROGRAM),\n")).collect();
    format!(
        r#"#![recursion_limit = "8192"]
#![allow(confusable_idents, mixed_script_confusables, uncommon_codepoints)]
#![forbid(unsafe_code)]
{declarations}
fn main() -> std::process::ExitCode {{
match std::env::var("GENERATED_WORLD").as_deref() {{
{arms}other => panic!("GENERATED_WORLD is {{other:?}}"),
}}
}}
"#
    )
}

fn manifest() -> String {
    let path = |folder| Value::from(workspace_dir().join(folder).to_string_lossy());
    format!(
        r#"[package]
name = "generated"
edition = "2024"

[dependencies]
nsl-host = {{ path = {}, default-features = false }}
nsl-runtime = {{ path = {} }}

[profile.dev]
debug = false
incremental = false
panic = "abort"
codegen-units = 1

[workspace]
"#,
        path("nsl-runtime/host"),
        path("nsl-runtime")
    )
}
