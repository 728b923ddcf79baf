use super::*;
use crate::check::testing::{assert_marked_files, checked_files};
use crate::emit::{Options, emit};

const HEIGHT: &str = r#"
struct Cell { int tileKind; }
native "terrain.rs" { float heightAt(vec2 at, map<string, Cell[]> byName); }
"#;
const PARAMETERS: &str = "at: Vec2, cells: Map<Str, Array<Cell>>";

/// The code of each error for `rust`, in which `…` stands for the right parameters, and the labels in that file.
fn errors(rust: &str) -> Vec<String> {
    let checked = checked_files(&[("main.nsl", HEIGHT), ("terrain.rs", &rust.replace('…', PARAMETERS))]);
    let errors = checked.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(|error| {
        assert_eq!(checked.sources.text(error.span), "heightAt");
        let labels = error.secondary.iter().map(|(span, label)| format!(" {}: {label}", checked.sources.text(*span)));
        error.code.id.to_owned() + &labels.collect::<String>()
    });
    errors.collect()
}

#[test]
fn a_function_that_certainly_does_not_fit_is_reported_at_its_declaration() {
    for (rust, wanted) in [
        ("", "E0504"),
        ("pub fn height(…) -> Float {} mod inner { pub fn heightAt(…) -> Float {} }", "E0504"),
        ("use nsl_runtime::*; macro_rules! unused { () => {} }", "E0504"),
        ("fn heightAt(…) -> Float {}", "E0505 heightAt: this is not `pub`"),
        ("pub(self) fn height_at(…) -> Float {}", "E0505 height_at: this is not `pub`"),
        ("pub async fn heightAt(…) -> Float {}", "E0505 async: it cannot be `async`"),
        ("pub unsafe fn heightAt(…) -> Float {}", "E0505 unsafe: it cannot be `unsafe`"),
        ("pub fn heightAt(at: Vec2) -> Float {}", "E0505 (at: Vec2): this has 1 parameter, not 2"),
        ("pub fn heightAt(…) {}", "E0505 ): `-> Float` is missing"),
        ("/// Größe.\n#[inline] pub fn heightAt(…) -> f64 {}", "E0505 f64: this must be `Float`"),
        ("use nsl_runtime::Vec3; pub fn heightAt(…) -> Vec3 {}", "E0505 Vec3: this must be `Float`"),
        ("pub fn heightAt(…) -> Cell {}", "E0505 Cell: this must be `Float`"),
        (
            "pub fn heightAt(at: &Vec2, cells: Map<Str, Vec<Cell>>) -> Float {}",
            "E0505 &Vec2: this must be `Vec2` Map<Str, Vec<Cell>>: this must be `Map<Str, Array<Cell>>`",
        ),
    ] {
        assert_eq!(errors(rust), [wanted], "{rust}");
    }
}

#[test]
fn what_may_be_valid_is_left_to_rustc() {
    for rust in [
        "//! Docs.\n#![allow(unused)]\npub fn heightAt(…) -> Float {}\n#[cfg(test)] mod tests { use super::*; }",
        "pub(crate) const fn height_at(…) -> (Float) {}",
        "pub fn heightAt(…) -> Float {} fn height_at() {}",
        "pub fn r#heightAt(Vec2 { x, .. }: Vec2, _: Map<Str, Array<Cell>>) -> ::nsl_runtime::Float {}",
        "type f64 = Float; pub fn heightAt(…) -> f64 {}",
        "use nsl_runtime::Float as f32; pub fn heightAt(…) -> f32 {}",
        "use inner::*; pub fn heightAt(…) -> f32 {}",
        "pub fn heightAt<String: Default>(…) -> String {}",
        "pub fn heightAt(at: impl Into<Vec2>, cells: cells!()) -> <Float as Add>::Output {}",
        "pub fn heightAt(#[cfg(any())] extra: u8, …) -> Float {}",
        "#[cfg(any())] fn heightAt() {} #[cfg(all())] pub fn heightAt(…) -> Float {}",
        "pub use inner::{other as height_at};",
        "pub use inner::*;",
        "pub const heightAt: Function = other;",
        "define!(heightAt);",
        &format!("const A: i64 = {}1;", "-".repeat(100_000)),
        &format!("const A: i64 = {}1{};", "(".repeat(100_000), ")".repeat(100_000)),
    ] {
        let check = std::thread::Builder::new().stack_size(64 << 20);
        let found = std::thread::scope(|scope| check.spawn_scoped(scope, || errors(rust)).unwrap().join().unwrap());
        assert_eq!(found, [""; 0], "{rust}");
    }
}

#[test]
fn the_hint_has_the_signature_that_is_wanted() {
    let main = r#"
        struct Map { } enum Team { Red }
        native "a.rs" {
            Team[] pick(Map worldMap, bool fn); // E0504: `pub fn pick(world_map: Map_, fn_: bool) -> Array<Team>`
            void match(client who, object[] seen); // E0504: `pub fn r#match(who: Client, seen: Array<Ref>)`
            int self(); // E0505: it must be `pub fn self_() -> i64`
        }
    "#;
    assert_marked_files(&[("main.nsl", main), ("a.rs", "pub fn self_() -> i32 { 1 }")]);
}

#[test]
fn a_mistake_in_the_file_itself_is_reported_there() {
    for rust in [
        "fn a() {}\nfn b() { let = 1; } // E0501: not valid Rust",
        "fn a() {}\n} mod escaped { // E0501",
        "fn a() {}\nfn b() { // E0501",
        "fn a() {}\n#[cfg(any())] // E0501: end of input",
        "fn a() {}\n/* // E0501",
        "mod inner { pub mod other; } // E0502: `mod other {",
        "fn a() { println!(\"{}\", include_str!(\"b\")); } // E0502",
        "std::include!(\"b.rs\"); // E0502",
        "#[macro_export] macro_rules! a { () => {} } // E0503",
        "#![macro_use] // E0503",
    ] {
        assert_marked_files(&[("main.nsl", r#"native "a.rs" { }"#), ("a.rs", rust)]);
    }
}

#[test]
fn files_keep_their_names_and_stay_in_their_folder() {
    let names = ["../a.rs", "b/A.rs", "mod.rs", "Cargo.toml", ".x\"\\y.rs", "my größe"];
    let wanted = ["a.rs", "1/A.rs", "2/mod.rs", "Cargo.rs", "_x__y.rs", "my größe.rs"];
    assert_eq!(distinct_paths(names.into_iter()), wanted);
}

#[test]
fn a_copy_keeps_its_lines_and_each_binding_names_its_declaration() {
    let rust = format!("//! Hills.\npub fn height_at({PARAMETERS}) -> Float {{ at.x }} // no line end");
    let checked = checked_files(&[("main.nsl", HEIGHT), ("terrain.rs", &rust)]);
    let module =
        emit(&checked, &Options { name: "main", ascii_names: true, native_folder: "native", is_profiled: false });
    let [copy, root] = &module.native_files[..] else { panic!("there are two files") };
    assert!(copy.path == "native/terrain.rs" && copy.text.starts_with(&(rust + "\n")));

    let Author::Compiler { misfits } = &root.author else { panic!("the root comes last") };
    let (line, report) = misfits.first_key_value().unwrap();
    let binding = root.text.lines().nth(line - 1).unwrap();
    assert!(binding.contains("file0::height_at; // main.nsl:3 declares `pub fn height_at(at: Vec2, "), "{binding}");
    assert!(report.contains("--> main.nsl:3:29"), "{report}");
}
