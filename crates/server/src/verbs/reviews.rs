//! Questions that are posted as objects and answered in their status. Nothing is stored.

use serde::Deserialize;
use serde_json::{Value, json};
use typekube_object::Status;
use typekube_object::field::FieldError;

use super::Call;
use crate::access::{Question, User};
use crate::api::Served;

/// The spec of a SubjectAccessReview, but for what it asks.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Subject {
    user: String,
    groups: Vec<String>,
}

pub fn is_review(served: &Served) -> bool {
    let resource = served.resource();
    matches!(&*resource.group_version().group, "authorization.k8s.io" | "authentication.k8s.io")
        && resource.plural.ends_with("reviews")
        && !resource.is_custom()
}

impl Call<'_> {
    /// The review with its answer.
    pub(super) fn review(&self, mut review: Value) -> Result<Value, Status> {
        let spec = &review["spec"];
        review["status"] = match &*self.served.resource().kind.gvk.kind {
            "SelfSubjectReview" => {
                let status = json!({ "userInfo": self.user });
                review["metadata"] = json!({ "creationTimestamp": typekube_object::time::now() });
                status
            }
            "SelfSubjectRulesReview" => {
                let namespace = spec["namespace"].as_str();
                let namespace =
                    namespace.ok_or_else(|| Status::bad_request("no namespace on request"))?;
                let status = self.state.registry.authorizer.rules(self.user, namespace);
                (review["metadata"], review["spec"]) = (json!({}), json!({}));
                status
            }
            "TokenReview" => self.review_token(spec)?,
            kind => self.review_access(kind, &review)?,
        };
        Ok(review)
    }

    fn review_token(&self, spec: &Value) -> Result<Value, Status> {
        let missing = || Status::bad_request("token is required for TokenReview in authentication");
        let token = spec["token"].as_str().filter(|token| !token.is_empty()).ok_or_else(missing)?;
        let audiences = Vec::deserialize(&spec["audiences"]).unwrap_or_default();
        let cache = &self.state.registry.store.cache;
        Ok(match self.state.authenticator.holder(token, &audiences, cache) {
            Ok((user, audiences)) => {
                json!({ "authenticated": true, "user": user, "audiences": audiences })
            }
            Err(why) => json!({ "user": {}, "error": why }),
        })
    }

    fn review_access(&self, kind: &str, review: &Value) -> Result<Value, Status> {
        let faults = self.faults(kind, review);
        if !faults.is_empty() {
            return Err(Status::invalid_as(&self.address.group, "", "", &faults));
        }
        let spec = &review["spec"];
        let asked = spec.get("resourceAttributes").unwrap_or(&spec["nonResourceAttributes"]);
        let text = |key| asked[key].as_str().unwrap_or_default();
        let question = Question {
            verb: text("verb"),
            path: spec.get("nonResourceAttributes").map(|_| text("path")),
            group: text("group"),
            resource: text("resource"),
            subresource: text("subresource"),
            namespace: text("namespace"),
            name: text("name"),
        };
        let Subject { user: name, groups } =
            Subject::deserialize(spec).map_err(Status::bad_request)?;
        let other = User { name, groups, ..User::default() };
        let user = if kind == "SelfSubjectAccessReview" { self.user } else { &other };
        let decision = self.state.registry.authorizer.decide(user, &question);
        let mut status = json!({ "allowed": decision.is_allowed });
        if !decision.reason.is_empty() {
            status["reason"] = decision.reason.into();
        }
        Ok(status)
    }

    fn faults(&self, kind: &str, review: &Value) -> Vec<FieldError> {
        let (spec, metadata, mut faults) = (&review["spec"], &review["metadata"], Vec::new());
        let (resource, path) = (&spec["resourceAttributes"], &spec["nonResourceAttributes"]);
        // The real server shows it with Go's names.
        let shown = match path {
            Value::Null => Value::Null,
            _ => {
                json!({ "Path": path["path"].as_str().unwrap_or_default(), "Verb": path["verb"].as_str().unwrap_or_default() })
            }
        };
        let mut invalid =
            |field, value: &Value, why| faults.push(FieldError::invalid(field, value, why));
        if resource.is_null() && path.is_null() {
            let why =
                "exactly one of nonResourceAttributes or resourceAttributes must be specified";
            invalid("spec.resourceAttributes", &shown, why);
        } else if !resource.is_null() && !path.is_null() {
            let why = "cannot be specified in combination with resourceAttributes";
            invalid("spec.nonResourceAttributes", &shown, why);
        }
        if kind != "SelfSubjectAccessReview" && spec["user"].is_null() && spec["groups"].is_null() {
            invalid("spec.user", &json!(""), "at least one of user or group must be specified");
        }
        let is_local = kind == "LocalSubjectAccessReview";
        let mut given =
            metadata.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        if given.any(|(key, _)| key != "namespace" && key != "managedFields") {
            let why = if is_local { "must be empty except for namespace" } else { "must be empty" };
            invalid("metadata", metadata, why);
        }
        let namespace = resource["namespace"].as_str().unwrap_or_default();
        if is_local && !resource.is_null() && namespace != self.address.namespace {
            invalid(
                "spec.resourceAttributes.namespace",
                &json!(namespace),
                "must match metadata.namespace",
            );
        }
        if is_local && !path.is_null() {
            invalid("spec.nonResourceAttributes", &shown, "disallowed on this kind of request");
        }
        faults
    }
}
