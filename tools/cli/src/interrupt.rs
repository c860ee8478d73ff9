//! Ctrl-C, and the signals by which a system ends a program when it logs out or shuts down.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// A flag that a signal sets. Once this has been called, signals no longer end the process, so the caller must poll the
/// flag often.
pub(crate) fn flag() -> &'static Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        // A signal that cannot be caught ends the process as usual. So does a second Ctrl-C.
        _ = signal_hook::flag::register_conditional_default(SIGINT, flag.clone());
        #[cfg(unix)]
        let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        #[cfg(windows)]
        let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGBREAK];
        for signal in signals {
            _ = signal_hook::flag::register(signal, flag.clone());
        }
        flag
    });
    &FLAG
}

pub(crate) fn is_requested() -> bool {
    flag().load(Ordering::Relaxed)
}
