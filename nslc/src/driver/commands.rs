//! What each command does.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{fs, io};

use super::arguments::{Build, Check, Format, WorldCommand};
use super::cache::Cache;
use super::error::{Error, Result};
use super::folder::{File, Folder};
use super::product::{Mode, Product};
use super::supervisor::Successor;
use super::watch::watch;
use super::{executable, restart, runtime, terminal};
use crate::checked::Checked;
use crate::emit::{self, RustModule};
use crate::package::{self, Compilation, CrateName, DiskLoader, MODULE_PATH, Package};
use crate::source::Loader;

pub fn check(check: Check) -> Result<ExitCode> {
    let Check { source, format, watch: is_watching } = check;
    if is_watching {
        return watch(&source.clone(), move |loader| compile(&source, loader, format, |_| None));
    }
    compile(&source, &DiskLoader, format, |_| ())?;
    Ok(ExitCode::SUCCESS)
}

pub fn build(build: Build) -> Result<ExitCode> {
    let path = build.output.unwrap_or_else(|| default_folder(&build.source, build.name.as_ref()));
    let name = build.name.unwrap_or_else(|| name_of(&build.source));
    let (module, _) = translate(&build.source, &DiskLoader, false)?;
    let package = Package {
        name,
        version: build.crate_version,
        description: build.description,
        license: build.license,
        has_module: build.web,
    };
    let texts = package.files(&module);
    let mode = Mode::new(build.release);
    let wasm = build.web.then(|| executable::web_module(&module, &package.name, mode)).transpose()?;
    let embedded = wasm.as_deref().map(|contents| File { path: MODULE_PATH, contents, is_executable: false });
    let files: Vec<File> =
        embedded.into_iter().chain(texts.iter().map(|(path, text)| File::text(path, text))).collect();

    let path = std::path::absolute(&path).map_err(Error::cannot("use the folder", &path))?;
    let folder = Folder::open(&path)?;
    if build.emit_only {
        folder.plan("", &files)?.carry_out()?;
        terminal::note("to build the crate with plain cargo, see `nslc runtime --help` or the crate's README.md");
        terminal::print_path(&path)?;
        return Ok(ExitCode::SUCCESS);
    }

    // A refusal should not have to wait for the build, but files may change meanwhile, so plan twice.
    drop(folder.plan("", &files)?);
    let built = executable::obtain(&module, &package.name, mode, Product::Clustered(wasm.as_deref()))?;
    let contents = &fs::read(&built).map_err(Error::cannot("read", &built))?;
    let (part, file_name) = (format!("bin/{}", mode.name()), format!("{}{EXE_SUFFIX}", package.name));
    let executable = [File { path: &file_name, contents, is_executable: true }];
    for plan in [folder.plan("", &files)?, folder.plan(&part, &executable)?] {
        plan.carry_out()?;
    }
    terminal::print_path(&path.join(part).join(file_name))?;
    Ok(ExitCode::SUCCESS)
}

/// Builds the world if it is stale, and lets it carry out the command.
pub fn hand_over(world: WorldCommand) -> Result<ExitCode> {
    if world.watch {
        return watch_world(world);
    }
    let mut command = prepare(&world, &DiskLoader)?;
    become_process(&mut command).map_err(Error::cannot("start", Path::new(command.get_program())))
}

fn watch_world(world: WorldCommand) -> Result<ExitCode> {
    // Through this file, each `play` takes over the page of the one before it.
    let bookmark = Cache::open()?.root().join(format!("page-{}", std::process::id()));
    let _ = fs::remove_file(&bookmark);
    let variable = (nsl_host::raw::BOOKMARK_VARIABLE, bookmark.clone());
    let mut is_restart = false;
    let outcome = watch(&world.source.clone(), move |loader| {
        let mut command = prepare(&world, loader)?;
        command.envs([variable.clone()]);
        if let Some(trial) = world.trial.as_ref().filter(|_| is_restart) {
            restart::try_out(Path::new(command.get_program()), trial)?;
        }
        let recording = world.live_recording.clone().filter(|_| is_restart);
        is_restart = true;
        Ok(Some(Successor { command, recording }))
    });
    let _ = fs::remove_file(bookmark);
    outcome
}

fn prepare(world: &WorldCommand, loader: &(impl Loader + Sync)) -> Result<Command> {
    let name = name_of(&world.source);
    let is_among = |commands: &[&str]| commands.iter().any(|command| world.arguments[0] == *command);
    let is_given = |option| world.arguments.iter().take_while(|word| *word != "--").any(|word| word == option);
    let (module, has_roots) = translate(&world.source, loader, is_given("--profile"))?;
    if !has_roots && world.arguments[0] != "test" {
        terminal::warning("this world starts empty; create its first object with a line like `new World();`");
    }
    let mode = Mode::new(world.release);
    let wasm = is_given("--web").then(|| executable::web_module(&module, &name, mode)).transpose()?;
    let product = match (is_among(nsl_host::raw::CLUSTER_COMMANDS), is_among(nsl_host::raw::NETWORK_COMMANDS)) {
        (true, _) => Product::Clustered(wasm.as_deref()),
        (false, true) => Product::Networked(wasm.as_deref()),
        (false, false) => Product::Standalone,
    };
    let path = executable::obtain(&module, &name, mode, product)?;
    let mut command = Command::new(path);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, name.as_str());
    command.args(&world.arguments);
    Ok(command)
}

/// Replaces this process, so that signals, pipes and the exit status are the world's own.
#[cfg(unix)]
fn become_process(command: &mut Command) -> io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(command.exec())
}

#[cfg(not(unix))]
fn become_process(command: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

pub fn serve_editor() -> Result<ExitCode> {
    let was_shut_down = crate::lsp::serve(&Cache::location()?).map_err(Error::Unusable)?;
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn unpack_runtime(folder: &Path) -> Result<ExitCode> {
    let section = runtime::patch_section(folder)?;
    Folder::open(folder)?.plan("", &runtime::files())?.carry_out()?;
    // The file that this is appended to may lack its last line end.
    terminal::print(format!("\n{section}"))?;
    Ok(ExitCode::SUCCESS)
}

fn name_of(source: &Path) -> CrateName {
    CrateName::nearest(&source.file_stem().unwrap_or_default().to_string_lossy())
}

/// Beside the source and named after it, so that no two programs share a folder.
fn default_folder(source: &Path, name: Option<&CrateName>) -> PathBuf {
    let last = name.map_or_else(|| source.file_stem().unwrap_or_default(), |name| name.as_str().as_ref());
    source.with_file_name("target").join("nsl").join(last)
}

/// Also says whether the program has a top-level `new`.
fn translate(source: &Path, loader: &(impl Loader + Sync), is_profiled: bool) -> Result<(RustModule, bool)> {
    // The world is named after its file whatever the crate is called, so `run` and `build` make the same one.
    let name = name_of(source);
    let options = emit::Options { name: name.as_str(), ascii_names: false, native_folder: "native", is_profiled };
    compile(source, loader, Format::Text, |checked| (emit::emit(checked, &options), !checked.program.roots.is_empty()))
}

/// Compiles, and shows the diagnostics.
fn compile<T: Send>(
    source: &Path,
    loader: &(impl Loader + Sync),
    format: Format,
    translate: impl FnOnce(&Checked) -> T + Send,
) -> Result<T> {
    let Compilation { sources, diagnostics, output } =
        package::compile(source, loader, translate).map_err(|unreadable| Error::Unusable(unreadable.to_string()))?;
    match format {
        Format::Text => terminal::diagnostics(&diagnostics, &sources),
        Format::Json => {
            diagnostics.iter().try_for_each(|diagnostic| terminal::print(diagnostic.to_json(&sources) + "\n"))?
        }
    }
    output.ok_or(Error::Rejected)
}
