pub fn spend(milliseconds: i64) -> i64 {
    std::thread::sleep(std::time::Duration::from_millis(milliseconds.unsigned_abs()));
    milliseconds
}
