//! `nslc run` and its kin: the cache, cargo, and handing over to the world.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use nsl_tests::{Finished, Run, Scratch};

/// A program that no cache has seen, because it prints the name of its own temporary folder.
struct NewWorld {
    scratch: Scratch,
    output: String,
}

impl NewWorld {
    fn new() -> NewWorld {
        let mut world = NewWorld { scratch: Scratch::new(), output: String::new() };
        world.edit("first");
        world
    }

    fn edit(&mut self, word: &str) {
        let line = format!("{word} {}", self.scratch.path().file_name().unwrap().display());
        self.scratch.write("world.nsl", format!("class A {{ void execute() {{ print(\"{line}\"); }} }}\nnew A();\n"));
        self.output = line + "\n";
    }

    fn run(&self) -> Command {
        let mut nslc = self.scratch.nslc();
        nslc.args(["run", "world.nsl"]);
        nslc
    }

    #[track_caller]
    fn assert_runs(&self, command: &mut Command) -> Finished {
        command.finish().success().stdout_is(&self.output)
    }

    fn run_with_cargo(&self, script: &str) -> Command {
        let mut nslc = self.with_cargo(script);
        nslc.args(["run", "world.nsl"]);
        nslc
    }

    /// `nslc`, with a shell script in the place of cargo. The script finds the real one in `$REAL_CARGO`.
    fn with_cargo(&self, script: &str) -> Command {
        let cargo = self.scratch.write("tools/cargo", "");
        // A file that this process had open for writing could not be run while another test forks.
        Command::new("cp")
            .arg(self.scratch.write("script", format!("#!/bin/sh\n{script}\n")))
            .arg(&cargo)
            .finish()
            .success();
        fs::set_permissions(&cargo, fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", cargo.parent().unwrap().display(), env::var("PATH").unwrap());
        let mut nslc = self.scratch.nslc();
        nslc.env("PATH", path).env("REAL_CARGO", on_path("cargo")).env("SCRATCH", self.scratch.path());
        nslc
    }

    /// `run`, with an empty cache and nothing but `tools` on the path.
    fn run_with_only(&self, tools: &[&str]) -> Finished {
        let folder = self.scratch.path().join(format!("only-{}", tools.len()));
        fs::create_dir(&folder).unwrap();
        tools.iter().for_each(|tool| symlink(on_path(tool), folder.join(tool)).unwrap());
        self.run().env("PATH", folder).env("NSL_CACHE_DIR", "cache").finish()
    }

    /// `run`, as if nslc had generated `code` too.
    fn run_with_faulty_rust(&self, code: &str) -> Finished {
        let script = r#"for word; do case $word in */Cargo.toml) echo "$CODE" >> "${word%/*}/src/lib.rs"; esac; done
                        exec "$REAL_CARGO" "$@""#;
        self.run_with_cargo(script).env("CODE", code).finish()
    }
}

fn on_path(tool: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    env::split_paths(&path).map(|folder| folder.join(tool)).find(|file| file.exists()).expect("the tool is installed")
}

#[test]
fn an_unchanged_program_starts_without_cargo_and_an_edited_one_is_built() {
    let mut world = NewWorld::new();
    assert_eq!(world.assert_runs(&mut world.run()).stderr, "");
    world.assert_runs(&mut world.run_with_cargo("exit 1"));
    world.run_with_cargo("exit 1").arg("--release").finish().exits_with(2).stderr_has("cargo could not build");
    world.edit("other");
    world.assert_runs(&mut world.run());
}

#[test]
fn a_later_build_of_either_mode_compiles_the_world_alone_and_offline() {
    let mut world = NewWorld::new();
    world.assert_runs(&mut world.run());
    world.edit("other");
    for mode in [&[][..], &["--release"]] {
        let mut nslc =
            world.run_with_cargo(r#"echo "$@" > "$SCRATCH/call"; exec "$REAL_CARGO" "$@" 2> "$SCRATCH/log""#);
        world.assert_runs(nslc.args(mode));
        let log = world.scratch.read("log");
        let compiled: Vec<_> = log.lines().filter_map(|line| line.trim().strip_prefix("Compiling ")).collect();
        assert!(matches!(compiled[..], [only] if only.starts_with("nsl_world ")), "{log}");
        assert!(world.scratch.read("call").contains("--offline"));
    }
}

#[test]
fn the_cargo_settings_of_the_users_project_do_not_reach_the_build() {
    let world = NewWorld::new();
    world.scratch.write("Cargo.toml", "[workspace]\nmembers = [\"absent\"]\n");
    world.scratch.write("rust-toolchain.toml", "[toolchain]\npath = \"/absent\"\n");
    world.scratch.write(".cargo/config.toml", "[build]\ntarget = \"absent\"\nrustc-wrapper = \"absent\"\n");
    let mut nslc = world.run();
    nslc.env_remove("RUSTUP_TOOLCHAIN").env("CARGO_TARGET_DIR", world.scratch.path().join("target"));
    world.assert_runs(nslc.env("CARGO_BUILD_TARGET", "absent").env("RUSTFLAGS", "--absent"));
    assert!(!world.scratch.path().join("target").exists());
}

#[test]
fn the_package_from_which_cargo_started_nslc_does_not_reach_the_build() {
    let world = NewWorld::new();
    let mut nslc = world.run_with_cargo(r#"env > "$SCRATCH/seen"; exit 1"#);
    let names = ["CARGO_PKG_NAME", "CARGO_MANIFEST_DIR", "CARGO_CFG_TARGET_OS", "CARGO_FEATURE_STD", "OUT_DIR"];
    nslc.envs(names.map(|name| (name, "outer"))).env("CARGO_HTTP_USER_AGENT", "kept").finish().exits_with(2);
    let seen = world.scratch.read("seen");
    assert_eq!(Vec::from_iter(seen.lines().filter(|line| line.ends_with("=outer"))), [""; 0]);
    assert!(seen.contains("CARGO_HTTP_USER_AGENT=kept"));
}

#[test]
fn relative_paths_in_the_variables_of_cargo_start_from_the_users_folder() {
    let world = NewWorld::new();
    let mut nslc =
        world.run_with_cargo(r#"printf '%s\n' "$TMPDIR" "$RUSTC" "$RUSTC_WRAPPER" > "$SCRATCH/seen"; exit 1"#);
    let folder = fs::canonicalize(world.scratch.path()).unwrap();
    symlink(on_path("rustc"), folder.join("tools/rustc")).unwrap();
    nslc.env("TMPDIR", "tools").env("RUSTC", "tools/rustc").env("RUSTC_WRAPPER", "bare");
    nslc.finish().exits_with(2).stderr_has("cargo could not build");
    assert_eq!(world.scratch.read("seen"), format!("{0}/tools\n{0}/tools/rustc\nbare\n", folder.display()));
}

#[test]
fn all_executables_share_one_build_of_the_runtime() {
    // `cargo tree` gets the options of the build that choose the crates and their features.
    let script = r#"
        for word; do shift; case $word in build|--profile=*|--message-format=*) ;; *) set -- "$@" "$word";; esac; done
        "$REAL_CARGO" tree "$@" --edges normal,build --prefix none --format '{p} {f}' > "$SCRATCH/tree"; exit 1"#;
    let world = NewWorld::new();
    let crates = |nslc: &mut Command| {
        nslc.finish().exits_with(2);
        let is_shared = |line: &&str| !line.starts_with("nsl_world ") && !line.starts_with("nsl-host ");
        world
            .scratch
            .read("tree")
            .replace(" (*)", "")
            .lines()
            .filter(is_shared)
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let standalone = crates(&mut world.run_with_cargo(script));
    assert!(standalone.iter().any(|line| line.starts_with("nsl-runtime ")), "{standalone:?}");
    for command in ["serve", "build"] {
        let larger = crates(world.with_cargo(script).args([command, "world.nsl"]));
        assert!(larger.len() > standalone.len());
        assert_eq!(Vec::from_iter(standalone.difference(&larger)), [""; 0], "`{command}` compiles these again");
    }
}

#[test]
fn braces_in_the_path_of_the_cache_are_no_template() {
    let world = NewWorld::new();
    let script = r#"
        while [ "$1" != --config ]; do shift; done; settings=$2
        while [ "$1" != --manifest-path ]; do shift; done
        "$REAL_CARGO" metadata --no-deps --format-version 1 --config "$settings" "$1" "$2" > "$SCRATCH/seen"; exit 1"#;
    let mut nslc = world.run_with_cargo(script);
    nslc.env("NSL_CACHE_DIR", "{cache}").env("CARGO_BUILD_BUILD_DIR", "/absent").finish().exits_with(2);
    let seen: serde_json::Value = serde_json::from_str(&world.scratch.read("seen")).unwrap();
    assert!(seen["build_directory"].as_str().unwrap().contains("{cache}"));
    assert_eq!(seen["build_directory"], seen["target_directory"]);
}

#[test]
fn builds_at_once_each_get_their_own_program() {
    let worlds = [NewWorld::new(), NewWorld::new(), NewWorld::new()];
    thread::scope(|scope| {
        for world in worlds.iter().chain(&worlds) {
            scope.spawn(|| world.assert_runs(&mut world.run()));
            scope.spawn(|| {
                let built = world.scratch.nslc().args(["build", "world.nsl"]).finish().success();
                world.assert_runs(Command::new(built.stdout.trim_end()).arg("run"))
            });
        }
    });
}

#[test]
fn a_killed_build_whose_cargo_lives_on_breaks_nothing() {
    let (killed, other) = (NewWorld::new(), NewWorld::new());
    let script = r#"kill -9 $PPID; exec "$REAL_CARGO" "$@" > /dev/null 2>&1"#;
    assert_eq!(killed.run_with_cargo(script).finish().code, None);
    other.assert_runs(&mut other.run());
    killed.assert_runs(&mut killed.run());
}

#[test]
fn arguments_and_the_exit_status_pass_through() {
    let scratch = Scratch::new();
    let program = "param int DIVISOR = 1;\nclass A { void execute() { print(6 / DIVISOR); } }\nnew A();\n\
                   test \"holds\" { assert DIVISOR == 1; }\ntest \"breaks\" { assert DIVISOR == 2; }\n";
    scratch.write("world.nsl", program);
    let nslc = |line: &str| scratch.nslc().args(line.split(' ')).finish();
    nslc("run world.nsl --set DIVISOR=-2 --record game.nslr").success().stdout_is("-3\n");
    nslc("replay world.nsl game.nslr").success().stdout_is("-3\n");
    nslc("verify --set DIVISOR=3 world.nsl").success().stdout_is("2\n");
    nslc("run world.nsl --set DIVISOR=0").exits_with(3).stderr_has("world.nsl:2");
    nslc("test world.nsl holds").success();
    nslc("test world.nsl").exits_with(1);
}

#[test]
fn a_signal_to_nslc_ends_the_world_itself() {
    let scratch = Scratch::new();
    scratch.write("world.nsl", "class A { void execute() { loop { print(frame()); yield; } } }\nnew A();\n");
    let mut nslc =
        scratch.nslc().args(["run", "world.nsl", "--frames", "1000000"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(nslc.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "1");
    nslc.kill().unwrap();
    assert_eq!(nslc.wait().unwrap().signal(), Some(9));
    assert!(lines.count() < 500_000, "the world ran on");
}

#[test]
fn a_missing_tool_is_named() {
    let world = NewWorld::new();
    world.run_with_only(&[]).exits_with(2).stderr_has("cannot find `rustc`").stderr_has("needs cargo and rustc");
    world.run_with_only(&["rustc"]).exits_with(2).stderr_has("cannot find `cargo`");
    world.run_with_only(&["rustc", "cargo"]).exits_with(2).stderr_has("Rust needs a linker");
}

#[test]
fn an_unusable_cache_is_named() {
    let world = NewWorld::new();
    let finished = world.run().env("NSL_CACHE_DIR", "world.nsl/cache").finish().exits_with(2);
    finished.stderr_has("cannot use the cache folder").stderr_has("world.nsl/cache").stderr_has("NSL_CACHE_DIR");
}

#[test]
fn a_failed_download_is_named() {
    let registry = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = registry.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in registry.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            let _ = stream.write_all(b"HTTP/1.1 503 Service Unavailable\r\ncontent-length: 0\r\n\r\n");
        }
    });
    let world = NewWorld::new();
    let settings = format!(
        "net.retry = 0\nsource.crates-io.replace-with = \"down\"\nsource.down.registry = \"sparse+http://{address}/\"\n"
    );
    let home = world.scratch.write("cargo-home/config.toml", settings).with_file_name("");
    let mut nslc = world.run();
    nslc.env("CARGO_HOME", home)
        .env("NSL_CACHE_DIR", "cache")
        .env("no_proxy", "127.0.0.1")
        .env_remove("CARGO_NET_OFFLINE");
    nslc.finish().exits_with(2).stderr_has("cannot download").stderr_has("503");
}

#[test]
fn what_rustc_rejects_is_called_a_bug_in_nslc() {
    let world = NewWorld::new();
    let finished = world.run_with_faulty_rust("pub const WRONG: u8 = true;").exits_with(1).stdout_is("");
    let finished = finished.stderr_has("rustc rejected the generated code: this is a bug in nslc").stderr_has("E0308");
    let folder = finished.stderr.rsplit('`').nth(1).unwrap();
    assert!(fs::read_to_string(format!("{folder}/src/lib.rs")).unwrap().contains(world.output.trim_end()));
    world.assert_runs(&mut world.run());
}

#[test]
fn what_rustc_warns_about_is_called_a_bug_in_nslc_and_still_runs() {
    let world = NewWorld::new();
    let finished = world.run_with_faulty_rust("fn never_called() {}").success().stdout_is(&world.output);
    finished.stderr_has("rustc warned about the generated code: this is a bug in nslc").stderr_has("never_called");
}
