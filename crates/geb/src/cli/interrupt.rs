//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

/// What a shell reports for a command that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    let in_handler = Arc::clone(&flag);
    // Without a handler Ctrl-C still ends the program, only with no best so far.
    let _ = ctrlc::set_handler(move || {
        if in_handler.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
    flag
});

/// From the first call on, Ctrl-C sets this flag, and a second Ctrl-C ends the program.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&FLAG)
}
