//! From one marker's arguments to its webhook.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use typekube_model::markers::Marker;
use typekube_syntax::Diagnostic;

use super::patch;
use super::types::{ClientConfig, Rule, Service, Webhook};

/// An argument that is empty or zero counts as not given.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    name: String,
    mutating: bool,
    groups: Vec<String>,
    versions: Vec<String>,
    resources: Vec<String>,
    verbs: Vec<String>,
    path: String,
    url: String,
    service_name: String,
    service_namespace: String,
    service_port: Option<i32>,
    failure_policy: String,
    match_policy: String,
    reinvocation_policy: String,
    side_effects: String,
    timeout_seconds: i32,
    admission_review_versions: Vec<String>,
    webhook_versions: Vec<String>,
    patch: String,
}

pub fn webhook(marker: &Marker) -> Result<Webhook, Diagnostic> {
    let mut arguments: Arguments = marker.parse()?;
    let (patch, is_mutating) = (std::mem::take(&mut arguments.patch), arguments.mutating);
    let mut webhook = arguments.into_webhook().map_err(|cause| marker.error(cause))?;
    if !patch.is_empty() {
        webhook = patched(&webhook, &patch, is_mutating)
            .map_err(|cause| marker.error(format!("`patch` does not apply: {cause}")))?;
    }
    match fault(&webhook) {
        Some(fault) => Err(marker.error(fault)),
        None => Ok(webhook),
    }
}

impl Arguments {
    fn into_webhook(self) -> Result<Webhook, String> {
        if let Some(version) = self.webhook_versions.iter().find(|version| *version != "v1") {
            return Err(format!("`webhookVersions` can only be `v1`, not `{version}`"));
        }
        let match_policy = spelt(&self.match_policy, &["Exact", "Equivalent"]);
        if match_policy.is_none() && !self.match_policy.is_empty() {
            return Err("`matchPolicy` must be `Exact` or `Equivalent`".into());
        }
        let client_config = self.client_config()?;
        let operation =
            |verb: String| spelt(&verb, &["CREATE", "UPDATE", "DELETE", "CONNECT"]).unwrap_or(verb);
        let group = |group: String| if group == "core" { String::new() } else { group };
        Ok(Webhook {
            name: self.name,
            client_config,
            rules: vec![Rule {
                operations: self.verbs.into_iter().map(operation).collect(),
                api_groups: self.groups.into_iter().map(group).collect(),
                api_versions: self.versions,
                resources: self.resources,
                scope: None,
            }],
            failure_policy: spelt(&self.failure_policy, &["Fail", "Ignore"])
                .or(Some(self.failure_policy)),
            match_policy,
            reinvocation_policy: spelt(&self.reinvocation_policy, &["Never", "IfNeeded"])
                .filter(|_| self.mutating),
            side_effects: spelt(&self.side_effects, &["None", "NoneOnDryRun"]),
            timeout_seconds: Some(self.timeout_seconds).filter(|&seconds| seconds != 0),
            admission_review_versions: self.admission_review_versions,
            ..Webhook::default()
        })
    }

    fn client_config(&self) -> Result<ClientConfig, String> {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let service = given(&self.path).map(|path| Service {
            name: given(&self.service_name).unwrap_or("webhook-service".into()),
            namespace: given(&self.service_namespace).unwrap_or("system".into()),
            path: Some(path),
            port: self.service_port,
        });
        let url = given(&self.url);
        if service.is_some() == url.is_some() {
            return Err("a webhook needs `path` or `url`, and not both".into());
        }
        Ok(ClientConfig { url, service, ..ClientConfig::default() })
    }
}

/// The one of `words` that `text` is, case aside.
fn spelt(text: &str, words: &[&str]) -> Option<String> {
    words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|&word| word.to_owned())
}

fn patched(webhook: &Webhook, patch: &str, is_mutating: bool) -> Result<Webhook, String> {
    let patch: Map<String, Value> =
        serde_json::from_str(patch).map_err(|cause| format!("it is no JSON object ({cause})"))?;
    if !is_mutating && patch.contains_key("reinvocationPolicy") {
        return Err("a validating webhook has no `reinvocationPolicy`".into());
    }
    // A misspelt field would leave no trace in the result if the patch deletes it.
    if let Some(unknown) = patch.keys().find_map(|key| unknown_field(key)) {
        return Err(unknown);
    }
    let mut value = json!(webhook);
    if let Value::Object(fields) = &mut value {
        patch::apply(fields, patch)?;
    }
    Webhook::deserialize(value).map_err(|cause| cause.to_string())
}

/// The complaint about a key of a patch, if it is no field and no directive about a field.
fn unknown_field(key: &str) -> Option<String> {
    let key = if key.starts_with('$') { key.split_once('/')?.1 } else { key };
    let cause = Webhook::deserialize(json!({ key: null })).err()?.to_string();
    cause.starts_with("unknown field").then_some(cause)
}

/// What an API server would refuse.
fn fault(webhook: &Webhook) -> Option<&'static str> {
    if matches!(webhook.side_effects.as_deref(), None | Some("Some" | "Unknown")) {
        Some("`sideEffects` must be `None` or `NoneOnDryRun`")
    } else if webhook.timeout_seconds.is_some_and(|seconds| !(1..=30).contains(&seconds)) {
        Some("`timeoutSeconds` must be from 1 to 30")
    } else if webhook.admission_review_versions.is_empty() {
        Some("`admissionReviewVersions` must list a version")
    } else {
        None
    }
}
