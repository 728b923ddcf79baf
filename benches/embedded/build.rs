fn main() {
    for world in ["drifters", "skirmish", "sleepers", "swarm", "village"] {
        nsl_build::Build::new(format!("../worlds/{world}.nsl")).deny_warnings(true).compile();
    }
}
