/// Breaks the rule that a native function is pure.
pub fn bias() -> i64 {
    crate::is_on_a_client().into()
}
