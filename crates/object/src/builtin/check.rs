//! The checks that many kinds make, each with its place in the object.

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::Value;

use crate::field::{FieldError, Path};
use crate::{metadata, names};

/// One part of an object, while it is checked.
pub struct Check<'a> {
    pub value: &'a Value,
    pub path: &'a Path<'a>,
    pub errors: &'a mut Vec<FieldError>,
}

impl Check<'_> {
    /// Checks the object in a field.
    pub fn within(&mut self, field: &str, check: impl FnOnce(&mut Check)) {
        check(&mut Check {
            value: &self.value[field],
            path: &self.path.child(field),
            errors: self.errors,
        });
    }

    /// Checks each item of the list in a field.
    pub fn each(&mut self, field: &str, mut check: impl FnMut(&mut Check)) {
        let list = self.path.child(field);
        for (index, value) in self.value[field].as_array().into_iter().flatten().enumerate() {
            check(&mut Check { value, path: &list.index(index), errors: self.errors });
        }
    }

    /// Whether a field is there and not empty. If not, that is an error.
    pub fn required(&mut self, field: &str) -> bool {
        self.required_as(field, "")
    }

    /// The same, with more to say.
    pub fn required_as(&mut self, field: &str, detail: &str) -> bool {
        let value = &self.value[field];
        let is_empty =
            value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        self.errors.extend(is_empty.then(|| FieldError::required(self.path.child(field), detail)));
        !is_empty
    }

    pub fn invalid(&mut self, field: &str, detail: impl Display) {
        self.errors.push(FieldError::invalid(self.path.child(field), &self.value[field], detail));
    }

    pub fn forbidden(&mut self, field: &str, detail: impl Display) {
        self.errors.push(FieldError::forbidden(self.path.child(field), detail));
    }

    /// Checks a name, if there is one, by one of the functions in `names`.
    pub fn name(&mut self, field: &str, faults: fn(&str) -> Vec<String>) {
        let name = self.value[field].as_str().filter(|name| !name.is_empty());
        name.into_iter().flat_map(faults).for_each(|fault| self.invalid(field, fault));
    }

    pub fn one_of(&mut self, field: &str, supported: &[&str]) {
        if let Some(given) = self.value[field].as_str().filter(|given| !supported.contains(given)) {
            self.errors.push(FieldError::not_supported(self.path.child(field), given, supported));
        }
    }

    pub fn not_negative(&mut self, field: &str) {
        if self.value[field].as_i64().is_some_and(i64::is_negative) {
            self.invalid(field, "must be greater than or equal to 0");
        }
    }

    pub fn port(&mut self, field: &str) {
        if self.value[field].as_i64().is_some_and(|port| !(1..=65535).contains(&port)) {
            self.invalid(field, "must be between 1 and 65535, inclusive");
        }
    }

    /// Checks this part as a LabelSelector.
    pub fn label_selector(&mut self) {
        metadata::validate_labels(
            &self.value["matchLabels"],
            self.path.child("matchLabels"),
            self.errors,
        );
        self.each("matchExpressions", |expression| {
            let has_values = !expression.value["values"].is_null();
            match expression.value["operator"].as_str() {
                Some("In" | "NotIn") => {
                    let why = "must be specified when `operator` is 'In' or 'NotIn'";
                    expression.required_as("values", why);
                }
                Some("Exists" | "DoesNotExist") if has_values => {
                    let why = "may not be specified when `operator` is 'Exists' or 'DoesNotExist'";
                    expression.forbidden("values", why);
                }
                Some("Exists" | "DoesNotExist") => {}
                _ => expression.invalid("operator", "not a valid selector operator"),
            }
            expression.within("key", |key| key.text(names::qualified));
            expression.each("values", |value| value.text(names::label_value));
        });
    }

    /// Refuses this part for each fault that is found in its text.
    pub fn text(&mut self, faults: impl FnOnce(&str) -> Vec<String>) {
        let faults = faults(self.value.as_str().unwrap_or_default()).into_iter();
        self.errors.extend(faults.map(|fault| FieldError::invalid(self.path, self.value, fault)));
    }

    /// `old` is the same part of the object before an update.
    pub fn unchanged(&mut self, field: &str, old: Option<&Value>) {
        if old.is_some_and(|old| old[field] != self.value[field]) {
            self.invalid(field, "field is immutable");
        }
    }

    /// Refuses a text that another item has had in the same field.
    pub fn unique(&mut self, field: &str, seen: &mut HashSet<String>) {
        if let Some(text) = self.value[field]
            .as_str()
            .filter(|text| !text.is_empty() && !seen.insert((*text).to_owned()))
        {
            self.errors.push(FieldError::duplicate(self.path.child(field), text));
        }
    }
}

/// Checks an object's `spec`.
pub fn check_spec(object: &Value, errors: &mut Vec<FieldError>, check: impl FnOnce(&mut Check)) {
    Check { value: object, path: &Path::Root, errors }.within("spec", check);
}
