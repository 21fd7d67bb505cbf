//! controller-gen's `rbac` generator: roles from `+kubebuilder:rbac` markers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use typekube_model::Package;
use typekube_model::markers::{Family, MarkerId};
use typekube_syntax::Diagnostic;

/// The name of the file, unless another is asked for.
pub const FILE_NAME: &str = "role.yaml";

type Names = BTreeSet<String>;

/// A marker's arguments.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Grant {
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    role_name: String,
    #[serde(flatten)]
    rule: Rule,
}

/// Read under the marker's names, and written under a `PolicyRule`'s.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    #[serde(rename(serialize = "apiGroups"), skip_serializing_if = "Names::is_empty")]
    groups: Names,
    #[serde(skip_serializing_if = "Names::is_empty")]
    resources: Names,
    #[serde(skip_serializing_if = "Names::is_empty")]
    resource_names: Names,
    #[serde(rename(serialize = "nonResourceURLs"), skip_serializing_if = "Names::is_empty")]
    urls: Names,
    verbs: Names,
}

/// The roles, sorted by namespace and name. Rules that name no role go to `default_name`.
pub fn roles<'a>(
    packages: &[&'a Package<'a>],
    default_name: &str,
) -> Result<Vec<Value>, Diagnostic> {
    let mut roles: BTreeMap<_, Vec<Rule>> = BTreeMap::new();
    for package in packages {
        for marker in package.markers(Family::Rbac).all(MarkerId::Rbac) {
            let Grant { namespace, role_name, mut rule } = marker.parse()?;
            if rule.groups.remove("core") {
                rule.groups.insert(String::new());
            }
            let name = if role_name.is_empty() { default_name.to_owned() } else { role_name };
            roles.entry((namespace, name)).or_default().extend(rule.for_each_resource());
        }
    }
    let role = |((namespace, name), rules): ((String, String), Vec<Rule>)| {
        let (kind, metadata) = match namespace.is_empty() {
            true => ("ClusterRole", json!({"name": name})),
            false => ("Role", json!({"name": name, "namespace": namespace})),
        };
        json!({
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": kind,
            "metadata": metadata,
            "rules": condense(rules),
        })
    };
    Ok(roles.into_iter().map(role).collect())
}

fn condense(rules: Vec<Rule>) -> Vec<Rule> {
    let rules = merge(rules, |rule| &mut rule.verbs);
    let rules = merge(rules, |rule| &mut rule.resources);
    let rules = merge(rules, |rule| &mut rule.groups);
    let rules = merge(rules, |rule| &mut rule.urls);
    // Merging can bring two rules to the same subject. Upstream then loses one of them at random.
    let mut rules = merge(rules, |rule| &mut rule.verbs);
    for rule in rules.iter_mut().filter(|rule| rule.verbs.contains("*")) {
        rule.verbs.retain(|verb| verb == "*");
    }
    rules.sort_by_cached_key(Rule::sort_key);
    rules
}

/// Joins the rules that differ in nothing but `part`.
fn merge(rules: Vec<Rule>, part: fn(&mut Rule) -> &mut Names) -> Vec<Rule> {
    let mut joined: BTreeMap<Rule, Names> = BTreeMap::new();
    for mut rule in rules {
        let names = std::mem::take(part(&mut rule));
        joined.entry(rule).or_default().extend(names);
    }
    let whole = |(mut rule, names)| {
        *part(&mut rule) = names;
        rule
    };
    joined.into_iter().map(whole).collect()
}

impl Rule {
    fn for_each_resource(self) -> Vec<Rule> {
        if self.resources.is_empty() {
            return vec![self];
        }
        let one = |resource: &String| Rule { resources: [resource.clone()].into(), ..self.clone() };
        self.resources.iter().map(one).collect()
    }

    /// Rules sort as this text does, separators and all.
    fn sort_key(&self) -> String {
        [&self.groups, &self.resources, &self.resource_names, &self.urls]
            .map(|names| Vec::from_iter(names.iter().map(String::as_str)).join("&"))
            .join(" + ")
    }
}
