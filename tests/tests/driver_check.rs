//! `nslc check`, and what all commands share: streams, colour and exit statuses.

use std::io;

use nsl_tests::{Run, Scratch};

const VALID: &str = "class Greeter { void execute() { print(\"hello\"); } }\nnew Greeter();\n";
const WARNED: &str = "class Greeter { void execute() { var int unused = 1; } }\nnew Greeter();\n";
const WRONG: &str = "class Greeter {\n    void execute() { print(missing); }\n}\nnew Greeter();\n";

fn scratch_with(program: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("world.nsl", program);
    scratch
}

#[test]
fn a_valid_program_is_checked_in_silence_without_rust_or_a_cache() {
    let scratch = scratch_with(VALID);
    let mut nslc = scratch.nslc();
    nslc.env("PATH", "").env("NSL_CACHE_DIR", "cache").args(["check", "world.nsl"]);
    assert_eq!(nslc.finish().success().stdout_is("").stderr, "");
    assert!(!scratch.path().join("cache").exists());
}

#[test]
fn errors_go_to_standard_error_without_colour_and_stop_every_command() {
    let scratch = scratch_with(WRONG);
    for command in ["check", "build", "run", "verify", "test"] {
        let finished = scratch.nslc().args([command, "world.nsl"]).finish().exits_with(1).stdout_is("");
        assert!(!finished.stderr_has("world.nsl:2:28").stderr.contains('\x1b'));
    }
    assert!(!scratch.path().join("target").exists());
}

#[test]
fn warnings_are_shown_and_do_not_fail() {
    let scratch = scratch_with(WARNED);
    scratch.nslc().args(["check", "world.nsl"]).finish().success().stdout_is("").stderr_has("`unused`");
    scratch.nslc().args(["build", "world.nsl", "--emit-only"]).finish().success().stderr_has("`unused`");
}

#[test]
fn json_goes_to_standard_output() {
    let finished = scratch_with(WRONG).nslc().args(["check", "world.nsl", "--format", "json"]).finish().exits_with(1);
    let [error] = &finished.json_lines()[..] else { panic!("expected one diagnostic\n{finished}") };
    assert_eq!([&error["severity"], &error["file"]], ["error", "world.nsl"]);
    assert_eq!([&error["line"], &error["column"]], [2, 28]);
}

#[test]
fn a_main_file_that_cannot_be_read_is_status_2_and_an_import_status_1() {
    let scratch = scratch_with("import \"absent.nsl\";\n");
    scratch.nslc().args(["check", "absent.nsl"]).finish().exits_with(2).stderr_has("cannot read absent.nsl");
    scratch.nslc().args(["run", "."]).finish().exits_with(2).stderr_has("cannot read .");
    scratch.nslc().args(["check", "world.nsl"]).finish().exits_with(1).stderr_has("absent.nsl");
}

#[test]
fn imports_are_found_beside_the_importing_file() {
    let scratch = Scratch::new();
    scratch.write("my game/world.nsl", "import \"parts/greeter.nsl\";\nnew Greeter();\n");
    scratch.write("my game/parts/greeter.nsl", "class Greeter { void execute() { print(missing); } }\n");
    scratch.nslc().args(["check", "my game/world.nsl"]).finish().exits_with(1).stderr_has("greeter.nsl:1:40");
}

#[test]
fn wrong_usage_is_status_2_before_anything_is_built() {
    let scratch = scratch_with(VALID);
    for (arguments, wanted) in [
        (&["frobnicate"][..], "frobnicate"),
        (&["run"], "FILE.nsl"),
        (&["check", "world.nsl", "--format", "xml"], "json"),
        (&["run", "world.nsl", "--frame", "3"], "--frames"),
        (&["run", "world.nsl", "--frames", "many"], "many"),
        (&["replay", "world.nsl"], "required"),
    ] {
        scratch.nslc().env("PATH", "").args(arguments).finish().exits_with(2).stdout_is("").stderr_has(wanted);
    }
}

#[test]
fn help_lists_the_options_of_a_world_without_building_one() {
    let help = Scratch::new().nslc().env("PATH", "").args(["run", "--help"]).finish().success();
    help.stdout_has("nslc run").stdout_has("--release").stdout_has("--frames");
}

#[test]
fn a_closed_pipe_changes_nothing_but_the_output() {
    let closed = || io::pipe().unwrap().1;
    let scratch = scratch_with(WRONG);
    let json = scratch.nslc().args(["check", "world.nsl", "--format", "json"]).stdout(closed()).finish();
    assert_eq!(json.exits_with(1).stderr, "");
    scratch.nslc().args(["check", "world.nsl"]).stderr(closed()).finish().exits_with(1);
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_that_wants_colour_gets_it() {
    let scratch = Scratch::new();
    scratch.write("a.nsl", "const int B = 0.5;");
    assert!(!scratch.nslc().args(["check", "a.nsl"]).finish().exits_with(1).stderr.contains('\x1b'));
    for (kind, no_colour, is_coloured) in [("xterm", "", true), ("xterm", "1", false), ("dumb", "", false)] {
        let mut terminal = scratch.nslc_in_terminal("check a.nsl");
        terminal.env("TERM", kind).env("NO_COLOR", no_colour);
        assert_eq!(terminal.finish().exits_with(1).stdout.contains('\x1b'), is_coloured, "{kind} {no_colour}");
    }
}
