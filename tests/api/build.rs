fn main() {
    for world in ["crowd", "fair", "gallery", "map", "post", "query", "relay", "table", "values", "world"] {
        nsl_build::Build::new(format!("worlds/{world}.nsl")).deny_warnings(true).compile();
    }
}
