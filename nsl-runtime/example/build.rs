fn main() {
    nsl_build::compile("arena.nsl");
    nsl_build::compile("race.nsl");
}
