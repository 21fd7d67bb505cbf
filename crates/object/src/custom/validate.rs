//! OpenAPI validation, with the real server's messages.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::{Map, Number, Value};
use typekube_api::{Additional, Schema, SchemaType};
use typekube_text::format;

use super::correlation::Correlation;
use super::{MAX_FAULTS, field_schema, pattern};
use crate::field::{FieldError, Float, Path, Quoted};

/// Validates values against a schema and its parts. Each pattern is compiled at its first use.
pub struct Validator {
    patterns: FxHashMap<String, OnceLock<Result<Regex, String>>>,
}

impl Validator {
    /// One for a schema.
    pub fn new(root: &Schema) -> Self {
        let (mut patterns, mut pending) = (FxHashMap::default(), vec![root]);
        while let Some(node) = pending.pop() {
            if !node.pattern.is_empty() {
                patterns.insert(node.pattern.clone(), OnceLock::new());
            }
            let shared = node.properties.values().chain(&node.items).chain(node.values());
            pending.extend(shared.map(Arc::as_ref));
            pending.extend(node.all_of.iter().chain(&node.any_of).chain(&node.one_of));
            pending.extend(node.not.as_deref());
        }
        Self { patterns }
    }

    /// The faults of a value, but for those in what is as it was in the `past`.
    pub fn validate(
        &self,
        schema: &Schema,
        value: &Value,
        past: Option<Correlation>,
    ) -> Vec<FieldError> {
        let mut check = Check { validator: self, errors: Vec::new(), passed: 0 };
        check.ratcheted(schema, value, past, Path::Root);
        check.errors
    }
}

struct Check<'a> {
    validator: &'a Validator,
    errors: Vec<FieldError>,
    /// How many values had the right type. Of failed alternatives, the one that got furthest is shown.
    passed: usize,
}

impl Check<'_> {
    /// An update may leave an invalid value as it is, so that a schema can be tightened.
    fn ratcheted(&mut self, schema: &Schema, value: &Value, past: Option<Correlation>, path: Path) {
        let before = self.errors.len();
        self.value(schema, value, past, path);
        if self.errors.len() > before && past.is_some_and(Correlation::is_unchanged) {
            self.errors.truncate(before);
        }
    }

    fn value(&mut self, schema: &Schema, value: &Value, past: Option<Correlation>, path: Path) {
        if self.errors.len() >= MAX_FAULTS {
            return;
        }
        self.ty(schema, value, path);
        let has_branches =
            [&schema.all_of, &schema.any_of, &schema.one_of].iter().any(|some| !some.is_empty());
        if (has_branches || schema.not.is_some()) && !value.is_null() {
            self.alternatives(schema, value, path);
        }
        match value {
            Value::String(text) => self.string(schema, text, path),
            Value::Number(number) => self.number(schema, number, path),
            Value::Array(items) => self.list(schema, items, past, path),
            _ => {}
        }
        if !schema.enum_values.is_empty() && !schema.enum_values.iter().any(|one| equal(one, value))
        {
            let spell = |one: &Value| one.as_str().map_or_else(|| one.to_string(), str::to_owned);
            let supported: Vec<_> = schema.enum_values.iter().map(spell).collect();
            self.errors.push(FieldError::not_supported(path, value, &supported));
        }
        if let Value::Object(fields) = value {
            self.object(schema, fields, past, path);
        }
    }

    fn ty(&mut self, schema: &Schema, value: &Value, path: Path) {
        let found = type_of(value);
        let fits = match (schema.ty, found) {
            (_, None) if schema.nullable => true,
            // With a format that it knows, the server takes a list for a string, and the reverse.
            (wanted, Some(SchemaType::Array | SchemaType::String))
                if !matches!(wanted, Some(SchemaType::Integer | SchemaType::Number))
                    && wanted != found
                    && !schema.int_or_string
                    && format::test(&schema.format).is_some() =>
            {
                true
            }
            _ if schema.int_or_string => {
                matches!(found, Some(SchemaType::Integer | SchemaType::String))
            }
            (None, _) | (Some(SchemaType::Number), Some(SchemaType::Integer)) => true,
            (wanted, found) => wanted == found,
        };
        if fits {
            self.passed += 1;
            return;
        }
        let (wanted, found) = match (format::test(&schema.format), found) {
            (Some(_), Some(SchemaType::Integer)) => (schema.format.as_str(), "int64"),
            (Some(_), Some(SchemaType::Number)) => (schema.format.as_str(), "float64"),
            (Some(_), Some(SchemaType::Boolean | SchemaType::Object)) => (&*schema.format, ""),
            _ => (
                schema.ty.map_or("integer,string", SchemaType::name),
                found.map_or("null", SchemaType::name),
            ),
        };
        self.wrong_type(path, wanted, found);
    }

    fn alternatives(&mut self, schema: &Schema, value: &Value, path: Path) {
        let validator = self.validator;
        let attempt = |branch| {
            let mut check = Check { validator, errors: Vec::new(), passed: 0 };
            check.value(branch, value, None, path);
            check
        };
        let valid =
            |checks: &[Check]| checks.iter().filter(|check| check.errors.is_empty()).count();
        let closest = |checks: Vec<Check>| {
            let closest = checks.into_iter().rev().max_by_key(|check| check.passed);
            closest.map(|check| check.errors).unwrap_or_default()
        };

        let any: Vec<_> = schema.any_of.iter().map(attempt).collect();
        if !any.is_empty() && valid(&any) == 0 {
            self.composite(path, "must validate at least one schema (anyOf)");
            self.errors.extend(closest(any));
        }
        let one: Vec<_> = schema.one_of.iter().map(attempt).collect();
        let only = "must validate one and only one schema (oneOf). Found";
        match valid(&one) {
            0 if !one.is_empty() => {
                self.composite(path, format_args!("{only} none valid"));
                self.errors.extend(closest(one));
            }
            0 | 1 => {}
            count => self.composite(path, format_args!("{only} {count} valid alternatives")),
        }
        let all: Vec<_> = schema.all_of.iter().map(attempt).collect();
        if valid(&all) < all.len() {
            let none = if valid(&all) == 0 { ". None validated" } else { "" };
            self.errors.extend(all.into_iter().flat_map(|check| check.errors));
            self.composite(path, format_args!("must validate all the schemas (allOf){none}"));
        }
        if schema.not.as_deref().is_some_and(|not| attempt(not).errors.is_empty()) {
            self.composite(path, "must not validate the schema (not)");
        }
    }

    fn string(&mut self, schema: &Schema, text: &str, path: Path) {
        let length = || text.chars().count() as i64;
        // Only the first of these three is reported.
        if let Some(most) = schema.max_length.filter(|&most| length() > most) {
            self.errors.push(FieldError::too_long(path, most as usize));
        } else if let Some(least) = schema.min_length.filter(|&least| length() < least) {
            self.invalid(path, text, format_args!("should be at least {least} chars long"));
        } else if let Some(regex) = self.validator.patterns.get(&schema.pattern) {
            let source = &schema.pattern;
            match regex.get_or_init(|| pattern::compile(source)) {
                Ok(regex) if regex.is_match(text) => {}
                Ok(_) => self.invalid(path, text, format_args!("should match '{source}'")),
                Err(why) => {
                    let rule = format!("should match '{source}, but pattern is invalid: {why}'");
                    self.invalid(path, text, rule);
                }
            }
        }
        if format::test(&schema.format).is_some_and(|test| !test(text)) {
            self.wrong_type(path, &schema.format, text);
        }
    }

    fn number(&mut self, schema: &Schema, number: &Number, path: Path) {
        let (whole, value) = (number.as_i64(), number.as_f64().unwrap_or_default());
        // Beside a whole number, a limit is cut to a whole number too.
        let limit = |limit: &Option<Number>| limit.as_ref()?.as_f64();
        let order = |limit: f64| match whole {
            Some(whole) => whole.cmp(&(limit as i64)),
            None => value.total_cmp(&limit),
        };
        let show = |limit: f64| match whole {
            Some(_) => (limit as i64).to_string(),
            None => Float(limit).to_string(),
        };
        let is_multiple = |factor: f64| match whole {
            Some(whole) => whole % factor as i64 == 0,
            _ => ((value / factor).round() - value / factor).abs() < 1e-9,
        };
        match limit(&schema.multiple_of) {
            Some(factor) if factor <= 0.0 || whole.is_some() && factor < 1.0 => {
                let factor = show(factor);
                let detail =
                    format!("factor MultipleOf declared for {path} must be positive: {factor}");
                let error = FieldError::invalid(path, (), detail);
                self.errors.push(FieldError { value: Some(factor), ..error });
            }
            Some(factor) if !is_multiple(factor) => {
                self.invalid(
                    path,
                    number,
                    format_args!("should be a multiple of {}", show(factor)),
                );
            }
            _ => {}
        }
        let bounds = [
            (&schema.minimum, schema.exclusive_minimum, std::cmp::Ordering::Less, "greater"),
            (&schema.maximum, schema.exclusive_maximum, std::cmp::Ordering::Greater, "less"),
        ];
        for (bound, is_exclusive, beyond, word) in bounds {
            let is_broken =
                |&bound: &f64| order(bound) == beyond || is_exclusive && order(bound).is_eq();
            if let Some(bound) = limit(bound).filter(is_broken) {
                let or_equal = if is_exclusive { "" } else { " or equal to" };
                let rule = format!("should be {word} than{or_equal} {}", show(bound));
                self.invalid(path, number, rule);
            }
        }
    }

    fn list(&mut self, schema: &Schema, items: &[Value], past: Option<Correlation>, path: Path) {
        if let Some(item) = &schema.items {
            let mut pasts = past.into_iter().flat_map(Correlation::items);
            for (at, one) in items.iter().enumerate() {
                self.ratcheted(item, one, pasts.next().flatten(), path.index(at));
            }
        }
        self.size(items.len(), (schema.min_items, schema.max_items), "items", path);
    }

    fn object(
        &mut self,
        schema: &Schema,
        fields: &Map<String, Value>,
        past: Option<Correlation>,
        path: Path,
    ) {
        self.size(fields.len(), (schema.min_properties, schema.max_properties), "properties", path);
        for (name, value) in fields {
            if let Some(field) = field_schema(schema, name) {
                let is_type = matches!((path, name.as_str()), (Path::Root, "apiVersion" | "kind"));
                let past = past.filter(|_| !is_type).and_then(|past| past.field(name));
                // The server's messages have a dot before the key of a map, even at the root.
                let is_bare_key = matches!(path, Path::Root) && schema.properties.is_empty();
                let path = if is_bare_key { Path::new("") } else { path };
                self.ratcheted(field, value, past, path.child(name));
            } else if schema.additional_properties == Some(Additional::Allowed(false)) {
                let detail = format!("{path}.{name} in body is a forbidden property");
                self.errors.push(FieldError::invalid(path, name, detail));
            }
        }
        for name in schema.required.iter().filter(|&name| !fields.contains_key(name)) {
            self.errors.push(FieldError::required(path.child(name), ""));
        }
    }

    fn size(&mut self, size: usize, limits: (Option<i64>, Option<i64>), of: &str, path: Path) {
        if let Some(least) = limits.0.filter(|&least| (size as i64) < least) {
            self.invalid(path, size, format_args!("should have at least {least} {of}"));
        }
        if let Some(most) = limits.1.filter(|&most| size as i64 > most) {
            self.errors.push(FieldError::too_many(path, size, most as usize));
        }
    }

    fn invalid(&mut self, path: Path, value: impl serde::Serialize, rule: impl Display) {
        let detail = format!("{path} in body {rule}");
        self.errors.push(FieldError::invalid(path, value, detail));
    }

    fn wrong_type(&mut self, path: Path, wanted: &str, found: &str) {
        let detail = format!("{path} in body must be of type {wanted}: {}", Quoted(found));
        self.errors.push(FieldError::type_invalid(path, found, detail));
    }

    /// Such a fault has its path in the message, and not in the field.
    fn composite(&mut self, path: Path, rule: impl Display) {
        let detail = format!("{} {rule}", Quoted(&path.to_string()));
        self.errors.push(FieldError::invalid("", "", detail));
    }
}

fn type_of(value: &Value) -> Option<SchemaType> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => SchemaType::Boolean,
        Value::Number(number) if number.is_f64() => SchemaType::Number,
        Value::Number(_) => SchemaType::Integer,
        Value::String(_) => SchemaType::String,
        Value::Array(_) => SchemaType::Array,
        Value::Object(_) => SchemaType::Object,
    })
}

/// The server converts the value to the allowed one's Go type first, whatever that loses.
fn equal(allowed: &Value, value: &Value) -> bool {
    match (allowed, value.as_f64()) {
        (Value::Number(_), Some(number)) if value.is_f64() && allowed.is_i64() => {
            *allowed == number as i64
        }
        (Value::Number(_), Some(number)) if allowed.is_f64() => *allowed == number,
        (Value::String(text), Some(_)) => {
            text.parse::<char>().is_ok_and(|char| *value == char as u32)
        }
        _ => allowed == value,
    }
}
