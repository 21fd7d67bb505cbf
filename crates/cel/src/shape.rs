//! What a schema lets an expression see of a value, and how large that value can be.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use bumpalo::Bump;
use typekube_api::{Schema, SchemaType};

use crate::syntax::is_keyword;
use crate::types::{Object, Place, Type};

/// The most bytes that a request may have, which bounds whatever a schema leaves unbounded.
const REQUEST: u64 = 3 * 1024 * 1024;

const ESCAPES: [(&str, &str); 4] =
    [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

/// A view of a schema's node. Nothing below it is looked at until an expression goes there.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// The node.
    pub schema: &'a Schema,
    is_resource: bool,
}

impl<'a> Shape<'a> {
    /// That of a whole object, which has `apiVersion`, `kind` and names whatever its schema says.
    pub fn resource(schema: &'a Schema) -> Self {
        Self { schema, is_resource: true }
    }

    /// That of a value inside an object.
    pub fn of(schema: &'a Schema) -> Self {
        Self { schema, is_resource: schema.embedded_resource }
    }

    /// That of a property, by its name in JSON.
    pub fn property(self, name: &str) -> Option<Self> {
        static STANDARD: LazyLock<Schema> = LazyLock::new(standard_fields);
        let is_standard = self.is_resource && STANDARD.properties.contains_key(name);
        let owner =
            if is_standard && !declares(self.schema, &STANDARD) { &STANDARD } else { self.schema };
        owner.properties.get(name).map(|schema| Self::of(schema))
    }

    /// That of a list's items, or of a map's values.
    pub fn element(self) -> Option<Self> {
        self.schema.items.as_ref().or(self.schema.values()).map(|schema| Self::of(schema))
    }

    /// Whether expressions can see it at all, which takes a type.
    pub fn is_typed(self) -> bool {
        match self.schema.ty {
            _ if self.schema.int_or_string => true,
            Some(SchemaType::Array) => self.element().is_some_and(Self::is_typed),
            Some(SchemaType::Object) => self.element().is_none_or(Self::is_typed),
            other => other.is_some(),
        }
    }

    /// How many such values fit in a request.
    pub fn most_in_request(self) -> u64 {
        REQUEST / (self.least_bytes() + 1)
    }

    /// Whether its keys are the names of properties, which expressions escape.
    pub(crate) fn has_properties(self) -> bool {
        self.is_resource || !self.schema.properties.is_empty()
    }

    /// That of the property which an expression's field name stands for.
    pub(crate) fn field(self, escaped: &str) -> Option<Self> {
        let name = unescape(escaped)?;
        let is_canonical = !escaped.contains("__") || escape(&name).is_some_and(|is| is == escaped);
        self.property(&name).filter(|field| is_canonical && field.is_typed())
    }

    pub(crate) fn ty(self, place: Place<'a>, arena: &'a Bump) -> Type<'a> {
        let below = |element: Self, step| {
            &*arena.alloc(element.ty(Place::Below(arena.alloc(place), step), arena))
        };
        match (self.schema.ty, self.element()) {
            _ if self.schema.int_or_string => Type::Dyn,
            (Some(SchemaType::Array), Some(item)) => Type::List(below(item, "@idx")),
            (Some(SchemaType::Object), Some(value)) => {
                Type::Map(&Type::String, below(value, "@elem"))
            }
            (Some(SchemaType::Object), None) => {
                Type::Object(arena.alloc(Object { shape: self, place }))
            }
            (Some(SchemaType::String), _) => match self.schema.format.as_str() {
                "byte" => Type::Bytes,
                "duration" => Type::Duration,
                "date" | "date-time" => Type::Timestamp,
                _ => Type::String,
            },
            (Some(SchemaType::Boolean), _) => Type::Bool,
            (Some(SchemaType::Integer), _) => Type::Int,
            (Some(SchemaType::Number), _) => Type::Double,
            (Some(SchemaType::Array) | None, _) => Type::Dyn,
        }
    }

    /// The most items, entries or bytes that it can have, if the schema says. An object or a number
    /// counts as empty.
    pub(crate) fn stated_size(self) -> Option<u64> {
        let schema = self.schema;
        let count = |bound: Option<i64>| bound.map(|bound| bound.max(0).unsigned_abs());
        let bytes = count(schema.max_length).map(|characters| characters.wrapping_mul(4));
        match schema.ty {
            _ if schema.int_or_string => bytes,
            Some(SchemaType::Array) => count(schema.max_items),
            Some(SchemaType::Object) if schema.values().is_some() => count(schema.max_properties),
            Some(SchemaType::String) => match schema.format.as_str() {
                "byte" => count(schema.max_length),
                "date" => Some(12),
                "date-time" | "duration" => Some(32),
                _ => bytes.or_else(|| {
                    let lengths =
                        schema.enum_values.iter().map(|one| one.as_str().map_or(0, str::len));
                    lengths.max().map(|longest| longest as u64)
                }),
            },
            _ => Some(0),
        }
    }

    /// The most items, entries or bytes that it can have in a request.
    pub(crate) fn size_in_request(self) -> u64 {
        // An item comes with a comma, and an entry with a short key too.
        let overhead = if self.schema.items.is_some() { 1 } else { 6 };
        (REQUEST - 2) / self.element().map_or(1, |element| element.least_bytes() + overhead)
    }

    /// The length of its shortest JSON.
    fn least_bytes(self) -> u64 {
        let schema = self.schema;
        match schema.ty {
            _ if schema.int_or_string => 1,
            Some(SchemaType::Integer | SchemaType::Number) => 1,
            Some(SchemaType::Boolean) => 4,
            Some(SchemaType::String) => match schema.format.as_str() {
                "duration" => 3,
                "date" => 12,
                "date-time" => 21,
                _ => 2,
            },
            Some(SchemaType::Object) if schema.values().is_none() => {
                let member = |name: &&str| {
                    let field = self.property(name).filter(|field| field.is_typed())?;
                    let has_default = field.schema.default.as_ref().is_some_and(|is| !is.is_null());
                    (!has_default).then(|| name.len() as u64 + field.least_bytes() + 4)
                };
                let mut required: Vec<_> = schema.required.iter().map(String::as_str).collect();
                required.sort_unstable();
                required.dedup();
                2 + required.iter().filter_map(member).sum::<u64>()
            }
            _ => 2,
        }
    }
}

fn standard_fields() -> Schema {
    let text = Arc::new(Schema::of(SchemaType::String));
    let object = |names: [&str; 2]| Schema {
        properties: names.into_iter().map(|name| (name.to_owned(), Arc::clone(&text))).collect(),
        ..Schema::of(SchemaType::Object)
    };
    let mut standard = object(["apiVersion", "kind"]);
    standard.properties.insert("metadata".to_owned(), Arc::new(object(["name", "generateName"])));
    standard
}

/// Whether a schema has all the properties of another, with the same types.
fn declares(schema: &Schema, wanted: &Schema) -> bool {
    wanted.properties.iter().all(|(name, wanted)| {
        schema.properties.get(name).is_some_and(|own| own.ty == wanted.ty && declares(own, wanted))
    })
}

/// How an expression spells a property's name, if it can.
pub(crate) fn escape(name: &str) -> Option<Cow<'_, str>> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte);
    if !name.starts_with(|first: char| !first.is_ascii_digit()) || !name.bytes().all(is_allowed) {
        return None;
    }
    if is_keyword(name) {
        return Some(format!("__{name}__").into());
    }
    let replace = |name: Cow<'_, str>, (plain, escaped): (&str, &str)| {
        name.contains(plain).then(|| Cow::Owned(name.replace(plain, escaped)))
    };
    Some(ESCAPES.into_iter().fold(Cow::Borrowed(name), |name, pair| {
        replace(Cow::Borrowed(&name), pair).unwrap_or(name)
    }))
}

/// The property's name that a field name stands for.
pub(crate) fn unescape(escaped: &str) -> Option<Cow<'_, str>> {
    if !escaped.as_bytes().contains(&b'_') {
        return Some(escaped.into());
    }
    let (mut name, mut rest) = (String::new(), escaped);
    while let Some(start) = rest.find("__") {
        let word = rest[start + 2..].split('_').next().unwrap_or_default();
        let end = start + 2 + word.len() + 2;
        let Some(whole) = rest.get(start..end).filter(|it| it.ends_with("__") && !word.is_empty())
        else {
            name.push_str(&rest[..=start]);
            rest = &rest[start + 1..];
            continue;
        };
        let plain = ESCAPES.iter().find(|(_, escaped)| *escaped == whole).map(|(plain, _)| *plain);
        name.push_str(&rest[..start]);
        name.push_str(plain.or((whole == escaped && is_keyword(word)).then_some(word))?);
        rest = &rest[end..];
    }
    Some((name + rest).into())
}
