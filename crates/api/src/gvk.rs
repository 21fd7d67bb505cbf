//! The names of an API version and of a kind in it.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;

/// One version of an API group. It displays as an object's `apiVersion`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct GroupVersion {
    /// Empty for Kubernetes' core group.
    pub group: String,
    /// Such as `v1beta2`.
    pub version: String,
}

/// A kind in one version of its group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[allow(missing_docs)]
pub struct GroupVersionKind {
    #[serde(flatten)]
    pub group_version: GroupVersion,
    pub kind: String,
}

impl GroupVersion {
    /// A version of a group.
    pub fn new(group: impl Into<String>, version: impl Into<String>) -> Self {
        Self { group: group.into(), version: version.into() }
    }

    /// One of its kinds.
    pub fn with_kind(&self, kind: impl Into<String>) -> GroupVersionKind {
        GroupVersionKind { group_version: self.clone(), kind: kind.into() }
    }

    /// Where it is served: `/api/v1` or `/apis/apps/v1`.
    pub fn path(&self) -> String {
        format!("/{}/{self}", if self.group.is_empty() { "api" } else { "apis" })
    }

    /// Whether it is a version such as `v1alpha2`, which may change at any time.
    pub fn is_alpha(&self) -> bool {
        matches!(maturity(&self.version), Some((0, ..)))
    }

    /// Sorts a group's versions as clients prefer them: stable, beta, alpha, each newest first, and
    /// then those with other names.
    pub fn preference(&self) -> impl Ord + '_ {
        (Reverse(maturity(&self.version)), &self.version)
    }
}

/// The stage, major and minor number of a version such as `v2beta1`.
fn maturity(version: &str) -> Option<(u8, u64, u64)> {
    let numbers = version.strip_prefix('v')?;
    let staged = |stage, name| numbers.split_once(name).map(|(major, minor)| (stage, major, minor));
    let (stage, major, minor) =
        staged(0, "alpha").or(staged(1, "beta")).unwrap_or((2, numbers, "0"));
    Some((stage, major.parse().ok()?, minor.parse().ok()?))
}

impl fmt::Display for GroupVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group.as_str() {
            "" => formatter.write_str(&self.version),
            group => write!(formatter, "{group}/{}", self.version),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stable_versions_are_preferred_to_newer_unstable_ones() {
        let wanted =
            ["v10", "v2", "v11beta2", "v3beta10", "v3beta2", "v12alpha1", "next", "v1gamma1"];
        let mut versions = wanted.map(|version| GroupVersion::new("garden", version));
        versions.reverse();
        versions.sort_by(|a, b| a.preference().cmp(&b.preference()));
        assert_eq!(versions.map(|sorted| sorted.version), wanted);
    }
}
