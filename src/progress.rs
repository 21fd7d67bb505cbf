//! One line on a terminal that says what a slow run is doing. A quick run never draws it.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use typekube_loader::activity;

const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);
/// A line that wraps cannot be drawn over.
const WIDTH: usize = 72;

struct Line {
    task: &'static str,
    /// How many columns have been drawn on.
    drawn: usize,
    is_over: bool,
}

static LINE: Mutex<Line> = Mutex::new(Line { task: "working", drawn: 0, is_over: false });

pub fn start() {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        // Without the thread the run is only quieter.
        let _ = thread::Builder::new().spawn(draw);
    }
}

/// Names the task that now begins.
pub fn doing(task: &'static str) {
    line().task = task;
}

/// Erases the line for good. Call it before anything else is printed.
pub fn stop() {
    let mut line = line();
    line.is_over = true;
    if line.drawn > 0 {
        show(&format!("\r{:1$}\r", "", std::mem::take(&mut line.drawn)));
    }
}

fn draw() {
    let start = Instant::now();
    thread::sleep(PATIENCE);
    for spinner in ['-', '\\', '|', '/'].into_iter().cycle() {
        let mut line = line();
        if line.is_over {
            return;
        }
        let task = match activity::download() {
            Some(module) => format!("downloading {module}"),
            None => format!("{} (files read: {})", line.task, activity::files_read()),
        };
        let text = format!("{spinner} {}s {task}", start.elapsed().as_secs());
        line.drawn = line.drawn.max(text.chars().count()).min(WIDTH);
        show(&format!("\r{text:0$.0$}", line.drawn));
        drop(line);
        thread::sleep(FRAME);
    }
}

fn show(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}
