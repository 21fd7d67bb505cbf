//! Mutating and validating webhook configurations, as they are stored.

use serde::Deserialize;
use typekube_api::Resource;
use typekube_api::crd::Scope;
use typekube_object::{LabelSelector, MatchCondition};

use super::endpoint::Endpoint;
use super::{Attempt, Operation};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration {
    pub webhooks: Vec<Webhook>,
}

/// Its defaults were filled in when it was written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Webhook {
    pub name: String,
    #[serde(rename = "clientConfig")]
    pub endpoint: Endpoint,
    pub rules: Vec<Rule>,
    pub namespace_selector: LabelSelector,
    pub object_selector: LabelSelector,
    pub match_conditions: Vec<MatchCondition>,
    pub timeout_seconds: u64,
    #[serde(deserialize_with = "crate::mirror::or_empty")]
    pub admission_review_versions: Vec<String>,
    failure_policy: String,
    match_policy: String,
    reinvocation_policy: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    operations: Vec<String>,
    api_groups: Vec<String>,
    api_versions: Vec<String>,
    resources: Vec<String>,
    scope: String,
}

impl Webhook {
    pub fn ignores_failure(&self) -> bool {
        self.failure_policy == "Ignore"
    }

    /// Whether it is also told of writes through the versions that its rules do not name.
    pub fn takes_equivalents(&self) -> bool {
        self.match_policy == "Equivalent"
    }

    /// Whether it is to see what later webhooks have changed.
    pub fn is_reinvoked(&self) -> bool {
        self.reinvocation_policy == "IfNeeded"
    }
}

impl Rule {
    /// Whether it names an attempt, were that made through one version of its resource.
    pub fn matches(&self, attempt: &Attempt, resource: &Resource) -> bool {
        let fits = |own: &str, wanted: &str| own == "*" || own == wanted;
        let has = |list: &[String], wanted| list.iter().any(|own| fits(own, wanted));
        let is_named = |own: &String| {
            let (plural, below) = own.split_once('/').unwrap_or((own, ""));
            fits(plural, &resource.plural) && fits(below, attempt.subresource)
        };
        let scope = if resource.scope == Scope::Cluster { "Cluster" } else { "Namespaced" };
        has(&self.operations, attempt.operation.name())
            && has(&self.api_groups, &resource.group_version().group)
            && has(&self.api_versions, &resource.group_version().version)
            && self.resources.iter().any(is_named)
            && fits(&self.scope, scope)
    }
}

impl Operation {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }
}
