//! The methods by which a type gives its own schema.

use typekube_syntax::Diagnostic;

use super::Body;
use crate::TypeDecl;

/// The body of a type that describes itself by methods.
pub fn custom_body<'a>(decl: TypeDecl) -> Result<Option<Body<'a>>, Diagnostic> {
    let has_v2 = has_getter(decl, "OpenAPIDefinition", "OpenAPIDefinition");
    let has_v3 = has_getter(decl, "OpenAPIV3Definition", "OpenAPIDefinition");
    let has_one_of = has_getter(decl, "OpenAPIV3OneOfTypes", "[]string");
    let is_scalar = has_getter(decl, "OpenAPISchemaType", "[]string")
        && has_getter(decl, "OpenAPISchemaFormat", "string");
    if is_scalar && !has_v2 {
        Ok(Some(Body::Scalar { has_one_of, has_v3 }))
    } else if has_v2 || has_v3 {
        Ok(Some(Body::Handwritten { has_v2, has_v3 }))
    } else if has_one_of {
        Err(Diagnostic::error(
            "method-body",
            format!("`{}` gives its types for OpenAPI v3 alone", decl.name()),
        )
        .at(decl.location())
        .help("add the methods `OpenAPISchemaType` and `OpenAPISchemaFormat`"))
    } else {
        Ok(None)
    }
}

/// Whether a type has a method that takes nothing and returns one value, written as `result` is.
pub fn has_getter(decl: TypeDecl, name: &str, result: &str) -> bool {
    decl.method(name).is_some_and(|method| {
        match (&method.syntax.parameters[..], &method.syntax.results[..]) {
            ([], [only]) => {
                only.count == 1
                    && method.scope.text(only.ty.span).rsplit('.').next() == Some(result)
            }
            _ => false,
        }
    })
}
