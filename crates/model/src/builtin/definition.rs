//! What openapi-gen makes of a struct.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use typekube_api::{Encoding, Origin, Schema, SchemaType};

use crate::Named;

/// The schema of a declared struct.
pub struct Definition<'a> {
    /// The struct.
    pub named: Named<'a>,
    /// Its comment, reflowed.
    pub description: String,
    /// What its `+k8s:validation:` markers add.
    pub constraints: Option<Box<Schema>>,
    /// Its extensions, but for unions and CEL rules.
    pub extensions: Vec<Extension<'a>>,
    /// Its own unions and those of the structs that it inlines.
    pub unions: Vec<Union<'a>>,
    /// Its shape.
    pub body: Body<'a>,
}

/// Where the shape of a definition comes from.
pub enum Body<'a> {
    /// The struct's fields.
    Object(Object<'a>),
    /// The methods `OpenAPISchemaType` and `OpenAPISchemaFormat`.
    Scalar {
        /// Whether `OpenAPIV3OneOfTypes` gives v3 a choice of types.
        has_one_of: bool,
        /// Whether `OpenAPIV3Definition` gives v3 a whole definition.
        has_v3: bool,
    },
    /// The methods `OpenAPIDefinition` and `OpenAPIV3Definition`, of which it has at least one.
    #[allow(missing_docs)]
    Handwritten { has_v2: bool, has_v3: bool },
}

/// The fields that JSON shows, those of inlined structs among them.
#[derive(Default)]
pub struct Object<'a> {
    /// In source order.
    pub properties: Vec<Property<'a>>,
}

/// One field.
#[allow(missing_docs)]
pub struct Property<'a> {
    /// Its JSON name.
    pub name: String,
    pub is_required: bool,
    pub description: String,
    pub default: Option<DefaultValue<'a>>,
    /// What its `+k8s:validation:` markers add.
    pub constraints: Option<Box<Schema>>,
    pub extensions: Vec<Extension<'a>>,
    pub shape: Shape<'a>,
    pub origin: Origin,
    pub encoding: Encoding,
}

/// What a field's type is in JSON.
pub enum Shape<'a> {
    /// A type with a format, which may be empty.
    #[allow(missing_docs)]
    Scalar { ty: SchemaType, format: &'static str, enum_values: Option<Arc<[&'a str]>> },
    /// A list of this.
    List(Box<Shape<'a>>),
    /// A map from strings to this.
    Map(Box<Shape<'a>>),
    /// Another definition.
    Reference(Named<'a>),
    /// A struct that has no name.
    Anonymous {
        /// Its fields.
        object: Object<'a>,
        /// The struct as go/types prints it, if it is plain enough to stand in a Go string.
        go_text: Option<String>,
    },
    /// Any value.
    Any,
}

/// The value of an absent field.
pub enum DefaultValue<'a> {
    /// Written out, or the zero that Go gives the field anyway.
    Json(Value),
    /// `ref(…)`.
    #[allow(missing_docs)]
    Constant { package: &'a str, name: &'a str, value: Option<Value> },
}

/// An `x-kubernetes-…` key and its text.
pub struct Extension<'a> {
    /// The key.
    pub name: &'a str,
    /// One for each marker that gave it.
    pub values: Vec<&'a str>,
    /// Whether the values are written as a list.
    pub is_list: bool,
}

/// Fields of which at most one is set.
#[derive(Default)]
pub struct Union<'a> {
    /// The JSON name of the field that says which.
    pub discriminator: Option<String>,
    /// Go names by JSON name.
    pub members: BTreeMap<String, &'a str>,
}

impl<'a> Definition<'a> {
    /// The structs that its fields refer to, once for each field.
    pub fn references(&self) -> Vec<&Named<'a>> {
        let Body::Object(object) = &self.body else { return Vec::new() };
        let mut pending: Vec<&Shape> =
            object.properties.iter().map(|property| &property.shape).collect();
        let mut references = Vec::new();
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Reference(named) => references.push(named),
                Shape::List(inner) | Shape::Map(inner) => pending.push(inner),
                Shape::Anonymous { object, .. } => {
                    pending.extend(object.properties.iter().map(|property| &property.shape))
                }
                Shape::Scalar { .. } | Shape::Any => {}
            }
        }
        references
    }
}
