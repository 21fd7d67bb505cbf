//! controller-gen's `webhook` generator: admission configurations from `+kubebuilder:webhook` markers.

mod marker;
mod patch;
mod types;

use serde_json::{Value, json};
use typekube_model::Package;
use typekube_model::markers::{Family, Marker, MarkerId, Markers};
use typekube_syntax::Diagnostic;

/// The name of the file.
pub const FILE_NAME: &str = "manifests.yaml";

/// The mutating configuration and the validating one, each if it has a webhook.
pub fn configurations<'a>(packages: &[&'a Package<'a>]) -> Result<Vec<Value>, Vec<Diagnostic>> {
    let markers: Vec<_> = packages.iter().map(|package| package.markers(Family::Webhook)).collect();
    let (mut configurations, mut errors) = (Vec::new(), Vec::new());
    for (is_mutating, kind, default_name) in [
        (true, "MutatingWebhookConfiguration", "mutating-webhook-configuration"),
        (false, "ValidatingWebhookConfiguration", "validating-webhook-configuration"),
    ] {
        let (mut name, mut webhooks) = (None, Vec::new());
        for markers in &markers {
            let mut namings = of_kind(markers, MarkerId::WebhookConfiguration, is_mutating);
            // Of several packages that name it, the last wins.
            name = namings.next().map_or(name, |naming| naming.value["name"].as_str());
            errors.extend(namings.map(|again| again.error(format!("the {kind} is named twice"))));
            for marker in of_kind(markers, MarkerId::Webhook, is_mutating) {
                match marker::webhook(marker) {
                    Ok(webhook) => webhooks.push(webhook),
                    Err(error) => errors.push(error),
                }
            }
        }
        webhooks.sort_by(|a, b| a.name.cmp(&b.name));
        if !webhooks.is_empty() {
            configurations.push(json!({
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": kind,
                "metadata": {"name": name.filter(|name| !name.is_empty()).unwrap_or(default_name)},
                "webhooks": webhooks,
            }));
        }
    }
    if errors.is_empty() { Ok(configurations) } else { Err(errors) }
}

fn of_kind<'m, 'a>(
    markers: &'m Markers<'a>,
    id: MarkerId,
    is_mutating: bool,
) -> impl Iterator<Item = &'m Marker<'a>> {
    markers.all(id).filter(move |marker| marker.value["mutating"] == is_mutating)
}
