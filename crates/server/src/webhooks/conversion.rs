//! Conversion between a CRD's versions by its webhook.

use std::sync::Arc;

use serde_json::{Value, json};
use typekube_api::crd::Crd;
use typekube_api::{Catalog, Resource};
use typekube_object::{Reason, Status, Strategy};

use super::endpoint::{self, Endpoint};
use crate::registry::metadata;
use crate::store::Cache;

const TIMEOUT_SECONDS: u64 = 30;

pub struct Converter {
    endpoint: Endpoint,
    review_version: String,
    /// Every version by its `apiVersion`, served or not.
    versions: Vec<(String, Strategy)>,
    /// The `apiVersion` that objects are stored in.
    pub storage: String,
}

impl Converter {
    /// `None` if the CRD has no webhook.
    pub fn of(catalog: &Catalog, crd: &Arc<Crd>) -> Option<Self> {
        let webhook = crd.spec.conversion.webhook.as_ref()?;
        let api_version = |name: &str| format!("{}/{name}", crd.spec.group);
        let versions = crd.spec.versions.iter().map(|version| {
            let resource = Arc::new(Resource::custom(crd, version));
            (api_version(&version.name), Strategy::new(catalog, &resource))
        });
        Some(Self {
            endpoint: webhook.client_config.clone()?.into(),
            review_version: endpoint::review_version(
                webhook.conversion_review_versions.as_deref()?,
            )
            .into(),
            versions: versions.collect(),
            storage: api_version(&crd.spec.versions.iter().find(|version| version.storage)?.name),
        })
    }

    /// An object in the version `to`. The webhook is not called if it is in that already.
    pub async fn convert(&self, object: Value, to: &str, cache: &Cache) -> Result<Value, Status> {
        if object["apiVersion"] == to {
            return Ok(object);
        }
        Ok(self.convert_all(vec![object], to, cache).await?.pop().unwrap_or_default())
    }

    /// Objects of other versions in the version `to`, by one call.
    pub async fn convert_all(
        &self,
        objects: Vec<Value>,
        to: &str,
        cache: &Cache,
    ) -> Result<Vec<Value>, Status> {
        let text = |key| objects.first().and_then(|first| first[key].as_str()).unwrap_or_default();
        let kind = format!("{}, Kind={}", text("apiVersion"), text("kind"));
        let fault =
            |why| Status::new(Reason::Unknown, format_args!("conversion webhook for {kind} {why}"));
        let mut review = json!({
            "apiVersion": format!("apiextensions.k8s.io/{}", self.review_version),
            "kind": "ConversionReview",
            "request": { "uid": uuid::Uuid::new_v4().to_string(), "desiredAPIVersion": to },
        });
        review["request"]["objects"] = objects.into();
        let converted =
            self.ask(&review, cache).await.map_err(|why| fault(format!("failed: {why}")))?;
        let originals = review["request"]["objects"].as_array().map_or(&[][..], Vec::as_slice);
        if converted.len() != originals.len() {
            return Err(fault(format!(
                "returned {} objects, expected {}",
                converted.len(),
                originals.len()
            )));
        }
        let take =
            |(converted, original)| Ok(self.conform(take(converted, original, to).map_err(fault)?));
        converted.into_iter().zip(originals).map(take).collect()
    }

    /// An object with the fields and the defaults that its own version's schema gives it.
    pub fn conform(&self, object: Value) -> Value {
        match self.versions.iter().find(|(version, _)| object["apiVersion"] == *version) {
            Some((_, strategy)) => strategy.read(object),
            None => object,
        }
    }

    async fn ask(&self, review: &Value, cache: &Cache) -> Result<Vec<Value>, String> {
        let reply = self.endpoint.post(review, TIMEOUT_SECONDS, cache).await?;
        let mut response = endpoint::response(review, reply)?;
        match ["status", "message"].map(|key| response["result"][key].as_str().unwrap_or_default())
        {
            ["Success", _] => {}
            [status, ""] => {
                return Err(format!("response.result.status was '{status}', not 'Success'"));
            }
            [_, message] => return Err(message.to_owned()),
        }
        Ok(match response["convertedObjects"].take() {
            Value::Array(objects) => objects,
            _ => Vec::new(),
        })
    }
}

/// Of the metadata, a webhook may change only the labels and the annotations.
fn take(mut converted: Value, original: &Value, to: &str) -> Result<Value, String> {
    let text = |object: &Value, key: &str| object[key].as_str().unwrap_or_default().to_owned();
    for (what, wanted, key) in
        [("groupVersion", to, "apiVersion"), ("kind", &text(original, "kind"), "kind")]
    {
        let found = text(&converted, key);
        if found != wanted {
            return Err(format!(
                "returned invalid object at index 0: invalid {what} (expected {wanted}, received {found})"
            ));
        }
    }
    for (what, key) in [("name", "name"), ("namespace", "namespace"), ("UID", "uid")] {
        let [wanted, found] = [original, &converted].map(|object| metadata(object, key));
        if found != wanted {
            return Err(format!(
                "returned invalid object: must have the same {what}: {wanted} != {found}"
            ));
        }
    }
    typekube_object::crd::restore_metadata(&mut converted, original)
        .map_err(|why| format!("returned invalid metadata: {why}"))?;
    Ok(converted)
}
