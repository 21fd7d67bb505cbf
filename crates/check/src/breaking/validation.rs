//! Which values are accepted: bounds, enums, formats, patterns and rules.

use serde_json::{Number, Value, json};
use typekube_api::{Schema, SchemaType};

use super::change::{Found, code, codes, missing};
use super::keywords::number_blind;
use super::node::Node;
use super::patterns::{Patterns, Verdict};
use super::{Rule, cel};

/// How a schema gives a bound, and whether it is exclusive.
type Keyword = fn(&Schema) -> Option<(f64, bool)>;

const LEAST: f64 = -1.0;
const MOST: f64 = 1.0;

const BOUNDS: [(&str, f64, Keyword); 8] = [
    ("minimum", LEAST, |part| Some((part.minimum.as_ref()?.as_f64()?, part.exclusive_minimum))),
    ("maximum", MOST, |part| Some((part.maximum.as_ref()?.as_f64()?, part.exclusive_maximum))),
    ("minLength", LEAST, |part| count(part.min_length.filter(|&least| least > 0))),
    ("maxLength", MOST, |part| count(part.max_length)),
    ("minItems", LEAST, |part| count(part.min_items.filter(|&least| least > 0))),
    ("maxItems", MOST, |part| count(part.max_items)),
    ("minProperties", LEAST, |part| count(part.min_properties.filter(|&least| least > 0))),
    ("maxProperties", MOST, |part| count(part.max_properties)),
];

/// Formats that say how wide a number is, or that no server checks.
const UNCHECKED_FORMATS: [&str; 6] = ["int32", "int64", "float", "double", "int-or-string", "byte"];

pub fn compare<'a>(old: &Node<'a>, new: &Node<'a>, patterns: &mut Patterns<'a>, found: &mut Found) {
    let allowed = enum_of(old);
    compare_bounds(old, new, allowed.as_deref(), found);
    compare_multiples(old, new, found);
    compare_enums(allowed.as_deref(), enum_of(new).as_deref(), found);
    compare_patterns(old, new, allowed.as_deref(), patterns, found);
    let [was, is] = [old, new].map(|node| {
        let mut formats = node.texts(|part| &part.format);
        formats.retain(|format| !UNCHECKED_FORMATS.contains(format));
        formats
    });
    for format in missing(&is, &was) {
        found.breaks(Rule::TighterPattern, format!("must now have the format {}", code(format)));
    }
    for &format in missing(&was, &is) {
        // Typed clients parse a time as they decode it.
        found.add(
            (format == "date-time").then_some(Rule::ChangedType),
            format!("no longer has the format {}", code(format)),
        );
    }
    let [was, is] = [old, new].map(logic);
    for demand in missing(&is, &was) {
        found.breaks(Rule::TighterRule, format!("must now fit {}", code(demand)));
    }
    for demand in missing(&was, &is) {
        found.safe(format!("no longer has to fit {}", code(demand)));
    }
    cel::compare(old, new, found);
}

fn count(bound: Option<i64>) -> Option<(f64, bool)> {
    Some((bound? as f64, false))
}

fn compare_bounds(old: &Node, new: &Node, allowed: Option<&[&Value]>, found: &mut Found) {
    let is_integer = new.types() == [SchemaType::Integer];
    for (name, side, keyword) in BOUNDS {
        // Smaller is tighter, on either side. For integers, "below 5" is "at most 4".
        let slack = |&(bound, is_exclusive): &(f64, bool)| match bound * side {
            reach if is_integer => {
                (if is_exclusive { reach.ceil() - 1.0 } else { reach.floor() }, true)
            }
            reach => (reach, !is_exclusive),
        };
        let [was, is] = [old, new].map(|node| {
            let bounds = node.parts.iter().filter_map(|part| keyword(part));
            bounds.reduce(|a, b| if slack(&b) < slack(&a) { b } else { a })
        });
        let shown = |(bound, is_exclusive)| {
            format!("{bound}{}", if is_exclusive { " (exclusive)" } else { "" })
        };
        let what = match (was, is) {
            _ if was.as_ref().map(slack) == is.as_ref().map(slack) => continue,
            (Some(was), Some(is)) => {
                format!("has the `{name}` {}, which was {}", shown(is), shown(was))
            }
            (Some(was), None) => format!("no longer has the `{name}` {}", shown(was)),
            (None, is) => format!("has the new `{name}` {}", is.map(shown).unwrap_or_default()),
        };
        let refuses = |bound: &(f64, bool)| match allowed {
            Some(values) => values
                .iter()
                .any(|value| size(value).is_none_or(|size| slack(bound) < slack(&(size, false)))),
            None => was.is_none_or(|was| slack(bound) < slack(&was)),
        };
        let is_tighter =
            is.is_some_and(|is| refuses(&is) && was.is_none_or(|was| slack(&is) < slack(&was)));
        found.add(is_tighter.then_some(Rule::TighterBound), what);
    }
}

/// What a bound on a value of this type measures.
fn size(value: &Value) -> Option<f64> {
    value.as_str().map(|text| text.chars().count() as f64).or(value.as_f64())
}

fn compare_multiples(old: &Node, new: &Node, found: &mut Found) {
    let [was, is] = [old, new].map(|node| {
        Vec::from_iter(
            node.parts.iter().filter_map(|part| part.multiple_of.as_ref().and_then(Number::as_f64)),
        )
    });
    for factor in is.iter().filter(|factor| !was.contains(factor)) {
        let is_implied = was.iter().any(|old| (old / factor).fract() == 0.0);
        found.add(
            (!is_implied).then_some(Rule::TighterBound),
            format!("must now be a multiple of {factor}"),
        );
    }
    if is.is_empty() {
        was.iter()
            .for_each(|factor| found.safe(format!("no longer has to be a multiple of {factor}")));
    }
}

/// The values that every part allows, if any part lists some.
pub fn enum_of<'a>(node: &Node<'a>) -> Option<Vec<&'a Value>> {
    let mut lists =
        node.parts.iter().map(|part| &part.enum_values).filter(|values| !values.is_empty());
    let first = lists.next()?;
    Some(first.iter().filter(|value| lists.clone().all(|other| other.contains(value))).collect())
}

fn compare_enums(old: Option<&[&Value]>, new: Option<&[&Value]>, found: &mut Found) {
    match [old, new]
        .map(|values| Some(Vec::from_iter(values?.iter().map(|value| number_blind(value)))))
    {
        [None, None] => {}
        [None, Some(is)] => {
            found.breaks(Rule::TighterEnum, format!("now allows only {}", codes(is)))
        }
        [Some(_), None] => found.safe("is no longer an enum"),
        [Some(was), Some(is)] => {
            let (gone, added) = (missing(&was, &is), missing(&is, &was));
            if !gone.is_empty() {
                found.breaks(Rule::TighterEnum, format!("no longer allows {}", codes(gone)));
            }
            if !added.is_empty() {
                found.safe(format!("now also allows {}", codes(added)));
            }
        }
    }
}

fn compare_patterns<'a>(
    old: &Node<'a>,
    new: &Node<'a>,
    allowed: Option<&[&Value]>,
    patterns: &mut Patterns<'a>,
    found: &mut Found,
) {
    let [was, is] = [old, new].map(|node| node.texts(|part| &part.pattern));
    for &pattern in missing(&is, &was) {
        let what = format!("has the new pattern {}", code(pattern));
        match patterns.judge(&was, allowed, pattern) {
            Verdict::AcceptsAll => found.safe(what),
            Verdict::Refuses(text) => found.breaks(
                Rule::TighterPattern,
                format!("{what}, which refuses {}", code(json!(text))),
            ),
            Verdict::Unknown => found.breaks(Rule::TighterPattern, what),
        }
    }
    if is.is_empty() {
        was.iter()
            .for_each(|pattern| found.safe(format!("no longer has the pattern {}", code(pattern))));
    }
}

/// The demands that are only told apart, not weighed.
fn logic(node: &Node) -> Vec<String> {
    let demands = node.parts.iter().flat_map(|part| {
        let choice = |branches: &Vec<Schema>| match branches.iter().all(Schema::is_bare_type) {
            true => Vec::new(),
            false => branches.clone(),
        };
        [
            Schema { any_of: choice(&part.any_of), ..Schema::default() },
            Schema { one_of: choice(&part.one_of), ..Schema::default() },
            Schema { not: part.not.clone(), ..Schema::default() },
            Schema { unique_items: part.unique_items, ..Schema::default() },
        ]
    });
    let written = |mut demand: Schema| {
        demand.edit_all(&mut |each| each.description.clear());
        json!(demand).to_string()
    };
    demands.filter(|demand| *demand != Schema::default()).map(written).collect()
}
