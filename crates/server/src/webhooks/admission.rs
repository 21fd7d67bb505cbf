//! Admission: mutating webhooks in turn, before an object is validated, and validating ones all at
//! once, after it.

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::Value;
use typekube_object::Status;
use typekube_object::field::Quoted;
use typekube_object::patch::Patch;

use super::configuration::{Configuration, Webhook};
use super::matching::Invocation;
use crate::access::User;
use crate::api::{Api, Served};
use crate::mirror::{Mirror, Objects};
use crate::store::Cache;

const GROUP: &str = "admissionregistration.k8s.io";

/// The configurations in a store.
pub struct Webhooks {
    mutating: Mirror<Configuration>,
    validating: Mirror<Configuration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Create,
    Update,
    Delete,
}

/// What webhooks are told of a write, besides its objects.
pub struct Attempt<'a> {
    pub api: Arc<Api>,
    pub cache: &'a Cache,
    pub served: &'a Served,
    pub user: &'a User,
    pub operation: Operation,
    pub namespace: &'a str,
    /// Empty if the path names no object.
    pub name: &'a str,
    pub subresource: &'a str,
    /// The members of its `CreateOptions`, `UpdateOptions` or `DeleteOptions`.
    pub options: Value,
}

/// One write before the webhooks that there were at its start.
pub struct Admission<'a> {
    attempt: Attempt<'a>,
    mutating: Arc<Objects<Configuration>>,
    validating: Arc<Objects<Configuration>>,
}

impl Webhooks {
    pub fn new(cache: &Arc<Cache>) -> Self {
        let mirror = |sort| Mirror::new(cache, &format!("{sort}webhookconfigurations.{GROUP}"));
        Self { mutating: mirror("mutating"), validating: mirror("validating") }
    }

    /// `None` if no webhook's rules name the write.
    pub fn admission<'a>(&self, attempt: impl FnOnce() -> Attempt<'a>) -> Option<Admission<'a>> {
        let (mutating, validating) = (self.mutating.now(), self.validating.now());
        each(&mutating).chain(each(&validating)).next()?;
        let attempt = attempt();
        // A webhook cannot stand in the way of its own removal.
        let is_exempt = attempt.served.resource().group_version().group == GROUP;
        let is_named = !is_exempt
            && each(&mutating)
                .chain(each(&validating))
                .any(|webhook| attempt.version_for(webhook).is_some());
        is_named.then_some(Admission { attempt, mutating, validating })
    }
}

impl Admission<'_> {
    /// What the mutating webhooks make of an object. That of a delete is null, and so is the old one
    /// of a create.
    pub async fn mutate(
        &self,
        mut object: Value,
        old: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value, Status> {
        // Those that want to see later changes: before there has been one, and after.
        let (mut waiting, mut owed) = (Vec::new(), HashSet::new());
        for is_first_round in [true, false] {
            let webhooks: Vec<_> = each(&self.mutating).collect();
            for (index, webhook) in webhooks.into_iter().enumerate() {
                if !is_first_round && !owed.contains(&index) {
                    continue;
                }
                let Some(invocation) = self.attempt.invoke(webhook, &object, old).await? else {
                    continue;
                };
                if let Some(patch) = invocation.call(true, warnings).await? {
                    let patched = invocation.patched(&patch, &object, warnings).await?;
                    if patched != object {
                        owed.extend(waiting.drain(..));
                        object = patched;
                    }
                }
                waiting.extend(webhook.is_reinvoked().then_some(index));
            }
        }
        Ok(object)
    }

    /// Of several refusals, the first in the order of the configurations is given.
    pub async fn validate(
        &self,
        object: &Value,
        old: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<(), Status> {
        let (webhooks, mut calls): (Vec<_>, _) = (each(&self.validating).collect(), Vec::new());
        for webhook in webhooks {
            let Some(invocation) = self.attempt.invoke(webhook, object, old).await? else {
                continue;
            };
            calls.push(async move {
                let mut warnings = Vec::new();
                (invocation.call(false, &mut warnings).await, warnings)
            });
        }
        let mut verdict = Ok(());
        for (outcome, more) in join_all(calls).await {
            warnings.extend(more);
            verdict = verdict.and(outcome.map(drop));
        }
        verdict
    }

    /// Both, with nothing between them.
    pub async fn pass(
        &self,
        object: Value,
        old: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value, Status> {
        let object = self.mutate(object, old, warnings).await?;
        self.validate(&object, old, warnings).await.map(|()| object)
    }
}

impl Invocation<'_> {
    /// The write's `object` after the webhook's patch. No failure policy excuses one that does not fit.
    async fn patched(
        mut self,
        patch: &Patch,
        object: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value, Status> {
        let Attempt { api, cache, served, .. } = self.attempt;
        if object.is_null() {
            return Err(Status::internal(format_args!(
                "admission webhook {} attempted to modify the object, which is not supported for this operation",
                Quoted(&self.webhook.name)
            )));
        }
        let shown = self.review["request"]["object"].take();
        let patched = patch.apply(shown, &api.catalog, "").map_err(Status::internal)?.value;
        if !self.attempt.is_of_own_kind() {
            let is_object = patched["metadata"].is_object();
            return if is_object {
                Ok(patched)
            } else {
                Err(Status::internal("a webhook's patch left no object"))
            };
        }
        let patched = self.version.strategy.accept_mutated(patched, object, warnings)?;
        self.version.convert(patched, served, Some(object), cache).await
    }
}

/// In the order of their configurations' names.
fn each(configurations: &Objects<Configuration>) -> impl Iterator<Item = &Webhook> {
    configurations.iter().flat_map(|(_, configuration)| &configuration.webhooks)
}
