fn main() {
    nsl_build::compile("arena.nsl");
}
