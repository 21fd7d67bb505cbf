//! `etcd`: envtest waits for one to be healthy, and never speaks its protocol.

use typekube_syntax::Diagnostic;

use super::flags::Flags;
use crate::cli::Outcome;
use crate::commands::serve::{address, fatal};
use crate::report::Report;

/// These make no difference to what holds no data and has no peers.
const MOOT: [&str; 7] = [
    "advertise-client-urls",
    "data-dir",
    "initial-advertise-peer-urls",
    "initial-cluster",
    "listen-peer-urls",
    "name",
    "unsafe-no-fsync",
];

/// Stand in for envtest's etcd. It holds no data, and answers only GET /health
#[derive(clap::Args)]
#[command(after_help = "\
Flags:
  --listen-client-urls=http://HOST:PORT  Where to answer [default: http://localhost:2379]

The kube-apiserver stand-in keeps its objects in its own memory. A real kube-apiserver cannot use this.

Example:
  typekube etcd --listen-client-urls=http://127.0.0.1:2379")]
pub struct Args {
    /// etcd's flags
    #[arg(value_name = "FLAG", trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        let mut flags = Flags::parse(self.flags)?;
        let url =
            flags.text("listen-client-urls").unwrap_or_else(|| "http://localhost:2379".into());
        let host = url.strip_prefix("http://").map(|host| host.trim_end_matches('/'));
        let address = host.and_then(|host| address(host).ok()).ok_or_else(|| {
            Diagnostic::usage(format!("cannot listen on `{url}`"))
                .help("give one URL, as http://HOST:PORT")
        })?;
        MOOT.iter().for_each(|name| flags.accept(name, |_| true));
        report.extend(flags.warnings("etcd"));
        if !report.has_errors() {
            report.flush();
            typekube_server::stand_in_for_etcd(address).map_err(fatal)?;
        }
        Ok(())
    }
}
