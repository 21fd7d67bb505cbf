//! Keywords that do not go together, or not where they stand.

use typekube_api::SchemaType::{Array, Object};
use typekube_api::{Additional, ListType, MapType, Schema};

use super::{each_branch, need_type, type_name};
use crate::crd::check::Errors;
use crate::custom::STANDARD_FIELDS;
use crate::field::{FieldError, Path};

/// With a status subresource the parts are validated apart, so nothing may span them.
pub fn check_root(root: &Schema, has_status: bool, path: Path, errors: &mut Errors) {
    let mut has_branches = false;
    each_branch(root, path, |_, _| has_branches = true);
    let spans_parts = has_branches
        || root.default.is_some()
        || root.nullable
        || !root.enum_values.is_empty()
        || root.min_properties.or(root.max_properties).is_some()
        || root.additional_properties.is_some()
        || root.embedded_resource
        || root.int_or_string
        || !root.list_map_keys.is_empty()
        || root.list_type.is_some()
        || root.map_type.is_some();
    if let Some(ty) = root.ty.filter(|&ty| has_status && ty != Object) {
        let detail = "only \"object\" is allowed as the type at the root of the schema if the status subresource is enabled";
        errors.push(FieldError::invalid(path.child("type"), ty, detail));
    } else if has_status && spans_parts {
        let detail = "only [Description Type Format Title Maximum ExclusiveMaximum Minimum \
            ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf \
            Required Items Properties ExternalDocs Example XPreserveUnknownFields XValidations] \
            fields are allowed at the root of the schema if the status subresource is enabled";
        // The real server quotes the whole schema here.
        errors.push(FieldError { value: None, ..FieldError::invalid(path, (), detail) });
    }
    if root.nullable {
        errors.push(FieldError::forbidden(
            path.child("nullable"),
            "nullable cannot be true at the root",
        ));
    }
}

pub fn check(root: &Schema, path: Path, errors: &mut Errors) {
    node(root, Within { is_root: true, ..Within::default() }, path, errors);
}

#[derive(Clone, Copy, Default)]
struct Within {
    is_root: bool,
    /// An object's `apiVersion`, `kind` or `metadata`.
    is_standard_field: bool,
    /// Why there can be no default, in two parts.
    bars_defaults: Option<[&'static str; 2]>,
}

fn node(schema: &Schema, within: Within, path: Path, errors: &mut Errors) {
    let mut forbid =
        |name, detail: &str| errors.push(FieldError::forbidden(path.child(name), detail));
    if let Some([place, name]) = within.bars_defaults.filter(|_| schema.default.is_some()) {
        forbid("default", &format!("must not be set {place} {name}"));
    }
    if within.is_standard_field && schema.embedded_resource {
        forbid("x-kubernetes-embedded-resource", "must not be used inside of resource meta");
    }
    if schema.unique_items {
        let detail =
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic";
        forbid("uniqueItems", detail);
    }
    if !schema.properties.is_empty()
        && !matches!(schema.additional_properties, None | Some(Additional::Allowed(true)))
    {
        forbid("additionalProperties", "additionalProperties and properties are mutual exclusive");
    }
    below(schema, within, path, errors);
    if schema.map_type.is_some() {
        need_type(schema, Object, path, "x-kubernetes-map-type is specified", errors);
    }
    if schema.list_type.is_some() || !schema.list_map_keys.is_empty() {
        list(schema, path, errors);
    }
}

fn below(schema: &Schema, within: Within, path: Path, errors: &mut Errors) {
    let inner = Within { is_root: false, ..within };
    if let Some(values) = schema.values() {
        let bar = inner
            .is_standard_field
            .then_some(["inside additionalProperties applying to", "object metadata"]);
        let inner = Within { bars_defaults: bar.or(inner.bars_defaults), ..inner };
        node(values, inner, path.child("additionalProperties"), errors);
    }
    for (name, property) in &schema.properties {
        let mut inner = inner;
        if (within.is_root || schema.embedded_resource)
            && let Some(name) = STANDARD_FIELDS.into_iter().find(|standard| standard == name)
        {
            inner.is_standard_field = true;
            inner.bars_defaults =
                within.is_root.then_some(["in top-level", name]).or(inner.bars_defaults);
        }
        node(property, inner, path.child("properties").key(name), errors);
    }
    each_branch(schema, path, |branch, path| node(branch, inner, path, errors));
    if let Some(item) = &schema.items {
        node(item, inner, path.child("items"), errors);
    }
}

fn list(schema: &Schema, path: Path, errors: &mut Errors) {
    if schema.list_type.is_some() {
        need_type(schema, Array, path, "x-kubernetes-list-type is specified", errors);
    }
    let (at, detail) = (
        path.child("x-kubernetes-list-type"),
        "must be map if x-kubernetes-list-map-keys is non-empty",
    );
    match schema.list_type {
        Some(ListType::Map) => map_list(schema, path, errors),
        _ if schema.list_map_keys.is_empty() => {}
        Some(other) => errors.push(FieldError::invalid(at, other, detail)),
        None => errors.push(FieldError::required(at, detail)),
    }
    let (Some(item), path) = (&schema.items, path.child("items")) else { return };
    let name = match schema.list_type {
        Some(ListType::Map) => "map",
        Some(ListType::Set) => "set",
        _ => return,
    };
    let divisible = match item.ty {
        _ if name == "map" || schema.ty != Some(Array) => None,
        Some(Array) if item.list_type.is_some_and(|ty| ty != ListType::Atomic) => {
            Some("x-kubernetes-list-type")
        }
        Some(Object) if item.map_type != Some(MapType::Atomic) => Some("x-kubernetes-map-type"),
        _ => None,
    };
    if let Some(keyword) = divisible {
        let detail = "must be atomic as item of a list with x-kubernetes-list-type=set";
        errors.push(FieldError::invalid(path.child(keyword), item.list_type, detail));
    }
    if item.nullable {
        let detail = format_args!("cannot be nullable when x-kubernetes-list-type is {name}");
        errors.push(FieldError::forbidden(path.child("nullable"), detail));
    }
}

fn map_list(schema: &Schema, path: Path, errors: &mut Errors) {
    const PARENT: &str = "if parent array's x-kubernetes-list-type is map";
    const KEY: &str = "this property is in x-kubernetes-list-map-keys, so it";
    let (keys, at) = (&schema.list_map_keys, path.child("x-kubernetes-list-map-keys"));
    if keys.is_empty() {
        errors.push(FieldError::required(at, "must not be empty if x-kubernetes-list-type is map"));
    }
    let path = path.child("items");
    let Some(item) = &schema.items else {
        let detail = "must have a schema if x-kubernetes-list-type is map";
        return errors.push(FieldError::required(path, detail));
    };
    if item.ty != Some(Object) {
        let detail = format_args!("must be object {PARENT}");
        return errors.push(FieldError::invalid(path.child("type"), type_name(item), detail));
    }
    // Each of these quotes all the keys, so once is enough.
    if keys.iter().any(|key| !item.properties.contains_key(key)) {
        errors.push(FieldError::invalid(at, keys, "entries must all be names of item properties"));
    }
    if keys.len() > 1 && keys.iter().collect::<std::collections::HashSet<_>>().len() < keys.len() {
        errors.push(FieldError::invalid(at, keys, "must not contain duplicate entries"));
    }
    let properties = path.child("properties");
    for (name, key) in keys.iter().filter_map(|name| item.properties.get_key_value(name)) {
        let path = properties.key(name);
        if matches!(key.ty, Some(Array | Object)) {
            let detail = format_args!("must be a scalar type {PARENT}");
            errors.push(FieldError::invalid(path.child("type"), Object, detail));
        }
        if key.default.is_none() && !item.required.contains(name) {
            let detail = format_args!("{KEY} must have a default or be a required property");
            errors.push(FieldError::required(path.child("default"), detail));
        }
        if key.nullable {
            errors.push(FieldError::forbidden(
                path.child("nullable"),
                format_args!("{KEY} cannot be nullable"),
            ));
        }
    }
}
