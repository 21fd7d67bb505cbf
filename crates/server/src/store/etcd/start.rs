//! The first contact with etcd, and the thread that follows it from then on.

use std::future::pending;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use hyper_util::client::legacy::connect::HttpConnector;
use rustls::{ClientConfig, RootCertStore};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep};

use super::follower::{self, Follower};
use super::layout::{CREDENTIALS, FORMAT, OWN_FORMAT, ROOT};
use super::load::{self, Snapshot};
use super::member::{Failure, Member};
use super::{Etcd, MAKE_ROOM, PATIENCE, PAUSE, Shared};
use crate::Error;
use crate::credentials::{Credentials, Identity, cryptography};
use crate::http::connector::{Connector, Trust};
use crate::store::{Cache, Store};

/// An etcd cluster, and how to reach it.
pub struct EtcdCluster {
    /// Those of its members, each `http://HOST:PORT` or `https://HOST:PORT`.
    pub urls: Vec<String>,
    /// In PEM. With none, the system's are trusted.
    pub authorities: String,
    /// What to show a member that asks for a certificate.
    pub identity: Option<Identity>,
    /// How long etcd is to keep its history. With `None`, someone else compacts it.
    pub compaction_interval: Option<Duration>,
}

pub fn open(cluster: EtcdCluster) -> Result<(Credentials, Store), Error> {
    let connector =
        cluster.connector().map_err(|cause| Error::failed("set up", "TLS for etcd", cause))?;
    let failed = |cause| Error::failed("start", "the client of etcd", cause);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let (first, credentials, Snapshot { head, records }) =
        runtime.block_on(join(&cluster, &connector))?;
    let cache = Arc::new(Cache::new(head.revision, records));
    let shared = Arc::new(Shared::new(Arc::clone(&cache)));

    let (follower, (stop, stopped)) =
        (Follower { shared: Arc::clone(&shared), head }, oneshot::channel());
    let work = async move {
        let shared = Arc::clone(&follower.shared);
        let compact = async {
            match cluster.compaction_interval {
                Some(interval) => follower::compact(&shared, interval).await,
                None => pending().await,
            }
        };
        tokio::select! {
            () = follower.run(cluster.urls.iter().cycle().skip(first), &connector) => {}
            () = compact => {}
            _ = stopped => {}
        }
    };
    thread::Builder::new()
        .name("etcd".into())
        .spawn(move || runtime.block_on(work))
        .map_err(failed)?;
    Ok((credentials, Store { cache, backend: Box::new(Etcd { shared, _stop: stop }) }))
}

/// Tries the members in turn, and gives the index of the one that answered.
async fn join(
    cluster: &EtcdCluster,
    connector: &Connector,
) -> Result<(usize, Credentials, Snapshot), Error> {
    let proposal = serde_json::json!(Credentials::generate()?).to_string();
    let deadline = Instant::now() + PATIENCE;
    loop {
        let mut failures = Vec::new();
        for (index, url) in cluster.urls.iter().enumerate() {
            match greet(&Member::new(url, connector), &proposal).await {
                Ok(found) => return found.map(|(credentials, all)| (index, credentials, all)),
                // The alarm is the whole cluster's.
                Err(failure) if failure.is_full() => {
                    return Err(Error::failed("use", "etcd", failure).help(MAKE_ROOM));
                }
                Err(failure) => failures.push(format!("{url}: {failure}")),
            }
        }
        if Instant::now() >= deadline {
            return Err(Error::failed("use", "etcd", failures.join("; ")).help(
                "check that etcd is up with a leader, and --etcd-cafile, --etcd-certfile and \
                 --etcd-keyfile if it uses TLS",
            ));
        }
        sleep(PAUSE).await;
    }
}

/// The inner error is about what etcd holds, so another member would say the same.
async fn greet(
    member: &Member,
    proposal: &str,
) -> Result<Result<(Credentials, Snapshot), Error>, Failure> {
    let format = load::agree_on(member, FORMAT, OWN_FORMAT).await?;
    if format != OWN_FORMAT {
        let found = format.escape_ascii();
        let message = format!(
            "etcd has format {found} under {ROOT}, and this typekube reads format {OWN_FORMAT}"
        );
        return Ok(Err(Error::new(message).help("use a newer typekube, or another etcd")));
    }
    let credentials = load::agree_on(member, CREDENTIALS, proposal).await?;
    let credentials = serde_json::from_slice(&credentials).map_err(|cause| {
        Error::failed("use", format_args!("{CREDENTIALS} in etcd"), cause)
            .help("delete the key to get new credentials; the objects are kept")
    });
    let snapshot = load::snapshot(member).await?;
    Ok(credentials.map(|credentials| (credentials, snapshot)))
}

impl EtcdCluster {
    fn connector(&self) -> Result<Connector, Box<dyn std::error::Error + Send + Sync>> {
        if self.urls.iter().any(|url| url.starts_with("https:")) {
            let (authorities, identity) = (self.authorities.as_bytes(), self.identity.as_ref());
            return Trust { authorities, identity, server_name: None }.connector();
        }
        // Plain HTTP must work on a system that has no authorities to read.
        let no_one = ClientConfig::builder_with_provider(cryptography().into())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(RootCertStore::empty())
            .with_no_client_auth();
        let mut tcp = HttpConnector::new();
        tcp.set_nodelay(true);
        Ok((tcp, no_one).into())
    }
}
