//! YAML as controller-gen and kube-apiserver write it: the bytes that go-yaml v2 gives for a JSON value.
//! [`read`] goes the other way.

mod implicit;
mod key_order;
mod number;
pub mod read;
mod scalar;
mod schema;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use typekube_api::Schema;

pub use implicit::is_string;

const INDENT: usize = 2;
/// A longer key is written as `? key`, with its value on the next line.
const LONGEST_SIMPLE_KEY: usize = 128;

/// Appends `value` as one document, without `---`. `out` must be empty or end with a line break.
pub fn write(out: &mut String, value: &Value) {
    write_with_schemas(out, value, &[]);
}

/// As [`write`], where the first keys whose values are null get `schemas` instead, in order.
pub fn write_with_schemas(out: &mut String, value: &Value, schemas: &[&Arc<Schema>]) {
    let mut writer = Writer { line_start: out.len(), out, schemas, written: FxHashMap::default() };
    match value {
        Value::Object(entries) if !entries.is_empty() => writer.mapping(entries, 0),
        _ => writer.node(value, 0, if value.is_array() { 0 } else { INDENT }),
    }
    writer.new_line(0);
}

/// A file of `header` and then the documents, each after `---`.
pub fn stream(header: &str, documents: &[Value]) -> String {
    let mut out = header.to_owned();
    for document in documents {
        out.push_str("---\n");
        write(&mut out, document);
    }
    out
}

struct Writer<'a> {
    out: &'a mut String,
    line_start: usize,
    /// Those that are still to come.
    schemas: &'a [&'a Arc<Schema>],
    /// Where each schema is in `out`, by its address and its indent.
    written: FxHashMap<(usize, usize), Range<usize>>,
}

impl Writer<'_> {
    /// Writes `value` from the cursor on. Further lines of a list get `list_indent`, all others `indent`.
    fn node(&mut self, value: &Value, list_indent: usize, indent: usize) {
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Value::Number(value) => number::write(self.out, value),
            Value::String(text) => self.string(text, Some(indent)),
            Value::Array(items) if items.is_empty() => self.out.push_str("[]"),
            Value::Array(items) => self.sequence(items, list_indent),
            Value::Object(entries) if entries.is_empty() => self.out.push_str("{}"),
            Value::Object(entries) => self.mapping(entries, indent),
        }
    }

    fn sequence(&mut self, items: &[Value], indent: usize) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            self.out.push_str("- ");
            self.node(item, indent + INDENT, indent + INDENT);
        }
    }

    fn mapping(&mut self, entries: &Map<String, Value>, indent: usize) {
        for (index, (key, value)) in key_order::sorted(entries).into_iter().enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            self.entry(key, value, indent);
        }
    }

    fn entry(&mut self, key: &str, value: &Value, indent: usize) {
        let inner = indent + INDENT;
        if !is_simple_key(key) {
            self.out.push_str("? ");
            self.string(key, Some(inner));
            self.new_line(indent);
            self.out.push_str(": ");
            return self.node(value, inner, inner);
        }
        self.string(key, None);
        self.out.push(':');
        match (value, self.schemas) {
            (Value::Null, [next, rest @ ..]) => {
                self.schemas = &[];
                self.schema_value(next, inner);
                self.schemas = rest;
            }
            _ => self.after_key(value, indent),
        }
    }

    fn after_key(&mut self, value: &Value, indent: usize) {
        let inner = indent + INDENT;
        match value {
            // A list stands level with its key.
            Value::Array(items) if !items.is_empty() => self.new_line(indent),
            Value::Object(entries) if !entries.is_empty() => self.new_line(inner),
            _ => self.out.push(' '),
        }
        self.node(value, indent, inner);
    }

    /// Ends the line, unless a block of text just did, and indents the next.
    fn new_line(&mut self, indent: usize) {
        if self.out.len() > self.line_start {
            self.line_break('\n');
        }
        self.pad(indent);
    }

    fn line_break(&mut self, character: char) {
        self.out.push(character);
        self.line_start = self.out.len();
    }

    fn pad(&mut self, mut width: usize) {
        const SPACES: &str = "                                                                ";
        while width > 0 {
            let run = width.min(SPACES.len());
            self.out.push_str(&SPACES[..run]);
            width -= run;
        }
    }
}

fn is_simple_key(key: &str) -> bool {
    key.len() <= LONGEST_SIMPLE_KEY && !key.contains(scalar::is_break)
}
