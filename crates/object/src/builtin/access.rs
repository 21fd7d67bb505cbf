//! Service accounts, roles and bindings.

use serde_json::{Value, json};

use super::cells::{AGE, NAME, text, wide};
use super::check::Check;
use crate::field::{FieldError, Path};
use crate::json::Json;
use crate::names;
use crate::rules::Rules;

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

pub const SERVICE_ACCOUNT: Rules = Rules {
    columns: &[NAME, text("Secrets", |account| account.items("/secrets").len().into()), AGE],
    ..Rules::PLAIN
};

pub const TOKEN_REQUEST: Rules =
    Rules { default: |request| request.fill("/spec/expirationSeconds", 60 * 60), ..Rules::PLAIN };

pub const ROLE: Rules = Rules {
    name: names::path_segment,
    validate: |role, _, errors| {
        let mut check = Check { value: role, path: &Path::Root, errors };
        check.each("rules", |rule| check_rule(rule, role["kind"] == "Role"));
        if role.has("/aggregationRule") {
            check.within("aggregationRule", |rule| {
                let why = "at least one clusterRoleSelector required if aggregationRule is non-nil";
                rule.required_as("clusterRoleSelectors", why);
                rule.each("clusterRoleSelectors", |selector| {
                    let before = selector.errors.len();
                    selector.label_selector();
                    if selector.errors.len() > before {
                        let why = "invalid label selector.";
                        selector.errors.push(FieldError::invalid(selector.path, (), why));
                    }
                });
            });
        }
    },
    creates_on_update: true,
    ..Rules::PLAIN
};

pub const BINDING: Rules = Rules {
    default: |binding| {
        binding.fill("/roleRef/apiGroup", RBAC_GROUP);
        let people = binding
            .each("/subjects")
            .filter(|subject| matches!(subject.text("/kind"), "User" | "Group"));
        people.for_each(|subject| subject.fill("/apiGroup", RBAC_GROUP));
    },
    validate: |binding, old, errors| {
        let role = &binding["roleRef"];
        let is_namespaced = binding["kind"] == "RoleBinding";
        let mut check = Check { value: binding, path: &Path::Root, errors };
        check.within("roleRef", |role| {
            role.one_of("apiGroup", &[RBAC_GROUP]);
            role.one_of(
                "kind",
                if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] },
            );
            role.required("name");
            role.name("name", names::path_segment);
        });
        check.each("subjects", |subject| check_subject(subject, is_namespaced));
        if old.is_some_and(|old| old["roleRef"] != *role) {
            // The real server shows it with Go's names.
            let shown =
                json!({"APIGroup": role["apiGroup"], "Kind": role["kind"], "Name": role["name"]});
            errors.push(FieldError::invalid("roleRef", shown, "cannot change roleRef"));
        }
    },
    columns: &[
        NAME,
        text("Role", |binding| {
            format!("{}/{}", binding.text("/roleRef/kind"), binding.text("/roleRef/name")).into()
        }),
        AGE,
        wide("Users", |binding| subjects(binding, "User")),
        wide("Groups", |binding| subjects(binding, "Group")),
        wide("ServiceAccounts", |binding| subjects(binding, "ServiceAccount")),
    ],
    ..ROLE
};

fn check_rule(rule: &mut Check, is_namespaced: bool) {
    const PATHS: &str = "nonResourceURLs";
    rule.required_as("verbs", "verbs must contain at least one value");
    if rule.value[PATHS].is_null() {
        rule.required_as("apiGroups", "resource rules must supply at least one api group");
        rule.required_as("resources", "resource rules must supply at least one resource");
        return;
    }
    if is_namespaced {
        rule.invalid(PATHS, "namespaced rules cannot apply to non-resource URLs");
    }
    if ["/apiGroups", "/resources", "/resourceNames"].iter().any(|list| rule.value.has(list)) {
        rule.invalid(PATHS, "rules cannot apply to both regular resources and non-resource URLs");
    }
}

fn check_subject(subject: &mut Check, is_namespaced: bool) {
    subject.required("name");
    match subject.value.text("/kind") {
        "ServiceAccount" => {
            subject.name("name", names::subdomain);
            subject.one_of("apiGroup", &[""]);
            if !is_namespaced {
                subject.required("namespace");
            }
        }
        "User" | "Group" => subject.one_of("apiGroup", &[RBAC_GROUP]),
        _ => subject.one_of("kind", &["ServiceAccount", "User", "Group"]),
    }
}

fn subjects(binding: &Value, kind: &str) -> Value {
    let name = |subject: &Value| match kind {
        "ServiceAccount" => format!("{}/{}", subject.text("/namespace"), subject.text("/name")),
        _ => subject.text("/name").to_owned(),
    };
    binding
        .items("/subjects")
        .iter()
        .filter(|subject| subject["kind"] == kind)
        .map(name)
        .collect::<Vec<_>>()
        .join(", ")
        .into()
}
