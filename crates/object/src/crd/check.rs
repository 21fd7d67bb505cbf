//! What can be wrong with a definition, outside its schemas.

use std::collections::HashSet;

use serde_json::Value;

use super::{APPROVAL, is_protected, schema};
use crate::field::{FieldError, Path, Quoted};
use crate::json::{self, items, text};
use crate::names;

type Errors = Vec<FieldError>;

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] =
    ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MAX_SELECTABLE_FIELDS: usize = 8;

pub fn definition(object: &Value, old: Option<&Value>, errors: &mut Errors) {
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
    versions(spec, errors);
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
    // Whatever passes must be something that can be served.
    if errors.is_empty()
        && let Err(status) = super::read(object)
    {
        errors.push(FieldError::forbidden("spec", status));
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

fn versions(spec: &Value, errors: &mut Errors) {
    let (path, versions) = (Path::new("spec.versions"), items(&spec["versions"]));
    for (index, version) in versions.iter().enumerate() {
        let at = path.index(index);
        label(text(&version["name"]), at.child("name"), errors);
        if version["deprecated"] != true && version.get("deprecationWarning").is_some() {
            let (warning, detail) =
                (&version["deprecationWarning"], "can only be set for deprecated versions");
            errors.push(FieldError::invalid(at.child("deprecationWarning"), warning, detail));
        }
        // What all versions have alike is checked once, under the name that it had in v1beta1.
        let mut part =
            |name: &str, shared_name: &str, check: &dyn Fn(&Value, Path, &mut Errors)| {
                let is_shared = versions.iter().all(|other| other[name] == version[name]);
                match is_shared {
                    true if index > 0 => {}
                    true => check(&version[name], Path::new("spec").child(shared_name), errors),
                    false => check(&version[name], at.child(name), errors),
                }
            };
        let root = &version["schema"]["openAPIV3Schema"];
        if !root.is_null() {
            part("schema", "validation", &|_, path, errors| {
                schema::root(root, path.child("openAPIV3Schema"), errors);
            });
        }
        part("subresources", "subresources", &scale);
        part("additionalPrinterColumns", "additionalPrinterColumns", &columns);
        part("selectableFields", "selectableFields", &|fields, path, errors| {
            selectable_fields(items(fields), root, path, errors);
        });
        if root.is_null() {
            errors.push(FieldError::required(at.child("schema.openAPIV3Schema"), ""));
        }
    }
    let names: Vec<_> = versions.iter().map(|version| text(&version["name"])).collect();
    if names.iter().collect::<HashSet<_>>().len() < names.len() {
        errors.push(FieldError::invalid(path, &names, "must contain unique version names"));
    }
    if versions.iter().filter(|version| version["storage"] == true).count() != 1 {
        let detail = "must have exactly one version marked as storage version";
        errors.push(FieldError::invalid(path, &names, detail));
    }
}

fn scale(subresources: &Value, path: Path, errors: &mut Errors) {
    let Some(scale) = subresources.get("scale") else { return };
    let path = path.child("scale");
    for (name, below, wording) in [
        ("specReplicasPath", &[".spec."][..], ".spec"),
        ("statusReplicasPath", &[".status."], ".status"),
        ("labelSelectorPath", &[".spec.", ".status."], "either .spec or .status"),
    ] {
        let (path, value) = (path.child(name), text(&scale[name]));
        match value {
            "" if name == "labelSelectorPath" => {}
            "" => errors.push(FieldError::required(path, "")),
            _ if !value.starts_with('.') => errors.push(not_simple(value, path)),
            _ if below.iter().any(|start| value.starts_with(start))
                && value.split('.').count() < crate::decode::MAX_DEPTH => {}
            _ => {
                let detail = format!("should be a json path under {wording}");
                errors.push(FieldError::invalid(path, value, detail));
            }
        }
    }
}

fn columns(columns: &Value, path: Path, errors: &mut Errors) {
    for (index, column) in items(columns).iter().enumerate() {
        let path = path.index(index);
        let among = |known: &[&str]| format!("must be one of {}", known.join(","));
        if text(&column["name"]).is_empty() {
            errors.push(FieldError::required(path.child("name"), ""));
        }
        match text(&column["type"]) {
            "" => errors.push(FieldError::required(path.child("type"), among(&COLUMN_TYPES))),
            ty if COLUMN_TYPES.contains(&ty) => {}
            ty => errors.push(FieldError::invalid(path.child("type"), ty, among(&COLUMN_TYPES))),
        }
        if let Some(format) = column["format"].as_str().filter(|one| !COLUMN_FORMATS.contains(one))
        {
            errors.push(FieldError::invalid(path.child("format"), format, among(&COLUMN_FORMATS)));
        }
        match text(&column["jsonPath"]) {
            "" => errors.push(FieldError::required(path.child("JSONPath"), "")),
            value if value.starts_with('.') => {}
            value => errors.push(not_simple(value, path.child("JSONPath"))),
        }
    }
}

fn selectable_fields(fields: &[Value], root: &Value, path: Path, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for (index, field) in fields.iter().enumerate() {
        let (item, value) = (path.index(index), text(&field["jsonPath"]));
        let path = item.child("jsonPath");
        let target = value.split('.').skip(1).fold(root, |schema, name| {
            schema["properties"].get(name).unwrap_or(&schema["additionalProperties"])
        });
        let invalid = |detail| FieldError::invalid(path, value, detail);
        errors.push(match text(&target["type"]) {
            _ if value.is_empty() => FieldError::required(path, ""),
            _ if !value.starts_with('.') || !target.is_object() => {
                invalid("is an invalid path: does not refer to a valid field")
            }
            _ if value.starts_with(".metadata.") => invalid("must not point to fields in metadata"),
            _ if !seen.insert(value) => FieldError::duplicate(path, value),
            "string" | "boolean" | "integer" => continue,
            _ => invalid(
                "must point to a field of type string, boolean or integer. Enum string fields and \
                 strings with formats are allowed.",
            ),
        });
    }
    if seen.len() > MAX_SELECTABLE_FIELDS {
        errors.push(FieldError::too_many(path, seen.len(), MAX_SELECTABLE_FIELDS));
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
        _ => {}
    }
}

fn one_of(value: &Value, known: &[&str], path: Path, errors: &mut Errors) {
    match text(value) {
        "" => errors.push(FieldError::required(path, "")),
        value if known.contains(&value) => {}
        value => errors.push(FieldError::not_supported(path, value, known)),
    }
}

fn label(name: &str, path: Path, errors: &mut Errors) {
    let faults = names::label_1035(name);
    errors.extend((!faults.is_empty()).then(|| FieldError::invalid(path, name, faults.join(","))));
}

fn not_simple(value: &str, path: Path) -> FieldError {
    FieldError::invalid(path, value, "must be a simple json path starting with .")
}
