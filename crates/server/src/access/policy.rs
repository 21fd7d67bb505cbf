//! Roles and bindings, and the rules that they add up to for a user.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use typekube_object::field::Quoted;
use typekube_object::{Details, LabelSelector, Reason, Status};

use super::rule::Rule;
use super::user::service_account_of;
use super::{RBAC_GROUP, User};
use crate::mirror::{Objects, or_empty};

/// All roles and bindings at one moment.
pub struct Policy {
    pub roles: Arc<Objects<Role>>,
    pub cluster_roles: Arc<Objects<Role>>,
    pub bindings: Arc<Objects<Binding>>,
    pub cluster_bindings: Arc<Objects<Binding>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Role {
    metadata: Metadata,
    #[serde(deserialize_with = "or_empty")]
    pub rules: Vec<Rule>,
    aggregation_rule: Aggregation,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    labels: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Aggregation {
    cluster_role_selectors: Vec<LabelSelector>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Binding {
    subjects: Vec<Reference>,
    pub role_ref: Reference,
}

/// A role or a subject.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub kind: String,
    pub name: String,
    namespace: String,
}

/// A binding that names a user.
pub struct Grant<'a> {
    name: &'a str,
    /// Empty for a ClusterRoleBinding.
    namespace: &'a str,
    role: &'a Reference,
    subject: &'a Reference,
}

impl Policy {
    /// The rules that hold for a user in a namespace, or with none for the whole cluster, by the
    /// binding that gives them. One whose role is missing gives the reason instead.
    pub fn grants<'a>(
        &'a self,
        user: &'a User,
        namespace: &'a str,
    ) -> impl Iterator<Item = Result<(Grant<'a>, Vec<&'a Rule>), Status>> {
        let account = service_account_of(&user.name);
        let everywhere = self.cluster_bindings.iter().map(|named| ("", named));
        let here = self.bindings.within(namespace).map(move |named| (namespace, named));
        everywhere.chain(here).filter_map(move |(namespace, (name, binding))| {
            let subject = binding.subjects.iter().find(|subject| match &*subject.kind {
                "User" => subject.name == user.name,
                "Group" => user.is_in(&subject.name),
                "ServiceAccount" => account == Some((subject.home(namespace), &subject.name)),
                _ => false,
            })?;
            let grant = Grant { name, namespace, role: &binding.role_ref, subject };
            Some(self.rules_of(grant.role, namespace).map(|rules| (grant, rules)))
        })
    }

    /// All the rules of [`Self::grants`], and the reasons apart.
    pub fn rules<'a>(&'a self, user: &'a User, namespace: &'a str) -> (Vec<&'a Rule>, Vec<Status>) {
        let (mut rules, mut faults) = (Vec::new(), Vec::new());
        for grant in self.grants(user, namespace) {
            match grant {
                Ok((_, more)) => rules.extend(more),
                Err(fault) => faults.push(fault),
            }
        }
        (rules, faults)
    }

    /// The rules of the role that a binding in a namespace refers to.
    pub fn rules_of(&self, role: &Reference, namespace: &str) -> Result<Vec<&Rule>, Status> {
        let found = match &*role.kind {
            "Role" => self
                .roles
                .get(&format!("{namespace}/{}", role.name))
                .map(|role| role.rules.iter().collect()),
            "ClusterRole" => self.cluster_roles.get(&role.name).map(|role| self.aggregate(role)),
            other => {
                let message = format!("unsupported role reference kind: {}", Quoted(other));
                return Err(Status::new(Reason::Unknown, message));
            }
        };
        found.ok_or_else(|| {
            let (name, group, kind) =
                (role.name.clone(), RBAC_GROUP.into(), role.kind.to_lowercase());
            let about = Details { name, group, kind, ..Details::default() };
            Status::new(Reason::NotFound, format_args!("{about} not found")).with(about)
        })
    }

    /// A cluster has a controller that copies the selected roles' rules. Here they are looked up.
    fn aggregate<'a>(&'a self, role: &'a Role) -> Vec<&'a Rule> {
        let (mut rules, mut pending, mut seen) = (Vec::new(), vec![role], HashSet::new());
        while let Some(role) = pending.pop() {
            rules.extend(&role.rules);
            for selector in &role.aggregation_rule.cluster_role_selectors {
                let others = self.cluster_roles.iter();
                let selected = others.filter(|(name, other)| {
                    selector.matches(&other.metadata.labels) && seen.insert(*name)
                });
                pending.extend(selected.map(|(_, other)| other));
            }
        }
        rules
    }
}

impl Role {
    pub fn aggregates(&self) -> bool {
        !self.aggregation_rule.cluster_role_selectors.is_empty()
    }
}

impl Reference {
    /// A service account is in its binding's namespace unless it says otherwise.
    fn home<'a>(&'a self, of_binding: &'a str) -> &'a str {
        if self.namespace.is_empty() { of_binding } else { &self.namespace }
    }
}

impl Display for Grant<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, namespace, role, subject } = self;
        match *namespace {
            "" => write!(formatter, "ClusterRoleBinding {}", Quoted(name))?,
            _ => write!(formatter, "RoleBinding {}", Quoted(&format!("{name}/{namespace}")))?,
        }
        let who = match &*subject.kind {
            "ServiceAccount" => format!("{}/{}", subject.name, subject.home(namespace)),
            _ => subject.name.clone(),
        };
        let (role_name, who) = (Quoted(&role.name), Quoted(&who));
        write!(formatter, " of {} {role_name} to {} {who}", role.kind, subject.kind)
    }
}
