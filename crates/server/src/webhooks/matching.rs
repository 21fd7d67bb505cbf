//! Whether a webhook is told of a write, and in which version.

use serde_json::Value;
use typekube_api::Kind;
use typekube_object::{Status, field};

use super::configuration::Webhook;
use super::{Attempt, Operation};
use crate::api::Served;
use crate::registry::namespaces;

/// A call that is due.
pub struct Invocation<'a> {
    pub attempt: &'a Attempt<'a>,
    pub webhook: &'a Webhook,
    /// The version of the resource that the webhook's rules name.
    pub version: &'a Served,
    pub review: Value,
}

impl Attempt<'_> {
    /// The call to a webhook, if its rules, selectors and conditions all hold.
    pub(super) async fn invoke<'a>(
        &'a self,
        webhook: &'a Webhook,
        object: &Value,
        old: &Value,
    ) -> Result<Option<Invocation<'a>>, Status> {
        let Some(version) = self.version_for(webhook) else { return Ok(None) };
        let selects = |object: &Value| {
            !object.is_null() && webhook.object_selector.matches(&object["metadata"]["labels"])
        };
        if !(selects(object) || selects(old))
            || !self.is_in_selected_namespace(webhook, object, old)?
        {
            return Ok(None);
        }
        let mut review = self.review(webhook, version, object);
        for (key, object) in [("object", object), ("oldObject", old)] {
            review["request"][key] = match object.is_null() || !self.is_of_own_kind() {
                true => object.clone(),
                false => self
                    .served
                    .convert(object.clone(), version, None, self.cache)
                    .await
                    .map_err(Status::internal)?,
            };
        }
        let is_due = self.meets_conditions(webhook, &review["request"])?;
        Ok(is_due.then_some(Invocation { attempt: self, webhook, version, review }))
    }

    /// A condition that is false settles it, even if another ends in an error.
    fn meets_conditions(&self, webhook: &Webhook, request: &Value) -> Result<bool, Status> {
        let mut faults = Vec::new();
        for condition in &webhook.match_conditions {
            match condition.holds(request) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() || webhook.ignores_failure() {
            return Ok(faults.is_empty());
        }
        let name = request["name"].as_str().unwrap_or_default();
        Err(Status::forbidden(self.served.resource(), name, field::summary(&faults)))
    }

    /// The write's own version if a rule names it, or else the first other that one does.
    pub(super) fn version_for(&self, webhook: &Webhook) -> Option<&Served> {
        if webhook.rules.iter().any(|rule| rule.matches(self, self.served.resource())) {
            return Some(self.served);
        }
        webhook.rules.iter().filter(|_| webhook.takes_equivalents()).find_map(|rule| {
            let mut versions = self.api.versions_of(self.served);
            versions
                .find(|other| rule.matches(self, other.resource()) && self.kind_in(other).is_some())
        })
    }

    /// What the write sends through a version, if that has its subresource.
    pub(super) fn kind_in<'a>(&self, version: &'a Served) -> Option<&'a Kind> {
        let resource = version.resource();
        match self.subresource {
            "" => Some(&resource.kind),
            name => resource
                .subresources
                .iter()
                .find(|below| below.name == name)
                .map(|below| &below.kind),
        }
    }

    /// Otherwise it sends a Scale, an Eviction or the like.
    pub(super) fn is_of_own_kind(&self) -> bool {
        self.kind_in(self.served).is_some_and(|kind| kind.gvk == self.served.resource().kind.gvk)
    }

    /// A namespace is judged by its own labels, and another object without a namespace not at all.
    fn is_in_selected_namespace(
        &self,
        webhook: &Webhook,
        object: &Value,
        old: &Value,
    ) -> Result<bool, Status> {
        let selects = |namespace: &Value| {
            webhook.namespace_selector.matches(&namespace["metadata"]["labels"])
        };
        Ok(if &*self.served.collection == namespaces::COLLECTION {
            let is_whole = self.subresource.is_empty() && self.operation != Operation::Delete;
            selects(if is_whole { object } else { old })
        } else {
            self.namespace.is_empty()
                || webhook.namespace_selector.is_empty()
                || selects(&namespaces::metadata_of(self.cache, self.namespace)?)
        })
    }
}
