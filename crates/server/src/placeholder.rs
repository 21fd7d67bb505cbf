//! What stands where envtest expects etcd: a port that says it is healthy.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::runtime;

use crate::Error;
use crate::http::{media, reply};
use crate::server::ending;

/// Answers etcd's `/health` until the process is asked to end.
pub fn stand_in_for_etcd(address: SocketAddr) -> Result<(), Error> {
    let serve = async {
        let (listener, ending) = (TcpListener::bind(address).await?, ending()?);
        tokio::select! {
            () = ending => Ok(()),
            failure = accept(listener) => failure,
        }
    };
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.and_then(|runtime| runtime.block_on(serve));
    outcome.map_err(|cause| Error::failed("listen on", address, cause))
}

async fn accept(listener: TcpListener) -> io::Result<()> {
    let service = service_fn(|request: hyper::Request<_>| async move {
        Ok::<_, Infallible>(match request.uri().path() {
            "/health" => reply::bytes(200, media::JSON, r#"{"health":"true","reason":""}"#),
            _ => reply::bytes(404, "text/plain", "typekube's stand-in for etcd holds no data\n"),
        })
    });
    loop {
        let stream = TokioIo::new(listener.accept().await?.0);
        tokio::spawn(
            http1::Builder::new().timer(TokioTimer::new()).serve_connection(stream, service),
        );
    }
}
