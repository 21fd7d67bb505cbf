//! A reply that seldom changes, so that a client may keep it.

use std::io::Write;
use std::sync::OnceLock;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use hyper::HeaderMap;
use hyper::header::{
    ACCEPT_ENCODING, CONTENT_ENCODING, ETAG, HeaderName, HeaderValue, IF_NONE_MATCH, VARY,
};
use ring::digest::{SHA256, digest};

use crate::http::reply::{self, Reply};

/// A body, and the hash that is its ETag.
pub struct Document {
    content_type: &'static str,
    body: Bytes,
    pub hash: String,
    gzipped: OnceLock<Option<Bytes>>,
}

impl Document {
    pub fn new(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        let body = Bytes::from(body.into().into_boxed_slice());
        let hash =
            digest(&SHA256, &body).as_ref().iter().map(|byte| format!("{byte:02X}")).collect();
        Self { content_type, body, hash, gzipped: OnceLock::new() }
    }

    /// The body, compressed if the request allows that, or 304 if the client has it.
    pub fn reply(&self, request: &HeaderMap) -> Reply {
        let etag = format!("\"{}\"", self.hash);
        let is_held = listed(request, IF_NONE_MATCH)
            .any(|held| held == "*" || held.trim_start_matches("W/") == etag);
        let mut reply = if is_held {
            reply::bytes(304, self.content_type, Bytes::new())
        } else if takes_gzip(request)
            && let Some(gzipped) = self.gzipped.get_or_init(|| gzip(&self.body))
        {
            let mut reply = reply::bytes(200, self.content_type, gzipped.clone());
            reply.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            reply
        } else {
            reply::bytes(200, self.content_type, self.body.clone())
        };
        reply.headers_mut().extend(HeaderValue::try_from(etag).map(|etag| (ETAG, etag)));
        reply.headers_mut().insert(VARY, HeaderValue::from_static("Accept, Accept-Encoding"));
        reply
    }
}

fn listed(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).map(str::trim)
}

fn takes_gzip(request: &HeaderMap) -> bool {
    listed(request, ACCEPT_ENCODING).any(|clause| {
        let (coding, weight) = clause.split_once(';').unwrap_or((clause, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|text| text.parse::<f32>().ok());
        coding.trim() == "gzip" && weight != Some(0.0)
    })
}

fn gzip(body: &[u8]) -> Option<Bytes> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(body).ok()?;
    Some(encoder.finish().ok()?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_gets_gzip_if_it_asks_and_nothing_that_it_has() {
        let document = Document::new("text/plain", "peas");
        let reply = |name, value: &str| {
            document.reply(&HeaderMap::from_iter([(name, value.parse().unwrap())]))
        };
        assert_eq!(reply(ACCEPT_ENCODING, "br, gzip;q=0.5").headers()[CONTENT_ENCODING], "gzip");
        assert!(!reply(ACCEPT_ENCODING, "gzip;q=0").headers().contains_key(CONTENT_ENCODING));
        let first = reply(IF_NONE_MATCH, "\"other\"");
        assert_eq!(first.status(), 200);
        assert_eq!(reply(IF_NONE_MATCH, first.headers()[ETAG].to_str().unwrap()).status(), 304);
    }
}
