//! `--watch`: the served API follows the source.

use std::io::Write;

use typekube_server::Curator;

use super::{Args, definitions};
use crate::cli::Outcome;
use crate::report::Report;
use crate::watch::Changes;

/// Runs until the source can no longer be watched. The server goes on even then.
pub fn follow(args: &Args, mut changes: Changes, curator: &Curator, pristine: &Report) {
    loop {
        let (waited, mut report) = (changes.wait(), pristine.afresh());
        if let Err(cause) = waited {
            report.push(cause);
            return report.flush();
        }
        let outcome = reload(args, curator, &mut report);
        let verdict = match outcome {
            Ok(()) if report.has_errors() => "updated the API, but for the CRDs above",
            Ok(()) => "updated the API",
            Err(_) => "the last good API is still served",
        };
        report.extend(outcome.err().unwrap_or_default());
        report.flush();
        let _ = writeln!(std::io::stderr(), "{verdict}");
    }
}

fn reload(args: &Args, curator: &Curator, report: &mut Report) -> Outcome {
    let catalog = args.api.reload_served(report)?;
    let sources = definitions::find(&catalog, &args.crds)?;
    curator.replace(catalog, &sources.keys().map(String::as_str).collect::<Vec<_>>());
    definitions::give(sources, curator, report);
    Ok(())
}
