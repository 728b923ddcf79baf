fn main() {
    for world in ["points", "grid_points"] {
        nsl_build::Build::new(format!("worlds/{world}.nsl")).deny_warnings(true).compile();
    }
}
