//! The rules of Kubernetes' own kinds, which their Go types do not state.

use typekube_api::GroupVersionKind;

use crate::rules::Rules;

/// The rules of a kind that no CRD defines.
pub fn rules(_gvk: &GroupVersionKind) -> Rules {
    Rules::PLAIN
}
