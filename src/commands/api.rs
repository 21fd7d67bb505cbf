//! What the commands that work on a whole API share: the packages to read, and their catalog.

use typekube_api::Catalog;
use typekube_model::{Model, catalog, custom};
use typekube_syntax::Diagnostic;

use super::custom_kinds;
use crate::report::Report;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Packages, as `go list` takes them, or with @version
    #[arg(value_name = "PATTERN", default_value = "./...")]
    patterns: Vec<String>,

    #[command(flatten)]
    custom_kinds: custom_kinds::Args,

    /// As for `crd`: give an ObjectMeta below a custom kind's root its usual fields
    #[arg(long)]
    generate_embedded_object_meta: bool,
}

/// The kinds of some packages, and the Go source that they came from.
pub struct Api {
    pub catalog: Catalog,
    pub model: &'static Model<'static>,
}

impl Args {
    /// Warnings go to the report, and so do errors, which make this fail.
    pub fn load(&self, report: &mut Report) -> Result<Api, Vec<Diagnostic>> {
        // Generated code declares no kinds, and may be stale.
        let loader = super::loader(Some(&[super::crd::BUILD_TAG]))?;
        let model = super::model(loader);
        let packages = model.packages(&loader.find(&self.patterns)?)?;
        let custom: Vec<_> =
            packages.iter().copied().filter(|package| catalog::has_custom_kinds(package)).collect();
        report.extend(super::check_markers(&custom, self.custom_kinds.families()));
        let options = custom::Options {
            embedded_object_meta: self.generate_embedded_object_meta,
            // These two only turn refusals off, so they change no schema that a CRD could have.
            allow_dangerous_types: true,
            ignore_unexported_fields: true,
            ..self.custom_kinds.options(report)
        };
        let (catalog, diagnostics) = catalog::derive(&packages, &options);
        report.extend(diagnostics);
        if report.has_errors() {
            return Err(Vec::new());
        }
        if catalog.resources().next().is_none() {
            let message = format!("no kind is served in {}", self.patterns.join(" "));
            let help = "mark a type with `// +kubebuilder:object:root=true` or `// +genclient`";
            return Err(Diagnostic::error("no-kinds", message).help(help).into());
        }
        Ok(Api { catalog, model })
    }
}
