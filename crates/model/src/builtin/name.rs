//! What a definition is called.

use super::deriver::Deriver;
use super::methods::has_getter;
use crate::markers::{MarkerId, Tags};
use crate::{Named, Package, TypeDecl};

/// The name of a type in a document, such as `io.k8s.api.apps.v1.Deployment`.
pub fn definition_name(named: &Named) -> String {
    let Named { decl, arguments } = named;
    let own =
        decl.method("OpenAPIModelName").and_then(|method| method.returned_strings().ok()?.pop());
    let name = own.unwrap_or_else(|| {
        let package = model_package(&decl.tags()).or_else(|| decl.package().model_package());
        format!(
            "{}.{}",
            package.map_or_else(|| dotted(decl.package().path()), str::to_owned),
            decl.name()
        )
    });
    arguments.iter().fold(name, |name, argument| format!("{name}_{}", argument.as_word()))
}

/// `k8s.io/api/apps/v1` as `io.k8s.api.apps.v1`.
fn dotted(import_path: &str) -> String {
    let mut segments = import_path.split('/');
    let host = segments.next().unwrap_or_default();
    host.rsplit('.').chain(segments).collect::<Vec<_>>().join(".")
}

fn model_package<'a>(tags: &Tags<'a>) -> Option<&'a str> {
    tags.values(MarkerId::ModelPackage).next().filter(|value| !value.is_empty())
}

impl<'a> Package<'a> {
    /// The `+k8s:openapi-model-package` of its doc.go. Every reference to one of its types asks.
    fn model_package(&'a self) -> Option<&'a str> {
        *self.model_package.get_or_init(|| model_package(&self.tags()))
    }
}

impl<'a> Deriver<'a> {
    /// The `+k8s:openapi-model-package` of a type, or else of its package.
    pub fn model_package(&self, decl: TypeDecl<'a>) -> Option<&'a str> {
        let of_package =
            || self.sees(decl.package()).then(|| decl.package().model_package()).flatten();
        model_package(&self.tags_of(decl)).or_else(of_package)
    }

    /// Whether a type has an `OpenAPIModelName` method that is written by hand.
    pub fn has_own_model_name(&self, decl: TypeDecl<'a>) -> bool {
        has_getter(decl, "OpenAPIModelName", "string")
    }
}
