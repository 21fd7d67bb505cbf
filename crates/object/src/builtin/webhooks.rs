//! The configurations of admission webhooks.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::cells::{AGE, NAME, integer};
use super::check::Check;
use crate::field::{FieldError, Path};
use crate::json::Json;
use crate::rules::Rules;
use crate::{match_condition, names};

const MOST_CONDITIONS: usize = 64;

pub const VALIDATING: Rules = Rules {
    default: |configuration| configuration.each("/webhooks").for_each(default),
    generation: &["/webhooks"],
    validate: |configuration, _, errors| {
        let mut names = HashSet::new();
        Check { value: configuration, path: &Path::Root, errors }.each("webhooks", |webhook| {
            check(webhook);
            webhook.unique("name", &mut names);
        });
    },
    needs_resource_version: true,
    columns: &[
        NAME,
        integer("Webhooks", |configuration| configuration.items("/webhooks").len().into()),
        AGE,
    ],
    ..Rules::PLAIN
};

pub const MUTATING: Rules = Rules {
    default: |configuration| {
        for webhook in configuration.each("/webhooks") {
            default(webhook);
            webhook.fill("/reinvocationPolicy", "Never");
        }
    },
    ..VALIDATING
};

fn default(webhook: &mut Value) {
    webhook.fill("/failurePolicy", "Fail");
    webhook.fill("/matchPolicy", "Equivalent");
    webhook.fill("/namespaceSelector", json!({}));
    webhook.fill("/objectSelector", json!({}));
    webhook.fill("/timeoutSeconds", 10);
    webhook.fill_within("/clientConfig/service/port", 443);
    webhook.each("/rules").for_each(|rule| rule.fill("/scope", "*"));
}

fn check(webhook: &mut Check) {
    if webhook.required("name") {
        webhook.name("name", |name| match names::subdomain(name).join(",") {
            faults if !faults.is_empty() => vec![faults],
            _ if name.split('.').count() >= 3 => Vec::new(),
            _ => vec!["should be a domain with at least three segments separated by dots".into()],
        });
    }
    webhook.each("rules", check_rule);
    webhook.one_of("failurePolicy", &["Fail", "Ignore"]);
    webhook.one_of("matchPolicy", &["Equivalent", "Exact"]);
    webhook.required_as("sideEffects", "must specify one of None, NoneOnDryRun");
    webhook.one_of("sideEffects", &["None", "NoneOnDryRun"]);
    if !(1..=30).contains(&webhook.value.number("/timeoutSeconds")) {
        webhook.invalid("timeoutSeconds", "the timeout value must be between 1 and 30 seconds");
    }
    webhook.within("namespaceSelector", |selector| selector.label_selector());
    webhook.within("objectSelector", |selector| selector.label_selector());
    webhook.one_of("reinvocationPolicy", &["IfNeeded", "Never"]);
    webhook.within("clientConfig", |client| check_client(client.value, client.path, client.errors));
    check_conditions(webhook);
    webhook.within("admissionReviewVersions", |Check { value, path, errors }| {
        check_review_versions(value, path, "must specify one of v1, v1beta1", errors);
    });
}

fn check_rule(rule: &mut Check) {
    for (list, what) in
        [("operations", "operations"), ("apiGroups", "API groups"), ("apiVersions", "API versions")]
    {
        let items = rule.value[list].as_array().map_or(&[][..], Vec::as_slice);
        if rule.required(list) && items.len() > 1 && items.contains(&json!("*")) {
            rule.invalid(list, format_args!("if '*' is present, must not specify other {what}"));
        }
    }
    rule.each("operations", |Check { value, path, errors }| {
        const KNOWN: [&str; 5] = ["*", "CONNECT", "CREATE", "DELETE", "UPDATE"];
        if KNOWN.iter().all(|known| *value != known) {
            errors.push(FieldError::not_supported(path, value, &KNOWN));
        }
    });
    for list in ["apiVersions", "resources"] {
        rule.each(list, |item| {
            item.errors.extend((item.value == "").then(|| FieldError::required(item.path, "")))
        });
    }
    rule.required("resources");
    let mut earlier = HashSet::new();
    rule.each("resources", |item| {
        item.text(|own| {
            let wider = own.split_once('/').into_iter();
            let wider =
                wider.flat_map(|(resource, below)| [format!("{resource}/*"), format!("*/{below}")]);
            let wider = wider.filter(|wider| earlier.contains(wider));
            let faults = wider
                .map(|wider| format!("if '{wider}' is present, must not specify {own}"))
                .collect();
            earlier.insert(own.to_owned());
            faults
        });
    });
    let resources = rule.value.items("/resources");
    if earlier.contains("*/*") && resources.len() > 1 {
        rule.invalid("resources", "if '*/*' is present, must not specify other resources");
    }
    // The real server looks only at the last one.
    let mut whole = resources
        .iter()
        .filter_map(Value::as_str)
        .filter(|name| !name.is_empty() && !name.contains('/'));
    if earlier.contains("*") && whole.next_back() != Some("*") {
        let why = "if '*' is present, must not specify other resources without subresources";
        rule.invalid("resources", why);
    }
    rule.one_of("scope", &["*", "Cluster", "Namespaced"]);
}

fn check_conditions(webhook: &mut Check) {
    let count = webhook.value.items("/matchConditions").len();
    if count > MOST_CONDITIONS {
        let path = webhook.path.child("matchConditions");
        webhook.errors.push(FieldError::too_many(path, count, MOST_CONDITIONS));
        return;
    }
    let mut names = HashSet::new();
    webhook.each("matchConditions", |condition| {
        let (expression, path) =
            (condition.value.text("/expression").trim(), condition.path.child("expression"));
        if expression.is_empty() {
            condition.errors.push(FieldError::required(path, ""));
        } else if let Err(why) = match_condition::compile(expression) {
            condition.errors.push(FieldError::invalid(path, expression, why));
        }
        condition.required("name");
        condition.name("name", names::qualified);
        condition.unique("name", &mut names);
    });
}

/// Checks the versions of its review that a webhook takes. `missing` is said if there are none.
pub fn check_review_versions(
    versions: &Value,
    path: &Path,
    missing: &str,
    errors: &mut Vec<FieldError>,
) {
    let mut seen = HashSet::new();
    for (index, value) in versions.items("").iter().enumerate() {
        Check { value, path: &path.index(index), errors }.text(|version| {
            match seen.insert(version.to_owned()) {
                true => names::label_1035(version),
                false => vec!["duplicate version".into()],
            }
        });
    }
    if seen.is_empty() {
        errors.push(FieldError::required(path, missing));
    } else if !seen.contains("v1") && !seen.contains("v1beta1") {
        errors.push(FieldError::invalid(
            path,
            versions,
            "must include at least one of v1, v1beta1",
        ));
    }
}

/// Checks where a webhook is, be it for admission or for conversion.
pub fn check_client(client: &Value, path: &Path, errors: &mut Vec<FieldError>) {
    let mut check = Check { value: client, path, errors };
    match (client["url"].as_str(), client.has("/service")) {
        (Some(url), false) => check_url(url, path.child("url"), errors),
        (None, true) => check.within("service", check_service),
        _ => errors.push(FieldError::required(path, "exactly one of url or service is required")),
    }
}

fn check_url(url: &str, path: Path, errors: &mut Vec<FieldError>) {
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, rest) = url.split_once(':').unwrap_or(("", url));
    let authority =
        rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let faults = [
        (
            !scheme.eq_ignore_ascii_case("https"),
            scheme,
            "'https' is the only allowed URL scheme; desired format: https://host[/path]",
        ),
        (host.is_empty(), host, "host must be specified; desired format: https://host[/path]"),
        (host != authority, user, "user information is not permitted in the URL"),
        (!fragment.is_empty(), fragment, "fragments are not permitted in the URL"),
        (!query.is_empty(), query, "query parameters are not permitted in the URL"),
    ];
    let faults = faults.into_iter().filter(|(is_found, ..)| *is_found);
    errors.extend(faults.map(|(_, part, why)| FieldError::invalid(path, part, why)));
}

fn check_service(service: &mut Check) {
    service.required("name");
    service.required("namespace");
    if !(1..=65535).contains(&service.value.number("/port")) {
        service.invalid("port", "port is not valid: must be between 1 and 65535, inclusive");
    }
    service.name("path", |path| {
        let mut faults =
            Vec::from_iter((!path.starts_with('/')).then(|| "must start with a '/'".into()));
        let rest = path.get(1..).unwrap_or_default();
        for (index, segment) in rest.split_terminator('/').enumerate() {
            if segment.is_empty() {
                faults.push(format!("segment[{index}] may not be empty"));
            } else {
                faults.extend(
                    names::subdomain(segment).iter().map(|why| format!("segment[{index}]: {why}")),
                );
            }
        }
        faults
    });
}
