//! Ctrl-C while there are temporary files: the process still ends, but after they are gone.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Puts SIGINT and SIGTERM off until it is dropped. There is one at a time.
pub struct Deferral(&'static Signals);

#[derive(Default)]
struct Signals {
    end_at_once: Arc<AtomicBool>,
    /// The one that has come, or 0.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    // Only a signal that cannot be caught is refused.
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_usize(signal, Arc::clone(&signals.pending), signal as usize);
        let _ = flag::register_conditional_default(signal, Arc::clone(&signals.end_at_once));
    }
    // With a handler, a write past `ulimit -f` fails as it would on a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    signals
});

/// For a server whose own handlers are in place: no signal ends the process from now on.
pub fn leave_to_server() {
    SIGNALS.end_at_once.store(false, SeqCst);
}

impl Deferral {
    pub fn start() -> Self {
        SIGNALS.end_at_once.store(false, SeqCst);
        Self(&SIGNALS)
    }

    /// Fails once a signal is waiting, so that long work can stop early.
    pub fn check(&self) -> io::Result<()> {
        if self.0.pending.load(SeqCst) == 0 {
            Ok(())
        } else {
            Err(io::ErrorKind::Interrupted.into())
        }
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        self.0.end_at_once.store(true, SeqCst);
        let signal = self.0.pending.load(SeqCst);
        if signal != 0 {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
