//! OpenShift's feature gates, as its fork of controller-gen reads them.

use serde::Deserialize;

use super::deriver::Deriver;
use crate::Package;
use crate::markers::{Family, Marker, MarkerId, Markers};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Condition {
    feature_gate: Vec<String>,
    required_feature_gate: Vec<String>,
}

impl<'a> Deriver<'a, '_> {
    /// The markers that `read` finds: controller-gen's, and OpenShift's if there is a list of gates.
    pub(super) fn markers(
        &mut self,
        package: &'a Package<'a>,
        read: impl Fn(Family) -> Markers<'a>,
    ) -> Markers<'a> {
        let mut markers = read(Family::Crd);
        if self.options.feature_gates.is_some() {
            markers.append(read(Family::FeatureGate));
        }
        std::mem::take(&mut markers.errors)
            .into_iter()
            .for_each(|error| self.report(package, error));
        markers
    }

    /// Whether a field or kind exists: it has no `+openshift:enable:FeatureGate`, or one is on.
    pub(super) fn is_switched_on(&mut self, markers: &Markers<'a>) -> bool {
        let gates = markers
            .all(MarkerId::FeatureGate)
            .flat_map(|marker| marker.parse::<Vec<String>>().unwrap_or_default());
        let gates: Vec<String> = gates.collect();
        gates.is_empty() || self.any_is_on(&gates)
    }

    /// Whether a `FeatureGateAware…` marker applies.
    pub(super) fn applies(&mut self, marker: &Marker<'a>) -> bool {
        let Condition { feature_gate, required_feature_gate: required } =
            marker.parse().unwrap_or_default();
        required.iter().all(|gate| self.is_on(gate))
            && (self.any_is_on(&required) || self.any_is_on(&feature_gate))
    }

    fn any_is_on(&mut self, gates: &[String]) -> bool {
        self.gate_uses += gates.iter().filter(|gate| !gate.is_empty() && self.is_on(gate)).count();
        gates.iter().any(|gate| self.is_on(gate))
    }

    /// The gate with no name stands for the ungated schema, so an empty list has it.
    fn is_on(&self, gate: &str) -> bool {
        let gates = self.options.feature_gates.as_deref().unwrap_or_default();
        gates.iter().any(|on| on == gate) || gates.is_empty() && gate.is_empty()
    }
}
