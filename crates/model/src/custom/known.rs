//! Types whose JSON is not what their Go fields suggest.

use std::sync::Arc;

use typekube_api::SchemaType::{Array, Integer, Object, String};
use typekube_api::{Additional, Schema};

use super::Options;
use crate::{META_V1, TypeDecl};

const QUANTITY: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

/// The fixed schema of a type, if it has one.
pub fn schema(decl: TypeDecl, options: &Options) -> Option<Schema> {
    let int_or_string = || Schema {
        int_or_string: true,
        any_of: vec![Schema::of(Integer), Schema::of(String)],
        ..Schema::default()
    };
    Some(match (decl.package().path(), decl.name()) {
        (META_V1, "ObjectMeta") if options.embedded_object_meta => object_meta(),
        (META_V1, "ObjectMeta")
        | ("k8s.io/apimachinery/pkg/apis/meta/v1/unstructured", "Unstructured") => {
            Schema::of(Object)
        }
        (META_V1, "Time" | "MicroTime") => {
            Schema { format: "date-time".into(), ..Schema::of(String) }
        }
        (META_V1, "Duration") => Schema::of(String),
        (META_V1, "Fields") => {
            Schema { additional_properties: Some(Additional::Allowed(true)), ..Schema::of(Object) }
        }
        ("k8s.io/apimachinery/pkg/api/resource", "Quantity") => {
            Schema { pattern: QUANTITY.into(), ..int_or_string() }
        }
        ("k8s.io/apimachinery/pkg/util/intstr", "IntOrString") => int_or_string(),
        ("k8s.io/apimachinery/pkg/runtime", "RawExtension") => {
            Schema { preserve_unknown_fields: true, ..Schema::of(Object) }
        }
        (
            "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
            | "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1",
            "JSON",
        ) => Schema { preserve_unknown_fields: true, ..Schema::default() },
        _ => return None,
    })
}

fn object_meta() -> Schema {
    let text = Arc::new(Schema::of(String));
    let map = Arc::new(Schema {
        additional_properties: Some(Additional::Schema(text.clone())),
        ..Schema::of(Object)
    });
    let list = Arc::new(Schema { items: Some(text.clone()), ..Schema::of(Array) });
    let fields = [
        ("name", &text),
        ("namespace", &text),
        ("labels", &map),
        ("annotations", &map),
        ("finalizers", &list),
    ];
    let properties =
        fields.into_iter().map(|(name, schema)| (name.to_owned(), schema.clone())).collect();
    Schema { properties, ..Schema::of(Object) }
}
