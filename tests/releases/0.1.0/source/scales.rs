pub fn weigh(relics: Array<Relic>, tolls: Map<Str, i64>) -> Float {
    let load: Float = relics.iter().map(|relic| relic.size.length() + Float::from_int(relic.age)).sum();
    load * Float::lit("1.5") + Float::from_int(tolls.iter().map(|(land, toll)| land.len() as i64 * toll).sum())
}
