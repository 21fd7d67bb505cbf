//! What is posted about a pod and not stored: a Binding places it, and an Eviction deletes it.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use typekube_object::field::{FieldError, Quoted};
use typekube_object::{Details, Reason, Status};

use super::Call;
use crate::http::reply::{self, Reply};
use crate::http::router;
use crate::registry::{DeleteOptions, metadata};

impl Call<'_> {
    /// `bindings` takes the pod's name from the body, and a subresource from the path.
    pub(super) async fn post_to_pod(
        &self,
        posted: &Value,
        is_dry_run: bool,
    ) -> Result<Reply, Status> {
        let (registry, name) = (&self.state.registry, metadata(posted, "name"));
        let pods = self.api.served("/api/v1/pods").ok_or_else(router::not_found)?;
        let is_eviction = self.address.subresource == "eviction";
        if !self.address.name.is_empty() && self.address.name != name {
            let kind = if is_eviction { "Eviction" } else { "Binding" };
            return Err(Status::bad_request(format_args!(
                "name in URL does not match name in {kind} object"
            )));
        }
        let key = pods.key(&self.address.namespace, name);
        if is_eviction {
            let options = Option::<DeleteOptions>::deserialize(&posted["deleteOptions"]);
            let mut options = options.map_err(Status::bad_request)?.unwrap_or_default();
            if is_dry_run {
                options.dry_run = Some(vec!["All".to_owned()]);
            }
            registry.delete(pods, &key, &options).await?;
        } else {
            registry.amend(pods, &key, is_dry_run, |pod| bind(pod, posted)).await?;
        }
        let done = json!({ "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", "code": 201 });
        Ok(reply::value(201, &done, self.presenter.encoding))
    }
}

fn bind(pod: &mut Value, binding: &Value) -> Result<(), Status> {
    let name = metadata(binding, "name");
    let Some(node) = binding["target"]["name"].as_str().filter(|node| !node.is_empty()) else {
        return Err(Status::invalid_as(
            "",
            "Binding",
            name,
            &[FieldError::required("target.name", "")],
        ));
    };
    if let Some(other) = pod["spec"]["nodeName"].as_str() {
        let about =
            Details { name: name.into(), kind: "pods/binding".into(), ..Details::default() };
        let why = format!("pod {name} is already assigned to node {}", Quoted(other));
        let message = format!("Operation cannot be fulfilled on {about}: {why}");
        return Err(Status::new(Reason::Conflict, message).with(about));
    }
    pod["spec"]["nodeName"] = node.into();
    for (key, value) in binding["metadata"]["annotations"].as_object().into_iter().flatten() {
        pod["metadata"]["annotations"][key] = value.as_str().unwrap_or_default().into();
    }
    let now = format!("{:.0}", Timestamp::now());
    let scheduled = json!({ "type": "PodScheduled", "status": "True", "lastProbeTime": null, "lastTransitionTime": now });
    let conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    let others = conditions.filter(|condition| condition["type"] != "PodScheduled").cloned();
    pod["status"]["conditions"] = others.chain([scheduled]).collect();
    Ok(())
}
