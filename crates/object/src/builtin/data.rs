//! ConfigMaps and Secrets.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::cells::{AGE, NAME, field, text};
use super::check::Check;
use crate::field::{FieldError, Path};
use crate::json::Json;
use crate::rules::{Column, Rules};

/// The most bytes that the values of one object may have.
const MAX_SIZE: usize = 1 << 20;

/// The keys that each type of Secret must have.
const REQUIRED_KEYS: [(&str, &[&str]); 4] = [
    ("kubernetes.io/tls", &["tls.crt", "tls.key"]),
    ("kubernetes.io/ssh-auth", &["ssh-privatekey"]),
    ("kubernetes.io/dockercfg", &[".dockercfg"]),
    ("kubernetes.io/dockerconfigjson", &[".dockerconfigjson"]),
];

const DATA: Column = text("Data", |object| {
    object.entries("/data").chain(object.entries("/binaryData")).count().into()
});

pub const CONFIG_MAP: Rules =
    Rules { validate: validate_config_map, columns: &[NAME, DATA, AGE], ..Rules::PLAIN };

pub const SECRET: Rules = Rules {
    default: default_secret,
    validate: validate_secret,
    columns: &[NAME, text("Type", |secret| secret.text("/type").into()), DATA, AGE],
    fields: &[field("type", "/type")],
    ..Rules::PLAIN
};

fn default_secret(secret: &mut Value) {
    secret.fill("/type", "Opaque");
    let plain = secret.remove("/stringData");
    let mut data = secret["data"].as_object().cloned().unwrap_or_default();
    data.extend(
        plain.entries("").map(|(key, text)| (key.clone(), STANDARD.encode(text.text("")).into())),
    );
    if !data.is_empty() {
        secret.set("/data", data);
    }
}

fn validate_config_map(map: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    check_immutable(map, old, errors);
    for list in ["data", "binaryData"] {
        check_keys(map, list, errors);
    }
    for (key, _) in map.entries("/data").filter(|(key, _)| !map["binaryData"][key].is_null()) {
        errors.push(FieldError::invalid(
            Path::new("data").key(key),
            key,
            "duplicate of key present in binaryData",
        ));
    }
    let size: usize = map.entries("/data").map(|(_, text)| text.text("").len()).sum();
    if size + decoded_size(map, "/binaryData") > MAX_SIZE {
        errors.push(FieldError::too_long("[]", MAX_SIZE));
    }
}

fn validate_secret(secret: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    Check { value: secret, path: &Path::Root, errors }.unchanged("type", old);
    check_immutable(secret, old, errors);
    check_keys(secret, "data", errors);
    if decoded_size(secret, "/data") > MAX_SIZE {
        errors.push(FieldError::too_long("data", MAX_SIZE));
    }
    let required =
        REQUIRED_KEYS.iter().filter(|(ty, _)| secret["type"] == *ty).flat_map(|(_, keys)| *keys);
    let missing = required.filter(|key| secret["data"][key].is_null());
    errors.extend(missing.map(|key| FieldError::required(Path::new("data").key(key), "")));
}

fn check_immutable(object: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    let Some(old) = old.filter(|old| old["immutable"] == true) else { return };
    let changed =
        ["immutable", "data", "binaryData"].into_iter().filter(|field| object[field] != old[field]);
    errors.extend(
        changed.map(|field| {
            FieldError::forbidden(field, "field is immutable when `immutable` is set")
        }),
    );
}

/// A key becomes the name of a file.
fn check_keys(object: &Value, list: &str, errors: &mut Vec<FieldError>) {
    for key in object[list].as_object().into_iter().flat_map(|entries| entries.keys()) {
        let is_plain = !key.is_empty()
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        let faults = [
            (key.len() > 253, "must be no more than 253 characters"),
            (
                !is_plain,
                "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or \
                 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')",
            ),
            (key == ".", "must not be '.'"),
            (key == "..", "must not be '..'"),
            (key.len() > 2 && key.starts_with(".."), "must not start with '..'"),
        ];
        let found = faults.into_iter().filter(|(is_found, _)| *is_found);
        errors.extend(
            found.map(|(_, fault)| FieldError::invalid(Path::new(list).key(key), key, fault)),
        );
    }
}

fn decoded_size(object: &Value, pointer: &str) -> usize {
    object
        .entries(pointer)
        .map(|(_, encoded)| encoded.text("").trim_end_matches('=').len() * 3 / 4)
        .sum()
}
