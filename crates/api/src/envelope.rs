//! The schemas that a server makes up: `apiVersion`, `kind` and `metadata` around a custom kind, and
//! the list and the scale of a kind that has none.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::{Catalog, Kind, Meta, Resource, Schema, SchemaType};

/// What a custom kind is published as, given the schema in its CRD. `completes` picks the
/// embedded objects that get the standard fields too.
pub fn object(
    catalog: &Catalog,
    resource: &Resource,
    root: &Schema,
    completes: fn(&Schema) -> bool,
) -> Schema {
    let mut schema = root.clone();
    schema.edit_all(&mut |node| {
        (node.example, node.external_docs) = (None, None);
        if node.int_or_string {
            spell_out_int_or_string(node);
        }
        if node.embedded_resource && completes(node) {
            add_meta(catalog, node, Meta::PartialObjectMetadata, Meta::ObjectMeta);
            for name in ["kind", "apiVersion"].map(str::to_owned) {
                if !node.required.contains(&name) {
                    node.required.push(name);
                }
            }
        }
    });
    add_meta(catalog, &mut schema, Meta::PartialObjectMetadata, Meta::ObjectMeta);
    labelled(schema, resource, &resource.kind)
}

/// The list of a resource's objects.
pub fn list(catalog: &Catalog, resource: &Resource) -> Schema {
    let items = Schema {
        description: format!("The {} that the request selected.", resource.plural),
        items: Some(Arc::new(Schema::referring_to(&resource.kind.definition))),
        ..Schema::of(SchemaType::Array)
    };
    let mut schema = Schema {
        description: format!("A page of {} objects.", resource.kind.gvk.kind),
        required: vec!["items".to_owned()],
        ..with_properties([("items", items)])
    };
    add_meta(catalog, &mut schema, Meta::PartialObjectMetadataList, Meta::ListMeta);
    labelled(schema, resource, &resource.list)
}

/// A Scale, for an API whose module does not have Kubernetes' own.
pub fn scale(catalog: &Catalog) -> Schema {
    let replicas =
        ("replicas", Schema { format: "int32".to_owned(), ..Schema::of(SchemaType::Integer) });
    let status = with_properties([replicas.clone(), ("selector", Schema::of(SchemaType::String))]);
    let mut schema = with_properties([("spec", with_properties([replicas])), ("status", status)]);
    schema.description = "How many replicas an object asks for, and how many it has.".to_owned();
    add_meta(catalog, &mut schema, Meta::PartialObjectMetadata, Meta::ObjectMeta);
    schema.set_kinds([&Kind::scale().gvk]);
    schema
}

/// Says which kind a schema is, and which of its fields a selector may name.
pub fn labelled(mut schema: Schema, resource: &Resource, kind: &Kind) -> Schema {
    schema.set_kinds([&kind.gvk]);
    let fields = resource.crd_version().into_iter().flat_map(|version| &version.selectable_fields);
    let fields: Vec<Value> = fields
        .map(|field| json!({ "fieldPath": field.json_path.trim_start_matches('.') }))
        .collect();
    if !fields.is_empty() {
        schema.extensions.insert("x-kubernetes-selectable-fields".to_owned(), fields.into());
    }
    schema
}

/// Sets the three standard fields, described as they are in the type `like`.
fn add_meta(catalog: &Catalog, schema: &mut Schema, like: Meta, metadata: Meta) {
    let like = catalog.definition(&like.definition());
    let text = Schema::of(SchemaType::String);
    let metadata = Schema::referring_to(&metadata.definition());
    let fields = [("apiVersion", text.clone()), ("kind", text), ("metadata", metadata)];
    for (index, (name, mut field)) in fields.into_iter().enumerate() {
        if let Some(model) = like.and_then(|like| like.properties.get(name)) {
            (field.description, field.origin) = (model.description.clone(), model.origin);
        }
        schema.properties.shift_insert(index, name.to_owned(), Arc::new(field));
    }
}

/// Adds the `anyOf` that says the same to clients that do not know the extension.
fn spell_out_int_or_string(node: &mut Schema) {
    let either = vec![Schema::of(SchemaType::Integer), Schema::of(SchemaType::String)];
    if node.any_of == either || node.all_of.first().is_some_and(|first| first.any_of == either) {
        return;
    }
    match node.any_of.is_empty() {
        true => node.any_of = either,
        false => node.all_of.insert(0, Schema { any_of: either, ..Schema::default() }),
    }
}

fn with_properties<const N: usize>(properties: [(&str, Schema); N]) -> Schema {
    let properties = properties.map(|(name, schema)| (name.to_owned(), Arc::new(schema)));
    Schema { properties: properties.into_iter().collect(), ..Schema::of(SchemaType::Object) }
}
