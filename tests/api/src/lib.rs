//! The worlds in `worlds/`.

#![deny(warnings, missing_docs)]

/// Objects that move, sleep, are born and end.
pub mod crowd {
    nsl_runtime::include_world!("crowd");
}

/// A little of everything that bytes can describe.
pub mod fair {
    nsl_runtime::include_world!("fair");
}

/// Things to draw, and a pawn that hears the standard inputs.
pub mod gallery {
    nsl_runtime::include_world!("gallery");
}

/// A program with nothing in it.
pub mod map {
    nsl_runtime::include_world!("map");
}

/// Messages in, and output out.
pub mod post {
    nsl_runtime::include_world!("post");
}

/// Read-only methods.
pub mod query {
    nsl_runtime::include_world!("query");
}

/// Players with clients.
pub mod relay {
    nsl_runtime::include_world!("relay");
}

/// Players.
pub mod table {
    nsl_runtime::include_world!("table");
}

/// Params, constants and fields of every type.
pub mod values {
    nsl_runtime::include_world!("values");
}

/// Names that Rust or the generated API has a use for.
pub mod world {
    nsl_runtime::include_world!("world");
}
