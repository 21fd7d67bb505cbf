//! Media types: what a body is, and what the reply is to be.

use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::HeaderMap;
use hyper::body::Incoming;
use hyper::header::{ACCEPT, CONTENT_TYPE};
use typekube_api::route::{Action, Route};
use typekube_object::{Details, Reason, Status};

use super::connection::PATIENCE;

pub const JSON: &str = "application/json";
pub const YAML: &str = "application/yaml";
pub const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";
const ENCODINGS: &[&str] = &[JSON, YAML, PROTOBUF];
const ANY: &str = "*/*";

const LARGEST_BODY: usize = 3 << 20;
/// How long the rest of a body that is too large is read, so that its sender gets to see the refusal.
const LINGER: Duration = Duration::from_secs(1);

/// How a reply is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Json,
    IndentedJson,
    Yaml,
}

/// What a reply shows of its objects. The other views are kinds of a version of `meta.k8s.io`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Whole,
    Table(&'static str),
    Metadata(&'static str),
    MetadataList(&'static str),
}

/// The media type of a request's body, and the first choice in `Accept` that can be met. Protobuf is
/// met with JSON: Kubernetes' clients pick their decoder by the reply's Content-Type.
pub fn negotiate(
    route: &Route,
    headers: &HeaderMap,
    has_body: bool,
) -> Result<(&'static str, Encoding, View), Status> {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap_or("?"));
    let (given, accept) = (essence(header(CONTENT_TYPE)), header(ACCEPT));
    let is_custom = route.resource.is_custom();
    if !is_custom {
        filter(route, given, accept)?;
    }
    let (encoding, view) = choose(accept, is_custom).ok_or_else(|| not_acceptable(ENCODINGS))?;
    Ok((content_type(route, given, has_body)?, encoding, view))
}

/// go-restful's part, which upstream's custom resources do not pass through.
fn filter(route: &Route, content_type: &str, accept: &str) -> Result<(), Status> {
    let refuse = |reason, message: &str| Err(Status::new(reason, message).with(Details::default()));
    if !route.consumes().iter().any(|known| [ANY, content_type].contains(known)) {
        return refuse(Reason::UnsupportedMediaType, "415: Unsupported Media Type");
    }
    let is_produced = |asked| matches!(asked, "" | ANY) || route.produces().contains(&asked);
    if !accept.split(',').map(essence).any(is_produced) {
        let offers = route.produces().join(", ");
        let message = format!("406: Not Acceptable\n\nAvailable representations: {offers}");
        return refuse(Reason::NotAcceptable, &message);
    }
    Ok(())
}

fn content_type(route: &Route, given: &str, has_body: bool) -> Result<&'static str, Status> {
    let consumed = match route.action {
        Action::Patch => route.consumes(),
        // kubectl leaves it out of some requests.
        _ if given.is_empty() => return Ok(JSON),
        Action::Delete | Action::DeleteCollection if has_body => ENCODINGS,
        Action::Post | Action::Put if given == PROTOBUF && route.resource.is_custom() => {
            route.consumes()
        }
        Action::Post | Action::Put => ENCODINGS,
        _ => return Ok(JSON),
    };
    consumed.iter().copied().find(|known| known.eq_ignore_ascii_case(given)).ok_or_else(|| {
        let message = format!(
            "the body of the request was in an unknown format - accepted media types include: {}",
            consumed.join(", ")
        );
        Status::new(Reason::UnsupportedMediaType, message)
    })
}

/// A media type without its parameters.
fn essence(media_type: &str) -> &str {
    media_type.split(';').next().unwrap_or_default().trim()
}

pub fn not_acceptable(offers: &[&str]) -> Status {
    let message = format!("only the following media types are accepted: {}", offers.join(", "));
    Status::new(Reason::NotAcceptable, message)
}

/// Reads a body, within bounds of size and time.
pub async fn read(mut body: Incoming) -> Result<Bytes, Status> {
    let whole = Limited::new(&mut body, LARGEST_BODY).collect();
    match tokio::time::timeout(PATIENCE, whole).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => {
            let discard = async { while let Some(Ok(_)) = body.frame().await {} };
            let _ = tokio::time::timeout(LINGER, discard).await;
            let message = format!("Request entity too large: limit is {LARGEST_BODY}");
            Err(Status::new(Reason::RequestEntityTooLarge, message))
        }
        Ok(Err(cause)) => Err(Status::bad_request(cause)),
        Err(_) => Err(Status::new(Reason::Timeout, "Timeout: the request's body did not arrive")),
    }
}

fn choose(accept: &str, is_custom: bool) -> Option<(Encoding, View)> {
    if accept.trim().is_empty() {
        return Some(Default::default());
    }
    let choices = accept.split(',').filter_map(|clause| {
        let mut parts = clause.split(';').map(str::trim);
        let media_type = parts.next()?;
        let parameter =
            |name| parts.clone().find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
        let view = view(parameter("as"), parameter("g"), parameter("v"))?;
        let encoding = match (media_type, view) {
            (JSON | "application/*" | ANY | "*", _) => Encoding::Json,
            (YAML, _) => Encoding::Yaml,
            (PROTOBUF, View::Metadata(_) | View::MetadataList(_)) => Encoding::Json,
            (PROTOBUF, View::Whole) if !is_custom => Encoding::Json,
            _ => return None,
        };
        let quality = parameter("q").map_or(1.0, |text| text.parse().unwrap_or(0.0));
        Some((quality, media_type.matches('*').count(), (encoding, view)))
    });
    let best = choices.min_by(|a, b| f32::total_cmp(&b.0, &a.0).then(a.1.cmp(&b.1)));
    best.map(|(_, _, choice)| choice)
}

fn view(kind: Option<&str>, group: Option<&str>, version: Option<&str>) -> Option<View> {
    if (kind, group, version) == (None, None, None) {
        return Some(View::Whole);
    }
    let version = ["v1", "v1beta1"].into_iter().find(|known| Some(*known) == version)?;
    match (kind?, group?) {
        ("Table", "meta.k8s.io") => Some(View::Table(version)),
        ("PartialObjectMetadata", "meta.k8s.io") => Some(View::Metadata(version)),
        ("PartialObjectMetadataList", "meta.k8s.io") => Some(View::MetadataList(version)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_choice_that_can_be_met_wins() {
        let table = "application/json;as=Table;v=v9;g=meta.k8s.io,application/json;as=Table;v=v1;g=meta.k8s.io";
        assert_eq!(choose(table, true), Some((Encoding::Json, View::Table("v1"))));
        for accept in ["application/json;q=0.5, application/yaml", "*/*, application/yaml"] {
            assert_eq!(choose(accept, true), Some((Encoding::Yaml, View::Whole)));
        }
        assert_eq!(choose(PROTOBUF, false), Some((Encoding::Json, View::Whole)));
        assert_eq!(choose(PROTOBUF, true), None);
        assert_eq!(choose("text/csv", false), None);
    }
}
