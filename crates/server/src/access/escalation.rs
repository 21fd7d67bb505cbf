//! No one may grant what they do not hold, unless they may `escalate` or `bind`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;
use typekube_object::Status;
use typekube_object::field::{self, Quoted};

use super::policy::{Binding, Policy, Role};
use super::rule::{Rule, quoted};
use super::{
    Authorizer, BINDINGS, CLUSTER_BINDINGS, CLUSTER_ROLES, Question, RBAC_GROUP, ROLES, User,
};
use crate::api::Served;
use crate::registry::metadata;

/// A rule's lists multiply, so a small role can stand for any number of them.
const MOST_PERMISSIONS: usize = 100_000;

impl Authorizer {
    /// Refuses a role or a binding that would give more than its writer has. `name` is the one in
    /// the request's path, if any.
    pub fn check_grant(
        &self,
        user: &User,
        served: &Served,
        name: &str,
        object: &Value,
        old: Option<&Value>,
    ) -> Result<(), Status> {
        let is_role = match &*served.collection {
            ROLES | CLUSTER_ROLES => true,
            BINDINGS | CLUSTER_BINDINGS => false,
            _ => return Ok(()),
        };
        if user.is_master() || old.is_some_and(|old| substance(old) == substance(object)) {
            return Ok(());
        }
        let (namespace, policy) = (metadata(object, "namespace"), self.policy());
        let may = |verb, resource, name| {
            let question = Question {
                verb,
                group: RBAC_GROUP,
                resource,
                namespace,
                name,
                ..Question::default()
            };
            self.decide(user, &question).is_allowed
        };
        let forbid = |why| Status::forbidden(served.resource(), metadata(object, "name"), why);
        if !is_role {
            let role = Binding::deserialize(object).map_err(Status::bad_request)?.role_ref;
            if may("bind", &format!("{}s", role.kind.to_lowercase()), &role.name) {
                return Ok(());
            }
            // The real server names the binding's resource here, and not the role's.
            let rules = policy.rules_of(&role, namespace);
            let rules = rules.map_err(|_| Status::not_found(served.resource(), &role.name))?;
            return policy.check_held(user, namespace, &rules).map_err(forbid);
        } else if may("escalate", &served.resource().plural, name) {
            return Ok(());
        }
        let role = Role::deserialize(object).map_err(Status::bad_request)?;
        policy.check_held(user, namespace, &Vec::from_iter(&role.rules)).map_err(forbid)?;
        let aggregated =
            old.is_some_and(|old| Role::deserialize(old).is_ok_and(|old| old.aggregates()));
        if role.aggregates() || aggregated {
            let why = "must have cluster-admin privileges to use the aggregationRule";
            policy
                .check_held(user, "", &Rule::everything().each_ref())
                .map_err(|_| forbid(why.into()))?;
        }
        Ok(())
    }
}

impl Policy {
    fn check_held(&self, user: &User, namespace: &str, wanted: &[&Rule]) -> Result<(), String> {
        if wanted.iter().map(|rule| rule.breadth()).fold(0, usize::saturating_add)
            > MOST_PERMISSIONS
        {
            return Err(format!(
                "granting more than {MOST_PERMISSIONS} permissions at once takes the verb escalate or bind"
            ));
        }
        let (held, faults) = self.rules(user, namespace);
        let permissions = wanted.iter().flat_map(|rule| rule.permissions());
        let missing = describe(permissions.filter(|one| !held.iter().any(|rule| rule.allows(one))));
        if missing.is_empty() {
            return Ok(());
        }
        let (name, groups) = (Quoted(&user.name), quoted(&user.groups));
        let faults = (!faults.is_empty())
            .then(|| format!("; resolution errors: [{}]", field::summary(&faults)));
        Err(format!(
            "user {name} (groups={groups}) is attempting to grant RBAC permissions not currently held:\n{missing}{}",
            faults.unwrap_or_default()
        ))
    }
}

/// One line for each resource with its verbs, and for each path and verb.
fn describe<'a>(permissions: impl Iterator<Item = Question<'a>>) -> String {
    let (mut lines, mut verbs) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for Question { verb, path, group, resource, subresource, name, .. } in permissions {
        if let Some(path) = path {
            lines.insert(format!(
                "{{NonResourceURLs:{}, Verbs:{}}}",
                quoted(&[path]),
                quoted(&[verb])
            ));
            continue;
        }
        let resource = quoted(&[[resource, subresource].join("/").trim_end_matches('/')]);
        let mut object = format!("APIGroups:{}, Resources:{resource}", quoted(&[group]));
        if !name.is_empty() {
            object = format!("{object}, ResourceNames:{}", quoted(&[name]));
        }
        verbs.entry(object).or_default().push(verb);
    }
    lines.extend(
        verbs.iter().map(|(object, verbs)| format!("{{{object}, Verbs:{}}}", quoted(verbs))),
    );
    Vec::from_iter(lines).join("\n")
}

/// An object without what a garbage collector changes, which needs no more than the right to update,
/// and without what the server sets.
fn substance(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.retain(|key, _| matches!(key.as_str(), "labels" | "annotations"));
    }
    object
}
