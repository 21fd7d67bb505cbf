//! What the commands that work on a whole API share: the packages to read, and their catalog.

mod served;

use typekube_api::Catalog;
use typekube_loader::{Loader, Match};
use typekube_model::{Model, Package, catalog, custom};
use typekube_syntax::Diagnostic;

use super::{custom_kinds, roots};
use crate::report::{Format, Report};

pub use served::{Served, load_built_in};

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

/// Generated code declares no kinds, and may be stale.
pub const TAGS: &[&str] = &[super::crd::BUILD_TAG];

pub const DEFAULT_PATTERN: &str = "./...";

/// Whether a package declares a group, or has kinds without one.
pub fn is_api<'a>(package: &'a Package<'a>) -> bool {
    catalog::group_of(package).is_some() || catalog::has_custom_kinds(package)
}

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
        let error = Diagnostic::error(
            "no-kinds",
            format!("no kind is served in {}", self.patterns.join(" ")),
        )
        .help("mark a type with `// +kubebuilder:object:root=true` or `// +genclient`");
        Diagnostic { note: roots::nested_module_advice(&self.patterns).map(Into::into), ..error }
    }

    /// How custom kinds are derived.
    pub fn options(&self, report: &mut Report) -> custom::Options {
        custom::Options {
            embedded_object_meta: self.generate_embedded_object_meta,
            // These two only turn refusals off, so they change no schema that a CRD could have.
            allow_dangerous_types: true,
            ignore_unexported_fields: true,
            ..self.custom_kinds.options(report)
        }
    }

    fn derive<'a>(
        &self,
        packages: &[&'a Package<'a>],
        stock: &[&'a Package<'a>],
        report: &mut Report,
    ) -> Result<Catalog, Vec<Diagnostic>> {
        let options = self.options(report);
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
