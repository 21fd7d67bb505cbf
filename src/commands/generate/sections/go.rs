//! The sections that write Go.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;
use typekube_emit::{deepcopy, openapi_gen};
use typekube_model::Package;
use typekube_model::markers::Family;
use typekube_syntax::Diagnostic;

use super::header::{self, Year};
use super::{Job, Made, Section};
use crate::commands::generate::settings::Patterns;
use crate::commands::swagger_docs::{self, CommentPolicy, Purpose, StyleName};
use crate::output::{self, Output};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SwaggerDocs {
    packages: Option<Patterns>,
    style: StyleName,
    existing: bool,
    missing: Option<CommentPolicy>,
    header_file: Option<PathBuf>,
}

impl Section for SwaggerDocs {
    fn make(&self, job: &mut Job) -> Made {
        let matches = job.matches(&self.packages)?;
        let generator = swagger_docs::Generator {
            style: self.style,
            existing: self.existing,
            missing: self.missing,
            header_file: self.header_file.clone(),
            shares_files: job.config.generate.sections().count() > 1,
        };
        let own = matches.iter().filter(|found| !found.package.in_module_cache());
        job.found.extend(own.filter_map(|found| swagger_docs::lone_file(found.package)));
        Ok(generator.files(&matches, Purpose::Update, job.report)?)
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Deepcopy {
    packages: Option<Patterns>,
    header: Option<Spanned<String>>,
    header_file: Option<PathBuf>,
    year: Option<Year>,
}

impl Section for Deepcopy {
    fn make(&self, job: &mut Job) -> Made {
        let keys = (&self.header, &self.header_file, &self.year);
        let header = header::for_go(job.config, keys, deepcopy::header)?;
        let packages = job.roots(&self.packages, &[Family::Object])?;
        // A package whose last source file is gone is a match, but no root.
        let matches = job.root_lists(&self.packages)?.concat();
        job.look_beside(&matches, deepcopy::FILE_NAME, |text| text.contains(deepcopy::NOTICE));
        let files = deepcopy::files(&packages, &header)?;
        if files.is_empty() {
            let warning = Diagnostic::warning("no-api", "no type here asks for deepcopy methods");
            job.report
                .push(warning.help("add `// +kubebuilder:object:generate=true` above `package`"));
        }
        Ok(files
            .into_iter()
            .map(|(package, text)| beside(package, deepcopy::FILE_NAME, text))
            .collect::<Result<_, _>>()?)
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct OpenApiGen {
    packages: Option<Patterns>,
    output_file: Option<Spanned<PathBuf>>,
    output_pkg: Option<Spanned<String>>,
    model_name_file: Option<String>,
    report_file: Option<PathBuf>,
    header: Option<Spanned<String>>,
    header_file: Option<PathBuf>,
    year: Option<Year>,
}

impl Section for OpenApiGen {
    fn make(&self, job: &mut Job) -> Made {
        if self.output_file.is_none()
            && self.model_name_file.is_none()
            && self.report_file.is_none()
        {
            let error =
                Diagnostic::error("config", "`[generate.openapi-gen]` names no file to write")
                    .help("add `output-file`, `model-name-file` or `report-file`");
            return Err(self
                .output_pkg
                .iter()
                .fold(error, |it, key| job.config.at(key, it))
                .into());
        }
        let matches = job.matches(&self.packages)?;
        let packages = job.sources.model.packages(&matches)?;
        job.report.extend(openapi_gen::Generator::stray_tags(&packages));
        let keys = (&self.header, &self.header_file, &self.year);
        let generator = header::for_go(job.config, keys, |text, path| {
            openapi_gen::Generator::new(&packages, Some((text, path)))
        })?;

        let mut outputs = Vec::new();
        if let Some(file) = &self.output_file {
            let package = self.output_pkg.as_ref().ok_or_else(|| {
                let error = Diagnostic::error("config", "`output-file` needs `output-pkg`");
                job.config.at(file, error.help("give the import path of the file's folder"))
            })?;
            outputs.push(Output {
                path: file.get_ref().clone(),
                text: generator.definitions(package.get_ref())?,
            });
        }
        if let Some(name) = &self.model_name_file {
            job.look_beside(&matches, name, |text| text.contains(openapi_gen::NOTICE));
            for package in packages.iter().filter(|package| !package.source().in_module_cache()) {
                outputs.extend(
                    generator
                        .model_names(package)
                        .map(|text| beside(package, name, text))
                        .transpose()?,
                );
            }
        }
        let report = self.report_file.clone();
        outputs.extend(report.map(|path| Output { path, text: generator.violations() }));
        Ok(outputs)
    }

    fn input(&self) -> Option<&Path> {
        self.header_file.as_deref()
    }
}

fn beside(package: &Package, name: &str, text: String) -> Result<Output, Diagnostic> {
    match package.source() {
        source if source.in_module_cache() => {
            Err(output::in_module_cache(source).help("leave it out of this section's `packages`"))
        }
        source => Ok(Output { path: source.dir().join(name), text }),
    }
}
