//! The version of Kubernetes that an API says it is.

use std::fmt;

/// A release of Kubernetes 1. It prints as `v1.34.3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Release {
    pub minor: u32,
    pub patch: u32,
}

impl Release {
    /// The release that a version of one of Kubernetes' modules belongs to: `v0.34.3` is `v1.34.3`.
    pub fn of_module(version: &str) -> Option<Self> {
        let (minor, patch) =
            version.strip_prefix("v0.")?.split(['-', '+']).next()?.split_once('.')?;
        let release = Self { minor: minor.parse().ok()?, patch: patch.parse().ok()? };
        // `v0.0.0` is a commit, or a module that is replaced by a folder.
        (release.minor > 0).then_some(release)
    }
}

/// The release whose server we are compared with.
impl Default for Release {
    fn default() -> Self {
        Self { minor: 34, patch: 3 }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "v1.{}.{}", self.minor, self.patch)
    }
}

#[cfg(test)]
mod tests {
    use super::Release;

    #[test]
    fn a_module_version_names_a_release_unless_it_is_a_commit() {
        let release = |version| Release::of_module(version).map(|release| release.to_string());
        assert_eq!(release("v0.37.2").as_deref(), Some("v1.37.2"));
        assert_eq!(release("v0.35.0-rc.1").as_deref(), Some("v1.35.0"));
        assert_eq!(release("v0.0.0-20250604170112-4c0f3b243397"), None);
    }
}
