//! The OpenAPI schema of a value, with Kubernetes' extensions.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value, json};

use crate::{GroupVersionKind, Origin};

/// One node of a schema. Each field is the OpenAPI keyword of the same name.
///
/// Children are shared, because a custom kind repeats a type's schema wherever the type is used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Schema {
    /// The name of a definition, without the `#/…/` prefix that each kind of document gives it.
    #[serde(rename = "$ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<SchemaType>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub format: String,
    #[serde(skip_serializing_if = "is_false")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub enum_values: Vec<Value>,

    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_docs: Option<Box<ExternalDocs>>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<Number>,
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_maximum: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiple_of: Option<Number>,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<i64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub pattern: String,

    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Arc<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<i64>,
    #[serde(skip_serializing_if = "is_false")]
    pub unique_items: bool,

    /// In the order of their declaration.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, Arc<Schema>, FxBuildHasher>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<Additional>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_properties: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_properties: Option<i64>,

    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not: Option<Box<Schema>>,

    #[serde(rename = "x-kubernetes-preserve-unknown-fields", skip_serializing_if = "is_false")]
    pub preserve_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-embedded-resource", skip_serializing_if = "is_false")]
    pub embedded_resource: bool,
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "is_false")]
    pub int_or_string: bool,
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "Option::is_none")]
    pub list_type: Option<ListType>,
    #[serde(rename = "x-kubernetes-list-map-keys", skip_serializing_if = "Vec::is_empty")]
    pub list_map_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "Option::is_none")]
    pub map_type: Option<MapType>,
    /// `merge`, `replace` and `retainKeys`, joined by commas.
    #[serde(rename = "x-kubernetes-patch-strategy", skip_serializing_if = "String::is_empty")]
    pub patch_strategy: String,
    #[serde(rename = "x-kubernetes-patch-merge-key", skip_serializing_if = "String::is_empty")]
    pub patch_merge_key: String,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Any other keys, such as `x-kubernetes-unions`.
    #[serde(flatten)]
    pub extensions: BTreeMap<String, Value>,

    /// The field or type that the node stands for.
    #[serde(skip)]
    pub origin: Origin,
    /// What the server does with the field when it is empty. Only a built-in kind's fields say.
    #[serde(skip)]
    pub encoding: Encoding,
}

/// How a built-in kind's field is written once the server has read it into its own types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    /// It can be unset, and is then `null`. Otherwise an absent field has its type's zero value.
    pub is_pointer: bool,
    /// It is left out when unset, or else when it is `false`, 0 or empty. A struct is never empty.
    pub omits_empty: bool,
    /// It is left out when it has its type's zero value, which a struct or a time can have too.
    pub omits_zero: bool,
}

/// The JSON types that a schema can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum SchemaType {
    Array,
    Boolean,
    Integer,
    Number,
    Object,
    String,
}

/// What `additionalProperties` can be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Additional {
    /// Any values, or none.
    Allowed(bool),
    /// A map's values.
    Schema(Arc<Schema>),
}

/// How a list is merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ListType {
    Atomic,
    Set,
    Map,
}

/// How an object is merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum MapType {
    Atomic,
    Granular,
}

/// A link to more documentation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct ExternalDocs {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
}

/// A CEL validation rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Rule {
    pub rule: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message_expression: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional_old_self: Option<bool>,
    /// The marker that states the rule.
    #[serde(skip)]
    pub origin: Origin,
}

/// The kind of failure that a broken rule is reported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Reason {
    FieldValueInvalid,
    FieldValueForbidden,
    FieldValueRequired,
    FieldValueDuplicate,
}

impl Schema {
    /// A schema that asks for a type and nothing more.
    pub fn of(ty: SchemaType) -> Self {
        Self { ty: Some(ty), ..Self::default() }
    }

    /// A schema that stands for a definition.
    pub fn referring_to(definition: &str) -> Self {
        Self { reference: Some(definition.to_owned()), ..Self::default() }
    }

    /// Says which kinds have this schema, which is how clients find it.
    pub fn set_kinds<'a>(&mut self, kinds: impl IntoIterator<Item = &'a GroupVersionKind>) {
        let kinds = kinds.into_iter().map(|kind| json!(kind)).collect();
        self.extensions.insert("x-kubernetes-group-version-kind".to_owned(), kinds);
    }

    /// The types that a value may have. None at all means any.
    pub fn types(&self) -> Vec<SchemaType> {
        if self.int_or_string {
            return vec![SchemaType::Integer, SchemaType::String];
        }
        let is_choice =
            |branches: &&Vec<Self>| !branches.is_empty() && branches.iter().all(Self::is_bare_type);
        match [&self.one_of, &self.any_of].into_iter().find(is_choice) {
            Some(branches) => branches.iter().filter_map(|branch| branch.ty).collect(),
            None => self.ty.into_iter().collect(),
        }
    }

    /// Whether it asks for a type and nothing more.
    pub fn is_bare_type(&self) -> bool {
        self.ty.is_some_and(|ty| *self == Self::of(ty))
    }

    /// The default, unless it is a built-in kind's way of saying that Go has a zero value there.
    pub fn applied_default(&self, is_custom: bool) -> Option<&Value> {
        let is_zero = |value: &Value| {
            value == "" || value == false || value.as_f64() == Some(0.0) || *value == json!({})
        };
        self.default.as_ref().filter(|default| is_custom || !is_zero(default))
    }

    /// The definitions that this node and those below it refer to.
    pub fn references(&self) -> Vec<&str> {
        let (mut references, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            references.extend(node.reference.as_deref());
            let shared = node.properties.values().chain(&node.items).chain(node.values());
            pending.extend(shared.map(|child| &**child));
            pending.extend(node.all_of.iter().chain(&node.any_of).chain(&node.one_of));
            pending.extend(node.not.as_deref());
        }
        references
    }

    /// The schema of a map's values.
    pub fn values(&self) -> Option<&Arc<Schema>> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// This node, then its items or values, and so on inwards.
    pub fn layers(&self) -> impl Iterator<Item = &Schema> {
        std::iter::successors(Some(self), |outer| {
            outer.items.as_ref().or(outer.values()).map(|inner| &**inner)
        })
    }

    /// Calls `edit` on this node and then on each below it. Shared nodes are copied first.
    pub fn edit_all(&mut self, edit: &mut impl FnMut(&mut Schema)) {
        edit(self);
        let values = match &mut self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        };
        let shared =
            self.properties.values_mut().chain(&mut self.items).chain(values).map(Arc::make_mut);
        let owned = self.all_of.iter_mut().chain(&mut self.any_of).chain(&mut self.one_of);
        shared.chain(owned).chain(self.not.as_deref_mut()).for_each(|child| child.edit_all(edit));
    }
}

impl SchemaType {
    /// The keyword's value.
    pub fn name(self) -> &'static str {
        match self {
            Self::Array => "array",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Object => "object",
            Self::String => "string",
        }
    }
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}
