//! Strategic merge patch, as far as a webhook needs it. Its one list that merges by key,
//! `matchConditions`, is empty before the patch, so every list is replaced.

use serde_json::{Map, Value};

type Object = Map<String, Value>;

/// Applies `patch`. The error says what is wrong with a directive.
pub fn apply(target: &mut Object, mut patch: Object) -> Result<(), String> {
    if let Some(directive) = patch.remove("$patch") {
        *target = match directive.as_str() {
            Some("replace") => patch,
            Some("delete") => Object::new(),
            _ => return Err(format!("`$patch` is {directive}, not \"replace\" or \"delete\"")),
        };
        return Ok(());
    }
    let (directives, fields): (Object, Object) =
        patch.into_iter().partition(|(key, _)| key.starts_with('$'));
    for (key, value) in fields {
        match (target.get_mut(&key), value) {
            (Some(Value::Object(target)), Value::Object(patch)) => apply(target, patch)?,
            (_, value) => match without_directives(value) {
                Some(value) => drop(target.insert(key, value)),
                None => drop(target.remove(&key)),
            },
        }
    }
    directives.iter().try_for_each(|(name, argument)| follow(target, name, argument))
}

fn follow(target: &mut Object, directive: &str, argument: &Value) -> Result<(), String> {
    let listed = argument.as_array().ok_or_else(|| format!("`{directive}` takes a list"))?;
    let (name, field) = directive.split_once('/').unwrap_or((directive, ""));
    match (name, target.get_mut(field).and_then(Value::as_array_mut)) {
        ("$retainKeys", _) => target.retain(|key, _| listed.iter().any(|kept| kept == key)),
        ("$deleteFromPrimitiveList", Some(items)) => items.retain(|item| !listed.contains(item)),
        ("$setElementOrder", Some(items)) => {
            let identity = |item: &Value| item.get("name").unwrap_or(item).clone();
            items.sort_by_key(|item| listed.iter().position(|at| identity(at) == identity(item)));
        }
        ("$deleteFromPrimitiveList" | "$setElementOrder", None) => {}
        _ => return Err(format!("no directive is called `{directive}`")),
    }
    Ok(())
}

/// A new value has nothing to delete or replace, so what asks for that is left out.
fn without_directives(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Object(entries) if entries.contains_key("$patch") => None,
        Value::Object(entries) => {
            let entry = |(key, value)| Some((key, without_directives(value)?));
            Some(Value::Object(entries.into_iter().filter_map(entry).collect()))
        }
        Value::Array(items) => Some(items.into_iter().filter_map(without_directives).collect()),
        scalar => Some(scalar),
    }
}
