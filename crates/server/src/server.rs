//! Starting and stopping.

use std::future::Future;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::sync::watch;
use typekube_api::{Catalog, Release};

use crate::access::{Authenticator, Issuer, Mode, SigningKey, User};
use crate::credentials::Credentials;
use crate::data_dir::DataDir;
use crate::http::{self, State, Tls};
use crate::operation::Monitor;
use crate::registry::Registry;
use crate::store::{EtcdCluster, Store};
use crate::{Curator, Error, Operation, Security, collector, explorer};

/// Objects are walked by recursion. This is address space only, until a deep one arrives.
const STACK_BYTES: usize = 64 << 20;

/// Of the tokens of service accounts, as most clusters have it.
const ISSUER: &str = "https://kubernetes.default.svc";

/// How long the requests under way get to finish when the server stops.
const PARTING: Duration = Duration::from_millis(250);

/// Where a server keeps its objects and its credentials.
pub enum Storage<'a> {
    /// Nowhere: each run starts empty.
    Memory,
    /// In a folder of its own.
    Folder(&'a Path),
    /// In an etcd cluster, which other servers may share.
    Etcd(EtcdCluster),
}

/// The part of a server that needs no catalog. It mostly waits for the disk, so it can be laid while
/// the catalog is derived.
pub struct Foundation {
    store: Store,
    credentials: Credentials,
    tls: Tls,
    authenticator: Authenticator,
    mode: Mode,
    listener: TcpListener,
    address: SocketAddr,
    data_dir: Option<DataDir>,
}

/// A server whose port is open. Connections wait there until [`Self::run`].
pub struct Server {
    runtime: Runtime,
    state: Arc<State>,
    credentials: Credentials,
    tls: Tls,
    listener: tokio::net::TcpListener,
    url: String,
    operation: Operation,
    _data_dir: Option<DataDir>,
}

impl Foundation {
    /// Opens the port, and the storage. Port 0 is that of a folder's last run
    /// if it is free, so that the last kubeconfig still works, and otherwise any.
    pub fn lay(address: SocketAddr, storage: Storage) -> Result<Self, Error> {
        let data_dir = match storage {
            Storage::Folder(path) => Some(DataDir::open(path)?),
            Storage::Memory | Storage::Etcd(_) => None,
        };
        let last_port =
            data_dir.as_ref().and_then(DataDir::last_port).filter(|_| address.port() == 0);
        let again = last_port.and_then(|port| TcpListener::bind((address.ip(), port)).ok());
        let refused = |cause| {
            Error::failed("listen on", address, cause)
                .help("give an address of this machine, with a port that is free")
        };
        let listener = again.map_or_else(|| TcpListener::bind(address), Ok).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let (credentials, store) = match (&data_dir, storage) {
            (Some(folder), _) => {
                folder.remember_port(address.port());
                (folder.credentials()?, Store::embedded(&folder.store_file())?)
            }
            (None, Storage::Etcd(cluster)) => Store::in_etcd(cluster)?,
            (None, _) => (Credentials::generate()?, Store::in_memory()),
        };
        let tls = Tls::new(&credentials.server(address.ip())?, &credentials.authority.certificate)?;
        let authenticator = Authenticator {
            tokens: vec![(credentials.token.clone(), User::administrator().into())],
            issuer: issuer(&credentials.authority.key, None, Vec::new())?,
            allows_anonymous: true,
        };
        let mode = Mode::Rbac;
        Ok(Self { store, credentials, tls, authenticator, mode, listener, address, data_dir })
    }

    /// Goes by the given credentials and rules. Its own administrator is then no longer known.
    pub fn secure(self, given: Security) -> Result<Self, Error> {
        // Its own authority signs nothing that leaves the process, so that trusts no one.
        let own = &self.credentials.authority;
        let authorities = given.client_authorities.as_ref().unwrap_or(&own.certificate);
        let key = given.signing_key.as_ref().unwrap_or(&own.key);
        let tokens = given.tokens.into_iter().map(|(token, user)| (token, user.known().into()));
        let authenticator = Authenticator {
            tokens: tokens.collect(),
            issuer: issuer(key, given.issuer, given.audiences)?,
            allows_anonymous: given.allows_anonymous,
        };
        let tls = Tls::new(&given.serving, authorities)?;
        Ok(Self { tls, authenticator, mode: given.mode, ..self })
    }

    /// The server of a catalog, and of the CRDs in the store.
    pub fn serve(
        self,
        catalog: Catalog,
        release: Release,
        operation: Operation,
    ) -> Result<Server, Error> {
        let Self { store, credentials, tls, authenticator, mode, listener, mut address, data_dir } =
            self;
        let failed = |cause| Error::failed("start", "the server", cause);
        let mut runtime = runtime::Builder::new_multi_thread();
        let runtime =
            runtime.thread_stack_size(STACK_BYTES).enable_all().build().map_err(failed)?;
        let listener = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            tokio::net::TcpListener::from_std(listener)
        });
        let listener = listener.map_err(failed)?;

        let registry = Registry::new(store, catalog, mode);
        registry.presume_own_service(address.port());
        let prepared = runtime.block_on(registry.create_standard_namespaces());
        let prepared = prepared.and_then(|()| registry.serve_stored_definitions());
        prepared.map_err(|cause| Error::failed("prepare", "the store", cause))?;

        if address.ip().is_unspecified() {
            address.set_ip(match address {
                SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        let (stopping, monitor) = (watch::Sender::new(false), Monitor::new(operation));
        let state =
            Arc::new(State { registry, release, address, authenticator, monitor, stopping });
        let url = format!("https://{address}");
        Ok(Server {
            runtime,
            state,
            credentials,
            tls,
            listener,
            url,
            operation,
            _data_dir: data_dir,
        })
    }
}

impl Server {
    /// What changes its kinds.
    pub fn curator(&self) -> Curator {
        Curator(Arc::clone(&self.state))
    }

    /// Where clients reach it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The administrator's bearer token.
    pub fn token(&self) -> &str {
        &self.credentials.token
    }

    /// The explorer's address, with the administrator's token in its fragment.
    pub fn explorer_link(&self) -> String {
        format!("{}{}/#token={}", self.url, explorer::PATH, self.token())
    }

    /// The administrator's settings for kubectl, secrets included.
    pub fn kubeconfig(&self) -> String {
        self.credentials.kubeconfig(&self.url)
    }

    /// Calls `ready`, and serves until the process is asked to end.
    pub fn run(self, ready: impl FnOnce(&Self)) -> Result<(), Error> {
        let ending = self.runtime.block_on(async { ending() });
        let ending = ending.map_err(|cause| Error::failed("listen for", "signals", cause))?;
        ready(&self);
        let Self { runtime, state, tls, listener, operation, .. } = self;
        runtime.block_on(async {
            let accepting = tokio::spawn(http::accept(listener, tls, Arc::clone(&state)));
            let follower = Arc::clone(&state);
            tokio::spawn(async move {
                tokio::join!(
                    follower.registry.follow_others(),
                    follower.registry.resume_deletions()
                )
            });
            if operation.collects_garbage {
                tokio::spawn(collector::run(Arc::clone(&state)));
            }
            ending.await;
            accepting.abort();
            state.stopping.send_replace(true);
            // Each connection holds a receiver.
            let _ = tokio::time::timeout(PARTING, state.stopping.closed()).await;
        });
        state.registry.store.backend.close();
        runtime.shutdown_background();
        Ok(())
    }
}

fn issuer(key: &str, name: Option<String>, audiences: Vec<String>) -> Result<Issuer, Error> {
    let key = SigningKey::from_pem(key).ok_or_else(|| {
        Error::new("cannot sign the tokens of service accounts with this key".into())
            .help("give a private key in PEM: RSA of 2,048 to 4,096 bits, P-256 or P-384")
    })?;
    let name = name.unwrap_or_else(|| ISSUER.to_owned());
    let audiences = if audiences.is_empty() { vec![name.clone()] } else { audiences };
    Ok(Issuer { name, audiences, key })
}

#[cfg(unix)]
pub fn ending() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // Caught, a file that reaches its size limit fails the write and not the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn ending() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
