//! An OpenAPI schema to a JSON Schema that takes what the server takes.

use serde_json::{Map, Value, json};
use typekube_api::openapi::pointer;
use typekube_api::{Additional, ListType, Schema, SchemaType};

/// The formats that mean the same to Kubernetes and to JSON Schema. Its `uri`, for one, is laxer.
const FORMATS: [&str; 4] = ["date", "date-time", "ipv4", "ipv6"];

/// The server reads a null as a field left out, and Go writes one for each unset time.
#[derive(Clone, Copy, PartialEq)]
pub enum Null {
    Taken,
    Refused,
}

#[derive(Clone, Copy)]
pub struct Translation {
    pub is_custom: bool,
}

type Keys = Map<String, Value>;

impl Translation {
    /// The schema of a whole value, which refuses the fields that it does not know.
    pub fn value(self, schema: &Schema, null: Null) -> Value {
        let null = if schema.nullable { Null::Taken } else { null };
        let mut keys = limits(schema);
        self.annotate(schema, &mut keys);
        self.add_children(schema, &mut keys);

        let mut types = type_names(schema);
        if let Some(name) = &schema.reference {
            // Each definition takes null. What stands beside a reference is ignored.
            let reference = json!({ "$ref": pointer("#/definitions/", name) });
            let not_null = (null == Null::Refused).then(|| json!({ "not": { "type": "null" } }));
            set(&mut keys, "allOf", [reference].into_iter().chain(not_null).collect::<Value>());
        } else if null == Null::Taken && !types.is_empty() {
            types.push("null");
        }
        if let (Null::Taken, Some(Value::Array(values))) = (null, keys.get_mut("enum"))
            && !values.contains(&Value::Null)
        {
            values.push(Value::Null);
        }
        set_types(&mut keys, types);
        // A null has no fields, so it meets every `required` of a `oneOf` at once.
        let conditions = conditions(schema);
        if !conditions.is_empty() {
            set(&mut keys, "if", json!({ "type": "null" }));
            set(&mut keys, "else", conditions);
        }
        keys.into()
    }

    fn annotate(self, schema: &Schema, keys: &mut Keys) {
        for (key, text) in [("title", &schema.title), ("description", &schema.description)] {
            if !text.is_empty() {
                set(keys, key, text.as_str());
            }
        }
        if let Some(default) = schema.applied_default(self.is_custom) {
            set(keys, "default", default.clone());
        }
    }

    fn add_children(self, schema: &Schema, keys: &mut Keys) {
        if let Some(items) = &schema.items {
            set(keys, "items", self.value(items, Null::Refused));
        }
        // Nothing holds a built-in list to its type.
        if self.is_custom && schema.list_type == Some(ListType::Set) {
            set(keys, "uniqueItems", true);
        }
        // Defaults are filled in before the server looks for what is missing.
        let is_defaulted = |name: &str| {
            schema
                .properties
                .get(name)
                .is_some_and(|field| field.applied_default(self.is_custom).is_some())
        };
        let required: Vec<&str> =
            schema.required.iter().map(String::as_str).filter(|name| !is_defaulted(name)).collect();
        if !schema.properties.is_empty() {
            let null = |name| if required.contains(&name) { Null::Refused } else { Null::Taken };
            let fields =
                schema.properties.iter().map(|(name, field)| (name, self.value(field, null(name))));
            set(keys, "properties", fields.collect::<Value>());
        }
        set_required(keys, required);
        // A built-in object with no fields is one that reads itself, such as RawExtension.
        let is_closed = schema.ty == Some(SchemaType::Object)
            && !schema.preserve_unknown_fields
            && (self.is_custom || !schema.properties.is_empty());
        match &schema.additional_properties {
            Some(Additional::Schema(values)) => {
                set(keys, "additionalProperties", self.value(values, Null::Taken))
            }
            Some(Additional::Allowed(allowed)) => set(keys, "additionalProperties", *allowed),
            None if is_closed => set(keys, "additionalProperties", false),
            None => {}
        }
    }
}

/// The schema of one branch of a condition, which speaks only of the fields that it cares about.
fn condition(schema: &Schema) -> Value {
    let mut keys = limits(schema);
    keys.extend(conditions(schema));
    set_types(&mut keys, type_names(schema));
    if let Some(items) = &schema.items {
        set(&mut keys, "items", condition(items));
    }
    if !schema.properties.is_empty() {
        let fields = schema.properties.iter().map(|(name, field)| (name, condition(field)));
        set(&mut keys, "properties", fields.collect::<Value>());
    }
    set_required(&mut keys, schema.required.iter().map(String::as_str).collect());
    keys.into()
}

fn conditions(schema: &Schema) -> Keys {
    let mut keys = Keys::new();
    for (key, branches) in
        [("allOf", &schema.all_of), ("anyOf", &schema.any_of), ("oneOf", &schema.one_of)]
    {
        // A choice of bare types is said by `type`, which gives plainer messages.
        if !branches.iter().all(Schema::is_bare_type) {
            set(&mut keys, key, branches.iter().map(condition).collect::<Value>());
        }
    }
    if let Some(not) = &schema.not {
        set(&mut keys, "not", condition(not));
    }
    keys
}

/// The keywords that bound a value and have no schemas below them.
fn limits(schema: &Schema) -> Keys {
    let bound =
        |is_exclusive, exclusive, inclusive| if is_exclusive { exclusive } else { inclusive };
    let limits = [
        (bound(schema.exclusive_minimum, "exclusiveMinimum", "minimum"), json!(schema.minimum)),
        (bound(schema.exclusive_maximum, "exclusiveMaximum", "maximum"), json!(schema.maximum)),
        ("multipleOf", json!(schema.multiple_of)),
        ("minLength", json!(schema.min_length)),
        ("maxLength", json!(schema.max_length)),
        ("minItems", json!(schema.min_items)),
        ("maxItems", json!(schema.max_items)),
        ("minProperties", json!(schema.min_properties)),
        ("maxProperties", json!(schema.max_properties)),
        ("uniqueItems", json!(schema.unique_items.then_some(true))),
        ("pattern", json!(Some(&schema.pattern).filter(|pattern| !pattern.is_empty()))),
        ("format", json!(FORMATS.into_iter().find(|format| *format == schema.format))),
        ("enum", json!(Some(distinct(&schema.enum_values)).filter(|values| !values.is_empty()))),
    ];
    let stated = limits.into_iter().filter(|(_, value)| !value.is_null());
    stated.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn type_names(schema: &Schema) -> Vec<&'static str> {
    schema.types().into_iter().map(SchemaType::name).collect()
}

fn set_types(keys: &mut Keys, types: Vec<&str>) {
    match types[..] {
        [] => {}
        [only] => set(keys, "type", only),
        _ => set(keys, "type", types),
    }
}

fn set_required(keys: &mut Keys, names: Vec<&str>) {
    if !names.is_empty() {
        set(keys, "required", json!(distinct(&names)));
    }
}

/// A validator refuses a whole file for one repeated name or value, which Kubernetes lets pass.
fn distinct<T: PartialEq>(values: &[T]) -> Vec<&T> {
    let firsts =
        values.iter().enumerate().filter(|(index, value)| !values[..*index].contains(value));
    firsts.map(|(_, value)| value).collect()
}

fn set(keys: &mut Keys, key: &str, value: impl Into<Value>) {
    keys.insert(key.to_owned(), value.into());
}
