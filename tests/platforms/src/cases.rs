//! The worlds, and their settings.

use nsl_runtime::{Limits, include_world};

use crate::case::{Outcome, case};

/// A case's name and its lines.
type Named = (&'static str, Outcome<Vec<String>>);

mod math {
    super::include_world!("math");
}

mod recursion {
    super::include_world!("recursion");
}

mod limits {
    super::include_world!("limits");
}

mod swarm {
    super::include_world!("swarm");
}

/// The samples and conformance programs that the build script lists.
macro_rules! plain_cases {
    ($($file:literal: $name:literal as $module:ident::$script:ident,)*) => {
        $(mod $module {
            super::include_world!($name);
        })*

        fn run_plain() -> Vec<Named> {
            vec![$(($file, case!($module::$script::builder()).lines())),*]
        }
    };
}
include!(concat!(env!("OUT_DIR"), "/plain_cases.rs"));

pub fn run_all() -> Vec<Named> {
    let mut all = vec![
        ("math", case!(math::Math::builder()).showing_output().lines()),
        ("recursion", case!(recursion::Recursion::builder()).faults(3).showing_output().lines()),
        ("limits", case!(limits::Limits::builder().limits(tight_limits())).faults(7).showing_output().lines()),
        // Crowded enough that its frames are shared among the threads.
        ("benches/worlds/swarm.nsl", case!(swarm::Swarm::builder().grid(7).points(450).report(30)).lines()),
    ];
    all.extend(run_plain());
    all
}

fn tight_limits() -> Limits {
    let mut limits = Limits::default();
    (limits.steps, limits.size, limits.mailbox, limits.objects) = (20_000, 5_000, 100, 500);
    limits
}
