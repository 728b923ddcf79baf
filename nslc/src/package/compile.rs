//! The whole compiler in one call, on a stack that is deep enough for it.

use std::path::Path;
use std::{panic, thread};

use crate::check::check;
use crate::checked::Checked;
use crate::diagnostics::Diagnostic;
use crate::source::{Loader, Sources};
use crate::syntax::UnreadableMain;

/// The passes recurse over trees, and so does dropping one. Only the pages that are used take memory.
const STACK_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub struct Compilation<Output> {
    pub sources: Sources,
    /// Errors and warnings, by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// Present unless there are errors.
    pub output: Option<Output>,
}

/// Checks the program whose main file is at `main`, and gives it to `translate` if it has no errors.
pub fn compile<Output: Send>(
    main: &Path,
    loader: &(impl Loader + Sync),
    translate: impl FnOnce(&Checked) -> Output + Send,
) -> Result<Compilation<Output>, UnreadableMain> {
    on_deep_stack(|| {
        let checked = check(main, loader)?;
        let output = (!checked.has_errors()).then(|| translate(&checked));
        Ok(Compilation { sources: checked.sources, diagnostics: checked.diagnostics, output })
    })
}

pub(crate) fn on_deep_stack<Output: Send>(passes: impl FnOnce() -> Output + Send) -> Output {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("compiler".to_owned()).stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, passes).expect("there is address space for the compiler's stack");
        running.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}
