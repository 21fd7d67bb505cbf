//! The CEL rules that markers stand for.

use typekube_api::{Origin, Rule};

use crate::markers::MarkerId;

pub fn immutable(origin: Origin) -> Rule {
    rule("self == oldSelf".into(), "field is immutable".into(), origin)
}

/// The rule, for the parent, that an immutable field is not removed.
pub fn stays_set(field: &str, origin: Origin) -> Rule {
    let escaped = escape(field);
    rule(
        format!("!has(oldSelf.{escaped}) || has(self.{escaped})"),
        format!("field {field} is immutable once set"),
        origin,
    )
}

/// The rule of `AtMostOneOf`, `ExactlyOneOf` or `AtLeastOneOf`.
pub fn one_of(id: MarkerId, fields: &[&str], origin: Origin) -> Rule {
    // A name with `__` may have been escaped by hand already.
    let has = fields.iter().map(|&field| {
        format!("has(self.{})", if field.contains("__") { field.into() } else { escape(field) })
    });
    let count = has.clone().map(|has| format!("({has}?1:0)")).collect::<Vec<_>>().join("+");
    let (expression, amount, verb) = match id {
        MarkerId::AtMostOneOf => (format!("{count} <= 1"), "at most", "may"),
        MarkerId::ExactlyOneOf => (format!("{count} == 1"), "exactly", "must"),
        _ => (has.collect::<Vec<_>>().join("||"), "at least", "must"),
    };
    rule(
        expression,
        format!("{amount} one of the fields in [{}] {verb} be set", fields.join(" ")),
        origin,
    )
}

fn rule(rule: String, message: String, origin: Origin) -> Rule {
    Rule { rule, message, origin, ..Rule::default() }
}

/// A JSON name as CEL must spell it. The server takes CEL's other reserved words as they are.
fn escape(field: &str) -> String {
    if matches!(field, "true" | "false" | "null" | "in") {
        return format!("__{field}__");
    }
    field
        .replace("__", "__underscores__")
        .replace('.', "__dot__")
        .replace('-', "__dash__")
        .replace('/', "__slash__")
}
