//! Worlds that a game compiles from its `build.rs`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use nsl_tests::{Finished, Run, cargo};
use nslc::limits::{EXPRESSION_DEPTH, NESTING, TYPE_DEPTH};

use crate::site::Site;
use crate::{ARENA_OUTPUT, PLAY, copy_worlds, edit, manifest};

const STRICT: &str = "#![deny(warnings, missing_docs, unreachable_pub, clippy::pedantic)]";

/// A site with the crate `my game`, whose build script has this body.
fn game(edition: &str, build: &str, main: &str) -> Site {
    let site = Site::open();
    let version = &site.version;
    let dependencies =
        format!("[dependencies]\nnsl-runtime = \"{version}\"\n\n[build-dependencies]\nnsl-build = \"{version}\"");
    site.scratch.write("my game/Cargo.toml", manifest("game", edition, &dependencies));
    write_build_script(&site, build);
    site.scratch.write("my game/src/main.rs", main);
    copy_worlds(&site.scratch, "my game/worlds");
    site
}

fn write_build_script(site: &Site, body: &str) {
    site.scratch.write("my game/build.rs", format!("//! Compiles the worlds.\nfn main() {{ {body} }}\n"));
}

fn arena_game() -> Site {
    let main = format!("{PLAY}\nmod world {{ nsl_runtime::include_world!(\"arena\"); }}\n");
    game("2024", r#"nsl_build::compile("worlds/arena.nsl");"#, &main)
}

fn run(site: &Site, arguments: &str) -> Finished {
    site.cargo("my game", arguments).finish()
}

#[test]
fn nsl_build_brings_in_nothing_of_the_command_line_or_the_runtime() {
    let arguments = ["tree", "--locked", "--package=nsl-build", "--edges=no-dev", "--prefix=none"];
    let tree = cargo().args(arguments).finish().success().stdout_has("nslc v").stdout;
    let names: BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    let unwanted = "clap etcetera indicatif semver serde_json tempfile toml_writer nsl-host nsl-runtime rayon \
        tokio mio socket2 rustls lsp-server lsp-types";
    assert_eq!(Vec::from_iter(unwanted.split(' ').filter(|name| names.contains(name))), [""; 0]);
}

#[test]
fn several_worlds_are_free_of_warnings_in_a_library_and_in_a_binary() {
    let build = r#"
        nsl_build::compile("worlds/arena.nsl");
        nsl_build::compile("worlds/scripts.nsl");
        nsl_build::Build::new("worlds/arena.nsl").name("second arena").deny_warnings(true).compile();
    "#;
    let modules = |visibility: &str| {
        [("world", "arena"), ("scripts", "scripts"), ("second", "second arena")]
            .map(|(module, name)| {
                format!("/// A world.\n{visibility} mod {module} {{ nsl_runtime::include_world!({name:?}); }}\n")
            })
            .concat()
    };
    for edition in ["2021", "2024"] {
        let site = game(edition, build, &format!("{STRICT}\n{PLAY}\n{}", modules("")));
        site.scratch.write("my game/src/lib.rs", format!("//! Worlds.\n{STRICT}\n{}", modules("pub")));
        let played = run(&site, "run").success().stdout_is(&ARENA_OUTPUT);
        for finished in [played, run(&site, "clippy --all-targets").success()] {
            assert!(!finished.stderr.contains("warning"), "{finished}");
        }
    }
}

#[test]
fn only_a_change_to_the_program_builds_again() {
    let site = arena_game();
    let built = run(&site, "build --message-format=json").success().json_lines();
    let script = built.iter().find(|message| message["env"].to_string().contains("NSL_WORLD_arena")).unwrap();
    let written = Path::new(script["out_dir"].as_str().unwrap()).join("nsl/arena.rs");
    let modified = || fs::metadata(&written).unwrap().modified().unwrap();
    let first = modified();

    site.scratch.write("my game/worlds/notes.txt", "not part of the program");
    let again = run(&site, "run").success().stdout_is(&ARENA_OUTPUT);
    assert!(!again.stderr.contains("Compiling"), "{again}");

    edit(&site.scratch, "my game/worlds/arena.nsl", "Walker", "Walker");
    run(&site, "check").success().stderr_has("Compiling game");
    assert_eq!(modified(), first, "the same text is not written again");

    edit(&site.scratch, "my game/worlds/parts/terrain.nsl", "hello", "goodbye");
    run(&site, "run").success().stdout_has("goodbye {rock");
    edit(&site.scratch, "my game/worlds/parts/terrain.rs", "to_lowercase", "to_uppercase");
    run(&site, "run").success().stdout_has("goodbye {ROCK");

    edit(&site.scratch, "my game/worlds/arena.nsl", "import", "import \"later.nsl\"; import");
    run(&site, "check").exits_with(101).stderr_has("cannot read `later.nsl`: there is no such file");
    site.scratch.write("my game/worlds/later.nsl", "");
    run(&site, "check").success();
}

#[test]
fn mistakes_come_through_cargo_with_their_own_file_and_line() {
    let site = arena_game();
    let check_with = |file: &str, old: &str, new: &str| {
        let file = format!("my game/worlds/{file}");
        edit(&site.scratch, &file, old, new);
        let finished = run(&site, "check");
        edit(&site.scratch, &file, new, old);
        finished
    };
    let failed = check_with("arena.nsl", "altitude = height", "altitud = height").exits_with(101);
    let failed = failed.stderr_has("--> worlds/arena.nsl:15:13").stderr_has("did you mean `altitude`?");
    assert!(!failed.stderr.contains("panicked"), "{failed}");
    let unused = || check_with("arena.nsl", "yield;", "var spare = 1; yield;");
    unused().success().stderr_has("warning: game@1.0.0: worlds/arena.nsl:16:17: ").stderr_has("[W0402]");

    let signature = "`pub fn height_at(at: Vec2) -> Float`";
    let native = |old, new| check_with("parts/terrain.rs", old, new).exits_with(101);
    native("-> Float {", "-> f64 {").stderr_has("--> worlds/parts/terrain.nsl:7:11").stderr_has(signature);
    native("at: Vec2", "at: nsl_runtime::Vec3").stderr_has(&format!("parts/terrain.nsl:7 declares {signature}"));
    native("cell.tile_count", "cell.tiles").stderr_has("terrain.rs:16:");

    write_build_script(&site, r#"nsl_build::Build::new("worlds/arena.nsl").deny_warnings(true).compile();"#);
    unused().exits_with(101).stderr_has("--> worlds/arena.nsl:16:17").stderr_has("which the build script denies");
}

#[test]
fn a_misused_build_script_is_told_what_is_wrong() {
    let site = arena_game();
    site.scratch.write("my game/other/Arena.nsl", "");
    for (body, wanted) in [
        (
            r#"nsl_build::compile("worlds/arena.nsl"); nsl_build::compile("other/Arena.nsl");"#,
            "the worlds `worlds/arena.nsl` and `other/Arena.nsl` both have the name `Arena`",
        ),
        (r#"nsl_build::compile("arena.nsl");"#, "cannot read arena.nsl: there is no such file"),
        (r#"nsl_build::Build::new("worlds/arena.nsl").name("../a").compile();"#, "\"../a\" cannot be the name"),
        (r#"nsl_build::Build::new("worlds/arena.nsl").name("a").compile();"#, "compiles no world named `arena`"),
        (
            r#"let error = nsl_build::Build::new("Cargo.toml").try_compile().unwrap_err();
               println!("cargo::warning={error}: {}", error.diagnostics().contains("--> Cargo.toml:1:1"));"#,
            "`Cargo.toml` has errors: true",
        ),
    ] {
        write_build_script(&site, body);
        run(&site, "check").exits_with(101).stderr_has(wanted);
    }
}

/// Types, calls, blocks and an expression as deep as NSL allows. The crate has rustc's default recursion limit.
fn deep_program() -> String {
    let mut program =
        format!("type Arrays = int{};\ntype Map0 = int;\nstruct Box0 {{ int a; }}\n", "[]".repeat(TYPE_DEPTH));
    for level in 1..=TYPE_DEPTH {
        writeln!(program, "type Map{level} = map<int, Map{}>;", level - 1).unwrap();
    }
    for level in 1..TYPE_DEPTH {
        writeln!(program, "struct Box{level} {{ Box{} a; }}", level - 1).unwrap();
    }
    let (maps, boxes) = (format!("Map{TYPE_DEPTH}"), format!("Box{}", TYPE_DEPTH - 1));
    writeln!(program, "class Deep {{ public var Arrays a; public var {maps} m; public var {boxes} b;").unwrap();
    for level in 0..150 {
        writeln!(program, "int call{level}({maps} m) {{ return call{}(m) + 1; }}", level + 1).unwrap();
    }
    let (open, close) = ("if one > 0 { ".repeat(NESTING - 8), "}".repeat(NESTING - 8));
    let sum = vec!["one"; EXPRESSION_DEPTH - 8].join(" + ");
    writeln!(program, "int call150({maps} m) {{ var one = len(m) + 1; {open} yield; {close} return {sum}; }}").unwrap();
    program + "void execute() { print(call0(m), a, m == m, b == b); } }\nnew Deep();\n"
}

#[test]
fn the_deepest_programs_compile_inside_another_crate() {
    let main = r#"
        mod deep { nsl_runtime::include_world!("deep"); }
        fn main() {
            let mut world = deep::DeepScript::builder().start().unwrap();
            for _ in 0..2 {
                world.step().unwrap().lines().for_each(|line| println!("{line}"));
                world = deep::DeepScript::builder().load(&world.save().unwrap()).unwrap();
            }
        }
    "#;
    let site = game("2024", r#"nsl_build::compile("deep.nsl");"#, main);
    site.scratch.write("my game/deep.nsl", deep_program());
    run(&site, "run").success().stdout_is(&format!("{} [] true true\n", EXPRESSION_DEPTH - 8 + 150));
}
