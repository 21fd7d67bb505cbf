//! What can be wrong with a schema's `x-kubernetes-validations`: their form, their types, their cost.

mod budget;
mod form;

use std::rc::Rc;

use budget::Ledger;
pub use budget::{CostlyRule, UnboundedField, keep_first_overruns};
use rustc_hash::FxHashMap;
use serde::Serialize;
use typekube_api::{ListType, Reason, Rule, Schema};
use typekube_cel::Shape;

use super::check::Errors;
use crate::custom::rules::Compiled;
use crate::field::{Fault, FieldError, Path};

const RULES: &str = "x-kubernetes-validations";

/// The rules of a schema that cost more than a server allows, alone or together.
pub fn costly_rules(root: &Schema) -> Vec<CostlyRule> {
    Review::of(root, Some(&[]), Path::Root).ledger.costly()
}

/// `faults` are those of the schema's keywords. It is `None` if the schema is not structural or has
/// a bad default, and then no rule is compiled.
pub fn check(root: &Schema, faults: Option<&[FieldError]>, path: Path) -> Errors {
    let review = Review::of(root, faults, path);
    [review.malformed, review.unsound, review.ledger.total_faults(path)].concat()
}

struct Review<'a> {
    faults: Option<&'a [FieldError]>,
    malformed: Errors,
    unsound: Errors,
    ledger: Ledger,
    /// By the addresses of a schema, and of that which gives it its type.
    compiled: FxHashMap<[*const Schema; 2], Rc<[Compiled]>>,
}

/// A node, with what those around it mean for its rules.
#[derive(Clone, Copy)]
struct Site<'a> {
    schema: &'a Schema,
    shape: Shape<'a>,
    path: Path<'a>,
    parent: Option<&'a Site<'a>>,
    /// Whether it or a node around it has rules, so that the server has given it a type.
    is_ruled: bool,
}

impl<'a> Review<'a> {
    fn of(root: &Schema, faults: Option<&'a [FieldError]>, path: Path) -> Self {
        let (ledger, compiled) = Default::default();
        let mut review =
            Self { faults, malformed: Vec::new(), unsound: Vec::new(), ledger, compiled };
        let (shape, is_ruled) = (Shape::resource(root), !root.rules.is_empty());
        review.visit(&Site { schema: root, shape, path, parent: None, is_ruled });
        review
    }

    /// Rules are compiled only if nothing at or below their node is malformed.
    fn visit(&mut self, site: &Site) {
        let (schema, before) = (site.schema, self.malformed.len());
        if let Some(values) = schema.values() {
            self.visit(&site.below(values, None, site.path.child("additionalProperties")));
        }
        let properties = site.path.child("properties");
        for (name, property) in &schema.properties {
            self.visit(&site.below(property, Some(name), properties.key(name)));
        }
        if let Some(item) = &schema.items {
            self.visit(&site.below(item, None, site.path.child("items")));
        }
        for (index, rule) in schema.rules.iter().enumerate() {
            form::check(rule, schema, site.path.child(RULES).index(index), &mut self.malformed);
        }
        let is_below = |fault: &FieldError| fault.field.starts_with(&site.path.to_string());
        let has_sound_keywords = || self.faults.is_some_and(|faults| !faults.iter().any(is_below));
        if !schema.rules.is_empty() && self.malformed.len() == before && has_sound_keywords() {
            self.compile(site);
        }
    }

    fn compile(&mut self, site: &Site) {
        let (Site { schema, shape, .. }, path) = (*site, site.path.child(RULES));
        if site.lineage().any(|site| site.is_ruled && !site.shape.is_typed()) {
            let detail = "internal error: failed to construct type information for \
                x-kubernetes-validations rules: unable to convert structural schema to CEL declarations";
            let error =
                FieldError { fault: Fault::Internal, ..FieldError::forbidden(path, detail) };
            return self.unsound.push(error);
        }
        let compile = || schema.rules.iter().map(|rule| Compiled::new(rule, shape)).collect();
        let compiled =
            Rc::clone(self.compiled.entry([schema, shape.schema]).or_insert_with(compile));
        for (index, (rule, compiled)) in schema.rules.iter().zip(&*compiled).enumerate() {
            self.judge(rule, compiled, site, path.index(index));
        }
    }

    fn judge(&mut self, rule: &Rule, compiled: &Compiled, site: &Site, path: Path) {
        let expressions =
            [("rule", Some(&compiled.test)), ("messageExpression", compiled.message.as_ref())];
        for (name, program) in expressions {
            self.unsound.extend(match program {
                Some(Ok(program)) => {
                    self.ledger.enter(rule, name, program.estimated_cost(), site, path)
                }
                Some(Err(fault)) => {
                    Some(FieldError::invalid(path.child(name), Shown::from(rule), fault))
                }
                None => None,
            });
        }
        let is_unkeyed = |site: &&Site| {
            site.schema.items.is_some() && site.schema.list_type != Some(ListType::Map)
        };
        if !compiled.is_transition() {
            self.unsound.extend(rule.optional_old_self.map(|is_set| {
                let detail = "may not be set if oldSelf is not used in rule";
                FieldError::invalid(path.child("optionalOldSelf"), is_set, detail)
            }));
        } else if let Some(list) = site.lineage().skip(1).filter(is_unkeyed).last() {
            let detail = format!(
                "oldSelf cannot be used on the uncorrelatable portion of the schema within {}",
                list.path
            );
            self.unsound.push(FieldError::invalid(path.child("rule"), &rule.rule, detail));
        }
    }
}

impl<'a> Site<'a> {
    fn below(&'a self, schema: &'a Schema, name: Option<&str>, path: Path<'a>) -> Self {
        // Only an object's standard fields can get another type from it than their own.
        let has_rules_below = !schema.rules.is_empty() || !schema.properties.is_empty();
        let given = name
            .filter(|_| self.is_ruled && has_rules_below)
            .and_then(|name| self.shape.property(name));
        let shape = given.unwrap_or(Shape::of(schema));
        Self {
            schema,
            shape,
            path,
            parent: Some(self),
            is_ruled: self.is_ruled || !schema.rules.is_empty(),
        }
    }

    /// Itself, and then those around it.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |site| site.parent)
    }
}

/// A rule as the server's messages quote it.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Shown<'a> {
    rule: &'a str,
    message: &'a str,
    message_expression: &'a str,
    reason: Option<Reason>,
    field_path: &'a str,
    optional_old_self: Option<bool>,
}

impl<'a> From<&'a Rule> for Shown<'a> {
    fn from(rule: &'a Rule) -> Self {
        Self {
            rule: &rule.rule,
            message: &rule.message,
            message_expression: &rule.message_expression,
            reason: rule.reason,
            field_path: &rule.field_path,
            optional_old_self: rule.optional_old_self,
        }
    }
}
