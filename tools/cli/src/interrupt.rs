//! Ctrl-C, and the signals by which a system ends a program when it logs out or shuts down.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Is raised by a signal, which then no longer ends the process. Whoever asks for it must look at it often.
pub(crate) fn flag() -> &'static Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        // Where one cannot be caught, it ends the process as usual. A second Ctrl-C always does.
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

pub(crate) fn has_come() -> bool {
    flag().load(Ordering::Relaxed)
}
