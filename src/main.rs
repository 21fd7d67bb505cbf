//! The `typekube` command: arguments in, files and diagnostics out.

mod cli;
mod commands;
mod output;
mod report;
mod stand_ins;

use std::process::ExitCode;

fn main() -> ExitCode {
    // This thread works too: a run is so short that handing over to the pool and back shows.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    cli::run()
}
