//! The kinds that objects are checked against.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;
use typekube_api::{Catalog, Verb};
use typekube_model::did_you_mean;
use typekube_object::{Strategy, Write, crd};
use typekube_syntax::Diagnostic;

use super::wording::Subject;
use crate::commands::manifest::{Object, Place};

pub const UNKNOWN_KIND: &str = "unknown-kind";

pub struct Kinds {
    pub catalog: Catalog,
    /// By `apiVersion` and `kind`.
    strategies: HashMap<String, HashMap<String, Strategy>>,
}

impl Kinds {
    pub fn new(catalog: Catalog) -> Self {
        let mut strategies = HashMap::<_, HashMap<_, _>>::new();
        for resource in
            catalog.resources().filter(|resource| resource.verbs.contains(&Verb::Create))
        {
            let version = strategies.entry(resource.group_version().to_string()).or_default();
            version.insert(resource.kind.gvk.kind.clone(), Strategy::new(&catalog, resource));
        }
        Self { catalog, strategies }
    }

    /// Adds the kinds of the CRDs that a server would accept, and gives its reasons against the rest.
    pub fn define(&mut self, definitions: Vec<Object>) -> Vec<Diagnostic> {
        let read = |Object { mut value, place }: Object| {
            let strategy = self.of(&value, &place)?;
            let subject = Subject::new(&value, &place, strategy, &self.catalog);
            super::verdict::forget_history(&mut value);
            let made = strategy.create(value.into(), &mut Write::default());
            made.and_then(|made| crd::read(&made))
                .map_err(|status| subject.refusal(&status, || None))
        };
        let outcomes: Vec<Result<_, Vec<Diagnostic>>> =
            definitions.into_par_iter().map(read).collect();
        if outcomes.is_empty() {
            return Vec::new();
        }
        let (mut catalog, mut refusals) = (self.catalog.clone(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(crd) => {
                    catalog.remove_crd(&crd.metadata.name);
                    catalog.add_crd(&Arc::new(crd));
                }
                Err(reasons) => refusals.extend(reasons),
            }
        }
        *self = Self::new(catalog);
        refusals
    }

    /// The strategy of an object's kind.
    pub fn of(&self, object: &Value, place: &Place) -> Result<&Strategy, Diagnostic> {
        let (Some(version), Some(kind)) = (object["apiVersion"].as_str(), object["kind"].as_str())
        else {
            let message = "this is no Kubernetes object: it needs an `apiVersion` and a `kind`";
            return Err(place.point(Diagnostic::error("manifest", message), ""));
        };
        let known = self.strategies.get(version).and_then(|kinds| kinds.get(kind));
        known.ok_or_else(|| {
            let (field, help) = self.advise(version, kind);
            let message = format!("no matches for kind {kind:?} in version {version:?}");
            place.point(Diagnostic::error(UNKNOWN_KIND, message).help(help), field)
        })
    }

    /// For a kind that a version lacks: the field that is likely at fault, and what to do.
    fn advise(&self, version: &str, kind: &str) -> (&'static str, String) {
        let others = self.strategies.iter().filter(|(_, kinds)| kinds.contains_key(kind));
        let mut others: Vec<_> = others.map(|(version, _)| format!("`{version}`")).collect();
        others.sort();
        if !others.is_empty() {
            return ("apiVersion", format!("{kind} is in {}", others.join(" and ")));
        }
        let kinds = self.strategies.get(version).into_iter().flat_map(HashMap::keys);
        let help = did_you_mean(kind, kinds.map(String::as_str).collect::<BTreeSet<_>>());
        let general = "give its CustomResourceDefinition with --crd, name its Go package, such as \
            `k8s.io/api/apps/v1@v0.34.3`, or add --ignore-unknown-kinds";
        ("kind", help.unwrap_or(general.into()))
    }
}
