//! What the commands that work on a whole API share: the packages to read, and their catalog.

use typekube_api::{Catalog, Release};
use typekube_loader::{Loader, Match};
use typekube_model::catalog::{self, Stock};
use typekube_model::{Model, Package, custom};
use typekube_syntax::Diagnostic;

use super::custom_kinds;
use crate::report::{Format, Report};

#[derive(PartialEq, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Packages, as `go list` takes them, or with @version
    #[arg(value_name = "PATTERN", default_value = DEFAULT_PATTERN)]
    pub patterns: Vec<String>,

    #[command(flatten)]
    pub custom_kinds: custom_kinds::Args,

    /// As for `crd`: give an ObjectMeta below a custom kind's root its usual fields
    #[arg(long)]
    pub generate_embedded_object_meta: bool,
}

/// The kinds of some packages, and the Go source that they came from.
pub struct Api {
    pub catalog: Catalog,
    pub model: &'static Model<'static>,
}

/// What a server for some packages holds.
pub struct Served {
    pub catalog: Catalog,
    pub release: Release,
}

/// Generated code declares no kinds, and may be stale.
pub const TAGS: &[&str] = &[super::crd::BUILD_TAG];

pub const DEFAULT_PATTERN: &str = "./...";

impl Args {
    /// Warnings go to the report, and so do errors, which make this fail.
    pub fn load(&self, report: &mut Report) -> Result<Api, Vec<Diagnostic>> {
        let loader = super::loader(Some(TAGS))?;
        self.load_matches(super::model(loader), &loader.find(&self.patterns)?, report)
    }

    /// As [`Self::load`], for packages that have been found.
    pub fn load_matches(
        &self,
        model: &'static Model<'static>,
        matches: &[Match<'static>],
        report: &mut Report,
    ) -> Result<Api, Vec<Diagnostic>> {
        let packages = model.packages(matches)?;
        let catalog = self.derive(&packages, &[], report)?;
        if catalog.resources().next().is_none() {
            return Err(self.no_kinds().into());
        }
        Ok(Api { catalog, model })
    }

    /// As [`Self::load_matches`], but it needs no kinds, and drops warnings.
    pub fn load_quietly(
        &self,
        loader: &'static Loader,
        matches: &[Match<'static>],
    ) -> Result<Api, Vec<Diagnostic>> {
        let (model, mut report) = (super::model(loader), Report::new(false, Format::Human));
        let catalog = self.derive(&model.packages(matches)?, &[], &mut report);
        Ok(Api { catalog: catalog.map_err(|_| report.into_errors())?, model })
    }

    pub fn no_kinds(&self) -> Diagnostic {
        Diagnostic::error("no-kinds", format!("no kind is served in {}", self.patterns.join(" ")))
            .help("mark a type with `// +kubebuilder:object:root=true` or `// +genclient`")
    }

    /// As [`Self::load`], with the kinds that every server has. It needs no kinds, and no module.
    pub fn load_served(&self, report: &mut Report) -> Result<Served, Vec<Diagnostic>> {
        let loader = Stock::prepare(Loader::new(&super::here()?, Some(TAGS)));
        let loader = Box::leak(Box::new(loader));
        self.served(loader, super::model(loader), report)
    }

    /// The same in a process that goes on, and so has to free the source.
    pub fn reload_served(&self, report: &mut Report) -> Result<Catalog, Vec<Diagnostic>> {
        let loader = Stock::prepare(Loader::new(&super::here()?, Some(TAGS)));
        let model = Model::new(&loader);
        self.served(&loader, &model, report).map(|served| served.catalog)
    }

    fn served<'a>(
        &self,
        loader: &'a Loader,
        model: &'a Model<'a>,
        report: &mut Report,
    ) -> Result<Served, Vec<Diagnostic>> {
        let matches = match self.patterns == [DEFAULT_PATTERN] {
            // Outside a module it could be a home folder, with any amount of Go below it.
            true if !loader.is_in_module()? => Vec::new(),
            true => loader.find_or_none(DEFAULT_PATTERN)?,
            false => loader.find(&self.patterns)?,
        };
        let packages = model.packages(&matches)?;
        let Stock { packages: stock, release, warnings } =
            Stock::find(loader, model, packages.first().copied())?;
        report.extend(warnings);
        Ok(Served { catalog: self.derive(&packages, &stock, report)?, release })
    }

    fn derive<'a>(
        &self,
        packages: &[&'a Package<'a>],
        stock: &[&'a Package<'a>],
        report: &mut Report,
    ) -> Result<Catalog, Vec<Diagnostic>> {
        let options = custom::Options {
            embedded_object_meta: self.generate_embedded_object_meta,
            // These two only turn refusals off, so they change no schema that a CRD could have.
            allow_dangerous_types: true,
            ignore_unexported_fields: true,
            ..self.custom_kinds.options(report)
        };
        let advise = || {
            let custom =
                packages.iter().copied().filter(|package| catalog::has_custom_kinds(package));
            super::check_markers(&custom.collect::<Vec<_>>(), self.custom_kinds.families())
        };
        let ((catalog, diagnostics), advice) =
            rayon::join(|| catalog::derive(packages, stock, &options), advise);
        // The advice comes second, since an error that both met has its path from the kind.
        report.extend(diagnostics.into_iter().chain(advice));
        if report.has_errors() { Err(Vec::new()) } else { Ok(catalog) }
    }
}

/// Kubernetes' own kinds as the current module has them, and none of the module's.
pub fn load_built_in(report: &mut Report) -> Result<Served, Vec<Diagnostic>> {
    let loader = Box::leak(Box::new(Stock::prepare(Loader::new(&super::here()?, Some(TAGS)))));
    let Stock { packages, release, warnings } = Stock::find(loader, super::model(loader), None)?;
    let (catalog, diagnostics) = catalog::derive(&[], &packages, &custom::Options::default());
    report.extend(diagnostics);
    let lacks_api =
        warnings.is_empty() && catalog.resources().all(|resource| resource.plural != "pods");
    report.extend(warnings);
    report.extend(lacks_api.then(|| {
        let message = "no Go module here requires k8s.io/api, so no built-in kinds are served but Namespace and CRDs";
        Diagnostic::warning("missing-module", message).help("run the tests in their package's folder, as `go test` does")
    }));
    if report.has_errors() { Err(Vec::new()) } else { Ok(Served { catalog, release }) }
}
