/// This breaks the rule that a native function is pure.
pub fn process() -> i64 {
    std::process::id().into()
}
