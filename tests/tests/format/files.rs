//! Which files are formatted, and how they are replaced.

use std::fs;

use nsl_tests::{Run, Scratch};

const UNTIDY: &str = "new  World( ) ;";
const TIDY: &str = "new World();\n";

#[test]
fn check_lists_what_would_change_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("a.nsl", UNTIDY);
    scratch.write("b.nsl", TIDY);
    scratch.nslc().args(["fmt", "--check", "a.nsl", "b.nsl", "./a.nsl"]).finish().exits_with(1).stdout_is("a.nsl\n");
    assert_eq!(scratch.read("a.nsl"), UNTIDY);
    scratch.nslc().args(["fmt", "--check", "b.nsl"]).finish().success().stdout_is("");
}

#[test]
fn a_folder_is_searched_except_for_hidden_and_built_files() {
    let scratch = Scratch::new();
    let (found, passed_over) = (["a.nsl", "deep/er/größe b.NSL"], [".git/a.nsl", "target/a.nsl", "a.txt"]);
    for name in found.iter().chain(&passed_over) {
        scratch.write(name, UNTIDY);
    }
    scratch.write("target/CACHEDIR.TAG", "");
    scratch.nslc().args(["fmt", "."]).finish().success().stdout_is("");
    assert_eq!(found.map(|name| scratch.read(name)), [TIDY; 2]);
    assert_eq!(passed_over.map(|name| scratch.read(name)), [UNTIDY; 3]);
}

#[test]
fn a_file_that_fails_is_left_alone_and_stops_no_other() {
    let scratch = Scratch::new();
    scratch.write("broken.nsl", "\u{feff}\r\nnew  World()");
    let latin = scratch.write("latin.nsl", b"// \xe9\nnew  World();");
    scratch.write("z.nsl", UNTIDY);
    scratch.nslc().args(["fmt", "."]).finish().exits_with(1).stderr_has("broken.nsl:2:").stderr_has("not UTF-8");
    assert_eq!(scratch.read("broken.nsl"), "\u{feff}\r\nnew  World()");
    assert_eq!(fs::read(latin).unwrap(), b"// \xe9\nnew  World();");
    assert_eq!(scratch.read("z.nsl"), TIDY);
    scratch.nslc().args(["fmt", "absent.nsl", "broken.nsl"]).finish().exits_with(2).stderr_has("`absent.nsl`");
}

#[test]
fn a_dash_formats_standard_input() {
    let scratch = Scratch::new();
    let input = fs::File::open(scratch.write("a.nsl", UNTIDY)).unwrap();
    let output = scratch.nslc().args(["fmt", "-"]).stdin(input).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), TIDY.as_bytes()));
}

#[cfg(unix)]
mod unix {
    use std::io::read_to_string;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_is_replaced_whole_and_only_if_it_changes() {
        let scratch = Scratch::new();
        let path = scratch.write("a.nsl", UNTIDY);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o754)).unwrap();
        let reader = fs::File::open(&path).unwrap();
        scratch.nslc().args(["fmt", "a.nsl"]).finish().success();
        assert_eq!(read_to_string(reader).unwrap(), UNTIDY);
        let replaced = fs::metadata(&path).unwrap();
        assert_eq!((scratch.read("a.nsl").as_str(), replaced.mode() & 0o777), (TIDY, 0o754));
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
        scratch.nslc().args(["fmt", "a.nsl"]).finish().success();
        assert_eq!(fs::metadata(&path).unwrap().ino(), replaced.ino());
    }

    #[test]
    fn a_link_is_followed_only_if_it_is_named_and_stays_a_link() {
        let scratch = Scratch::new();
        let outside = scratch.write("outside.nsl", UNTIDY);
        let link = scratch.write("game/a.nsl", TIDY).with_file_name("link.nsl");
        symlink(outside, &link).unwrap();
        symlink("..", link.with_file_name("up")).unwrap();
        scratch.nslc().args(["fmt", "game"]).finish().success();
        assert_eq!(scratch.read("outside.nsl"), UNTIDY);
        scratch.nslc().args(["fmt", "game/link.nsl"]).finish().success();
        assert_eq!(scratch.read("outside.nsl"), TIDY);
        assert!(link.is_symlink());
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let scratch = Scratch::new();
        fs::set_permissions(scratch.write("a.nsl", UNTIDY), fs::Permissions::from_mode(0o444)).unwrap();
        scratch.nslc().args(["fmt", "a.nsl"]).finish().exits_with(2).stderr_has("read-only");
        assert_eq!(scratch.read("a.nsl"), UNTIDY);
    }
}
