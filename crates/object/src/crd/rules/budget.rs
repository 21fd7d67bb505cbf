//! What rules may cost by estimate, alone and together, and what makes one cost too much.

use std::cmp::Reverse;

use typekube_api::{Origin, Rule, Schema};
use typekube_cel::Program;

use super::Site;
use crate::crd::check::Errors;
use crate::custom::rules::variables;
use crate::field::{FieldError, Path};

const MOST_FOR_ONE: u64 = 10_000_000;
const MOST_FOR_ALL: u64 = 100_000_000;
/// How many of the costliest are named when all together cost too much.
const MOST_NAMED: usize = 4;
const CONTRIBUTED: &str =
    "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema";
const TOTAL: &str =
    "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema";

/// A rule or a message expression whose estimated cost gets its definition refused.
pub struct CostlyRule {
    /// Its path in the schema, with which the field of the refusal ends.
    pub field: String,
    /// That of the rule.
    pub origin: Origin,
    /// Its cost, times the number of values that it can run on.
    pub cost: u64,
    /// With none, all has bounds, and they are too wide for it.
    pub cause: Option<UnboundedField>,
}

/// A list, map or string that needs a bound.
#[derive(Clone, Debug)]
pub struct UnboundedField {
    /// Its path in an object, such as `spec.routes[*].name`.
    pub path: String,
    /// `maxItems`, `maxProperties` or `maxLength`.
    pub keyword: &'static str,
    /// That of its schema.
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Ledger {
    total: u64,
    /// Those that take a hundredth of the whole budget or more.
    notable: Vec<CostlyRule>,
}

impl Ledger {
    /// Counts the expression of a rule that is called `name`, and refuses it if it costs too much.
    pub fn enter(
        &mut self,
        rule: &Rule,
        name: &str,
        cost: u64,
        site: &Site,
        path: Path,
    ) -> Option<FieldError> {
        let (source, times) = match name {
            "rule" => (&rule.rule, site.occurrences()),
            _ => (&rule.message_expression, 1),
        };
        let (cost, path) = (cost.saturating_mul(times), path.child(name));
        self.total = self.total.saturating_add(cost);
        if cost >= MOST_FOR_ALL / 100 {
            let cause = site.cause(source, rule.optional_old_self == Some(true));
            self.notable.push(CostlyRule {
                field: path.to_string(),
                origin: rule.origin,
                cost,
                cause,
            });
        }
        (cost > MOST_FOR_ONE)
            .then(|| overrun(path, &format!("estimated {name} cost"), cost, MOST_FOR_ONE))
    }

    pub fn total_faults(mut self, root: Path) -> Errors {
        if self.total <= MOST_FOR_ALL {
            return Vec::new();
        }
        self.notable.sort_by_key(|rule| Reverse(rule.cost));
        let named = self
            .notable
            .iter()
            .take(MOST_NAMED)
            .map(|rule| FieldError::forbidden(&rule.field, CONTRIBUTED));
        named.chain([overrun(root, TOTAL, self.total, MOST_FOR_ALL)]).collect()
    }

    /// The costliest comes first.
    pub fn costly(mut self) -> Vec<CostlyRule> {
        self.notable.sort_by_key(|rule| Reverse(rule.cost));
        let named = if self.total > MOST_FOR_ALL { MOST_NAMED } else { 0 };
        let over = self.notable.partition_point(|rule| rule.cost > MOST_FOR_ONE);
        self.notable.truncate(named.max(over));
        self.notable
    }
}

/// One rule that costs too much makes the total do so, and the total blames the costliest rules.
/// This leaves the first of those three sorts of refusal that there is.
pub fn keep_first_overruns(errors: &mut Errors) {
    let sort = |error: &FieldError| {
        ["estimated ", CONTRIBUTED, TOTAL].iter().position(|start| error.detail.starts_with(start))
    };
    let first = errors.iter().filter_map(sort).min();
    errors.retain(|error| sort(error) <= first);
}

impl Site<'_> {
    /// How many values an object can have here.
    fn occurrences(&self) -> u64 {
        let mut bounds = self.lineage().skip(1).map(|site| most_parts(site.schema));
        let product =
            bounds.try_fold(1, |product: u64, bound| Some(product.saturating_mul(bound?)));
        product.unwrap_or_else(|| self.shape.most_in_request())
    }

    /// What the expression goes through, or else what the rule is repeated in.
    fn cause(&self, source: &str, is_old_optional: bool) -> Option<UnboundedField> {
        let inner = Program::costliest(source, &variables(self.shape, is_old_optional));
        let (path, schema) =
            inner.map(|it| (self.in_object() + &it.path, it.schema)).or_else(|| {
                let outer =
                    self.lineage().skip(1).find(|site| most_parts(site.schema).is_none())?;
                Some((outer.in_object(), outer.schema))
            })?;
        let keyword = match (&schema.items, &schema.additional_properties) {
            (Some(_), _) => "maxItems",
            (_, Some(_)) => "maxProperties",
            _ => "maxLength",
        };
        Some(UnboundedField {
            path: path.trim_start_matches('.').to_owned(),
            keyword,
            origin: schema.origin,
        })
    }

    fn in_object(&self) -> String {
        match (self.parent, self.path) {
            (Some(parent), Path::Key(_, name)) => format!("{}.{name}", parent.in_object()),
            (Some(parent), _) => parent.in_object() + "[*]",
            (None, _) => String::new(),
        }
    }
}

/// How many times a value can hold each of its parts, if that has a bound.
fn most_parts(schema: &Schema) -> Option<u64> {
    let bound = match (&schema.items, &schema.additional_properties) {
        (Some(_), _) => schema.max_items?,
        (_, Some(_)) => schema.max_properties?,
        _ => 1,
    };
    Some(bound.max(0).unsigned_abs())
}

fn overrun(path: Path, what: &str, cost: u64, limit: u64) -> FieldError {
    let factor = match cost as f64 / limit as f64 {
        factor if factor > 100.0 => "more than 100".to_owned(),
        factor if factor < 1.5 => format!("{factor:.6}"),
        factor => format!("{factor:.1}"),
    };
    let advice = "try simplifying the rule, or adding maxItems, maxProperties, and maxLength where \
                  arrays, maps, and strings are declared";
    FieldError::forbidden(
        path,
        format_args!("{what} exceeds budget by factor of {factor}x ({advice})"),
    )
}
