//! What the loaders of this process are busy with, for a display of progress.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

static FILES: AtomicUsize = AtomicUsize::new(0);
static DOWNLOADS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// How many files have been read so far.
pub fn files_read() -> usize {
    FILES.load(Ordering::Relaxed)
}

/// The `MODULE@VERSION` that has been downloading the longest, if any is.
pub fn download() -> Option<String> {
    downloads().first().cloned()
}

pub(crate) fn count_file() {
    FILES.fetch_add(1, Ordering::Relaxed);
}

pub(crate) fn while_downloading<T>(module: &str, download: impl FnOnce() -> T) -> T {
    downloads().push(module.to_owned());
    let result = download();
    downloads().retain(|other| other != module);
    result
}

fn downloads() -> MutexGuard<'static, Vec<String>> {
    DOWNLOADS.lock().unwrap_or_else(PoisonError::into_inner)
}
