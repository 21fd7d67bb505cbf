//! How generated Go names a generic type.

use typekube_model::TypeDecl;

/// A type's name with its type parameters, if it has any: `Pair[K, V]`.
pub fn with_parameters(decl: TypeDecl, separator: &str) -> String {
    let parameters: Vec<&str> =
        decl.spec.parameters.iter().map(|&name| decl.scope.text(name)).collect();
    match decl.is_generic() {
        true => format!("{}[{}]", decl.name(), parameters.join(separator)),
        false => decl.name().to_owned(),
    }
}
