//! What the types of Kubernetes' own kinds do not say, or say wrongly: only its server knows.

use crate::{Exchange, Kind, Resource, Subresource, Verb};
use Fact::*;

enum Fact {
    Short(&'static str),
    Category(&'static str),
    Plural(&'static str),
    /// It is served, though no client is generated for it.
    Unmarked,
    Verbs(&'static [Verb]),
    ReturnsDeleted,
    /// It has `scale` in each version that declares a Scale of its own, which clients often lack.
    Scales,
    /// A subresource that takes the kind itself, by PUT alone.
    Put(&'static str),
    /// A subresource, with the group and kind that are posted to it.
    Post(&'static str, &'static str, &'static str),
    /// A subresource, with the kind of its options.
    Text(&'static str, &'static str),
    Stream(&'static str, &'static str),
    Proxy(&'static str),
}

const ALL: Fact = Category("all");
const EXTENSION: Fact = Category("api-extensions");

/// A kind and the facts about it, in any version.
type Row = (&'static str, &'static [Fact]);

/// Groups that share their kinds stand together.
const TABLE: &[(&[&str], &[Row])] = &[
    (&[""], CORE),
    (&["admissionregistration.k8s.io"], ADMISSION),
    (
        &["apiextensions.k8s.io"],
        &[("CustomResourceDefinition", &[Short("crd"), Short("crds"), EXTENSION])],
    ),
    (&["apiregistration.k8s.io"], &[("APIService", &[EXTENSION])]),
    (&["apps", "extensions"], APPS),
    (&["autoscaling"], &[("HorizontalPodAutoscaler", &[Short("hpa"), ALL])]),
    (&["batch"], &[("CronJob", &[Short("cj"), ALL]), ("Job", &[ALL])]),
    (&["certificates.k8s.io"], &[("CertificateSigningRequest", &[Short("csr")])]),
    (&["events.k8s.io"], &[("Event", &[Short("ev")])]),
    (&["networking.k8s.io", "extensions"], NETWORKING),
    (&["policy"], &[("PodDisruptionBudget", &[Short("pdb")])]),
    (&["resource.k8s.io"], RESOURCE),
    (&["scheduling.k8s.io"], &[("PriorityClass", &[Short("pc")])]),
    (&["storage.k8s.io"], STORAGE),
];

const CORE: &[Row] = &[
    ("Binding", &[Unmarked, Verbs(&[Verb::Create])]),
    ("ComponentStatus", &[Short("cs"), Verbs(&[Verb::Get, Verb::List])]),
    ("ConfigMap", &[Short("cm")]),
    ("Endpoints", &[Short("ep"), Plural("endpoints")]),
    ("Event", &[Short("ev")]),
    ("LimitRange", &[Short("limits")]),
    ("Namespace", &[Short("ns"), Put("finalize")]),
    ("Node", &[Short("no"), Proxy("NodeProxyOptions")]),
    ("PersistentVolume", &[Short("pv"), ReturnsDeleted]),
    ("PersistentVolumeClaim", &[Short("pvc"), ReturnsDeleted]),
    ("Pod", POD),
    ("PodTemplate", &[ReturnsDeleted]),
    ("ReplicationController", &[Short("rc"), ALL]),
    ("ResourceQuota", &[Short("quota"), ReturnsDeleted]),
    (
        "Service",
        &[Short("svc"), ALL, ReturnsDeleted, Verbs(&Verb::ALL), Proxy("ServiceProxyOptions")],
    ),
    ("ServiceAccount", &[Short("sa"), ReturnsDeleted]),
];

const POD: &[Fact] = &[
    Short("po"),
    ALL,
    ReturnsDeleted,
    Post("binding", "", "Binding"),
    Post("eviction", "policy", "Eviction"),
    Text("log", "PodLogOptions"),
    Stream("attach", "PodAttachOptions"),
    Stream("exec", "PodExecOptions"),
    Stream("portforward", "PodPortForwardOptions"),
    Proxy("PodProxyOptions"),
];

const ADMISSION: &[Row] = &[
    ("MutatingAdmissionPolicy", &[EXTENSION]),
    ("MutatingAdmissionPolicyBinding", &[EXTENSION]),
    ("MutatingWebhookConfiguration", &[EXTENSION]),
    ("ValidatingAdmissionPolicy", &[EXTENSION]),
    ("ValidatingAdmissionPolicyBinding", &[EXTENSION]),
    ("ValidatingWebhookConfiguration", &[EXTENSION]),
];

const APPS: &[Row] = &[
    ("DaemonSet", &[Short("ds"), ALL]),
    ("Deployment", &[Short("deploy"), ALL, Scales]),
    ("ReplicaSet", &[Short("rs"), ALL, Scales]),
    ("StatefulSet", &[Short("sts"), ALL, Scales]),
];

const NETWORKING: &[Row] = &[
    ("Ingress", &[Short("ing")]),
    ("IPAddress", &[Short("ip")]),
    ("NetworkPolicy", &[Short("netpol")]),
];

const RESOURCE: &[Row] = &[
    ("DeviceClass", &[ReturnsDeleted]),
    ("DeviceTaintRule", &[ReturnsDeleted]),
    ("ResourceClaim", &[ReturnsDeleted]),
    ("ResourceClaimTemplate", &[ReturnsDeleted]),
    ("ResourceSlice", &[ReturnsDeleted]),
];

const STORAGE: &[Row] = &[
    ("CSIDriver", &[ReturnsDeleted]),
    ("CSINode", &[ReturnsDeleted]),
    ("StorageClass", &[Short("sc"), ReturnsDeleted]),
    ("VolumeAttachment", &[ReturnsDeleted]),
    ("VolumeAttributesClass", &[Short("vac"), ReturnsDeleted]),
];

fn facts(group: &str, kind: &str) -> impl Iterator<Item = &'static Fact> + use<> {
    let mut rows =
        TABLE.iter().filter(|(groups, _)| groups.contains(&group)).flat_map(|(_, rows)| *rows);
    rows.find(|(name, _)| *name == kind).map(|(_, facts)| *facts).unwrap_or_default().iter()
}

/// Whether Kubernetes serves this kind although nothing in its source says so.
pub fn is_served_unmarked(group: &str, kind: &str) -> bool {
    facts(group, kind).any(|fact| matches!(fact, Unmarked))
}

/// Adds what is known of a built-in resource. `find` gives another kind by its group and name, in
/// the same version; a subresource whose kind it does not find is left out.
pub fn complete(resource: &mut Resource, mut find: impl FnMut(&str, &str) -> Option<Kind>) {
    let group = resource.group_version().group.clone();
    for fact in facts(&group, &resource.kind.gvk.kind) {
        let below = &mut resource.subresources;
        let mut opaque = |name, options, verbs, exchange| {
            let plain = Subresource::new(name, find(&group, options)?, verbs);
            Some(Subresource { exchange, ..plain })
        };
        match *fact {
            Short(name) => resource.short_names.push(name.to_owned()),
            Category(name) => resource.categories.push(name.to_owned()),
            Plural(name) => resource.plural = name.to_owned(),
            Unmarked => {}
            Verbs(verbs) => resource.verbs = verbs.iter().copied().collect(),
            ReturnsDeleted => resource.returns_deleted = true,
            Scales => {
                let scale = find(&group, "Scale");
                below.extend(scale.map(|kind| Subresource::new("scale", kind, &Verb::EDIT)));
            }
            Put(name) => below.push(Subresource::new(name, resource.kind.clone(), &[Verb::Update])),
            Post(name, group, kind) => {
                let posted = find(group, kind);
                below.extend(posted.map(|kind| Subresource::new(name, kind, &[Verb::Create])));
            }
            Text(name, options) => {
                below.extend(opaque(name, options, &[Verb::Get], Exchange::Text))
            }
            Stream(name, options) => {
                below.extend(opaque(name, options, STREAMED, Exchange::Stream))
            }
            Proxy(options) => below.extend(opaque("proxy", options, PROXIED, Exchange::Proxy)),
        }
    }
    // Should a marker come to say the same, it wins.
    resource.subresources.sort_by(|a, b| a.name.cmp(&b.name));
    resource.subresources.dedup_by(|a, b| a.name == b.name);
}

const STREAMED: &[Verb] = &[Verb::Create, Verb::Get];
const PROXIED: &[Verb] = &[Verb::Create, Verb::Delete, Verb::Get, Verb::Patch, Verb::Update];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GroupVersion;
    use crate::crd::Scope;

    #[test]
    fn a_beta_deployment_scales_by_its_own_version() {
        let kind = |name: &str| Kind {
            gvk: GroupVersion::new("apps", "v1beta2").with_kind(name),
            definition: name.to_owned(),
        };
        let mut resource = Resource::new(kind("Deployment"), Scope::Namespaced);
        complete(&mut resource, |_, name| Some(kind(name)));
        assert_eq!(resource.subresources, [Subresource::new("scale", kind("Scale"), &Verb::EDIT)]);
    }
}
