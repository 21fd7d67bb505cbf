//! OpenAPI 2.0, which can say less than a schema holds.

use serde_json::{Value, json};

use super::operation::{Input, Operation};
use super::{Contents, info, payload, pointer, security_schemes, with_parameters};
use crate::{Catalog, GroupVersion, Resource, Schema, SchemaType, envelope};

const PREFIX: &str = "#/definitions/";

/// The OpenAPI v2 document for some of a catalog's versions.
pub fn document(catalog: &Catalog, versions: &[&GroupVersion]) -> Value {
    let mut contents = Contents::new(catalog, versions);
    for resource in &contents.resources {
        if let Some(schema) = contents.definitions.get_mut(&*resource.kind.definition)
            && let Some(loose) = loosened_custom_kind(catalog, resource)
        {
            *schema = loose;
        }
    }
    let mut document = json!({
        "swagger": "2.0",
        "info": info(),
        "securityDefinitions": security_schemes(),
        "security": [{ "BearerToken": [] }],
    });
    document["paths"] = contents.paths(operation, input);
    let schemas = contents.definitions.into_iter().map(|(name, mut schema)| {
        schema.edit_all(&mut publish);
        (name, json!(schema))
    });
    document["definitions"] = schemas.collect();
    document
}

fn operation(operation: &Operation) -> Value {
    let mut keys = operation.common("schema", &payload(PREFIX, operation.reply.as_deref()));
    keys.insert("consumes".to_owned(), json!(operation.consumes));
    keys.insert("produces".to_owned(), json!(operation.produces));
    keys.insert("schemes".to_owned(), json!(["https"]));
    let body = operation.body.iter().map(|body| {
        let mut keys = json!({ "name": "body", "in": "body", "schema": payload(PREFIX, Some(&body.definition)) });
        if body.is_required {
            keys["required"] = true.into();
        }
        keys
    });
    with_parameters(keys, body.chain(operation.inputs.iter().map(input)))
}

fn input(input: &Input) -> Value {
    let mut keys = input.common();
    keys["type"] = json!(input.ty);
    keys["uniqueItems"] = true.into();
    keys
}

fn publish(node: &mut Schema) {
    node.reference = node.reference.take().map(|name| pointer(PREFIX, &name));
    (node.default, node.nullable, node.not) = (None, false, None);
    (node.all_of, node.any_of, node.one_of) = Default::default();
}

/// A custom kind's schema, less whatever would make a client refuse an object that the server takes.
fn loosened_custom_kind(catalog: &Catalog, resource: &Resource) -> Option<Schema> {
    let mut root = Schema::clone(&resource.crd_version()?.schema.root);
    if root.preserve_unknown_fields
        || resource.crd.as_ref()?.spec.preserve_unknown_fields == Some(true)
    {
        return Some(envelope::labelled(Schema::of(SchemaType::Object), resource, &resource.kind));
    }
    root.edit_all(&mut loosen);
    Some(envelope::object(catalog, resource, &root, |embedded| !embedded.preserve_unknown_fields))
}

fn loosen(node: &mut Schema) {
    if node.nullable || node.preserve_unknown_fields {
        (node.items, node.properties) = Default::default();
        if node.nullable || matches!(node.ty, Some(SchemaType::Array | SchemaType::Object)) {
            node.ty = None;
        }
    }
    // kubectl takes a null for a missing field.
    let values_may_be_null = node.values().is_some_and(|values| values.nullable);
    let may_be_null = |name: &String| node.properties.get(name).is_some_and(|field| field.nullable);
    node.required.retain(|name| !values_may_be_null && !may_be_null(name));
}
