//! Whether each default is a value that its own schema would accept.

use std::cell::LazyCell;
use std::sync::Arc;

use serde_json::{Value, json};
use typekube_api::Schema;

use crate::crd::check::Errors;
use crate::custom::rules::Rulebook;
use crate::custom::{Faults, STANDARD_FIELDS, Validator, has_unknown_fields};
use crate::field::{FieldError, Path, summary};
use crate::json::type_name;

pub fn check(root: &Arc<Schema>, path: Path, errors: &mut Errors) {
    let validator = LazyCell::new(|| Validator::new(root));
    // The root is an object like an embedded one, and is seldom so odd as to have a default.
    let embedded = root
        .default
        .as_ref()
        .map(|_| Arc::new(Schema { embedded_resource: true, ..Schema::clone(root) }));
    visit(
        embedded.as_ref().unwrap_or(root),
        None,
        true,
        path,
        &mut |schema, default, standard, path| {
            let before = errors.len();
            match standard {
                Some(field) => errors.extend(as_metadata(default, field, path)),
                None => {
                    if has_unknown_fields(schema, default) {
                        errors.push(FieldError::invalid(
                            path,
                            default,
                            "must not have unknown fields",
                        ));
                    }
                    let embedded = Faults::of(schema, default, path).embedded;
                    if !embedded.is_empty() {
                        return errors.extend(embedded);
                    }
                }
            }
            if standard.is_none() || errors.len() == before {
                let faults = validator.validate(schema, default, None);
                // Here alone the server forgets what x-kubernetes-int-or-string asks for.
                let faults = faults
                    .into_iter()
                    .filter(|fault| !fault.detail.contains("of type integer,string"));
                let mut faults: Vec<_> = faults.map(|fault| fault.below(path)).collect();
                if faults.is_empty() {
                    faults = Rulebook::of_part(schema).validate_default(default, path);
                }
                errors.extend(faults);
            }
        },
    );
}

/// The server does not look into a map's values. `standard` is the way from the nearest object, for
/// a node within its `apiVersion`, `kind` or `metadata`.
fn visit(
    schema: &Arc<Schema>,
    standard: Option<&Path>,
    is_root: bool,
    path: Path,
    each: &mut impl FnMut(&Arc<Schema>, &Value, Option<&Path>, Path),
) {
    let standard = standard.filter(|_| !schema.embedded_resource);
    if let Some(default) = &schema.default {
        each(schema, default, standard, path.child("default"));
    }
    if let Some(item) = &schema.items {
        visit(item, standard.map(|way| way.index(0)).as_ref(), false, path.child("items"), each);
    }
    for (name, property) in &schema.properties {
        let is_standard =
            (is_root || schema.embedded_resource) && STANDARD_FIELDS.contains(&name.as_str());
        let way = standard.or(is_standard.then_some(&Path::Root)).map(|way| way.child(name));
        visit(property, way.as_ref(), false, path.child("properties").key(name), each);
    }
}

/// Judges an object that holds nothing but the default.
fn as_metadata(default: &Value, field: &Path, path: Path) -> Option<FieldError> {
    let (mut object, mut step) = (default.clone(), field);
    loop {
        (object, step) = match *step {
            Path::Root => break,
            Path::Index(parent, _) => (json!([object]), parent),
            Path::Child(parent, name) | Path::Key(parent, name) => {
                (json!({ name: object }), parent)
            }
        };
    }
    let fields = object.as_object_mut()?;
    fields.entry("apiVersion").or_insert("validation/v1".into());
    fields.entry("kind").or_insert("Validation".into());
    let mut faults = Vec::new();
    match object.get("metadata").filter(|metadata| !metadata.is_object()) {
        Some(other) => {
            let why = format!(
                "json: cannot unmarshal {} into Go value of type v1.ObjectMeta",
                type_name(other)
            );
            faults.push(FieldError::invalid("metadata", other, why));
        }
        None => crate::metadata::validate_embedded(&object, Path::Root, &mut faults),
    }
    let detail = format!("must result in valid metadata: {}", summary(&faults));
    (!faults.is_empty()).then(|| FieldError::invalid(path, default, detail))
}
