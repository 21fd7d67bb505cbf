//! A label selector as objects hold it: `matchLabels` and `matchExpressions`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// The `LabelSelector` of `meta.k8s.io`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LabelSelector {
    match_labels: BTreeMap<String, String>,
    match_expressions: Vec<Expression>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Expression {
    key: String,
    operator: String,
    values: Vec<String>,
}

impl LabelSelector {
    /// Whether it selects everything.
    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// Whether it selects an object that has these labels.
    pub fn matches(&self, labels: &Value) -> bool {
        self.match_labels.iter().all(|(key, value)| labels[key] == *value)
            && self.match_expressions.iter().all(|Expression { key, operator, values }| {
                let is_listed = values.iter().any(|value| labels[key] == *value);
                match operator.as_str() {
                    "In" => is_listed,
                    "NotIn" => !is_listed,
                    "Exists" => labels[key].is_string(),
                    "DoesNotExist" => labels[key].is_null(),
                    _ => false,
                }
            })
    }
}
