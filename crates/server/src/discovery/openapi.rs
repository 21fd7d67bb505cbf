//! `/openapi`. Each document is made at its first request, and kept while it is true.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use hyper::header::{CACHE_CONTROL, HeaderValue, LOCATION};
use hyper::http::request::Parts;
use serde_json::{Value, json};
use typekube_api::{Catalog, GroupVersion, Release, openapi};
use typekube_object::Status;

use super::{Document, accepted, takes_json};
use crate::api::Api;
use crate::http::media::{self, JSON};
use crate::http::query::Query;
use crate::http::reply::{self, Reply};
use crate::http::router;

const V2_PROTOBUF: &str = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";
/// What clients ask for, though no media type may have an `@`.
const V2_PROTOBUF_ASKED: &str = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf";

pub enum Topic {
    V2,
    /// Where the v3 documents are.
    Index,
    V3(GroupVersion),
}

/// The documents of one catalog.
#[derive(Default)]
pub struct Published {
    v2: OnceLock<Document>,
    v2_protobuf: OnceLock<Document>,
    v3: BTreeMap<GroupVersion, Arc<OnceLock<Document>>>,
}

impl Published {
    /// Those of the catalog that comes after `old`. A version that is the same keeps its document.
    pub fn succeed(&self, old: &Catalog, new: &Catalog) -> Self {
        let slot = |version: &GroupVersion| {
            let addresses = |catalog: &Catalog| -> Vec<_> {
                catalog.resources_in(version).map(Arc::as_ptr).collect()
            };
            let kept = self.v3.get(version).filter(|_| addresses(old) == addresses(new));
            (version.clone(), kept.cloned().unwrap_or_default())
        };
        Self { v3: new.group_versions().map(slot).collect(), ..Self::default() }
    }
}

pub fn answer(api: &Api, release: Release, topic: &Topic, head: &Parts) -> Result<Reply, Status> {
    let Api { catalog, published, .. } = api;
    let is_protobuf =
        accepted(&head.headers).iter().find_map(|&(media_type, _)| match (media_type, topic) {
            (V2_PROTOBUF | V2_PROTOBUF_ASKED, Topic::V2) => Some(true),
            _ => takes_json(media_type).then_some(false),
        });
    let is_protobuf = is_protobuf.ok_or_else(|| media::not_acceptable(&[JSON]))?;
    let dated = |mut document: Value| {
        document["info"]["version"] = format!("1.{}", release.minor).into();
        document
    };
    let v2 = || dated(openapi::v2(catalog, &catalog.group_versions().collect::<Vec<_>>()));
    let v3 = |version| {
        let make = || Document::new(JSON, dated(openapi::v3(catalog, &[version])).to_string());
        published.v3.get(version).map(|slot| slot.get_or_init(make)).ok_or_else(router::not_found)
    };
    let document = match topic {
        Topic::V2 if is_protobuf => published
            .v2_protobuf
            .get_or_init(|| Document::new(V2_PROTOBUF, openapi::v2_protobuf(&v2()))),
        Topic::V2 => published.v2.get_or_init(|| Document::new(JSON, v2().to_string())),
        Topic::Index => {
            let mut paths = json!({});
            for version in catalog.group_versions() {
                let key = version.path().split_off(1);
                paths[key] = json!({ "serverRelativeURL": url(version, v3(version)?) });
            }
            &Document::new(JSON, json!({ "paths": paths }).to_string())
        }
        Topic::V3(version) => return by_hash(version, v3(version)?, head),
    };
    Ok(document.reply(&head.headers))
}

/// An address with the current hash never changes, and one with another leads to it.
fn by_hash(version: &GroupVersion, document: &Document, head: &Parts) -> Result<Reply, Status> {
    let (mut reply, name, value) = match Query::of(&head.uri).text("hash") {
        "" => return Ok(document.reply(&head.headers)),
        hash if hash == document.hash => {
            let forever = HeaderValue::from_static("public, immutable, max-age=31536000");
            (document.reply(&head.headers), CACHE_CONTROL, forever)
        }
        _ => (
            reply::bytes(301, JSON, ""),
            LOCATION,
            url(version, document).try_into().map_err(Status::internal)?,
        ),
    };
    reply.headers_mut().insert(name, value);
    Ok(reply)
}

fn url(version: &GroupVersion, document: &Document) -> String {
    format!("/openapi/v3{}?hash={}", version.path(), document.hash)
}
