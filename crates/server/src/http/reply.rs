//! Making replies.

use std::collections::HashSet;
use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::Frame;
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderValue, RETRY_AFTER, WARNING};
use hyper::{Response, StatusCode};
use serde_json::Value;
use typekube_object::Status;

use super::media::{Encoding, JSON, YAML};
use crate::encoded::write_json;

pub type Reply = Response<UnsyncBoxBody<Bytes, Infallible>>;

/// The most bytes of warnings in a reply, and in one warning among many. Clients limit a head's size.
const WARNINGS_BYTES: usize = 4096;
const WARNING_CHARACTERS: usize = 256;

pub fn bytes(code: u16, content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    with_head(code, content_type, Full::new(body.into()).boxed_unsync())
}

pub fn text(body: &'static str) -> Reply {
    bytes(200, "text/plain; charset=utf-8", body)
}

/// A reply of JSON that is already written.
pub fn json(code: u16, mut body: Vec<u8>, encoding: Encoding) -> Reply {
    if encoding != Encoding::Json
        && let Ok(parsed) = crate::encoded::parse(&body)
    {
        return value(code, &parsed, encoding);
    }
    body.push(b'\n');
    bytes(code, JSON, body)
}

pub fn value(code: u16, value: &Value, encoding: Encoding) -> Reply {
    match encoding {
        Encoding::Json => {
            let mut body = Vec::new();
            write_json(&mut body, value);
            json(code, body, encoding)
        }
        Encoding::IndentedJson => bytes(code, JSON, format!("{value:#}")),
        Encoding::Yaml => {
            let mut body = String::new();
            typekube_yaml::write(&mut body, value);
            bytes(code, YAML, body)
        }
    }
}

pub fn failure(status: &Status) -> Reply {
    failure_as(status, Encoding::Json)
}

pub fn failure_as(status: &Status, encoding: Encoding) -> Reply {
    let mut reply = value(status.code, &status.to_value(), encoding);
    if let Some(seconds) = status.details.as_ref().and_then(|details| details.retry_after_seconds) {
        reply.headers_mut().insert(RETRY_AFTER, seconds.into());
    }
    reply
}

/// JSON that is sent as it comes, and only as fast as the client takes it.
pub fn stream(chunks: impl Stream<Item = Vec<u8>> + Send + 'static) -> Reply {
    let frames = chunks.map(|chunk| Ok(Frame::data(chunk.into())));
    with_head(200, JSON, StreamBody::new(frames).boxed_unsync())
}

pub fn warn(reply: &mut Reply, warnings: &[String]) {
    let is_crowded = warnings.iter().map(String::len).sum::<usize>() > WARNINGS_BYTES;
    let longest = if is_crowded { WARNING_CHARACTERS } else { usize::MAX };
    let mut sent = 0;
    let mut seen = HashSet::new();
    for warning in warnings.iter().filter(|warning| !warning.is_empty() && seen.insert(*warning)) {
        let warning: String = warning.chars().take(longest).collect();
        let quoted = warning.replace('\\', r"\\").replace('"', "\\\"");
        if let Ok(value) = HeaderValue::from_bytes(format!("299 - \"{quoted}\"").as_bytes()) {
            reply.headers_mut().append(WARNING, value);
        }
        sent += warning.len();
        if sent >= WARNINGS_BYTES {
            break;
        }
    }
}

fn with_head(
    code: u16,
    content_type: &'static str,
    body: UnsyncBoxBody<Bytes, Infallible>,
) -> Reply {
    let mut reply = Response::new(body);
    *reply.status_mut() = StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    reply.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache, private"));
    reply
}
