//! What can be wrong with one version's schema. Each check runs if the real server would reach it.

mod defaults;
mod keywords;
mod structure;
pub mod vocabulary;

use std::sync::Arc;

use typekube_api::{Schema, SchemaType};

use super::check::Errors;
use crate::field::{FieldError, Path};

/// What the rest of the definition means for a schema.
#[derive(Clone, Copy)]
pub struct Setting {
    /// Whether the `status` subresource is served.
    pub has_status: bool,
}

/// `path` ends in `openAPIV3Schema`.
pub fn check(root: &Arc<Schema>, setting: Setting, path: Path, errors: &mut Errors) {
    keywords::check_root(root, setting.has_status, path, errors);
    let before = errors.len();
    structure::check(root, path, errors);
    if errors.len() == before {
        defaults::check(root, path, errors);
    }
    let (gives_types, before) = (errors.len() == before, errors.len());
    keywords::check(root, path, errors);
    errors.extend(super::rules::check(root, gives_types.then(|| &errors[before..]), path));
}

/// Calls `visit` on each schema that `allOf`, `anyOf`, `oneOf` and `not` hold.
fn each_branch(schema: &Schema, path: Path, mut visit: impl FnMut(&Schema, Path)) {
    for (name, branches) in
        [("allOf", &schema.all_of), ("anyOf", &schema.any_of), ("oneOf", &schema.one_of)]
    {
        for (index, branch) in branches.iter().enumerate() {
            visit(branch, path.child(name).index(index));
        }
    }
    if let Some(not) = &schema.not {
        visit(not, path.child("not"));
    }
}

/// Refuses a schema of another type than a keyword needs. `path` is the schema's.
fn need_type(schema: &Schema, wanted: SchemaType, path: Path, why: &str, errors: &mut Errors) {
    let detail = format_args!("must be {} if {why}", wanted.name());
    match schema.ty {
        Some(ty) if ty == wanted => {}
        Some(ty) => errors.push(FieldError::invalid(path.child("type"), ty, detail)),
        None => errors.push(FieldError::required(path.child("type"), detail)),
    }
}

fn type_name(schema: &Schema) -> &'static str {
    schema.ty.map_or("", SchemaType::name)
}
