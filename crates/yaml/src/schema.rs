//! A schema written straight from its tree. It gives the bytes of the schema's JSON, but a CRD is
//! megabytes of it, and making that JSON first would take longer than all the rest.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use typekube_api::{Additional, Schema};

use super::{INDENT, Writer, key_order};

/// The keywords of one schema, while they are written.
struct Keywords<'w, 'a> {
    writer: &'w mut Writer<'a>,
    indent: usize,
    /// Whether the next keyword goes on the current line, as the first does after `- `.
    stays_on_line: bool,
}

impl Writer<'_> {
    /// Writes a schema as the value of the key at the cursor. One that is shared is laid out once
    /// for each depth that it appears at.
    pub(super) fn schema_value(&mut self, schema: &Arc<Schema>, indent: usize) {
        let (key, start) = ((Arc::as_ptr(schema).addr(), indent), self.out.len());
        if let Some(written) = self.written.get(&key) {
            self.out.extend_from_within(written.clone());
            self.line_start = self.out.rfind('\n').map_or(0, |at| at + 1);
            return;
        }
        self.keywords(schema, indent, false);
        if Arc::strong_count(schema) > 1 {
            self.written.insert(key, start..self.out.len());
        }
    }

    /// In the order of their names. Those of built-in kinds alone are left out, as no CRD has them.
    fn keywords(&mut self, schema: &Schema, indent: usize, follows_dash: bool) {
        let start = self.out.len();
        let mut out = Keywords { writer: self, indent, stays_on_line: follows_dash };
        match &schema.additional_properties {
            Some(Additional::Schema(values)) => out.child("additionalProperties", Some(values)),
            allowed => out.value("additionalProperties", allowed.as_ref()),
        }
        out.branches("allOf", &schema.all_of);
        out.branches("anyOf", &schema.any_of);
        out.value("default", schema.default.as_ref());
        out.text("description", &schema.description);
        out.list("enum", &schema.enum_values);
        out.value("example", schema.example.as_ref());
        out.flag("exclusiveMaximum", schema.exclusive_maximum);
        out.flag("exclusiveMinimum", schema.exclusive_minimum);
        out.value("externalDocs", schema.external_docs.as_ref());
        out.text("format", &schema.format);
        out.child("items", schema.items.as_ref());
        out.value("maxItems", schema.max_items);
        out.value("maxLength", schema.max_length);
        out.value("maxProperties", schema.max_properties);
        out.value("maximum", schema.maximum.as_ref());
        out.value("minItems", schema.min_items);
        out.value("minLength", schema.min_length);
        out.value("minProperties", schema.min_properties);
        out.value("minimum", schema.minimum.as_ref());
        out.value("multipleOf", schema.multiple_of.as_ref());
        out.value("not", schema.not.as_ref());
        out.flag("nullable", schema.nullable);
        out.branches("oneOf", &schema.one_of);
        out.text("pattern", &schema.pattern);
        out.properties(schema);
        out.names("required", &schema.required);
        out.text("title", &schema.title);
        out.text("type", schema.ty.map_or("", |ty| ty.name()));
        out.flag("uniqueItems", schema.unique_items);
        out.flag("x-kubernetes-embedded-resource", schema.embedded_resource);
        out.flag("x-kubernetes-int-or-string", schema.int_or_string);
        out.names("x-kubernetes-list-map-keys", &schema.list_map_keys);
        out.value("x-kubernetes-list-type", schema.list_type);
        out.value("x-kubernetes-map-type", schema.map_type);
        out.flag("x-kubernetes-preserve-unknown-fields", schema.preserve_unknown_fields);
        out.list("x-kubernetes-validations", &schema.rules);
        if self.out.len() == start {
            self.out.push_str(if follows_dash { "{}" } else { " {}" });
        }
    }
}

impl Keywords<'_, '_> {
    /// No keyword needs quotes.
    fn key(&mut self, name: &str) {
        if !std::mem::take(&mut self.stays_on_line) {
            self.writer.new_line(self.indent);
        }
        self.writer.out.push_str(name);
        self.writer.out.push(':');
    }

    fn text(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.key(name);
            self.writer.out.push(' ');
            self.writer.string(text, Some(self.indent + INDENT));
        }
    }

    fn value(&mut self, name: &str, value: Option<impl Serialize>) {
        if let Some(value) = value {
            self.key(name);
            self.writer.after_key(&json!(value), self.indent);
        }
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        self.value(name, is_set.then_some(true));
    }

    fn list(&mut self, name: &str, items: &[impl Serialize]) {
        self.value(name, Some(items).filter(|items| !items.is_empty()));
    }

    fn names(&mut self, name: &str, names: &[String]) {
        self.sequence(name, names, |writer, name, indent| writer.string(name, Some(indent)));
    }

    fn child(&mut self, name: &str, child: Option<&Arc<Schema>>) {
        if let Some(child) = child {
            self.key(name);
            self.writer.schema_value(child, self.indent + INDENT);
        }
    }

    fn branches(&mut self, name: &str, branches: &[Schema]) {
        self.sequence(name, branches, |writer, branch, indent| {
            writer.keywords(branch, indent, true)
        });
    }

    fn sequence<T>(&mut self, name: &str, items: &[T], write: impl Fn(&mut Writer, &T, usize)) {
        if !items.is_empty() {
            self.key(name);
        }
        for item in items {
            self.writer.new_line(self.indent);
            self.writer.out.push_str("- ");
            write(self.writer, item, self.indent + INDENT);
        }
    }

    fn properties(&mut self, schema: &Schema) {
        if schema.properties.is_empty() {
            return;
        }
        self.key("properties");
        let mut by_bytes: Vec<_> = schema.properties.iter().collect();
        by_bytes.sort_unstable_by_key(|(name, _)| *name);
        let indent = self.indent + INDENT;
        for (name, property) in key_order::sorted(by_bytes) {
            self.writer.new_line(indent);
            if super::is_simple_key(name) {
                self.writer.string(name, None);
                self.writer.out.push(':');
                self.writer.schema_value(property, indent + INDENT);
            } else {
                self.writer.entry(name, &json!(property), indent);
            }
        }
    }
}
