//! A write through one version keeps what only other versions can see.

use std::collections::HashMap;

use serde_json::Value;

use crate::json::{entries, text};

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
            let named: HashMap<_, _> =
                old.iter().filter_map(|item| Some((item["name"].as_str()?, item))).collect();
            let (is_named, is_as_long) = (named.len() == old.len(), new.len() == old.len());
            for (index, new) in new.iter_mut().enumerate() {
                // An item continues the one of its name, if names tell them apart. Else it continues
                // the one in its place, unless items came or went and it differs.
                let is_alike = |old: &&Value| entries(new).all(|(name, value)| old[name] == *value);
                let earlier = match is_named {
                    true => named.get(text(&new["name"])).copied(),
                    false => old.get(index).filter(|old| is_as_long || is_alike(old)),
                };
                if let Some(earlier) = earlier {
                    keep_unknown(new, earlier, view.item());
                }
            }
        }
        _ => {}
    }
}
