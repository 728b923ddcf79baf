fn main() {
    nsl_build::Build::new("../source/keepsake.nsl").name("rebuilt").compile();
}
