//! What the commonest shapes of CEL rule ask of a sample.

use serde_json::{Map, Value};
use typekube_api::Schema;

/// The name that a singleton's rule insists on.
pub fn fixed_name(root: &Schema) -> Option<&str> {
    root.rules.iter().find_map(|rule| {
        let rest = rule.rule.trim().strip_prefix("self.metadata.name")?;
        rest.trim().strip_prefix("==")?.split(['\'', '"']).nth(1)
    })
}

/// The field that a rule wants an object to have and that it lacks.
pub fn demanded_field(rule: &str, schema: &Schema, object: &Map<String, Value>) -> Option<String> {
    let rule = rule.split_whitespace().collect::<String>().replace('"', "'");
    let tested = rule.split("has(self.").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let tested: Vec<&str> = tested.collect();
    let settings = schema.properties.iter().filter_map(|(name, field)| {
        Some((name.as_str(), object.get(name).or(field.default.as_ref())?.as_str()?))
    });
    let mut absent = tested.iter().filter(|&&name| !object.contains_key(name));
    let is_unmet = absent.clone().count() == tested.len() && is_choice(&rule, &tested);
    absent
        .find(|name| is_unmet || is_selected(&rule, name, settings.clone()))
        .map(|&name| name.to_owned())
}

/// Whether it wants one of the fields, as `has(self.a) || has(self.b)` and a count of 1 do.
fn is_choice(rule: &str, tested: &[&str]) -> bool {
    let rest = tested
        .iter()
        .fold(rule.to_owned(), |rest, name| rest.replace(&format!("has(self.{name})"), "@"));
    let rest = rest.replace(['(', ')'], "");
    let counts = rest.starts_with("@?1:0") || rest.starts_with("[@,");
    rest.starts_with("@||@")
        || rest.starts_with("@&&") && (rest.contains("||@&&") || rest.ends_with("||!@&&@"))
        || rest == "@!=@"
        || counts && ["==1", ">=1", ">0", "exists_onex,x"].iter().any(|end| rest.ends_with(end))
}

/// Whether it is a union's rule, and the discriminator's value selects this member.
fn is_selected<'a>(
    rule: &str,
    member: &str,
    mut settings: impl Iterator<Item = (&'a str, &'a str)>,
) -> bool {
    let has = format!("has(self.{member})");
    let rule = rule.replace(&format!("({has}"), &has).replace("')", "'");
    settings.any(|(key, value)| {
        let [is, is_not] = ["==", "!="].map(|operator| format!("self.{key}{operator}'{value}'"));
        let shapes = [
            format!("{is}?{has}"),
            format!("{is_not}||{has}"),
            format!("!(!{has}&&{is}"),
            format!("!({is}&&!{has}"),
        ];
        shapes.iter().any(|shape| rule.contains(shape))
    })
}
