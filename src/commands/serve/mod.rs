//! `typekube serve`: a live API server for the kinds.

mod definitions;
mod etcd;
mod reload;

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::{io, thread};

use typekube_loader::normalize;
use typekube_server::{Foundation, Operation, Storage, make_private_folder};
use typekube_syntax::{Diagnostic, Severity};

use super::api::{self, Served};
use super::manifest::is_manifest;
use crate::cli::Outcome;
use crate::interruption::{self, Deferral};
use crate::output;
use crate::report::Report;
use crate::threads;
use crate::watch::Changes;

const FOLDER: &str = ".typekube";
const KUBECONFIG: &str = ".typekube/kubeconfig";
const DATA_DIR: &str = ".typekube/data";

/// Serve the kinds over the Kubernetes protocol, for kubectl and any other client
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  typekube serve --watch ./api/...\n  typekube serve --memory --crd config/crd/bases"
)]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// Serve the CustomResourceDefinitions in this file or folder too
    #[arg(long = "crd", value_name = "PATH")]
    crds: Vec<PathBuf>,

    /// Where to listen. Port 0 is that of the last run if it is free, or else any
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = address)]
    listen: SocketAddr,

    /// Where to write the administrator's kubeconfig
    #[arg(long, value_name = "FILE", default_value = KUBECONFIG)]
    kubeconfig_out: PathBuf,

    /// Where to keep the objects and the credentials
    #[arg(long, value_name = "DIR", default_value = DATA_DIR)]
    data_dir: PathBuf,

    /// Keep nothing on disk but the kubeconfig
    #[arg(long, conflicts_with = "data_dir")]
    memory: bool,

    #[command(flatten)]
    etcd: etcd::Args,

    /// Update the API whenever a Go file or a CRD is saved. The objects stay
    #[arg(long)]
    watch: bool,

    /// Print a line of JSON on standard error for each request
    #[arg(long)]
    log_requests: bool,

    /// Answer 429 while this many requests are being worked on. Open watches do not count
    #[arg(long, value_name = "COUNT", default_value_t = Operation::USUAL_IN_FLIGHT)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Operation::MOST_IN_FLIGHT)))]
    max_in_flight: u32,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        refuse_own_kubeconfig(&self.kubeconfig_out)?;
        let (data_dir, storage) = match self.etcd.cluster()? {
            Some(cluster) => (None, Storage::Etcd(cluster)),
            None if self.memory => (None, Storage::Memory),
            None => (Some(&*self.data_dir), Storage::Folder(&self.data_dir)),
        };
        let here = super::here()?;
        let is_inside = |path: &Path| normalize(&here.join(path)).starts_with(here.join(FOLDER));
        if data_dir.into_iter().chain([&*self.kubeconfig_out]).any(is_inside) {
            let (folder, _deferral) = (Path::new(FOLDER), Deferral::start());
            make_private_folder(folder).map_err(|cause| Diagnostic::io("make", folder, &cause))?;
        }
        let changes =
            self.watch.then(|| Changes::begin(None, &self.crds, is_manifest)).transpose()?;
        let (foundation, served) = thread::scope(|scope| {
            let laying = scope.spawn(|| {
                // Only a folder has drafts, and the wait for etcd can be long.
                let _deferral = data_dir.map(|_| Deferral::start());
                Foundation::lay(self.listen, storage)
            });
            let served = self.api.load_served(report);
            (laying.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), served)
        });
        let Served { catalog, release } = served?;
        let sources = definitions::find(&catalog, &self.crds)?;
        let operation = Operation {
            collects_garbage: collects_garbage(true)?,
            max_in_flight: self.max_in_flight,
            exempts_masters: false,
            logs_requests: self.log_requests,
        };
        let server =
            foundation.and_then(|laid| laid.serve(catalog, release, operation)).map_err(fatal)?;
        let curator = server.curator();
        definitions::give(sources, &curator, report);
        if report.has_errors() {
            return Ok(());
        }

        let path = &self.kubeconfig_out;
        write_private(path, &server.kubeconfig())
            .map_err(|cause| Diagnostic::io("write", path, &cause))?;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
        report.flush();
        let announce = |server: &typekube_server::Server| {
            interruption::leave_to_server();
            // A server whose output no one reads is still of use.
            let _ = writeln!(io::stdout(), "ready: {}", server.url());
            let _ = writeln!(
                io::stderr(),
                "try: kubectl --kubeconfig {} api-resources",
                shell_word(&path)
            );
            let _ = writeln!(io::stderr(), "explore: {}", server.explorer_link());
        };
        if let Some(changes) = changes {
            let pristine = report.afresh();
            let follow = move || reload::follow(&self, changes, &curator, &pristine);
            let started = thread::Builder::new().stack_size(threads::STACK_BYTES).spawn(follow);
            started.map_err(|cause| Diagnostic::io("watch", &here, &cause))?;
        }
        Ok(server.run(announce).map_err(fatal)?)
    }
}

/// What `TYPEKUBE_GC` says, if it is set.
pub fn collects_garbage(usually: bool) -> Result<bool, Diagnostic> {
    match std::env::var("TYPEKUBE_GC").unwrap_or_default().as_str() {
        "" => Ok(usually),
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        other => {
            Err(Diagnostic::usage(format!("TYPEKUBE_GC is `{other}`")).help("set it to 1 or 0"))
        }
    }
}

/// `HOST:PORT`, or `:PORT` for loopback.
pub fn address(text: &str) -> io::Result<SocketAddr> {
    let host = if text.starts_with(':') { "127.0.0.1" } else { "" };
    let addresses = format!("{host}{text}").to_socket_addrs()?;
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| io::ErrorKind::AddrNotAvailable.into())
}

/// It may hold the only copy of the keys to real clusters.
fn refuse_own_kubeconfig(path: &Path) -> Result<(), Diagnostic> {
    let own = std::env::home_dir().and_then(|home| home.join(".kube/config").canonicalize().ok());
    if own.is_some() && own == path.canonicalize().ok() {
        let message = format!("{} is your own kubeconfig, and would be replaced", path.display());
        return Err(Diagnostic::usage(message).help("name another file with --kubeconfig-out"));
    }
    Ok(())
}

/// A temporary file has mode 0600 from the start, and a reader never sees it half written.
fn write_private(path: &Path, text: &str) -> io::Result<()> {
    // A device or a pipe, such as `/dev/null`, must not be replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return std::fs::write(path, text);
    }
    let _deferral = Deferral::start();
    // A link that the user did not name is not followed: it may have come with a checkout.
    let is_named = path != Path::new(KUBECONFIG);
    let path = if is_named { output::behind_links(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.persist(path)?;
    Ok(())
}

pub fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

pub fn fatal(error: typekube_server::Error) -> Diagnostic {
    let diagnostic = Diagnostic::new(Severity::Fatal, "serve", error.message);
    error.help.into_iter().fold(diagnostic, Diagnostic::help)
}
