//! What `nslc` says about the Rust of a `native` block when only rustc can judge it.

use nsl_tests::{Finished, Run, Scratch};

const PROGRAM: &str = r#"
native "my rust/sums.rs" { int twice(int n); }
class A { void execute() { print(twice(1 << 62)); } }
new A();
"#;

fn run(rust: &str, options: &[&str]) -> Finished {
    let scratch = Scratch::new();
    scratch.write("game/world.nsl", PROGRAM);
    // A cached world is not compiled again, and so gives no warning.
    scratch.write("game/my rust/sums.rs", format!("{rust}\n// {}\n", scratch.path().display()));
    let finished = scratch.nslc().args(["run", "game/world.nsl"]).args(options).finish();
    assert!(!finished.stderr.contains("bug in nslc") && !finished.stderr.contains("src/native"), "{finished}");
    finished
}

#[test]
fn a_function_that_does_not_fit_is_reported_at_its_declaration() {
    for (rust, reason) in [
        ("type Small = i32;\npub fn twice(n: Small) -> i64 { n.into() }", "found fn item `fn(i32)"),
        ("mod inner {}\n#[allow(unused)] pub use inner::*;", "cannot find value `twice`"),
        ("#[cfg(all())] fn twice(n: i64) -> i64 { n }", "is private"),
    ] {
        let failed = run(rust, &[]).exits_with(1).stderr_has("error[E0505]").stderr_has("--> game/world.nsl:2:32");
        failed.stderr_has("it must be `pub fn twice(n: i64) -> i64`").stderr_has(reason);
    }
}

#[test]
fn errors_and_warnings_name_the_file_and_line_that_the_user_wrote() {
    let twice = |body: &str| run(&format!("//! Sums.\npub fn twice(n: i64) -> i64 {{\n    {body}\n}}"), &[]);
    twice("n + true").exits_with(1).stderr_has("error[E0277]").stderr_has("--> game/my rust/sums.rs:3:7");
    twice("assert_eq!(n, ()); n").exits_with(1).stderr_has("--> game/my rust/sums.rs:3:");
    twice("n +").exits_with(1).stderr_has("error[E0501]").stderr_has("--> game/my rust/sums.rs:4:1");
    let warned = twice("let spare = n; 7").success().stdout_is("7\n");
    warned.stderr_has("warning: unused variable: `spare`").stderr_has("--> game/my rust/sums.rs:3:9");
}

#[test]
fn overflow_is_the_same_fault_in_both_modes() {
    for mode in [&[][..], &["--release"]] {
        let faulted = run("pub fn twice(n: i64) -> i64 { n * 2 }", mode).exits_with(3);
        faulted.stderr_has("a native function panicked: attempt to multiply with overflow (sums.rs:1)");
    }
}
