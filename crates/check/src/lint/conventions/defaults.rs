use typekube_model::Type;
use typekube_model::markers::{Marker, MarkerId as Id};

use crate::lint::edit::Edit;
use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::ApiField;

pub const RULE: Rule = Rule {
    name: "defaults",
    summary: "A default is not stated so that it takes effect everywhere",
    explanation: "A default fills an absent field, so the field must be `+optional` and be left \
        out when unset: by `omitempty`, or by `omitzero` for a struct. `+default` is the marker \
        that all generators read. `--fix` writes it in place of `+kubebuilder:default` where the \
        CRD stays the same.",
    bad: r#"
// +optional
// +kubebuilder:default=Daily
Watering string `json:"watering,omitempty"`
"#,
    good: r#"
// +optional
// +default="Daily"
Watering string `json:"watering,omitempty"`
"#,
    check: Check::Field(check),
};

fn check(field: &ApiField, findings: &mut Findings) {
    let (short, long) = (field.markers.get(Id::Default), field.markers.get(Id::KubebuilderDefault));
    let declared = field.field.marker_lines().find_map(|line| line.strip_prefix("+k8s:default="));
    match (short, long, declared) {
        (None, None, None) => return,
        (None, None, Some(value)) => {
            let message = format!("{field} has a `+k8s:default` that no schema shows");
            findings.add(field.location(), message, format!("add `+default={value}`"));
        }
        (_, Some(long), _) => check_long_form(field, short, long, findings),
        _ => {}
    }
    let mut add = |problem: &str, help: &str| {
        findings.add(field.location(), format!("{field} has a default, but {problem}"), help);
    };
    if !field.is_marked_optional() && !field.is_marked_required() {
        add("is not `+optional`", "add `+optional`");
    }
    let is_struct = matches!(field.value.underlying, Type::Struct(_) | Type::Named(_));
    let option = if is_struct && !field.is_pointer() { "omitzero" } else { "omitempty" };
    if !field.is_inline() && !field.has_option(option) && !field.has_option("omitzero") {
        add("a Go client always sends it", &format!("add `{option}` to its `json` tag"));
    }
}

fn check_long_form(
    field: &ApiField,
    short: Option<&Marker>,
    long: &Marker,
    findings: &mut Findings,
) {
    let at = long.location();
    let (help, fix) = match short {
        // controller-gen passes over `+default=ref(…)`, so a CRD needs the other as well.
        Some(short) if short.value.is_null() => return,
        Some(short) if short.value == long.value => {
            ("remove it: `+default` is enough".to_owned(), Edit::remove_marker(&at))
        }
        Some(_) => ("it overrides `+default`; keep one value".to_owned(), None),
        None => {
            // On a list, kubebuilder's `{}` is an empty list.
            let is_list = field.value.item().is_some() && long.value.is_object();
            let text =
                format!("+default={}", if is_list { "[]".into() } else { long.value.to_string() });
            let is_safe = field.is_custom
                && !is_list
                && !long.value.is_null()
                && field.markers.all(Id::KubebuilderDefault).count() == 1;
            (format!("write `{text}`"), is_safe.then_some(Edit { span: at.span, text }))
        }
    };
    findings.add(field.location(), format!("{field} has a `+kubebuilder:default`"), help).fix = fix;
}
