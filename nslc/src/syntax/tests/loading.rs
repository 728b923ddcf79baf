use std::path::Path;

use super::{load_text, reported};
use crate::program::Origin;
use crate::source::{MemoryLoader, Position};
use crate::syntax::ast::ItemKind;
use crate::syntax::load;
use crate::syntax::load::load_with_modules;

#[test]
fn each_file_is_read_once_and_named_from_the_main_folder() {
    let loader = MemoryLoader::default()
        .with("/game/src/main.nsl", r#"import "units/a.nsl"; import "./units/../units/a.nsl"; import "/opt/c.nsl";"#)
        .with("/game/src/units/a.nsl", r#"import "../main.nsl"; import "../../b.nsl";"#)
        .with("/game/b.nsl", "")
        .with("/opt/c.nsl", "");
    let loaded = load(Path::new("/game/src/main.nsl"), &loader).unwrap();
    let names: Vec<_> = loaded.sources.files().map(|(_, file)| file.portable_name()).collect();
    assert_eq!(names, ["main.nsl", "units/a.nsl", "c.nsl", "../b.nsl"]);
    assert_eq!(Path::new(loaded.sources.file(loaded.files[3].id).name()), Path::new("/game/b.nsl"));
    assert_eq!(loaded.diagnostics, []);
}

#[test]
fn a_long_chain_of_imports_loads() {
    let loader = (0..10_000).fold(MemoryLoader::default(), |loader, number| {
        loader.with(format!("{number}.nsl"), format!("import \"{}.nsl\";", (number + 1) % 10_000))
    });
    assert_eq!(load(Path::new("0.nsl"), &loader).unwrap().files.len(), 10_000);
}

#[test]
fn a_missing_main_file_is_no_diagnostic_but_a_missing_import_is() {
    let error = load(Path::new("absent.nsl"), &MemoryLoader::default()).unwrap_err();
    assert_eq!(error.to_string(), "cannot read absent.nsl: there is no such file");
    let loaded = load_text("import \"absent.nsl\";\nimport std.absent;\nnative \"absent.rs\" { }\nnative \"\\q\" { }");
    assert_eq!(reported(&loaded), [(1, "E0131"), (2, "E0132"), (3, "E0131"), (4, "E0123")]);
}

#[test]
fn standard_modules_load_once_and_keep_their_origin() {
    let loader = MemoryLoader::default().with("main.nsl", "import std.path; import std.grid;");
    let modules = [("grid", ""), ("path", "import std.grid;"), ("unused", "")];
    let loaded = load_with_modules(Path::new("main.nsl"), &loader, &modules).unwrap();
    let origins: Vec<_> = loaded.files.iter().map(|file| file.origin).collect();
    assert_eq!(origins, [Origin::Program, Origin::Standard, Origin::Standard]);
}

#[test]
fn native_blocks_index_their_files() {
    let loader = MemoryLoader::default()
        .with("main.nsl", r#"native "a.rs" { } native "b.rs" { } native "./a.rs" { }"#)
        .with("a.rs", "\u{feff}a\r\n")
        .with("b.rs", "b\r");
    let loaded = load(Path::new("main.nsl"), &loader).unwrap();
    let indices = loaded.files[0].tree.items.iter().map(|item| match &item.kind {
        ItemKind::Native(native) => native.file,
        _ => None,
    });
    assert_eq!(indices.collect::<Vec<_>>(), [Some(0), Some(1), Some(0)]);
    assert_eq!(loaded.natives.iter().map(|&id| loaded.sources.file(id).text()).collect::<Vec<_>>(), ["a\n", "b\n"]);
}

#[test]
fn text_that_is_not_utf8_is_named_and_located() {
    let latin = load_text(b"\xef\xbb\xbf\n// \xc3\xa9 caf\xe9\n".as_slice());
    assert_eq!(latin.diagnostics[0].message, "this file is not UTF-8: it holds a stray byte 0xE9");
    assert_eq!(latin.sources.position(latin.diagnostics[0].span), Position { line: 2, column: 9 });
    for text in ["\u{feff}new A();", "new A();"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide = load_text(text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>());
            assert_eq!(reported(&wide), [(1, "E0130")]);
            assert_eq!(wide.diagnostics[0].message, "this file is UTF-16, not UTF-8");
        }
    }
}
