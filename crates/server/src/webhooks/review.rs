//! The AdmissionReview: what a webhook is sent, and what its answer means.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use typekube_object::Status;
use typekube_object::field::Quoted;
use typekube_object::patch::{self, Patch};

use super::configuration::Webhook;
use super::matching::Invocation;
use super::{Attempt, Operation, endpoint};
use crate::api::Served;
use crate::mirror::or_empty;
use crate::registry::{metadata, namespaces};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    allowed: bool,
    status: Option<serde_json::Map<String, Value>>,
    #[serde(deserialize_with = "or_empty")]
    patch: String,
    patch_type: Option<String>,
    #[serde(deserialize_with = "or_empty")]
    warnings: Vec<String>,
}

impl Attempt<'_> {
    /// All of a review but its objects.
    pub(super) fn review(&self, webhook: &Webhook, version: &Served, object: &Value) -> Value {
        let kind = |version| {
            let gvk = self.kind_in(version).map(|kind| (&kind.gvk.group_version, &kind.gvk.kind));
            gvk.map(
                |(own, kind)| json!({ "group": own.group, "version": own.version, "kind": kind }),
            )
        };
        let resource = |version: &Served| {
            let (own, plural) = (version.resource().group_version(), &version.resource().plural);
            json!({ "group": own.group, "version": own.version, "resource": plural })
        };
        let mut options = self.options.clone();
        options["apiVersion"] = "meta.k8s.io/v1".into();
        options["kind"] = Value::from(match self.operation {
            Operation::Create => "CreateOptions",
            Operation::Update => "UpdateOptions",
            Operation::Delete => "DeleteOptions",
        });
        let mut request = json!({
            "uid": uuid::Uuid::new_v4().to_string(),
            "kind": kind(version),
            "resource": resource(version),
            "requestKind": kind(self.served),
            "requestResource": resource(self.served),
            "operation": self.operation.name(),
            "userInfo": self.user,
            "dryRun": !options["dryRun"].is_null(),
            "options": options,
        });
        let name = if self.name.is_empty() { metadata(object, "name") } else { self.name };
        let is_namespace = &*self.served.collection == namespaces::COLLECTION;
        let namespace = if is_namespace { name } else { self.namespace };
        let below = self.subresource;
        for (key, text) in [
            ("name", name),
            ("namespace", namespace),
            ("subResource", below),
            ("requestSubResource", below),
        ] {
            if !text.is_empty() {
                request[key] = text.into();
            }
        }
        let version = endpoint::review_version(&webhook.admission_review_versions);
        json!({ "apiVersion": format!("admission.k8s.io/{version}"), "kind": "AdmissionReview", "request": request })
    }
}

impl Invocation<'_> {
    /// The webhook's patch, if it has one. A call that fails follows the failure policy.
    pub async fn call(
        &self,
        may_patch: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Patch>, Status> {
        let name = Quoted(&self.webhook.name);
        let outcome = match self.ask(may_patch).await {
            Ok(mut response) => {
                warnings.append(&mut response.warnings);
                if !response.allowed {
                    return Err(denial(name, response.status.unwrap_or_default().into()));
                }
                response.patch()
            }
            Err(why) => Err(why),
        };
        match outcome {
            Err(_) if self.webhook.ignores_failure() => Ok(None),
            outcome => outcome.map_err(|why| {
                Status::internal(format_args!("failed calling webhook {name}: {why}"))
            }),
        }
    }

    async fn ask(&self, may_patch: bool) -> Result<Response, String> {
        let Webhook { endpoint, timeout_seconds, .. } = self.webhook;
        let reply = endpoint.post(&self.review, *timeout_seconds, self.attempt.cache).await;
        let reply = reply.map_err(|why| format!("failed to call webhook: {why}"))?;
        self.read(reply, may_patch)
            .map_err(|why| format!("received invalid webhook response: {why}"))
    }

    fn read(&self, reply: Value, may_patch: bool) -> Result<Response, String> {
        let response = endpoint::response(&self.review, reply)?;
        let response = Response::deserialize(response).map_err(|cause| cause.to_string())?;
        // The beta has one type of patch, and overlooks one from a validating webhook.
        if self.review["apiVersion"] != "admission.k8s.io/v1" {
            let patch = if may_patch { response.patch } else { String::new() };
            return Ok(Response { patch, patch_type: None, ..response });
        }
        Err(String::from(
            match (may_patch, !response.patch.is_empty(), response.patch_type.is_some()) {
                (_, false, false) | (true, true, true) => return Ok(response),
                (true, true, false) => "webhook returned response.patch but not response.patchType",
                (true, false, true) => "webhook returned response.patchType but not response.patch",
                (false, true, _) => "validating webhook may not return response.patch",
                (false, false, true) => "validating webhook may not return response.patchType",
            },
        ))
    }
}

impl Response {
    fn patch(&self) -> Result<Option<Patch>, String> {
        let undecodable =
            |why: String| format!("received undecodable patch in webhook response: {why}");
        let text =
            BASE64_STANDARD.decode(&self.patch).map_err(|why| undecodable(why.to_string()))?;
        if matches!(text.trim_ascii(), b"" | b"[]" | b"null") {
            return Ok(None);
        } else if let Some(other) = self.patch_type.as_ref().filter(|ty| *ty != "JSONPatch") {
            return Err(format!("unsupported patch type {}", Quoted(other)));
        }
        Patch::parse(patch::Type::Json, &text).map(Some).map_err(|why| undecodable(why.to_string()))
    }
}

/// The webhook's own Status, with its name before the message.
fn denial(name: Quoted, status: Value) -> Status {
    let mut said = ["message", "reason"].into_iter().filter_map(|key| status[key].as_str());
    let message = match said.find(|text| !text.is_empty()) {
        Some(text) => format!("admission webhook {name} denied the request: {text}"),
        None => format!("admission webhook {name} denied the request without explanation"),
    };
    let code = status["code"].as_u64().and_then(|code| u16::try_from(code).ok());
    Status::relayed(code.filter(|code| (400..1000).contains(code)).unwrap_or(400), message, &status)
}
