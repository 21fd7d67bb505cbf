//! The kinds that a server has unasked: the stable ones of the module's k8s.io/api, Namespace and
//! CustomResourceDefinition. The Go files beside this one stand in for what a module lacks.

use typekube_api::Release;
use typekube_loader::{Embedded, Loader, Match};
use typekube_syntax::{Diagnostic, Severity};

use crate::{META_V1, Model, Package};

const API: &str = "k8s.io/api";
const APIMACHINERY: &str = "k8s.io/apimachinery";

macro_rules! embedded {
    ($import_path:expr, $($file:literal),+) => {
        Embedded { import_path: $import_path, files: &[$(($file, include_str!($file))),+] }
    };
}

/// What API types commonly use of apimachinery.
const SPARES: &[Embedded] = &[
    embedded!(META_V1, "fields.go", "meta.go", "options.go"),
    embedded!("k8s.io/apimachinery/pkg/api/resource", "resource.go"),
    embedded!("k8s.io/apimachinery/pkg/runtime", "runtime.go"),
    embedded!("k8s.io/apimachinery/pkg/types", "types.go"),
    embedded!("k8s.io/apimachinery/pkg/util/intstr", "intstr.go"),
];

const CORE: &Embedded = &embedded!("k8s.io/api/core/v1", "namespace.go");
const EXTENSIONS: &Embedded = &embedded!(super::EXTENSIONS_V1, "crd.go", "crd_schema.go");

/// Kubernetes' own packages, as one module has them.
pub struct Stock<'a> {
    /// Where two have a kind, the first counts.
    pub packages: Vec<&'a Package<'a>>,
    /// The release that they are from.
    pub release: Release,
    /// What could not be read, and was done without.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Stock<'a> {
    /// A loader that reads no more of the stock than it must, and makes up for what is missing.
    pub fn prepare(loader: Loader) -> Loader {
        // Their build constraint would leave these large files out, but only once they were read.
        loader.with_spares(SPARES).skipping(|import_path, file| {
            import_path.starts_with("k8s.io/") && file == "zz_generated.deepcopy.go"
        })
    }

    /// That of the module which `beside` is in, or else of the loader's folder.
    pub fn find(
        loader: &'a Loader,
        model: &'a Model<'a>,
        beside: Option<&'a Package<'a>>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let core = loader.embed(CORE, beside.map(Package::source))?;
        let mut warnings = Vec::new();
        let mut sources = loader.find_from(core, &format!("{API}/...")).unwrap_or_else(|cause| {
            warnings
                .push(done_without(cause, "no built-in kinds are served but Namespace and CRDs"));
            Vec::new()
        });
        sources.retain(|package| package.import_path().rsplit('/').next().is_some_and(is_stable));
        // It would only describe the fields better, which is not worth a download.
        sources.extend(loader.import_if_present(core, EXTENSIONS.import_path));
        sources.extend([core, loader.embed(EXTENSIONS, Some(core))?]);

        let matches = sources.into_iter().map(|package| Match { package, is_named: false });
        let packages = model.packages(&matches.collect::<Vec<_>>())?;
        loader.import(core, META_V1)?;
        let missing = loader.missing_module().cloned();
        warnings
            .extend(missing.map(|cause| done_without(cause, "typekube's own meta types stand in")));
        let release = [API, APIMACHINERY]
            .into_iter()
            .find_map(|module| Release::of_module(core.version_of(module)?));
        Ok(Self { packages, release: release.unwrap_or_default(), warnings })
    }
}

fn is_stable(version: &str) -> bool {
    version.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
}

fn done_without(cause: Diagnostic, outcome: &str) -> Diagnostic {
    let message = format!("{}, so {outcome}", cause.message);
    Diagnostic { severity: Severity::Warning, message, ..cause }
}
