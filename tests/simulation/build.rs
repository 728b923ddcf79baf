//! Compiles the simulation's own worlds, and the corpus: samples, conformance programs and generated programs.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use heck::{ToSnakeCase, ToUpperCamelCase};
use nsl_build::Build;
use nsl_tests::generate::generate;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const ROOT: &str = "../..";
const GENERATED: &str = "0..4";

fn main() -> Outcome {
    if env::args().any(|argument| argument == "--corpus") {
        return compile_corpus();
    }
    for world in ["torture", "traders", "yard"] {
        Build::new(format!("worlds/{world}.nsl")).deny_warnings(true).compile();
    }
    // Much of the corpus draws warnings on purpose, so a second process compiles it, and they are left out.
    let corpus = Command::new(env::current_exe()?).arg("--corpus").stderr(Stdio::inherit()).output()?;
    let orders = String::from_utf8(corpus.stdout)?;
    // Watching the copies that this script writes would run it in every build.
    let unwanted = ["cargo::warning".to_owned(), format!("cargo::rerun-if-changed={}", env::var("OUT_DIR")?)];
    let is_wanted = |order: &&str| !unwanted.iter().any(|start| order.starts_with(start));
    orders.lines().filter(is_wanted).for_each(|order| println!("{order}"));
    if corpus.status.success() { Ok(()) } else { Err("the corpus does not compile".into()) }
}

fn compile_corpus() -> Outcome {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let (copies, mut list) = (folder.join("copies"), String::new());
    let in_folders = ["samples/eights/eights.nsl", "samples/sheepdog/world/pasture.nsl"].map(String::from);
    for sample in programs_in("samples")?.into_iter().chain(in_folders) {
        list += &compile(&sample, &Path::new(ROOT).join(&sample));
    }
    copy_folder(&Path::new(ROOT).join("tests/conformance/run"), &copies)?;
    for case in programs_in("tests/conformance/run")? {
        let copy = copies.join(Path::new(&case).file_name().unwrap_or_default());
        fs::write(&copy, with_encores(&fs::read_to_string(&copy)?))?;
        list += &compile(&case, &copy);
    }
    println!("cargo::rerun-if-env-changed=NSL_PROGRAMS");
    let seeds = env::var("NSL_PROGRAMS").unwrap_or(GENERATED.into());
    let (first, end) = seeds.split_once("..").ok_or("NSL_PROGRAMS is not a range like 100..120")?;
    for seed in first.parse()?..end.parse()? {
        let file = copies.join(format!("generated_{seed}.nsl"));
        fs::write(&file, with_encores(&generate(seed)))?;
        list += &compile(&format!("generated program {seed}"), &file);
    }
    Ok(fs::write(folder.join("corpus.rs"), format!("corpus! {{\n{list}}}\n"))?)
}

fn programs_in(folder: &str) -> Outcome<Vec<String>> {
    println!("cargo::rerun-if-changed={ROOT}/{folder}");
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join(folder))? {
        files.push(format!("{folder}/{}", entry?.file_name().display()));
    }
    files.retain(|file| file.ends_with(".nsl"));
    files.sort();
    Ok(files)
}

fn copy_folder(from: &Path, to: &Path) -> Outcome {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (path, copy) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        if path.is_dir() { copy_folder(&path, &copy)? } else { fs::copy(path, copy).map(drop)? }
    }
    Ok(())
}

/// Most of these programs are over before a client can join, so one more object starts them again and again.
fn with_encores(source: &str) -> String {
    let roots = Vec::from_iter(source.split(['\n', '\r']).filter(|line| line.starts_with("new "))).join("\n");
    if roots.is_empty() {
        return source.into();
    }
    let kind = if source.contains("server class") { "server class" } else { "class" };
    let body = format!("for encoreNumber in 0..4 {{ yield 19;\n{roots}\n}}");
    format!("{source}\n{kind} Encores {{ void execute() {{ {body} }} }}\nnew Encores();\n")
}

/// Gives the program's line in the input of `corpus!`.
fn compile(title: &str, file: &Path) -> String {
    let module = title.to_snake_case();
    Build::new(file).name(&module).compile();
    format!("    {title:?}: {module:?} as {module}::{},\n", module.to_upper_camel_case())
}
