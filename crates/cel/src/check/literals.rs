//! What well-typed literals can still get wrong.

use typekube_text::pattern;

use super::mismatch;
use crate::issues::Issues;
use crate::library::{Template, Verb, convert};
use crate::syntax::{Element, Expr, Kind};
use crate::types::Type;
use crate::value::{Heap, Value};

pub fn check_literals(expr: &Expr, issues: &mut Issues) {
    visit(expr, false, issues);
}

/// Only the arguments of `format` may mix their types.
fn visit<'a>(expr: &Expr<'a>, mut may_mix: bool, issues: &mut Issues) {
    match expr.kind {
        Kind::Call { name: "format", arguments: &[template, values], .. } => {
            may_mix = true;
            if let (Some(template), Kind::List(values)) = (template.text(), values.kind)
                && let Err((at, message)) = check_template(template, values)
            {
                issues.report(at.unwrap_or(expr.at), message);
            }
        }
        Kind::Call {
            name: name @ ("duration" | "timestamp" | "matches"),
            is_method,
            arguments,
        } => {
            if let Some(argument) = arguments.get(usize::from(is_method))
                && !is_valid_argument(name, argument)
            {
                issues.report(argument.at, format_args!("invalid {name} argument"));
            }
        }
        Kind::List(items) if !may_mix => {
            odd_ones(items.iter().copied())
                .take(1)
                .for_each(|(at, fault)| issues.report(at, fault));
        }
        Kind::Map(entries) if !may_mix => {
            let keys = entries.iter().map(|&(value, _)| Element { value, is_optional: false });
            let faults = odd_ones(keys).chain(odd_ones(entries.iter().map(|entry| entry.1)));
            faults.for_each(|(at, fault)| issues.report(at, fault));
        }
        _ => {}
    }
    expr.kind.for_each_part(|part| visit(part, may_mix, issues));
}

fn is_valid_argument(function: &str, argument: &Expr) -> bool {
    match argument.kind {
        _ if function == "matches" => argument.text().is_none_or(|it| pattern::check(it).is_ok()),
        Kind::Literal(literal) => {
            let ty = if function == "duration" { Type::Duration } else { Type::Timestamp };
            convert(&Heap::default(), Value::from(literal), ty).is_ok()
        }
        _ => true,
    }
}

/// The elements whose type is not that of the first.
fn odd_ones<'a>(
    elements: impl Iterator<Item = Element<'a>>,
) -> impl Iterator<Item = (usize, String)> {
    let mut first = None;
    elements.filter_map(move |Element { value, is_optional }| {
        let ty = match value.ty.get() {
            Type::Optional(inner) if is_optional => *inner,
            ty => ty,
        };
        let first = *first.get_or_insert(ty);
        (first != ty).then(|| (value.at, mismatch(first, ty)))
    })
}

fn check_template(template: &str, values: &[Element]) -> Result<(), (Option<usize>, String)> {
    let mut used = 0;
    for piece in Template::new(template, values.len()) {
        let Some((verb, index)) = piece.map_err(|fault| (None, fault))?.clause else { continue };
        used += 1;
        if let Some(misfit) = misfit(verb, values[index].value) {
            let name = match misfit.ty.get() {
                object @ Type::Object(_) => object.to_string(),
                other => other.name().to_owned(),
            };
            return Err((Some(misfit.at), verb.refusal(&name)));
        }
    }
    if used < values.len() {
        let counts = format!("(expected {used}, got {})", values.len());
        return Err((None, format!("too many arguments supplied to string.format {counts}")));
    }
    Ok(())
}

/// The part of a value that a verb cannot show.
fn misfit<'a>(verb: Verb, value: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
    if !verb.accepts(value.ty.get()) {
        return Some(value);
    }
    let mut found = None;
    if matches!(value.kind, Kind::List(_) | Kind::Map(_)) {
        value.kind.for_each_part(|part| found = found.or_else(|| misfit(verb, part)));
    }
    found
}
