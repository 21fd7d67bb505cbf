//! Named schemas for a set of structs and all that they reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use typekube_api::{Additional, Schema, SchemaType};
use typekube_syntax::Diagnostic;

use super::deriver::{Deriver, Errors, View};
use super::{Body, DefaultValue, Definition, Extension, Object, Shape, definition_name};
use crate::{Named, TypeDecl};

/// Collects the structs that a document needs, then derives them all.
#[derive(Default)]
pub struct Definitions<'a> {
    /// By name, with the way that each was first reached.
    wanted: IndexMap<String, (Named<'a>, Option<Step>)>,
    /// How many of them have been derived.
    done: usize,
}

/// A field of an earlier entry.
#[derive(Clone)]
struct Step {
    from: usize,
    field: String,
}

impl<'a> Definitions<'a> {
    /// Asks for a struct's schema, and returns the name that it will have.
    pub fn add(&mut self, named: &Named<'a>) -> String {
        let name = definition_name(named);
        self.wanted.entry(name.clone()).or_insert_with(|| (named.clone(), None));
        name
    }

    /// The schemas that are new since the last call, by name. They have v3's defaults, and both
    /// `type` and `oneOf` where v2 and v3 differ. Each diagnostic has the path from a struct that
    /// was asked for.
    pub fn derive(&mut self) -> (BTreeMap<String, Schema>, Vec<Diagnostic>) {
        let deriver = Deriver::new(View::Wire);
        let (mut schemas, mut diagnostics) = (BTreeMap::new(), Vec::new());
        // Breadth first, so that each path is a shortest one and each wave is parallel work.
        while self.done < self.wanted.len() {
            let start = std::mem::replace(&mut self.done, self.wanted.len());
            let wave: Vec<&Named> =
                self.wanted.values().skip(start).map(|(named, _)| named).collect();
            let converted: Vec<_> =
                wave.into_par_iter().map(|named| convert(&deriver, named)).collect();
            for (index, (schema, Converter { errors, references, .. })) in (start..).zip(converted)
            {
                diagnostics.extend(
                    errors.into_iter().map(|(field, error)| self.with_path(error, index, field)),
                );
                for (field, name, named) in references {
                    self.wanted.entry(name).or_insert((named, Some(Step { from: index, field })));
                }
                schemas
                    .extend(self.wanted.get_index(index).map(|(name, _)| (name.clone(), schema)));
            }
        }
        (schemas, diagnostics)
    }

    /// The struct that has a name, among those that were asked for or reached.
    pub(crate) fn named(&self, name: &str) -> Option<&Named<'a>> {
        self.wanted.get(name).map(|(named, _)| named)
    }

    /// The structs that were asked for or reached.
    pub(crate) fn structs(&self) -> impl Iterator<Item = &Named<'a>> {
        self.wanted.values().map(|(named, _)| named)
    }

    fn with_path(&self, diagnostic: Diagnostic, mut index: usize, field: String) -> Diagnostic {
        let mut path = vec![field];
        while let Some(Step { from, field }) = &self.wanted[index].1 {
            path.push(field.clone());
            index = *from;
        }
        path.push(self.wanted[index].0.to_string());
        let path: Vec<&str> =
            path.iter().rev().map(String::as_str).filter(|part| !part.is_empty()).collect();
        let cause =
            diagnostic.note.as_deref().map(|cause| format!("\n{cause}")).unwrap_or_default();
        diagnostic.note(format!("reached by {}{cause}", path.join(".")))
    }
}

fn convert<'a>(deriver: &Deriver<'a>, named: &Named<'a>) -> (Schema, Converter<'a>) {
    let mut converter = Converter::default();
    let definition = deriver.derive(named, &mut converter.errors);
    (converter.definition(definition), converter)
}

#[derive(Default)]
struct Converter<'a> {
    errors: Errors,
    /// The field that refers, the name of the definition, and its type.
    references: Vec<(String, String, Named<'a>)>,
}

impl<'a> Converter<'a> {
    fn definition(&mut self, definition: Definition<'a>) -> Schema {
        let Definition { named, description, constraints, extensions, unions, body } = definition;
        let mut schema =
            Schema { description, origin: named.decl.origin(), ..published(constraints) };
        match body {
            Body::Object(object) => self.object(&mut schema, object),
            Body::Scalar { has_one_of, .. } => {
                if let Err(error) = read_methods(&mut schema, named.decl, has_one_of) {
                    self.errors.push((String::new(), error));
                }
            }
            Body::Handwritten { .. } => {
                let message = format!(
                    "`{named}` computes its own definition, so its schema allows any value"
                );
                let warning = Diagnostic::warning("method-body", message).at(named.decl.location());
                self.errors.push((
                    String::new(),
                    warning.help("typekube reads `OpenAPISchemaType` and `OpenAPISchemaFormat`"),
                ));
            }
        }
        extend(&mut schema, &extensions);
        let unions = unions.into_iter().map(|union| match union.discriminator {
            Some(discriminator) => {
                json!({"discriminator": discriminator, "fields-to-discriminateBy": union.members})
            }
            None => json!({"fields-to-discriminateBy": union.members}),
        });
        let unions = Some(unions.collect::<Vec<_>>()).filter(|unions| !unions.is_empty());
        schema
            .extensions
            .extend(unions.map(|unions| ("x-kubernetes-unions".to_owned(), unions.into())));
        schema
    }

    fn object(&mut self, schema: &mut Schema, object: Object<'a>) {
        schema.ty = Some(SchemaType::Object);
        for property in object.properties {
            let default = property.default.and_then(|default| match default {
                DefaultValue::Json(value) => Some(value),
                DefaultValue::Constant { value, .. } => value,
            });
            let (description, origin) = (property.description, property.origin);
            let mut child =
                Schema { description, default, origin, ..published(property.constraints) };
            child.encoding = property.encoding;
            self.shape(&mut child, property.shape, &property.name);
            extend(&mut child, &property.extensions);
            schema.required.extend(property.is_required.then(|| property.name.clone()));
            schema.properties.insert(property.name, Arc::new(child));
        }
    }

    fn shape(&mut self, schema: &mut Schema, shape: Shape<'a>, field: &str) {
        let mut child = |shape: Box<Shape<'a>>| {
            let mut child = Schema { origin: schema.origin, ..Schema::default() };
            self.shape(&mut child, *shape, field);
            Arc::new(child)
        };
        match shape {
            Shape::Scalar { ty, format, enum_values } => {
                (schema.ty, schema.format) = (Some(ty), format.to_owned());
                schema.enum_values = enum_values
                    .iter()
                    .flat_map(|values| values.iter().map(|&value| value.into()))
                    .collect();
            }
            Shape::List(item) => {
                (schema.items, schema.ty) = (Some(child(item)), Some(SchemaType::Array))
            }
            Shape::Map(value) => {
                schema.additional_properties = Some(Additional::Schema(child(value)));
                schema.ty = Some(SchemaType::Object);
            }
            Shape::Reference(named) => {
                let name = definition_name(&named);
                schema.reference = Some(name.clone());
                self.references.push((field.to_owned(), name, named));
            }
            Shape::Anonymous { object, .. } => self.object(schema, object),
            Shape::Any => {}
        }
    }
}

/// The constraints less the three that openapi-gen reads but does not publish.
fn published(constraints: Option<Box<Schema>>) -> Schema {
    let mut schema = constraints.map(|schema| *schema).unwrap_or_default();
    schema
        .edit_all(&mut |node| (node.format, node.nullable, node.enum_values) = Default::default());
    schema
}

fn read_methods(schema: &mut Schema, decl: TypeDecl, has_one_of: bool) -> Result<(), Diagnostic> {
    let strings =
        |name| decl.method(name).map_or(Ok(Vec::new()), |method| method.returned_strings());
    let types = |name| -> Result<Vec<SchemaType>, Diagnostic> {
        serde_json::from_value(strings(name)?.into()).map_err(|cause| {
            Diagnostic::error("method-body", format!("`{name}` returns an {cause}"))
                .at(decl.location())
        })
    };
    schema.format = strings("OpenAPISchemaFormat")?.pop().unwrap_or_default();
    schema.ty = types("OpenAPISchemaType")?.first().copied();
    if has_one_of {
        schema.one_of = types("OpenAPIV3OneOfTypes")?.into_iter().map(Schema::of).collect();
    }
    Ok(())
}

/// Sets each extension's own field of the schema, or keeps it as text if it has none that fits.
fn extend(schema: &mut Schema, extensions: &[Extension]) {
    for Extension { name, values, is_list } in extensions {
        let value = if *is_list { json!(values) } else { json!(values.first()) };
        fn set<'de, T: Deserialize<'de>>(field: &mut T, value: &'de Value) -> bool {
            T::deserialize(value).map(|parsed| *field = parsed).is_ok()
        }
        let is_set = match *name {
            "x-kubernetes-list-type" => set(&mut schema.list_type, &value),
            "x-kubernetes-list-map-keys" => set(&mut schema.list_map_keys, &value),
            "x-kubernetes-map-type" => set(&mut schema.map_type, &value),
            "x-kubernetes-patch-strategy" => set(&mut schema.patch_strategy, &value),
            "x-kubernetes-patch-merge-key" => set(&mut schema.patch_merge_key, &value),
            _ => false,
        };
        if !is_set {
            schema.extensions.insert((*name).to_owned(), value);
        }
    }
}
