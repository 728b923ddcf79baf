fn main() -> std::process::ExitCode {
    nslc::driver::main()
}
