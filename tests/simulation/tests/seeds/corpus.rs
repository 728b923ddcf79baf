//! The programs that the build script lists.

use nsl_runtime::{Program, Script};

macro_rules! corpus {
    ($($title:literal: $name:literal as $module:ident::$script:ident,)*) => {
        $(mod $module {
            nsl_runtime::include_world!($name);
        })*

        pub const CORPUS: &[(&str, &Program)] = &[$(($title, $module::$script::PROGRAM)),*];
    };
}
include!(concat!(env!("OUT_DIR"), "/corpus.rs"));
