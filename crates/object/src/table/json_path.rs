//! Kubernetes' dialect of JSONPath, as printer columns use it:
//! `.status.conditions[?(@.type=="Ready")].status`.

use std::cmp::Ordering;

use serde_json::Value;

use crate::json::{entries, items};

/// How many values a step may yield, which bounds a path such as `..*..*..*`.
const MAX_FOUND: usize = 100_000;

/// Steps, each of which leads from some values to others.
pub struct JsonPath(Vec<Step>);

enum Step {
    Field(String),
    Children,
    /// The value and all within it.
    Descendants,
    /// A start and an end, which count from the back if they are negative.
    Slice(i64, Option<i64>),
    /// The items of which a path exists, or compares in one of some ways to a constant.
    Filter(JsonPath, Option<(&'static [Ordering], Value)>),
}

const OPERATORS: [(&str, &[Ordering]); 6] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("==", &[Equal]),
        ("!=", &[Less, Greater]),
        ("<=", &[Less, Equal]),
        (">=", &[Greater, Equal]),
        ("<", &[Less]),
        (">", &[Greater]),
    ]
};

impl JsonPath {
    pub fn parse(text: &str) -> Option<Self> {
        let (mut steps, mut rest) = (Vec::new(), text.trim().trim_start_matches(['$', '@']));
        while !rest.is_empty() {
            let step;
            (step, rest) = if let Some(after) = rest.strip_prefix("[?(") {
                let (filter, after) = after.split_once(")]")?;
                (parse_filter(filter)?, after)
            } else if let Some(after) = rest.strip_prefix('[') {
                let (subscript, after) = after.split_once(']')?;
                (parse_subscript(subscript)?, after)
            } else if rest.starts_with("..") {
                (Step::Descendants, &rest[1..])
            } else {
                parse_field(rest.strip_prefix('.')?)
            };
            steps.push(step);
        }
        Some(Self(steps))
    }

    /// The first value that it leads to.
    pub fn first<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        let mut values = vec![root];
        for step in &self.0 {
            let mut found = Vec::new();
            for value in values {
                if found.len() < MAX_FOUND {
                    step.follow(value, &mut found);
                }
            }
            values = found;
        }
        values.first().copied()
    }
}

/// A backslash puts a dot into a name.
fn parse_field(text: &str) -> (Step, &str) {
    let mut is_escaped = false;
    let end = text.find(|char| {
        let is_end = !is_escaped && matches!(char, '.' | '[');
        is_escaped = !is_escaped && char == '\\';
        is_end
    });
    match text.split_at(end.unwrap_or(text.len())) {
        ("*", rest) => (Step::Children, rest),
        (name, rest) => (Step::Field(name.replace('\\', "")), rest),
    }
}

/// Of a union such as `[0,2]`, only the first member can reach a cell.
fn parse_subscript(text: &str) -> Option<Step> {
    let text = text.split(',').next()?.trim();
    if let Some(name) = unquote(text) {
        return Some(Step::Field(name.replace('\\', "")));
    }
    let bound = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    Some(match text.split(':').collect::<Vec<_>>()[..] {
        ["*"] => Step::Slice(0, None),
        [start, end, ..] => Step::Slice(bound(start)?.unwrap_or(0), bound(end)?),
        _ => {
            let index: i64 = text.parse().ok()?;
            Step::Slice(index, index.checked_add(1).filter(|&end| end != 0))
        }
    })
}

/// The text holds no `)]`, so a filter cannot hold another.
fn parse_filter(text: &str) -> Option<Step> {
    let Some(at) = text.find(['=', '!', '<', '>']) else {
        return Some(Step::Filter(JsonPath::parse(text)?, None));
    };
    let (operator, orders) =
        OPERATORS.iter().find(|(operator, _)| text[at..].starts_with(operator))?;
    let constant = text[at + operator.len()..].trim();
    let constant = unquote(constant).map(Value::from).or_else(|| constant.parse().ok())?;
    Some(Step::Filter(JsonPath::parse(&text[..at])?, Some((orders, constant))))
}

fn unquote(text: &str) -> Option<&str> {
    ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

impl Step {
    fn follow<'a>(&self, value: &'a Value, found: &mut Vec<&'a Value>) {
        let list = items(value);
        let children = || list.iter().chain(entries(value).map(|(_, child)| child));
        match self {
            Self::Field(name) => found.extend(value.get(name)),
            Self::Children => found.extend(children()),
            Self::Descendants => {
                found.push(value);
                children().for_each(|child| self.follow(child, found));
            }
            Self::Slice(start, end) => {
                let length = list.len() as i64;
                let place = |at: i64| usize::try_from(if at < 0 { at + length } else { at }).ok();
                let range = place(*start).zip(place(end.unwrap_or(length)));
                found.extend(
                    range.and_then(|(start, end)| list.get(start..end)).unwrap_or_default(),
                );
            }
            Self::Filter(path, test) => found.extend(list.iter().filter(|item| {
                path.first(item).is_some_and(|value| match test {
                    Some((orders, constant)) => {
                        compare(value, constant).is_some_and(|order| orders.contains(&order))
                    }
                    None => true,
                })
            })),
        }
    }
}

fn compare(one: &Value, other: &Value) -> Option<Ordering> {
    match (one, other) {
        (Value::String(one), Value::String(other)) => Some(one.cmp(other)),
        (Value::Bool(one), Value::Bool(other)) => Some(one.cmp(other)),
        _ => one.as_f64()?.partial_cmp(&other.as_f64()?),
    }
}
