//! gRPC calls to one member of an etcd cluster.

use std::error::Error;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::time::Duration;

use bytes::{Buf, Bytes, BytesMut};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::{HeaderMap, Request};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use percent_encoding::percent_decode;
use prost::Message;

use super::messages::Call;
use crate::http::connector::Connector;

/// A byte that says whether a message is compressed, and four for its length.
const PREFIX: usize = 5;

/// All its calls share one connection.
pub struct Member {
    url: String,
    client: Client<Connector, Full<Bytes>>,
}

/// Why a call has no reply.
#[derive(Clone, Debug)]
pub struct Failure {
    /// gRPC's status, if etcd gave one.
    code: Option<u8>,
    pub message: String,
}

pub struct Replies<T> {
    body: Incoming,
    unread: BytesMut,
    message: PhantomData<T>,
}

impl Member {
    pub fn new(url: &str, connector: &Connector) -> Self {
        let client =
            Client::builder(TokioExecutor::new()).http2_only(true).build(connector.clone());
        Self { url: url.to_owned(), client }
    }

    pub async fn ask<C: Call>(&self, call: &C, patience: Duration) -> Result<C::Reply, Failure> {
        let exchange = async {
            let mut replies = self.open(call).await?;
            let reply = replies.next().await?;
            // A stream that is dropped before its end is reset, and too many resets end a connection.
            while let Some(Ok(_)) = replies.body.frame().await {}
            Ok(reply)
        };
        let late = |_| Err(Failure::new(format_args!("no answer in {} s", patience.as_secs())));
        tokio::time::timeout(patience, exchange).await.unwrap_or_else(late)
    }

    pub async fn open<C: Call>(&self, call: &C) -> Result<Replies<C::Reply>, Failure> {
        let length = call.encoded_len();
        let mut body = Vec::with_capacity(PREFIX + length);
        body.push(0);
        body.extend(u32::try_from(length).unwrap_or(u32::MAX).to_be_bytes());
        call.encode(&mut body).map_err(Failure::new)?;
        let request = Request::post([&self.url, C::PATH].concat())
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            // A member that is cut off from the rest says so, and ends its watches.
            .header("hasleader", "true")
            .body(body.into())
            .map_err(Failure::new)?;
        let response = self.client.request(request).await.map_err(Failure::caused_by)?;
        if let Some(failure) = Failure::told_in(response.headers()) {
            return Err(failure);
        } else if !response.status().is_success() {
            return Err(Failure::new(format_args!("it answers {}", response.status())));
        }
        Ok(Replies { body: response.into_body(), unread: BytesMut::new(), message: PhantomData })
    }
}

impl<T: Message + Default> Replies<T> {
    pub async fn next(&mut self) -> Result<T, Failure> {
        loop {
            if let Some(message) = take_message(&mut self.unread) {
                return T::decode(message).map_err(Failure::new);
            }
            let ended = || Failure::new("the reply ended early");
            let frame = self.body.frame().await.ok_or_else(ended)?.map_err(Failure::caused_by)?;
            match frame.data_ref() {
                Some(data) => self.unread.extend_from_slice(data),
                None => {
                    return Err(frame
                        .trailers_ref()
                        .and_then(Failure::told_in)
                        .unwrap_or_else(ended));
                }
            }
        }
    }
}

fn take_message(unread: &mut BytesMut) -> Option<Bytes> {
    let length = unread.get(1..PREFIX)?.get_u32() as usize;
    (unread.len() - PREFIX >= length).then(|| {
        unread.advance(PREFIX);
        unread.split_to(length).freeze()
    })
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { code: None, message: message.to_string() }
    }

    /// hyper's own errors say little; the last of their causes says what happened.
    fn caused_by(error: impl Error) -> Self {
        let causes = std::iter::successors(error.source(), |&cause| cause.source());
        causes.last().map_or_else(|| Self::new(&error), Self::new)
    }

    fn told_in(headers: &HeaderMap) -> Option<Self> {
        let code =
            headers.get("grpc-status")?.to_str().ok()?.parse().ok().filter(|&code| code != 0)?;
        let message = headers.get("grpc-message").map_or(&[][..], |message| message.as_bytes());
        Some(Self { code: Some(code), message: percent_decode(message).decode_utf8_lossy().into() })
    }

    /// Whether the same call would fail again: for its arguments, its rights or a lack of room.
    pub fn is_lasting(&self) -> bool {
        matches!(self.code, Some(3 | 7 | 8 | 16)) && !self.message.ends_with("too many requests")
    }

    pub fn is_too_large(&self) -> bool {
        self.message.ends_with("request is too large") || self.message.contains("larger than max")
    }

    pub fn is_full(&self) -> bool {
        self.message.ends_with("database space exceeded")
    }

    pub fn is_compacted(&self) -> bool {
        self.message.ends_with("has been compacted")
    }

    pub fn is_in_the_future(&self) -> bool {
        self.message.ends_with("is a future revision")
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_the_same_however_their_bytes_arrive() {
        let stream = b"\0\0\0\0\x02ab\0\0\0\0\0\0\0\0\0\x01c";
        for size in 1..=stream.len() {
            let (mut unread, mut messages) = (BytesMut::new(), Vec::new());
            for chunk in stream.chunks(size) {
                unread.extend_from_slice(chunk);
                messages.extend(std::iter::from_fn(|| take_message(&mut unread)));
            }
            assert_eq!(messages, ["ab", "", "c"]);
        }
    }
}
