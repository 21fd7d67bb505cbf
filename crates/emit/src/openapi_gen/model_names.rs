//! The `OpenAPIModelName` methods of one package.

use typekube_model::builtin::Deriver;
use typekube_model::{Package, Type, TypeDecl};
use typekube_syntax::literal::quote;

use super::is_private;
use crate::generics::with_parameters;

pub fn file<'a>(deriver: &Deriver<'a>, package: &'a Package<'a>, header: &str) -> Option<String> {
    let is_struct = |decl: &TypeDecl| {
        !decl.spec.is_alias && matches!(decl.named().underlying(), Ok(Type::Struct(_)))
    };
    let exported = package.types().filter(|decl| !is_private(decl.name()));
    let named = exported
        .filter_map(|decl| Some((decl, deriver.model_package(decl)?)))
        .filter(|(decl, _)| is_struct(decl));
    let mut named: Vec<(TypeDecl, &str)> = named.collect();
    if named.is_empty() {
        return None;
    }
    // A second method of the same name would not compile.
    named.retain(|(decl, _)| decl.method("OpenAPIModelName").is_none());
    named.sort_by_cached_key(|(decl, _)| with_parameters(*decl, ","));
    let mut text = format!("{header}package {}\n", package.name());
    for (decl, model_package) in named {
        let name = quote(&format!("{model_package}.{}", with_parameters(decl, ",")));
        text.push_str("\n// OpenAPIModelName returns the OpenAPI model name for this type.\n");
        text.extend([
            "func (in ",
            &with_parameters(decl, ", "),
            ") OpenAPIModelName() string {\n\treturn ",
            &name,
            "\n}\n",
        ]);
    }
    Some(text)
}
