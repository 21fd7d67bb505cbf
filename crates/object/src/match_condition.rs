//! A CEL expression that says whether a webhook is to be called.

use serde::Deserialize;
use serde_json::Value;
use typekube_cel::Condition;

const VARIABLES: &[&str] = &["object", "oldObject", "request"];

/// The `MatchCondition` of `admissionregistration.k8s.io`, compiled.
#[derive(Deserialize)]
#[serde(from = "Written")]
pub struct MatchCondition {
    expression: String,
    compiled: Result<Condition, String>,
}

#[derive(Deserialize)]
struct Written {
    expression: String,
}

impl From<Written> for MatchCondition {
    fn from(Written { expression }: Written) -> Self {
        Self { compiled: compile(&expression), expression }
    }
}

impl MatchCondition {
    /// Whether it holds for an AdmissionRequest, which has the objects in it.
    pub fn holds(&self, request: &Value) -> Result<bool, String> {
        let compiled = self.compiled.as_ref().map_err(|why| format!("compilation error: {why}"))?;
        let outcome = compiled.holds(&[&request["object"], &request["oldObject"], request]);
        outcome.map_err(|why| format!("expression '{}' resulted in error: {why}", self.expression))
    }
}

pub fn compile(expression: &str) -> Result<Condition, String> {
    Condition::compile(expression, VARIABLES)
}
