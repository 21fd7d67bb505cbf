//! The CustomResourceDefinitions that a server starts with: those of the Go types, and of `--crd`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use typekube_api::Catalog;
use typekube_api::crd::Crd;
use typekube_server::{Curator, Given};
use typekube_syntax::Diagnostic;

use crate::commands::manifest::crds::{self, KIND};
use crate::commands::manifest::{Object, Place};
use crate::report::Report;

pub struct Source {
    object: Value,
    /// `None` for Go types.
    place: Option<Place>,
}

/// By name. A file's definition takes the place of one from Go.
pub fn find(catalog: &Catalog, paths: &[PathBuf]) -> Result<BTreeMap<String, Source>, Diagnostic> {
    let mut sources = BTreeMap::new();
    for crd in catalog.resources().filter_map(|resource| resource.crd.as_ref()) {
        let source = || Source { object: object_of(crd), place: None };
        sources.entry(crd.metadata.name.clone()).or_insert_with(source);
    }
    for Object { value: object, place } in crds::read(paths)? {
        let name = object["metadata"]["name"].as_str().unwrap_or_default().to_owned();
        sources.insert(name, Source { object, place: Some(place) });
    }
    Ok(sources)
}

pub fn give(sources: BTreeMap<String, Source>, curator: &Curator, report: &mut Report) {
    for (name, Source { object, place }) in sources {
        report.push(match (curator.give(object), place) {
            (Ok(Given::Served), _) => continue,
            (Ok(Given::Replaced), place) => {
                let source =
                    place.map_or("the Go types".into(), |place| place.file().display().to_string());
                let message = format!(
                    "{name} is served as it was written through the API, not from {source}"
                );
                Diagnostic::warning("stored-crd", message)
                    .help("delete it, and with it its objects, or use another --data-dir")
            }
            (Err(status), Some(place)) => {
                let first = status.details.iter().flat_map(|details| &details.causes).next();
                let field = first.map_or("", |cause| &cause.field);
                place.point(Diagnostic::error("invalid-crd", &status.message), field)
            }
            (Err(status), None) => Diagnostic::warning("invalid-crd", status.message).note(
                "the kind is served, but is not listed as a CRD, and a cluster would refuse it",
            ),
        });
    }
}

fn object_of(crd: &Crd) -> Value {
    let mut object = json!(crd);
    object["apiVersion"] = "apiextensions.k8s.io/v1".into();
    object["kind"] = KIND.into();
    object
}
