//! Service accounts, roles and bindings.

use serde_json::{Value, json};

use super::cells::{AGE, NAME, text, wide};
use super::check::Check;
use super::json::Json;
use crate::field::{FieldError, Path};
use crate::names;
use crate::rules::Rules;

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

pub const SERVICE_ACCOUNT: Rules = Rules {
    columns: &[NAME, text("Secrets", |account| account.items("/secrets").len().into()), AGE],
    ..Rules::PLAIN
};

pub const ROLE: Rules =
    Rules { name: names::path_segment, creates_on_update: true, ..Rules::PLAIN };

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
        Check { value: role, path: &Path::new("roleRef"), errors }.required("name");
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
