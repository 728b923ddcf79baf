pub fn weigh(relics: Array<Relic>, tolls: Map<Str, i64>) -> Float {
    let load: Float = relics.iter().map(|relic| relic.size.length() + Float::from_int(relic.age)).sum();
    load * Float::lit("1.5") + Float::from_int(tolls.iter().map(|(land, toll)| land.len() as i64 * toll).sum())
}

// This is a copy of scales.rs. Edit that file, and build again.
#[allow(unused_imports, clippy::wildcard_imports)]
use super::prelude::*;
