//! The three conventions for which files are read and what the output is called.

use rustc_hash::FxHashSet;
use typekube_syntax::ast::File;

use super::{StructDoc, structs};

/// A project's convention for SwaggerDoc files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Reads `types.go`.
    Kubernetes,
    /// Reads `types*.go`, and keeps each file's types together.
    OpenShift,
    /// Reads every hand-written file.
    Package,
}

impl Style {
    /// The style whose output has this name.
    pub fn of_output(file_name: &str) -> Option<Self> {
        [Self::Kubernetes, Self::OpenShift, Self::Package]
            .into_iter()
            .find(|style| style.output() == file_name)
    }

    /// The name of the generated file.
    pub fn output(self) -> &'static str {
        match self {
            Self::Kubernetes => "types_swagger_doc_generated.go",
            Self::OpenShift => "zz_generated.swagger_doc_generated.go",
            Self::Package => "zz_generated.swagger_doc.go",
        }
    }

    /// The files that it reads, in words.
    pub fn inputs(self) -> &'static str {
        match self {
            Self::Kubernetes => "types.go",
            Self::OpenShift => "types*.go",
            Self::Package => "hand-written Go file",
        }
    }

    /// Whether a Go file of this name may hold its types.
    pub fn reads(self, file_name: &str) -> bool {
        Self::of_output(file_name).is_none()
            && match self {
                Self::Kubernetes => file_name == "types.go",
                Self::OpenShift => file_name.starts_with("types"),
                Self::Package => !file_name.starts_with("zz_generated"),
            }
    }

    /// The structs of the files that it [reads](Self::reads), in the order of its output.
    pub fn structs<'a>(self, files: &[&'a File]) -> Vec<StructDoc<'a>> {
        let inputs = files.iter().filter(|file| self != Self::Package || !file.is_generated());
        let mut found: Vec<StructDoc> = inputs.flat_map(|file| structs(file)).collect();
        if self == Self::Package {
            found.sort_by(|a, b| a.this.name.cmp(&b.this.name));
        }
        // A second method of the same name would not compile.
        let has_own: FxHashSet<&str> =
            files.iter().flat_map(|file| documented_by_hand(file)).collect();
        found.retain(|doc| !has_own.contains(&*doc.this.name));
        found
    }
}

fn documented_by_hand(file: &File) -> impl Iterator<Item = &str> {
    file.methods()
        .filter(|(_, method)| file.text(method.name) == "SwaggerDoc")
        .map(|(receiver, _)| receiver)
}
