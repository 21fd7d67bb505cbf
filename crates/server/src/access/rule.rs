//! One rule of a role.

use serde::{Deserialize, Serialize};
use typekube_object::field::Quoted;

use super::Question;
use crate::mirror::or_empty;

/// The `PolicyRule` of `rbac.authorization.k8s.io`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    #[serde(deserialize_with = "or_empty")]
    pub verbs: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub api_groups: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub resource_names: Vec<String>,
    #[serde(rename = "nonResourceURLs", skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

impl Rule {
    /// The two rules that together allow everything.
    pub fn everything() -> [Self; 2] {
        let all = || vec!["*".to_owned()];
        [
            Self { verbs: all(), api_groups: all(), resources: all(), ..Self::default() },
            Self { verbs: all(), paths: all(), ..Self::default() },
        ]
    }

    pub fn allows(&self, question: &Question) -> bool {
        let has = |list: &[String], wanted| list.iter().any(|item| item == "*" || item == wanted);
        if !has(&self.verbs, question.verb) {
            return false;
        }
        if let Some(path) = question.path {
            return self.paths.iter().any(|own| {
                own == path || own.ends_with('*') && path.starts_with(own.trim_end_matches('*'))
            });
        }
        let is_resource = |own: &String| match own.split_once('/') {
            None => own == "*" || own == question.resource && question.subresource.is_empty(),
            Some((resource, below)) => {
                (resource == "*" || resource == question.resource)
                    && below == question.subresource
                    && !below.is_empty()
            }
        };
        has(&self.api_groups, question.group)
            && self.resources.iter().any(is_resource)
            && (self.resource_names.is_empty()
                || self.resource_names.iter().any(|name| name == question.name))
    }

    /// Each single thing that it allows. A `*` stays one, so that only another covers it.
    pub fn permissions(&self) -> impl Iterator<Item = Question<'_>> {
        let names = self.resource_names.iter().map(String::as_str);
        let names = names.chain(self.resource_names.is_empty().then_some(""));
        let resources = self.api_groups.iter().flat_map(move |group| {
            let names = names.clone();
            self.resources.iter().flat_map(move |resource| {
                let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
                let question = Question { group, resource, subresource, ..Question::default() };
                names.clone().map(move |name| Question { name, ..question })
            })
        });
        let paths =
            self.paths.iter().map(|path| Question { path: Some(path), ..Question::default() });
        (resources.chain(paths))
            .flat_map(|question| self.verbs.iter().map(move |verb| Question { verb, ..question }))
    }

    /// No fewer than the steps that [`Self::permissions`] takes.
    pub fn breadth(&self) -> usize {
        let lists = [&self.api_groups, &self.resources, &self.resource_names];
        let resources = lists.iter().fold(1, |count, list| list.len().max(1).saturating_mul(count));
        resources.saturating_add(self.paths.len()).saturating_mul(self.verbs.len().max(1))
    }
}

/// A list as Go's `%q` prints it.
pub fn quoted(list: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = list.iter().map(|item| Quoted(item.as_ref()).to_string()).collect();
    format!("[{}]", items.join(" "))
}
