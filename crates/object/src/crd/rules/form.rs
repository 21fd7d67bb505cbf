//! What can be wrong with a rule before it is compiled.

use typekube_api::{Rule, Schema};

use crate::crd::check::Errors;
use crate::custom::rules::field_path;
use crate::field::{FieldError, Path};

const BLANK: &str = "must be non-empty if specified";
const BROKEN: &str = "must not contain line breaks";

pub fn check(rule: &Rule, schema: &Schema, path: Path, errors: &mut Errors) {
    let is_blank = |text: &str| !text.is_empty() && text.trim().is_empty();
    let has_lines = |text: &str| text.bytes().any(|byte| byte == b'\n' || byte == b'\r');
    let message = path.child("message");
    if rule.rule.trim().is_empty() {
        errors.push(FieldError::required(path.child("rule"), "rule is not specified"));
    } else if is_blank(&rule.message) {
        errors.push(FieldError::invalid(message, &rule.message, BLANK));
    } else if has_lines(rule.message.trim()) {
        errors.push(FieldError::invalid(message, &rule.message, BROKEN));
    } else if rule.message.is_empty() && has_lines(rule.rule.trim()) {
        let detail = "message must be specified if rule contains line breaks";
        errors.push(FieldError::required(message, detail));
    }
    if is_blank(&rule.message_expression) {
        let detail = format!("messageExpression {BLANK}");
        errors.push(FieldError::required(path.child("messageExpression"), detail));
    }
    let target = &rule.field_path;
    let leads_nowhere = field_path::resolve(target, schema).is_none();
    let faults = [
        (is_blank(target), BLANK),
        (has_lines(target), BROKEN),
        (leads_nowhere, "must be a valid path"),
    ];
    for (_, detail) in faults.into_iter().filter(|&(is_so, _)| is_so) {
        errors.push(FieldError::invalid(path.child("fieldPath"), target, detail));
    }
}
