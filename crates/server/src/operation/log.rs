//! A line of JSON on standard error for each request.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, SyncSender};

use jiff::Timestamp;
use serde_json::json;

use super::Visit;

/// How many lines may wait for a slow reader. No request waits for one.
const BACKLOG: usize = 4096;
/// In characters. A selector can make a URI a megabyte long.
const LONGEST_URI: usize = 2048;

pub struct Log {
    lines: SyncSender<String>,
    /// How many were lost since the last that was not.
    dropped: AtomicU64,
}

impl Log {
    pub fn start() -> Self {
        let (lines, waiting) = mpsc::sync_channel::<String>(BACKLOG);
        std::thread::spawn(|| {
            waiting.into_iter().try_for_each(|line| std::io::stderr().write_all(line.as_bytes()))
        });
        Self { lines, dropped: AtomicU64::new(0) }
    }

    pub(super) fn write(&self, visit: &Visit, verb: &str, code: u16, seconds: f64) {
        let uri = visit.uri.path_and_query().map_or("", |target| target.as_str());
        let mut line = json!({
            "time": format!("{:.3}", Timestamp::now()),
            "verb": verb,
            "uri": uri.chars().take(LONGEST_URI).collect::<String>(),
            "user": visit.user.get().map(|user| &user.name),
            "code": code,
            "seconds": (seconds * 1e6).round() / 1e6,
        });
        let dropped = self.dropped.swap(0, Ordering::Relaxed);
        if dropped > 0 {
            line["dropped"] = dropped.into();
        }
        if self.lines.try_send(format!("{line}\n")).is_err() {
            self.dropped.fetch_add(dropped + 1, Ordering::Relaxed);
        }
    }
}
