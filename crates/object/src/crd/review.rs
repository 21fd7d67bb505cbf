//! What a server would refuse in a definition that was derived from source, and where that began.

use std::cell::LazyCell;
use std::sync::Arc;

use serde_json::json;
use typekube_api::crd::Crd;
use typekube_api::{Origin, Schema};

use super::check;
use super::rules::{CostlyRule, UnboundedField, costly_rules, keep_first_overruns};
use crate::field::{Fault, FieldError};

/// One cause of a refusal.
pub struct Objection {
    /// In the server's words.
    pub error: FieldError,
    /// The nearest part of the schema that has one. A fault outside the schema has the kind's.
    pub origin: Origin,
    /// If a rule costs too much, what it needs a bound on.
    pub unbounded: Option<UnboundedField>,
}

/// What posting the definition would be refused for, less what only follows from another cause.
pub fn review(crd: &Crd) -> Vec<Objection> {
    // The schemas are checked as they are, so the rest alone becomes JSON.
    let mut outline = crd.clone();
    let versions = outline.spec.versions.iter_mut();
    let roots: Vec<_> =
        versions.map(|version| Some(std::mem::take(&mut version.schema).root)).collect();
    let mut object = json!(outline);
    super::default(&mut object);

    let mut errors = Vec::new();
    crate::metadata::validate(
        &object["metadata"],
        crate::names::subdomain,
        crate::field::Path::new("metadata"),
        &mut errors,
    );
    check::with_schemas(&object, &roots, None, &mut errors);
    keep_first_overruns(&mut errors);
    let costly: LazyCell<Vec<CostlyRule>, _> =
        LazyCell::new(|| roots.iter().flatten().flat_map(|root| costly_rules(root)).collect());
    let place = |error: FieldError| {
        let origin = origin_of(&error.field, crd);
        let is_it =
            |rule: &&CostlyRule| rule.origin.0 == origin.0 && error.field.ends_with(&rule.field);
        let is_overrun = error.fault == Fault::Forbidden;
        let unbounded = is_overrun.then(|| costly.iter().find(is_it)?.cause.clone()).flatten();
        Objection { error, origin, unbounded }
    };
    errors.into_iter().map(place).collect()
}

fn origin_of(field: &str, crd: &Crd) -> Origin {
    let index = indexed(field, "spec.versions").map_or(0, |(index, _)| index);
    let Some(version) = crd.spec.versions.get(index) else { return Origin::default() };
    let (mut schema, mut origin) = (&*version.schema.root, version.schema.root.origin);
    let mut rest = field.split_once("openAPIV3Schema").map_or("", |(_, rest)| rest);
    while let Some((child, after)) = step(schema, rest) {
        (schema, rest, origin) = (child, after, Origin(child.origin.0.or(origin.0)));
    }
    let rule =
        indexed(rest, ".x-kubernetes-validations").and_then(|(index, _)| schema.rules.get(index));
    Origin(rule.and_then(|rule| rule.origin.0).or(origin.0))
}

/// The child that a path begins with, and the rest of the path.
fn step<'a, 'p>(schema: &'a Schema, path: &'p str) -> Option<(&'a Schema, &'p str)> {
    if let Some(rest) = path.strip_prefix(".properties[") {
        let after = |name: &str| rest.strip_prefix(name)?.strip_prefix(']');
        return schema.properties.iter().find_map(|(name, child)| Some((&**child, after(name)?)));
    }
    let single = [(".items", schema.items.as_ref()), (".additionalProperties", schema.values())];
    let single = single
        .into_iter()
        .find_map(|(name, child)| child.map(Arc::as_ref).zip(path.strip_prefix(name)));
    single.or_else(|| {
        indexed(path, ".allOf").and_then(|(index, rest)| Some((schema.all_of.get(index)?, rest)))
    })
}

/// Reads `NAME[INDEX]` from the start of a path.
fn indexed<'p>(path: &'p str, name: &str) -> Option<(usize, &'p str)> {
    let (index, rest) = path.strip_prefix(name)?.strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}
