//! Ctrl-C, and a polite kill.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::Console;
use crate::failure::Status;

/// One request can arrive as two signals, as with `timeout`, so a second counts only after about this long.
const PATIENCE: Duration = Duration::from_millis(250);

/// Lets a run end between two frames. A second signal kills it, in case a frame takes too long.
pub struct Interrupt {
    /// The number of the signal, or 0.
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn watch() -> Interrupt {
        let (signal, impatient) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        for number in [SIGINT, SIGTERM] {
            // Where a handler cannot be set, the signal kills the process, which leaves every file usable.
            let _ = flag::register_usize(number, Arc::clone(&signal), number as usize)
                .and_then(|_| flag::register_conditional_default(number, Arc::clone(&impatient)));
        }
        let watched = Arc::clone(&signal);
        thread::spawn(move || {
            while watched.load(Relaxed) == 0 {
                thread::sleep(PATIENCE);
            }
            thread::sleep(PATIENCE);
            impatient.store(true, Relaxed);
        });
        Interrupt { signal }
    }

    pub fn has_come(&self) -> bool {
        self.signal.load(Relaxed) != 0
    }

    /// Says where the run was interrupted, if it was.
    pub fn report(&self, frame: u64, console: &Console) -> Status {
        if !self.has_come() {
            return Status::Success;
        }
        console.note(&format!("interrupted after frame {frame}"));
        Status::Interrupted(self.signal.load(Relaxed) as u8)
    }
}
