//! What a server would refuse in a CRD, sorted by cause and placed in our own source.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use typekube_api::Origin;
use typekube_api::crd::Crd;
use typekube_object::crd::{Objection, review};
use typekube_syntax::Location;
use typekube_text::pattern;

use super::subject::Definition;

/// Where the server's paths enter a schema.
const SCHEMA: &str = "openAPIV3Schema";

/// The part of a CRD that a refusal is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Pattern,
    Default,
    /// What a rule has besides its expressions.
    RuleOption,
    Rule,
    Cost,
    Other,
}

/// One objection of the server's.
pub struct Refusal {
    pub cause: Cause,
    pub objection: Objection,
}

/// The server reports one sort of fault at a time. To learn of the rest, it is asked again without
/// the patterns, rules' options and defaults that it has refused.
pub fn all(crd: &Crd) -> Vec<Refusal> {
    let ask = |crd: &Crd| review(crd).into_iter().map(Refusal::new).collect::<Vec<_>>();
    let (mut refusals, mut mended, mut kept) = (ask(crd), None, Vec::new());
    for cause in [Cause::Pattern, Cause::RuleOption, Cause::Default] {
        let found: Vec<_> = refusals.extract_if(.., |it| it.cause == cause).collect();
        if found.is_empty() {
            continue;
        }
        let refused: FxHashSet<_> = found.iter().map(|it| it.objection.origin.0).collect();
        let mended = mended.get_or_insert_with(|| crd.clone());
        for version in &mut mended.spec.versions {
            Arc::make_mut(&mut version.schema.root).edit_all(&mut |node| match cause {
                Cause::Pattern if pattern::check(&node.pattern).is_err() => node.pattern.clear(),
                Cause::RuleOption => node.rules.iter_mut().for_each(|rule| {
                    rule.field_path.clear();
                    rule.message = "is not valid".to_owned();
                }),
                Cause::Default if refused.contains(&node.origin.0) => node.default = None,
                _ => {}
            });
        }
        refusals = ask(mended);
        kept.extend(found);
    }
    kept.into_iter().chain(refusals).collect()
}

impl Refusal {
    fn new(objection: Objection) -> Self {
        let (keyword, detail) = (last_keyword(&objection.error.field), &objection.error.detail);
        let is_cost = detail.contains("estimated") && detail.contains(" cost ");
        let is_option = keyword.ends_with(".fieldPath") || keyword.ends_with(".message");
        let cause = match keyword.split(['.', '[']).next() {
            Some("pattern") => Cause::Pattern,
            Some("default") => Cause::Default,
            Some("x-kubernetes-validations" | "") if is_cost => Cause::Cost,
            Some("x-kubernetes-validations") if is_option => Cause::RuleOption,
            Some("x-kubernetes-validations") => Cause::Rule,
            _ => Cause::Other,
        };
        Self { cause, objection }
    }

    /// Whether it is about a version's schema, and not about the rest of the CRD.
    pub fn is_in_schema(&self) -> bool {
        self.objection.error.field.contains(SCHEMA)
    }

    /// The marker of a rule, or else the last field on the way, as long as that is in our source.
    pub fn locate(&self, definition: &Definition) -> Option<Location> {
        let is_exact = matches!(self.cause, Cause::RuleOption | Cause::Rule | Cause::Cost)
            || !self.is_in_schema();
        let mut origins = self.way(definition.crd).unwrap_or_default();
        origins.extend(is_exact.then_some(self.objection.origin));
        origins.into_iter().rev().find_map(|origin| definition.locate_own(origin))
    }

    /// The kind, and each field from there down to the node at fault.
    fn way(&self, crd: &Crd) -> Option<Vec<Origin>> {
        let (version, mut rest) = self.objection.error.field.split_once(SCHEMA)?;
        let index = version.split(['[', ']']).nth(1).and_then(|it| it.parse().ok()).unwrap_or(0);
        let mut node = &crd.spec.versions.get(index)?.schema.root;
        let mut way = vec![node.origin];
        while let Some((key, after)) = next_key(rest)
            && let Some(child) = match key {
                Some(name) => node.properties.get(name),
                None => node.items.as_ref().or(node.values()),
            }
        {
            (node, rest) = (child, after);
            way.extend(key.map(|_| node.origin));
        }
        Some(way)
    }

    /// What follows the schema node in the server's path, or all of a path outside the schema.
    pub fn keyword(&self) -> &str {
        last_keyword(&self.objection.error.field)
    }
}

/// The markers that start with `name` above a field or type, in their order. A schema knows only
/// the declaration that they are on.
pub fn markers_above(declaration: &Location, name: &str) -> Vec<Location> {
    let source = &declaration.source;
    let above = &source.text()[..source.line_at(declaration.span.start()).start()];
    let lines = above.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let comments = lines.map_while(|line| Some(line.strip_prefix("//")?.trim_start()));
    let spans = comments.filter(|line| line.starts_with(name)).filter_map(|it| source.span_of(it));
    let mut found: Vec<_> = spans.map(|span| source.locate(span)).collect();
    found.reverse();
    found
}

fn last_keyword(field: &str) -> &str {
    let mut rest = field.split_once(SCHEMA).map_or(field, |(_, rest)| rest);
    while let Some((_, after)) = next_key(rest) {
        rest = after;
    }
    // A keyword that both a field and its type have is under `allOf`.
    let branch = rest.strip_prefix(".allOf[").and_then(|rest| rest.split_once(']'));
    branch.map_or(rest, |(_, rest)| rest).trim_start_matches('.')
}

/// The property that a path goes on to, or none for items or values, and the rest of the path.
fn next_key(path: &str) -> Option<(Option<&str>, &str)> {
    let property = path.strip_prefix(".properties[").and_then(|rest| rest.split_once(']'));
    property.map(|(name, rest)| (Some(name), rest)).or_else(|| {
        let mut steps = [".items", ".additionalProperties"].into_iter();
        Some((None, steps.find_map(|step| path.strip_prefix(step))?))
    })
}
