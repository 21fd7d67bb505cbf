//! A write through one version keeps what only other versions can see.

use serde_json::Value;

/// What one version knows of a value.
pub trait View: Copy {
    /// Its view of a field, unless it would drop the field.
    fn field(self, name: &str) -> Option<Self>;
    /// Its view of a list's items.
    fn item(self) -> Self;
}

/// Copies from `old` each field that the view hides, as long as its parent is still there.
pub fn keep_unknown(new: &mut Value, old: &Value, view: impl View) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (name, old) in old {
                match (view.field(name), new.get_mut(name)) {
                    (Some(view), Some(new)) => keep_unknown(new, old, view),
                    (Some(_), None) => {}
                    (None, _) => drop(new.insert(name.clone(), old.clone())),
                }
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            let is_as_long = new.len() == old.len();
            for (index, new) in new.iter_mut().enumerate() {
                if let Some(old) = counterpart(new, index, old, is_as_long) {
                    keep_unknown(new, old, view.item());
                }
            }
        }
        _ => {}
    }
}

/// The old item that a new one continues: that of its name, or else that in its place, unless items
/// came or went and it differs.
fn counterpart<'a>(
    new: &Value,
    index: usize,
    old: &'a [Value],
    is_as_long: bool,
) -> Option<&'a Value> {
    let (fields, in_place) = (new.as_object()?, old.get(index));
    match fields.get("name") {
        Some(name) => in_place.into_iter().chain(old).find(|old| old["name"] == *name),
        None => in_place
            .filter(|old| is_as_long || fields.iter().all(|(name, value)| old[name] == *value)),
    }
}
