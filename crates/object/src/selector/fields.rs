//! Field selectors: `metadata.name=web,status.phase!=Running`.

use serde_json::Value;
use typekube_api::Resource;
use typekube_api::crd::Scope;

use crate::field::Quoted;
use crate::rules::Field;

/// One comparison.
#[derive(Clone, Debug)]
pub struct Term {
    pointer: String,
    absent: &'static str,
    is_equal: bool,
    value: String,
}

pub fn parse(selector: &str, resource: &Resource, own: &[Field]) -> Result<Vec<Term>, String> {
    let mut is_escaped = false;
    let terms = selector.split(|char| {
        let is_end = char == ',' && !is_escaped;
        is_escaped = char == '\\' && !is_escaped;
        is_end
    });
    let term = |term: &str| {
        let (label, value) = (term.split_once('='))
            .ok_or_else(|| format!("invalid selector: '{selector}'; can't understand '{term}'"))?;
        let (label, is_equal, value) = match label.strip_suffix('!') {
            Some(label) => (label, false, value),
            None => (label, true, value.strip_prefix('=').unwrap_or(value)),
        };
        let value = unescape(value)?;
        let (pointer, absent) = locate(label, resource, own)?;
        Ok(Term { pointer, absent, is_equal, value })
    };
    terms.filter(|term| !term.is_empty()).map(term).collect()
}

/// Where a field is, and what it is when it is missing.
fn locate(
    label: &str,
    resource: &Resource,
    own: &[Field],
) -> Result<(String, &'static str), String> {
    if let Some(field) = own.iter().find(|field| field.label == label) {
        return Ok((field.pointer.to_owned(), field.absent));
    }
    let is_plain = own.is_empty() && !resource.is_custom();
    let mut declared = resource.crd_version().into_iter().flat_map(|one| &one.selectable_fields);
    if label == "metadata.name"
        || (label == "metadata.namespace" && (is_plain || resource.scope == Scope::Namespaced))
        || declared.any(|field| field.json_path.strip_prefix('.') == Some(label))
    {
        Ok((format!("/{}", label.replace('.', "/")), ""))
    } else if is_plain {
        let known = r#"only "metadata.name", "metadata.namespace""#;
        Err(format!("{} is not a known field selector: {known}", Quoted(label)))
    } else {
        Err(format!("field label not supported: {label}"))
    }
}

fn unescape(value: &str) -> Result<String, String> {
    let (mut plain, mut chars) = (String::new(), value.chars());
    while let Some(char) = chars.next() {
        plain.push(match char {
            '=' => {
                return Err("invalid field selector: unescaped character in value: 61".to_owned());
            }
            '\\' => match chars.next() {
                Some(escaped @ ('\\' | ',' | '=')) => escaped,
                other => {
                    let other = String::from_iter(other);
                    return Err(format!(
                        "invalid field selector: invalid escape sequence: \\{other}"
                    ));
                }
            },
            _ => char,
        });
    }
    Ok(plain)
}

impl Term {
    pub fn name(&self) -> Option<&str> {
        (self.is_equal && self.pointer == "/metadata/name").then_some(&self.value)
    }

    pub fn is_of_metadata(&self) -> bool {
        self.pointer.starts_with("/metadata/")
    }

    pub fn matches(&self, object: &Value) -> bool {
        let is_equal = match object.pointer(&self.pointer) {
            None | Some(Value::Null) => self.value == self.absent,
            Some(Value::String(text)) => self.value == *text,
            Some(other) => self.value.eq(&other.to_string()),
        };
        is_equal == self.is_equal
    }
}
