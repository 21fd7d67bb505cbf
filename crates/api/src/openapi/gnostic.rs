//! An OpenAPI v2 document as the protobuf of gnostic's `OpenAPIv2.proto`, which kubectl asks for.
//!
//! The tables have the keywords that [`super::v2`] writes.

use serde_json::Value;

use Shape::*;

/// How a JSON value becomes a field.
#[derive(Clone, Copy)]
enum Shape {
    Text,
    /// A boolean or an integer.
    Varint,
    Double,
    /// Any value, as text.
    Yaml,
    /// A message: the numbers of its keywords, and that of its `x-` keys.
    Object(&'static [Keyword], u32),
    /// A field that is repeated for each item.
    Each(&'static Shape),
    /// A message whose field of this number is repeated for each key, with its name and value.
    Named(u32, &'static Shape),
    /// A message with the value in one field.
    Boxed(u32, &'static Shape),
    /// The value decides.
    Either(fn(&Value) -> Shape),
}

type Keyword = (&'static str, u32, Shape);

const TEXTS: Shape = Each(&Text);

const DOCUMENT: Shape = Object(
    &[
        ("swagger", 1, Text),
        ("info", 2, Object(&[("title", 1, Text), ("version", 2, Text)], 7)),
        ("paths", 8, Named(2, &PATH)),
        ("definitions", 9, Named(1, &SCHEMA)),
        ("security", 12, Each(&Named(1, &Boxed(1, &TEXTS)))),
        ("securityDefinitions", 13, Named(1, &Boxed(2, &API_KEY))),
    ],
    16,
);

const API_KEY: Shape =
    Object(&[("type", 1, Text), ("name", 2, Text), ("in", 3, Text), ("description", 4, Text)], 5);

const PATH: Shape = Object(
    &[
        ("get", 2, OPERATION),
        ("put", 3, OPERATION),
        ("post", 4, OPERATION),
        ("delete", 5, OPERATION),
        ("options", 6, OPERATION),
        ("head", 7, OPERATION),
        ("patch", 8, OPERATION),
        ("parameters", 9, PARAMETERS),
    ],
    10,
);

const OPERATION: Shape = Object(
    &[
        ("tags", 1, TEXTS),
        ("description", 3, Text),
        ("operationId", 5, Text),
        ("produces", 6, TEXTS),
        ("consumes", 7, TEXTS),
        ("parameters", 8, PARAMETERS),
        ("responses", 9, Named(1, &Boxed(1, &RESPONSE))),
        ("schemes", 10, TEXTS),
    ],
    13,
);

const RESPONSE: Shape = Object(&[("description", 1, Text), ("schema", 2, Boxed(1, &SCHEMA))], 5);

const PARAMETERS: Shape = Each(&Boxed(
    1,
    &Either(|parameter| match parameter["in"].as_str() {
        Some("body") => Boxed(1, &IN_BODY),
        Some("path") => Boxed(2, &Boxed(4, &IN_PATH)),
        _ => Boxed(2, &Boxed(3, &IN_QUERY)),
    }),
));

const IN_BODY: Shape = Object(
    &[("name", 2, Text), ("in", 3, Text), ("required", 4, Varint), ("schema", 5, SCHEMA)],
    6,
);

const IN_PATH: Shape = Object(
    &[
        ("required", 1, Varint),
        ("in", 2, Text),
        ("description", 3, Text),
        ("name", 4, Text),
        ("type", 5, Text),
        ("uniqueItems", 19, Varint),
    ],
    22,
);

const IN_QUERY: Shape = Object(
    &[
        ("in", 2, Text),
        ("description", 3, Text),
        ("name", 4, Text),
        ("type", 6, Text),
        ("uniqueItems", 20, Varint),
    ],
    23,
);

/// A constant cannot hold itself, but a function can name it.
const SCHEMA: Shape = Either(|_| Object(SCHEMA_KEYWORDS, 31));

const SCHEMA_KEYWORDS: &[Keyword] = &[
    ("$ref", 1, Text),
    ("format", 2, Text),
    ("title", 3, Text),
    ("description", 4, Text),
    ("multipleOf", 6, Double),
    ("maximum", 7, Double),
    ("exclusiveMaximum", 8, Varint),
    ("minimum", 9, Double),
    ("exclusiveMinimum", 10, Varint),
    ("maxLength", 11, Varint),
    ("minLength", 12, Varint),
    ("pattern", 13, Text),
    ("maxItems", 14, Varint),
    ("minItems", 15, Varint),
    ("uniqueItems", 16, Varint),
    ("maxProperties", 17, Varint),
    ("minProperties", 18, Varint),
    ("required", 19, TEXTS),
    ("enum", 20, Each(&Yaml)),
    (
        "additionalProperties",
        21,
        Either(|value| if value.is_boolean() { Boxed(2, &Varint) } else { Boxed(1, &SCHEMA) }),
    ),
    ("type", 22, Boxed(1, &Text)),
    ("items", 23, Boxed(1, &SCHEMA)),
    ("properties", 25, Named(1, &SCHEMA)),
];

/// Encodes what [`super::v2`] has made.
pub fn encode(document: &Value) -> Vec<u8> {
    payload(DOCUMENT, document)
}

fn field(out: &mut Vec<u8>, number: u32, shape: Shape, value: &Value) {
    let tag = u64::from(number) << 3;
    match shape {
        Either(choose) => field(out, number, choose(value), value),
        Each(item) => {
            value.as_array().into_iter().flatten().for_each(|each| field(out, number, *item, each))
        }
        Varint => {
            varint(out, tag);
            varint(out, value.as_i64().unwrap_or(i64::from(value == true)).cast_unsigned());
        }
        Double => {
            varint(out, tag | 1);
            out.extend(value.as_f64().unwrap_or_default().to_le_bytes());
        }
        _ => delimited(out, number, &payload(shape, value)),
    }
}

/// The bytes of a string or a message.
fn payload(shape: Shape, value: &Value) -> Vec<u8> {
    let (mut out, entries) = (Vec::new(), value.as_object().into_iter().flatten());
    match shape {
        // Any JSON is YAML.
        Yaml => delimited(&mut out, 2, value.to_string().as_bytes()),
        Boxed(number, inner) => field(&mut out, number, *inner, value),
        Named(number, inner) => {
            entries.for_each(|(name, value)| named(&mut out, number, name, *inner, value))
        }
        Object(keywords, extensions) => {
            for (key, value) in entries {
                match keywords.iter().find(|(keyword, ..)| keyword == key) {
                    Some(&(_, number, shape)) => field(&mut out, number, shape, value),
                    None if key.starts_with("x-") => named(&mut out, extensions, key, Yaml, value),
                    None => {}
                }
            }
        }
        _ => out.extend(value.as_str().unwrap_or_default().as_bytes()),
    }
    out
}

fn named(out: &mut Vec<u8>, number: u32, name: &str, shape: Shape, value: &Value) {
    let mut entry = Vec::new();
    delimited(&mut entry, 1, name.as_bytes());
    field(&mut entry, 2, shape, value);
    delimited(out, number, &entry);
}

fn delimited(out: &mut Vec<u8>, number: u32, bytes: &[u8]) {
    varint(out, u64::from(number) << 3 | 2);
    varint(out, bytes.len() as u64);
    out.extend(bytes);
}

fn varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
