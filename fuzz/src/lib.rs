//! What the targets share: a module on disk, a catalog of real kinds, and a check of diagnostics.

use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;
use typekube_api::{Catalog, GroupVersion};
use typekube_loader::Loader;
use typekube_model::catalog::{self, Stock};
use typekube_model::{Model, custom};
use typekube_object::Strategy;
use typekube_syntax::Diagnostic;

/// The kinds of k8s.io/api/core/v1, at the version that the conformance suite pins.
pub static CORE: LazyLock<Catalog> = LazyLock::new(|| {
    let module = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/kubernetes-1.34");
    let loader = Stock::prepare(Loader::new(&module.canonicalize().unwrap(), None));
    let model = Model::new(&loader);
    let packages = model.packages(&loader.find(&["k8s.io/api/core/v1"]).unwrap()).unwrap();
    catalog::derive(&[], &packages, &custom::Options::default()).0
});

/// What a server does with Pods.
pub static PODS: LazyLock<Strategy> = LazyLock::new(|| {
    Strategy::new(&CORE, CORE.resource(&GroupVersion::new("", "v1"), "pods").unwrap())
});

/// A folder of these files, for the parsers that only a loader reaches.
pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// Panics if a diagnostic points outside its file or into a character, as printing it would.
pub fn check_location(diagnostic: &Diagnostic) {
    if let Some(location) = &diagnostic.location {
        location.source.slice(location.span);
        location.source.slice(location.source.line_at(location.span.start()));
        location.position();
    }
}
