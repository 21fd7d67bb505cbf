//! A caller, and the names and groups that Kubernetes reserves.

use std::collections::BTreeMap;

use serde::Serialize;
use typekube_object::names;

pub const MASTERS: &str = "system:masters";
pub const AUTHENTICATED: &str = "system:authenticated";
pub const UNAUTHENTICATED: &str = "system:unauthenticated";
const ANONYMOUS: &str = "system:anonymous";
const SERVICE_ACCOUNT: &str = "system:serviceaccount:";

/// The key of `extra` that tells one of a user's credentials from another.
pub const CREDENTIAL_ID: &str = "authentication.kubernetes.io/credential-id";

/// The `UserInfo` of `authentication.k8s.io`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct User {
    #[serde(rename = "username", skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub uid: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, Vec<String>>,
}

impl User {
    pub(crate) fn administrator() -> Self {
        Self { name: "admin".into(), groups: vec![MASTERS.into()], ..Self::default() }.known()
    }

    pub(crate) fn anonymous() -> Self {
        Self { name: ANONYMOUS.into(), ..Self::default() }.known()
    }

    pub(crate) fn service_account(namespace: &str, name: &str) -> Self {
        let all = "system:serviceaccounts";
        let groups = vec![all.to_owned(), format!("{all}:{namespace}")];
        Self { name: format!("{SERVICE_ACCOUNT}{namespace}:{name}"), groups, ..Self::default() }
    }

    /// The same user in the group of all who are known, or of all who are not.
    pub(crate) fn known(mut self) -> Self {
        let group = if self.name == ANONYMOUS { UNAUTHENTICATED } else { AUTHENTICATED };
        if !self.is_in(group) && !self.is_in(UNAUTHENTICATED) {
            self.groups.push(group.to_owned());
        }
        self
    }

    pub(crate) fn is_in(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }

    /// Whether it may do anything, whatever the roles say.
    pub(crate) fn is_master(&self) -> bool {
        self.is_in(MASTERS)
    }
}

/// The namespace and the name of the service account that a user's name stands for.
pub fn service_account_of(user: &str) -> Option<(&str, &str)> {
    let (namespace, name) = user.strip_prefix(SERVICE_ACCOUNT)?.split_once(':')?;
    (names::label(namespace).is_empty() && names::subdomain(name).is_empty())
        .then_some((namespace, name))
}
