//! Names that cargo and rustc accept for a world's crate.

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The limit of crates.io.
const MOST_CHARACTERS: usize = 64;

/// Groups of names that cannot be used, each with the reason.
const RESERVED: [(&[&str], &str); 5] = [
    (&["alloc", "core", "proc_macro", "std", "test"], "is a crate that comes with Rust"),
    (&["nsl_host", "nsl_runtime", "nsl_std"], "is a crate of the NSL runtime"),
    (&["build", "deps", "examples", "incremental"], "is a folder that cargo puts beside executables"),
    (&["aux", "con", "nul", "prn"], "is a device on Windows"),
    (&["gen"], "is a Rust keyword"),
];

/// The name of a package, of its executable and, in snake case, of its library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrateName(String);

impl CrateName {
    /// The valid name that is nearest to any text, such as the stem of a file's name.
    pub fn nearest(text: &str) -> CrateName {
        let unaccented: String = text.nfkd().filter(|&character| !is_combining_mark(character)).collect();
        let mut name = snake_case(&unaccented);
        if name.is_empty() {
            name.push_str("world");
        } else if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert_str(0, "world_");
        } else if why_reserved(&name).is_some() {
            name.push_str("_world");
        }
        name.truncate(MOST_CHARACTERS);
        CrateName(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name by which Rust code refers to the library.
    pub fn library(&self) -> String {
        snake_case(&self.0)
    }
}

impl FromStr for CrateName {
    type Err = String;

    fn from_str(name: &str) -> Result<CrateName, String> {
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
        let problem = if let Some(character) = name.chars().find(|&character| !is_allowed(character)) {
            format!("a crate's name has only ASCII letters, digits, `-` and `_`, and no {character:?}")
        } else if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            "a crate's name starts with a letter".to_owned()
        } else if name.len() > MOST_CHARACTERS {
            format!("a crate's name has at most {MOST_CHARACTERS} characters")
        } else if let Some(reason) = why_reserved(&snake_case(name)) {
            format!("`{name}` {reason}")
        } else {
            return Ok(CrateName(name.to_owned()));
        };
        Err(format!("{problem}; try `{}`", CrateName::nearest(name)))
    }
}

impl fmt::Display for CrateName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn snake_case(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

fn why_reserved(library: &str) -> Option<&'static str> {
    if matches!(library.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']) {
        Some("is a device on Windows")
    } else if syn::parse_str::<syn::Ident>(library).is_err() {
        Some("is a Rust keyword")
    } else {
        RESERVED.iter().find(|(names, _)| names.contains(&library)).map(|&(_, reason)| reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_gives_a_valid_name() {
        let (long, cut) = ("a".repeat(100), "a".repeat(MOST_CHARACTERS));
        for (text, wanted) in [
            ("arena", "arena"),
            ("My World (2)", "my_world_2"),
            ("Mönche-été", "monche_ete"),
            ("世界", "world"),
            ("", "world"),
            ("2048", "world_2048"),
            ("test", "test_world"),
            ("STD", "std_world"),
            ("nsl-runtime", "nsl_runtime_world"),
            ("match", "match_world"),
            ("Self", "self_world"),
            ("async", "async_world"),
            ("try", "try_world"),
            ("gen", "gen_world"),
            ("build", "build_world"),
            ("com1", "com1_world"),
            (&long, &cut),
        ] {
            assert_eq!(CrateName::nearest(text).as_str(), wanted);
            assert_eq!(wanted.parse(), Ok(CrateName::nearest(text)));
        }
    }

    #[test]
    fn a_chosen_name_is_kept_and_its_library_is_in_snake_case() {
        let name: CrateName = "Space--Arena_2".parse().unwrap();
        assert_eq!((name.as_str(), name.library().as_str()), ("Space--Arena_2", "space_arena_2"));
    }

    #[test]
    fn a_bad_name_gets_the_reason_and_a_good_one() {
        for (name, wanted) in [
            ("a b", "and no ' '; try `a_b`"),
            ("", "starts with a letter; try `world`"),
            ("3d", "starts with a letter; try `world_3d`"),
            ("fn", "`fn` is a Rust keyword; try `fn_world`"),
            ("nsl-host", "is a crate of the NSL runtime"),
            (&"a".repeat(MOST_CHARACTERS + 1), "at most 64 characters"),
        ] {
            let error = name.parse::<CrateName>().unwrap_err();
            assert!(error.contains(wanted), "{error}");
        }
    }
}
