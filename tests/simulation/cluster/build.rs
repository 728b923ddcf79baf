fn main() {
    nsl_build::Build::new("../worlds/traders.nsl").deny_warnings(true).compile();
}
