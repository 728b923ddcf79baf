fn main() {
    nsl_build::compile("../api/worlds/fair.nsl");
}
