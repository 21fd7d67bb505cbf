//! What can be wrong with a definition, outside its versions.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use typekube_api::Schema;

use super::{APPROVAL, is_protected, versions};
use crate::field::{FieldError, Path, Quoted};
use crate::json::{self, items, text};
use crate::names;

pub type Errors = Vec<FieldError>;

pub fn definition(object: &Value, old: Option<&Value>, errors: &mut Errors) {
    let read = |version: &Value| Arc::deserialize(&version["schema"]["openAPIV3Schema"]).ok();
    let roots: Vec<_> = items(&object["spec"]["versions"]).iter().map(read).collect();
    with_schemas(object, &roots, old, errors);
    // Whatever passes must be something that can be served.
    if errors.is_empty()
        && let Err(status) = super::read(object)
    {
        errors.push(FieldError::forbidden("spec", status));
    }
}

/// `roots` has each version's schema, unless that could not be read.
pub fn with_schemas(
    object: &Value,
    roots: &[Option<Arc<Schema>>],
    old: Option<&Value>,
    errors: &mut Errors,
) {
    let (spec, name) = (&object["spec"], text(&object["metadata"]["name"]));
    let group = text(&spec["group"]);
    if old.is_none() && name != format!("{}.{group}", text(&spec["names"]["plural"])) {
        let detail = r#"must be spec.names.plural+"."+spec.group"#;
        errors.push(FieldError::invalid("metadata.name", name, detail));
    }
    let faults = names::subdomain(group).join(",");
    if group.is_empty() {
        errors.push(FieldError::required("spec.group", ""));
    } else if !faults.is_empty() {
        errors.push(FieldError::invalid("spec.group", group, faults));
    } else if !group.contains('.') {
        let detail = "should be a domain with at least one dot";
        errors.push(FieldError::invalid("spec.group", group, detail));
    }
    one_of(&spec["scope"], &["Cluster", "Namespaced"], Path::new("spec.scope"), errors);
    versions::check(spec, roots, errors);
    own_names(&spec["names"], errors);
    conversion(&spec["conversion"], errors);
    if spec["preserveUnknownFields"] == true {
        let detail = "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in \
                      spec.versions[*].schema instead";
        errors.push(FieldError::invalid("spec.preserveUnknownFields", true, detail));
    }
    for path in ["spec.scope", "spec.names.kind", "spec.group", "spec.names.plural"] {
        if old.is_some_and(|old| json::at(old, path) != json::at(object, path)) {
            errors.push(FieldError::immutable(path, json::at(object, path)));
        }
    }
    for (index, stored) in items(&object["status"]["storedVersions"]).iter().enumerate() {
        if !items(&spec["versions"]).iter().any(|version| version["name"] == *stored) {
            let stored = text(stored);
            let detail = format!(
                "missing from spec.versions; {stored} was previously a storage version, and must \
                 remain in spec.versions until a storage migration ensures no data remains \
                 persisted in {stored} and removes {stored} from status.storedVersions"
            );
            errors.push(FieldError::invalid(
                Path::new("status.storedVersions").index(index),
                stored,
                detail,
            ));
        }
    }
    if is_protected(group) {
        approval(text(&object["metadata"]["annotations"][APPROVAL]), errors);
    }
}

fn approval(value: &str, errors: &mut Errors) {
    const SEE: &str = "see https://github.com/kubernetes/enhancements/pull/1111";
    let path = format!("metadata.annotations[{APPROVAL}]");
    let rule = format!("protected groups must have approval annotation {}", Quoted(APPROVAL));
    if value.is_empty() {
        errors.push(FieldError::required(path, format_args!("{rule}, {SEE}")));
    } else if !value.starts_with("unapproved") && !value.contains("://") {
        let detail =
            format!("{rule} with either a URL or a reason starting with \"unapproved\", {SEE}");
        errors.push(FieldError::invalid(path, value, detail));
    }
}

fn own_names(own: &Value, errors: &mut Errors) {
    let path = Path::new("spec.names");
    for name in ["plural", "singular", "kind", "listKind"] {
        let (path, value) = (path.child(name), text(&own[name]));
        match name {
            _ if value.is_empty() => errors.push(FieldError::required(path, "")),
            "plural" | "singular" => label(value, path, errors),
            _ => errors
                .extend(names::kind(value).iter().map(|why| FieldError::invalid(path, value, why))),
        }
    }
    for list in ["shortNames", "categories"] {
        for (index, name) in items(&own[list]).iter().enumerate() {
            label(text(name), path.child(list).index(index), errors);
        }
    }
    if own["kind"] == own["listKind"] {
        let detail = "kind and listKind may not be the same";
        errors.push(FieldError::invalid(path.child("listKind"), &own["kind"], detail));
    }
}

fn conversion(conversion: &Value, errors: &mut Errors) {
    let path = Path::new("spec.conversion");
    one_of(&conversion["strategy"], &["None", "Webhook"], path.child("strategy"), errors);
    let path = path.child("webhookClientConfig");
    match (conversion["strategy"] == "Webhook", conversion["webhook"].get("clientConfig")) {
        (true, None) => {
            errors.push(FieldError::required(path, "required when strategy is set to Webhook"))
        }
        (false, Some(_)) => {
            let detail = "should not be set when strategy is not set to Webhook";
            errors.push(FieldError::forbidden(path, detail));
        }
        (true, Some(_)) => super::conversion::check(&conversion["webhook"], errors),
        (false, None) => {}
    }
}

fn one_of(value: &Value, known: &[&str], path: Path, errors: &mut Errors) {
    match text(value) {
        "" => errors.push(FieldError::required(path, "")),
        value if known.contains(&value) => {}
        value => errors.push(FieldError::not_supported(path, value, known)),
    }
}

pub fn label(name: &str, path: Path, errors: &mut Errors) {
    let faults = names::label_1035(name);
    errors.extend((!faults.is_empty()).then(|| FieldError::invalid(path, name, faults.join(","))));
}
