fn main() {
    nsl_build::compile("world/pasture.nsl");
}
