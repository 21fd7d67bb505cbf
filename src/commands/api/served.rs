//! The catalog of a server: the kinds of some packages, and those that every server has.

use typekube_api::{Catalog, Release};
use typekube_loader::Loader;
use typekube_model::catalog::{self, Stock};
use typekube_model::{Model, custom};
use typekube_syntax::Diagnostic;

use super::{Args, DEFAULT_PATTERN, TAGS};
use crate::commands;
use crate::report::Report;

/// What a server for some packages holds.
pub struct Served {
    pub catalog: Catalog,
    pub release: Release,
}

impl Args {
    /// As [`Self::load`], with the kinds that every server has. It needs no kinds, and no module.
    pub fn load_served(&self, report: &mut Report) -> Result<Served, Vec<Diagnostic>> {
        let loader = Box::leak(Box::new(stock_loader()?));
        self.served(loader, commands::model(loader), report)
    }

    /// The same in a process that goes on, and so has to free the source.
    pub fn reload_served(&self, report: &mut Report) -> Result<Catalog, Vec<Diagnostic>> {
        let loader = stock_loader()?;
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
}

/// Kubernetes' own kinds as the current module has them, and none of the module's.
pub fn load_built_in(report: &mut Report) -> Result<Served, Vec<Diagnostic>> {
    let loader = Box::leak(Box::new(stock_loader()?));
    let Stock { packages, release, warnings } = Stock::find(loader, commands::model(loader), None)?;
    let (catalog, diagnostics) = catalog::derive(&[], &packages, &custom::Options::default());
    report.extend(diagnostics);
    let lacks_api =
        warnings.is_empty() && catalog.resources().all(|resource| resource.plural != "pods");
    report.extend(warnings);
    report.extend(lacks_api.then(|| {
        let message = "no Go module here requires k8s.io/api, so no built-in kinds are served but \
            Namespace and CRDs";
        Diagnostic::warning("missing-module", message)
            .help("run the tests in their package's folder, as `go test` does")
    }));
    if report.has_errors() { Err(Vec::new()) } else { Ok(Served { catalog, release }) }
}

fn stock_loader() -> Result<Loader, Diagnostic> {
    Ok(Stock::prepare(Loader::new(&commands::here()?, Some(TAGS))))
}
