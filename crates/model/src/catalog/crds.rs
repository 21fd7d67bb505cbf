//! Custom kinds, which are served from the CRDs that they make.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use typekube_api::Resource;
use typekube_api::crd::Crd;
use typekube_syntax::Severity;

use super::Builder;
use crate::custom::{self, Options};
use crate::markers::{Family, MarkerId};
use crate::{Package, TypeDecl};

/// Where Kubernetes' own Scale is.
const AUTOSCALING_V1: &str = "k8s.io/api/autoscaling/v1";

/// Whether kubebuilder's markers count in a package.
pub fn has_custom_kinds<'a>(package: &'a Package<'a>) -> bool {
    package.types().any(is_marked)
}

/// Whether a type has one of kubebuilder's markers for a kind.
pub fn is_marked(decl: TypeDecl) -> bool {
    decl.markers(Family::Object).get(MarkerId::ObjectRoot).is_some_and(|root| root.value == true)
        || decl.markers(Family::Crd).has(MarkerId::Resource)
}

impl<'a> Builder<'a> {
    /// Each served version of each custom kind, with a type of that kind.
    pub(super) fn custom_resources(
        &mut self,
        packages: &[&'a Package<'a>],
        options: &Options,
    ) -> Vec<(Resource, TypeDecl<'a>)> {
        let marked: Vec<TypeDecl> = packages
            .par_iter()
            .flat_map_iter(|package| package.types().filter(|&decl| is_marked(decl)))
            .collect();
        let Some(&first) = marked.first() else { return Vec::new() };
        let wanted: FxHashSet<_> = marked.iter().collect();
        // CRDs are derived on one thread, which leaves another for what every route needs.
        let ((crds, mut diagnostics), ()) = rayon::join(
            || custom::crds_of(packages, options, |decl| wanted.contains(&decl)),
            || {
                self.add_meta_types(first);
                self.add_schemas();
            },
        );
        for diagnostic in &mut diagnostics {
            match diagnostic.rule {
                // controller-gen writes a CRD with no group, but nothing can serve it.
                "missing-group" => diagnostic.severity = Severity::Error,
                // Which version is stored changes no route and no schema.
                "versions" => diagnostic.severity = Severity::Warning,
                _ => {}
            }
        }
        self.diagnostics.splice(..0, diagnostics);

        // Backwards, so that the first type of each kind stays.
        let by_kind =
            marked.iter().rev().map(|&decl| ((decl.package().group(), decl.name()), decl));
        let by_kind: FxHashMap<_, _> = by_kind.collect();
        let mut resources = Vec::new();
        for crd in crds.into_iter().filter(|crd| !crd.spec.group.is_empty()).map(Arc::new) {
            let kind = (Some(&*crd.spec.group), &*crd.spec.names.kind);
            let Some(&decl) = by_kind.get(&kind) else { continue };
            let served = crd.spec.versions.iter().filter(|version| version.served);
            resources.extend(served.map(|version| (Resource::custom(&crd, version), decl)));
            self.add_scale(decl, &crd);
        }
        resources
    }

    /// A module need not require k8s.io/api, and then the catalog makes a Scale up.
    fn add_scale(&mut self, decl: TypeDecl<'a>, crd: &Crd) {
        let mut subresources = crd.spec.versions.iter().flat_map(|version| &version.subresources);
        if subresources.any(|below| below.scale.is_some())
            && let Some(scale) = decl
                .package()
                .import(AUTOSCALING_V1)
                .ok()
                .and_then(|package| package.find_type("Scale"))
        {
            self.definitions.add(&scale.named());
        }
    }
}
