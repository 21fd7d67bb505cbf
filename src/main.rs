//! The `typekube` command: arguments in, files and diagnostics out.

mod cli;
mod commands;
mod config;
mod interruption;
mod output;
mod progress;
mod report;
mod stand_ins;
mod threads;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    threads::start();
    cli::run()
}
