//! Connections: accepting them, and ending those that stall.

use std::convert::Infallible;
use std::future::Future;
use std::panic::AssertUnwindSafe;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper::{Method, Request};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use typekube_object::Status;

use super::State;
use super::reply::{self, Reply};
use super::tls::{HTTP_2, Tls};
use super::unread::{Pieces, Streams};
use crate::access::Certificate;
use crate::operation::Visit;

/// How long a client may take over a handshake, a request's head, its body, or reading a reply.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Each watch of a client is a stream, and client-go opens one connection for all of them.
const STREAMS: u32 = 1000;
/// Room for a long selector. kube-apiserver has the same.
const HEAD_BYTES: u32 = 1 << 20;

pub async fn accept(listener: TcpListener, tls: Tls, state: Arc<State>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(serve(stream, tls.clone(), Arc::clone(&state)))),
            // Out of descriptors, most likely. Some will be freed.
            Err(_) => sleep(Duration::from_millis(20)).await,
        }
    }
}

async fn serve(stream: TcpStream, tls: Tls, state: Arc<State>) {
    let _ = stream.set_nodelay(true);
    // The kernel drops a peer that takes no bytes for so long, such as a watcher that has hung.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(PATIENCE));
    let Ok(Ok((stream, certificate))) = timeout(PATIENCE, tls.accept(stream)).await else { return };

    let has_asked = AtomicBool::new(false);
    let answer = |request| {
        has_asked.store(true, Ordering::Relaxed);
        respond(Arc::clone(&state), certificate.clone(), request).map(Ok::<_, Infallible>)
    };
    if stream.get_ref().1.alpn_protocol() == Some(HTTP_2) {
        let service = service_fn(|request| answer(request).map_ok(|reply| reply.map(Pieces::of)));
        let connection = http2::Builder::new(Streams)
            .timer(TokioTimer::new())
            .keep_alive_interval(PATIENCE)
            .max_concurrent_streams(STREAMS)
            .max_header_list_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        drive(connection, http2::Connection::graceful_shutdown, &has_asked, &state).await;
    } else {
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(stream), service_fn(answer));
        drive(connection, http1::Connection::graceful_shutdown, &has_asked, &state).await;
    }
}

/// Runs a connection to its end. How it ended is the client's business.
async fn drive<C: Future>(
    connection: C,
    wind_down: impl FnOnce(Pin<&mut C>),
    has_asked: &AtomicBool,
    state: &State,
) {
    let (mut connection, mut stopping) = (pin!(connection), state.stopping.subscribe());
    let silent = async {
        sleep(PATIENCE).await;
        if has_asked.load(Ordering::Relaxed) {
            std::future::pending().await
        }
    };
    tokio::select! {
        _ = &mut connection => return,
        () = silent => return,
        _ = stopping.wait_for(|is_stopping| *is_stopping) => {}
    }
    wind_down(connection.as_mut());
    connection.await;
}

/// A panic fails its own request and no other.
async fn respond(state: Arc<State>, certificate: Certificate, request: Request<Incoming>) -> Reply {
    let only_reads = request.method() == Method::GET;
    let reply = Box::pin(async move {
        let visit = Visit::begin(&request);
        let answer = super::answer(Arc::clone(&state), certificate, request, &visit);
        let answer = AssertUnwindSafe(answer).catch_unwind().await;
        let answer =
            answer.unwrap_or_else(|_| Err(Status::internal("the request's handler panicked")));
        let reply = answer.unwrap_or_else(|status| reply::failure(&status));
        state.monitor.record(&visit, &state.registry.api(), reply.status().as_u16());
        reply
    });
    match only_reads {
        true => reply.await,
        // A write has a task of its own, so that a client that leaves cannot stop it halfway.
        false => tokio::spawn(reply)
            .await
            .unwrap_or_else(|cause| reply::failure(&Status::internal(cause))),
    }
}
