//! What the server says about itself: its version, its resources and their OpenAPI documents.

mod document;
mod groups;
mod openapi;
mod resources;

use std::collections::BTreeSet;
use std::sync::Arc;

use hyper::header::{ACCEPT, HeaderValue, VARY};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method};
use serde_json::{Value, json};
use typekube_api::{Catalog, GroupVersion, Release};
use typekube_object::Status;

pub use document::Document;
pub use openapi::Published;

use crate::api::Api;
use crate::http::State;
use crate::http::media::{self, Encoding, JSON, PROTOBUF, YAML};
use crate::http::reply::{self, Reply};
use crate::http::router;

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

/// What a path asks about.
pub enum Topic {
    Paths,
    Release,
    /// `/api`
    Core,
    /// `/apis`
    Groups,
    Group(String),
    Version(GroupVersion),
    OpenApi(openapi::Topic),
}

impl Topic {
    pub fn of(path: &str) -> Option<Self> {
        let segments: Vec<&str> = path.trim_matches('/').splitn(6, '/').collect();
        Some(match segments[..] {
            [""] => Self::Paths,
            ["version"] => Self::Release,
            ["api"] => Self::Core,
            ["apis"] => Self::Groups,
            ["apis", group] => Self::Group(group.to_owned()),
            ["openapi", "v2"] => Self::OpenApi(openapi::Topic::V2),
            ["openapi", "v3"] => Self::OpenApi(openapi::Topic::Index),
            ["openapi", "v3", ref rest @ ..] => {
                Self::OpenApi(openapi::Topic::V3(version_at(rest)?))
            }
            _ => Self::Version(version_at(&segments)?),
        })
    }
}

pub async fn answer(
    state: &State,
    api: Arc<Api>,
    topic: Topic,
    head: Parts,
) -> Result<Reply, Status> {
    let catalog = &api.catalog;
    let is_served = match &topic {
        Topic::Group(name) => catalog.group_versions().any(|version| version.group == *name),
        Topic::Version(version) | Topic::OpenApi(openapi::Topic::V3(version)) => {
            catalog.resources_in(version).next().is_some()
        }
        _ => true,
    };
    if !is_served {
        return Err(router::not_found());
    } else if head.method != Method::GET && head.method != Method::HEAD {
        return Err(router::method_not_allowed());
    }
    let is_index = matches!(topic, Topic::Core | Topic::Groups);
    let body = match topic {
        Topic::OpenApi(topic) => {
            // A first request makes megabytes of JSON.
            let release = state.release;
            let making =
                tokio::task::spawn_blocking(move || openapi::answer(&api, release, &topic, &head));
            return making.await.map_err(Status::internal)?;
        }
        _ if is_index && wants_aggregated(&head.headers) => {
            let body = groups::aggregated(catalog, matches!(topic, Topic::Core));
            return Ok(Document::new(AGGREGATED, body.to_string()).reply(&head.headers));
        }
        Topic::Paths => paths(catalog),
        Topic::Release => version(state.release),
        Topic::Core => groups::core(catalog, state.address),
        Topic::Groups => groups::list(catalog),
        Topic::Group(name) => groups::one(catalog, &name),
        Topic::Version(version) => resources::list(catalog, &version),
    };
    let mut reply = reply::value(200, &body, encoding(&head.headers)?);
    reply.headers_mut().insert(VARY, HeaderValue::from_static("Accept"));
    Ok(reply)
}

fn version_at(segments: &[&str]) -> Option<GroupVersion> {
    match *segments {
        ["api", version] => Some(GroupVersion::new("", version)),
        ["apis", group, version] if !group.is_empty() => Some(GroupVersion::new(group, version)),
        _ => None,
    }
}

/// The clauses of `Accept`, the most wanted first, each as its media type and its parameters.
fn accepted(headers: &HeaderMap) -> Vec<(&str, Vec<&str>)> {
    let accept = headers.get(ACCEPT).map_or("", |value| value.to_str().unwrap_or("?"));
    let clauses = if accept.trim().is_empty() { "*/*" } else { accept }.split(',');
    let clause = |text| {
        let mut parts = str::split(text, ';').map(str::trim);
        (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>())
    };
    let quality = |parameters: &[&str]| {
        let given = parameters.iter().find_map(|part| part.strip_prefix("q="));
        given.map_or(1.0, |text| text.parse().unwrap_or(0.0))
    };
    let mut clauses: Vec<_> = clauses.map(clause).collect();
    clauses.sort_by(|(_, a), (_, b)| f32::total_cmp(&quality(b), &quality(a)));
    clauses
}

fn takes_json(media_type: &str) -> bool {
    matches!(media_type, JSON | "application/*" | "*/*" | "*")
}

fn wants_aggregated(headers: &HeaderMap) -> bool {
    accepted(headers).iter().any(|(_, parameters)| {
        AGGREGATED.split(';').skip(1).all(|wanted| parameters.contains(&wanted))
    })
}

/// As for objects, protobuf is met with JSON.
fn encoding(headers: &HeaderMap) -> Result<Encoding, Status> {
    let encoding =
        accepted(headers).into_iter().find_map(|(media_type, parameters)| match media_type {
            _ if parameters.iter().any(|part| part.starts_with("as=")) => None,
            YAML => Some(Encoding::Yaml),
            _ => (takes_json(media_type) || media_type == PROTOBUF).then_some(Encoding::Json),
        });
    encoding.ok_or_else(|| media::not_acceptable(&[JSON, YAML, PROTOBUF]))
}

fn paths(catalog: &Catalog) -> Value {
    let fixed = [
        "/api",
        "/apis",
        "/healthz",
        "/livez",
        "/openapi/v2",
        "/openapi/v3",
        "/readyz",
        "/version",
    ];
    let mut paths = BTreeSet::from(fixed.map(str::to_owned));
    for path in catalog.group_versions().map(GroupVersion::path) {
        paths.extend(path.rsplit_once('/').map(|(group, _)| group.to_owned()));
        paths.insert(path);
    }
    json!({ "paths": paths })
}

fn version(release: Release) -> Value {
    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    json!({
        "major": "1",
        "minor": release.minor.to_string(),
        "emulationMajor": "1",
        "emulationMinor": release.minor.to_string(),
        "minCompatibilityMajor": "1",
        "minCompatibilityMinor": release.minor.saturating_sub(1).to_string(),
        "gitVersion": release.to_string(),
        "gitCommit": "",
        "gitTreeState": "",
        "buildDate": "",
        "goVersion": "",
        "compiler": concat!("typekube ", env!("CARGO_PKG_VERSION")),
        "platform": format!("{}/{architecture}", std::env::consts::OS.replace("macos", "darwin")),
    })
}
