//! The fields that a write cannot change, and that its manager therefore does not come to own.

use typekube_api::Resource;

use super::set::FieldSet;
use super::step::Step;

/// Names from the root. `*` is any item of a list.
type Paths = &'static [&'static [&'static str]];

#[derive(Clone, Copy)]
pub enum Reset {
    These(Paths),
    AllBut(Paths),
}

impl Reset {
    pub const NOTHING: Self = Self::These(&[]);

    /// For a write to an object, or to one of its subresources.
    pub fn of(resource: &Resource, subresource: &str) -> Self {
        let kind = if resource.is_custom() { "" } else { &*resource.kind.gvk.kind };
        Self::These(match (subresource, kind) {
            // Upstream files its table under a version that does not exist.
            (_, "ServiceCIDR") => &[],
            ("", "CertificateSigningRequest") => &[&["spec"], &["status"]],
            ("status", "CertificateSigningRequest") => &[&["spec"], &["status", "conditions"]],
            ("approval", _) => &[&["spec"], &["status", "certificate"]],
            ("status", "Deployment") => &[&["spec"], &["metadata", "labels"]],
            ("status", "Pod") => {
                &[&["spec"], &["metadata", "deletionTimestamp"], &["metadata", "ownerReferences"]]
            }
            (
                "status",
                "CustomResourceDefinition"
                | "FlowSchema"
                | "PriorityLevelConfiguration"
                | "StorageVersion"
                | "StorageVersionMigration"
                | "ValidatingAdmissionPolicy"
                | "VolumeAttachment",
            ) => &[&["spec"], &["metadata"]],
            ("status", _) => &[&["spec"]],
            ("ephemeralcontainers", _) => return Self::AllBut(&[&["spec", "ephemeralContainers"]]),
            ("resize", _) => {
                return Self::AllBut(&[
                    &["spec", "containers", "*", "resources"],
                    &["spec", "containers", "*", "resizePolicy"],
                    &["spec", "initContainers", "*", "resources"],
                    &["spec", "initContainers", "*", "resizePolicy"],
                ]);
            }
            _ if resource.subresources.iter().any(|below| below.name == "status") => &[&["status"]],
            _ => &[],
        })
    }

    /// Takes them, and all that lies below them, out of a set.
    pub fn remove_from(self, set: &mut FieldSet) {
        match self {
            Self::These(paths) => paths.iter().for_each(|path| cut(set, path)),
            Self::AllBut(paths) => keep(set, paths),
        }
    }
}

fn cut(set: &mut FieldSet, path: &[&str]) {
    let Some((name, rest)) = path.split_first() else { return *set = FieldSet::default() };
    set.edit(&Step::field(name), |is_member, below| {
        cut(below, rest);
        is_member && !rest.is_empty()
    });
}

fn keep(set: &mut FieldSet, paths: &[&[&str]]) {
    if paths.iter().any(|path| path.is_empty()) {
        return;
    }
    set.edit_each(|step, is_member, below| {
        let is_on_the_way = |name: &str| name == "*" || Step::name_in(step) == Some(name);
        let heads = paths.iter().filter_map(|path| path.split_first());
        let rests: Vec<_> =
            heads.filter(|(name, _)| is_on_the_way(name)).map(|(_, rest)| rest).collect();
        keep(below, &rests);
        is_member && !rests.is_empty()
    });
}
