//! Whether a user may do what it asks.

use std::sync::Arc;

use serde_json::{Value, json};
use typekube_object::{Status, field};

use super::policy::{Binding, Policy, Role};
use super::rule::Rule;
use super::user::UNAUTHENTICATED;
use super::{BINDINGS, CLUSTER_BINDINGS, CLUSTER_ROLES, Question, ROLES, User, bootstrap};
use crate::mirror::Mirror;
use crate::store::Cache;

/// A way to decide, as kube-apiserver's `--authorization-mode` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Mode {
    #[default]
    Rbac,
    AlwaysAllow,
    AlwaysDeny,
}

pub struct Authorizer {
    mode: Mode,
    roles: Mirror<Role>,
    cluster_roles: Mirror<Role>,
    bindings: Mirror<Binding>,
    cluster_bindings: Mirror<Binding>,
}

pub struct Decision {
    pub is_allowed: bool,
    /// It may be empty.
    pub reason: String,
}

impl Authorizer {
    /// Also shows the standard roles and bindings in the store, where it has none of their names.
    pub fn new(cache: &Arc<Cache>, mode: Mode) -> Self {
        bootstrap::presume(cache);
        Self {
            mode,
            roles: Mirror::new(cache, ROLES),
            cluster_roles: Mirror::new(cache, CLUSTER_ROLES),
            bindings: Mirror::new(cache, BINDINGS),
            cluster_bindings: Mirror::new(cache, CLUSTER_BINDINGS),
        }
    }

    pub fn check(&self, user: &User, question: &Question) -> Result<(), Status> {
        match self.decide(user, question) {
            Decision { is_allowed: true, .. } => Ok(()),
            Decision { reason, .. } => Err(question.refusal(user, &reason)),
        }
    }

    pub fn decide(&self, user: &User, question: &Question) -> Decision {
        // kube-apiserver shuts strangers out in this mode. Here they keep what their roles give them.
        let is_open = self.mode == Mode::AlwaysAllow && !user.is_in(UNAUTHENTICATED);
        if user.is_master() || is_open {
            return Decision { is_allowed: true, reason: String::new() };
        } else if self.mode == Mode::AlwaysDeny {
            return Decision { is_allowed: false, reason: "Everything is forbidden.".into() };
        }
        let (policy, mut faults) = (self.policy(), Vec::new());
        for grant in policy.grants(user, question.namespace) {
            match grant {
                Ok((grant, rules)) if rules.iter().any(|rule| rule.allows(question)) => {
                    return Decision {
                        is_allowed: true,
                        reason: format!("RBAC: allowed by {grant}"),
                    };
                }
                Ok(_) => {}
                Err(fault) => faults.push(fault),
            }
        }
        let reason = (!faults.is_empty()).then(|| format!("RBAC: {}", field::summary(&faults)));
        Decision { is_allowed: false, reason: reason.unwrap_or_default() }
    }

    /// All that a user may do in a namespace, as the status of a SelfSubjectRulesReview.
    pub fn rules(&self, user: &User, namespace: &str) -> Value {
        let (policy, everything) = (self.policy(), Rule::everything());
        let (rules, faults) = match self.mode {
            Mode::Rbac => policy.rules(user, namespace),
            Mode::AlwaysAllow => (everything.iter().collect(), Vec::new()),
            Mode::AlwaysDeny => Default::default(),
        };
        let (resources, paths): (Vec<_>, Vec<_>) =
            rules.into_iter().partition(|rule| rule.paths.is_empty());
        let mut status =
            json!({ "resourceRules": resources, "nonResourceRules": paths, "incomplete": false });
        if !faults.is_empty() {
            status["evaluationError"] = field::summary(&faults).into();
        }
        status
    }

    pub(super) fn policy(&self) -> Policy {
        Policy {
            roles: self.roles.now(),
            cluster_roles: self.cluster_roles.now(),
            bindings: self.bindings.now(),
            cluster_bindings: self.cluster_bindings.now(),
        }
    }
}
