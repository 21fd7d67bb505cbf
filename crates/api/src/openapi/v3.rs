//! OpenAPI 3.0.

use serde_json::{Value, json};

use super::operation::{Input, Operation};
use super::{Contents, info, payload, pointer, security_schemes, with_parameters};
use crate::{Catalog, GroupVersion, Schema};

const PREFIX: &str = "#/components/schemas/";

/// The OpenAPI v3 document for some of a catalog's versions.
pub fn document(catalog: &Catalog, versions: &[&GroupVersion]) -> Value {
    let contents = Contents::new(catalog, versions);
    let mut document = json!({ "openapi": "3.0.0", "info": info() });
    document["paths"] = contents.paths(operation, input);
    document["components"]["securitySchemes"] = security_schemes();
    let schemas = contents.definitions.into_iter().map(|(name, mut schema)| {
        schema.edit_all(&mut publish);
        (name, json!(schema))
    });
    document["components"]["schemas"] = schemas.collect();
    document
}

fn operation(operation: &Operation) -> Value {
    let content = |media_types: &[&str], definition| -> Value {
        let schema = json!({ "schema": payload(PREFIX, definition) });
        media_types.iter().map(|&media_type| (media_type, schema.clone())).collect()
    };
    let mut keys =
        operation.common("content", &content(operation.produces, operation.reply.as_deref()));
    if let Some(body) = &operation.body {
        let mut request = json!({ "content": content(operation.consumes, Some(&body.definition)) });
        if body.is_required {
            request["required"] = true.into();
        }
        keys.insert("requestBody".to_owned(), request);
    }
    with_parameters(keys, operation.inputs.iter().map(input))
}

fn input(input: &Input) -> Value {
    let mut keys = input.common();
    keys["schema"] = json!({ "type": input.ty, "uniqueItems": true });
    keys
}

fn publish(node: &mut Schema) {
    // Alternatives with types of their own stand in for the one type that v2 has to make do with.
    if node.one_of.iter().any(|alternative| alternative.ty.is_some()) {
        node.ty = None;
    }
    let Some(name) = node.reference.take() else { return };
    match *node == (Schema { encoding: node.encoding, ..Schema::default() }) {
        true => node.reference = Some(pointer(PREFIX, &name)),
        // Readers ignore what stands beside a reference. The new node is visited next.
        false => node.all_of.insert(0, Schema::referring_to(&name)),
    }
}
