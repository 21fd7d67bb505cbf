//! JSON patch as Kubernetes has it, which is laxer than RFC 6902: an index may count from the end,
//! and a missing field is null to `test` and `copy`, and no obstacle to `replace`.

use serde_json::Value;

use super::error::cannot_unmarshal;
use super::{Error, Type};

const MAX_OPERATIONS: usize = 10_000;
/// In bytes. Each `copy` can double an object.
const MAX_COPIED: usize = 3 << 20;
/// In items shifted and bytes measured. A short operation can move much.
const MAX_EFFORT: usize = 64 << 20;
/// As deep as serde_json reads. Each operation can hang one deep value below another.
const MAX_DEPTH: usize = 127;

/// What is missing or unknown in one is found only when its turn comes.
#[derive(Clone, Debug, Default)]
pub struct Operation {
    op: Option<String>,
    path: Option<String>,
    from: Option<String>,
    value: Value,
}

pub fn parse(patch: Value, complaints: &mut Vec<String>) -> Result<Vec<Operation>, Error> {
    let wrong =
        |value, target: &str| Error::undecodable(Type::Json, cannot_unmarshal(&value, target));
    let items = match patch {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        other => return Err(wrong(other, "value of type []handlers.jsonPatchOp")),
    };
    if items.len() > MAX_OPERATIONS {
        return Err(Error::TooLarge(format!(
            "The allowed maximum operations in a JSON patch is {MAX_OPERATIONS}, got {}",
            items.len()
        )));
    }
    let mut operations = vec![Operation::default(); items.len()];
    for (index, (item, operation)) in items.into_iter().zip(&mut operations).enumerate() {
        let fields = match item {
            Value::Object(fields) => fields,
            Value::Null => continue,
            other => return Err(wrong(other, "value of type handlers.jsonPatchOp")),
        };
        for (name, value) in fields {
            let text = |value| match value {
                Value::String(text) => Ok(Some(text)),
                Value::Null => Ok(None),
                other => {
                    Err(wrong(other, &format!("struct field jsonPatchOp.{name} of type string")))
                }
            };
            match name.as_str() {
                "op" => operation.op = text(value)?,
                "path" => operation.path = text(value)?,
                "from" => operation.from = text(value)?,
                "value" => operation.value = value,
                _ => complaints.push(format!("unknown field \"[{index}].{name}\"")),
            }
        }
    }
    complaints.iter_mut().for_each(|complaint| complaint.insert_str(0, "json patch "));
    Ok(operations)
}

pub fn apply(root: &mut Value, operations: &[Operation]) -> Result<(), Error> {
    let mut editor = Editor { root, copied: 0, effort: 0 };
    for (operation, number) in operations.iter().zip(1..) {
        let failed = |why| Error::Inapplicable(format!("operation {number}: {why}"));
        editor.perform(operation).map_err(failed)?;
        if editor.effort > MAX_EFFORT {
            return Err(Error::TooLarge("the JSON patch moves too much data".to_owned()));
        }
    }
    Ok(())
}

struct Editor<'a> {
    root: &'a mut Value,
    copied: usize,
    effort: usize,
}

impl Editor<'_> {
    fn perform(&mut self, operation: &Operation) -> Result<(), String> {
        let Operation { op, path, from, value } = operation;
        let op = op.as_deref().ok_or("it has no `op`")?;
        let path = path.as_deref().ok_or("it has no `path`")?;
        let from = from.as_deref().ok_or("it has no `from`");
        match op {
            "add" => self.measure(path, value).and_then(|_| self.add(path, value.clone())),
            "remove" => self.remove(path).map(drop),
            "replace" => self.measure(path, value).and_then(|_| self.replace(path, value.clone())),
            "move" => {
                let moved = self.remove(from?)?;
                if steps(path) > steps(from?) {
                    self.measure(path, &moved)?;
                }
                self.add(path, moved)
            }
            "copy" => {
                let copy = get(self.root, from?)?.clone();
                self.copied += self.measure(path, &copy)?;
                if self.copied > MAX_COPIED {
                    return Err(format!("the copies add up to over {MAX_COPIED} bytes"));
                }
                self.add(path, copy)
            }
            "test" => match if path.is_empty() { &*self.root } else { get(self.root, path)? } {
                found if found == value => Ok(()),
                _ => Err(format!("`{path}` is not {value}")),
            },
            _ => Err(format!("there is no operation `{op}`")),
        }
    }

    fn add(&mut self, path: &str, value: Value) -> Result<(), String> {
        match parent(self.root, path)? {
            (Value::Array(items), key) if key == "-" => items.push(value),
            (Value::Array(items), key) => {
                let index = index(&key, items.len() + 1).ok_or_else(|| missing(path))?;
                self.effort += items.len() - index;
                items.insert(index, value);
            }
            (fields, key) => fields[key] = value,
        }
        Ok(())
    }

    fn remove(&mut self, path: &str) -> Result<Value, String> {
        let removed = match parent(self.root, path)? {
            (Value::Array(items), key) => index(&key, items.len()).map(|index| {
                self.effort += items.len() - index;
                items.remove(index)
            }),
            (fields, key) => fields.as_object_mut().and_then(|fields| fields.remove(&key)),
        };
        removed.ok_or_else(|| missing(path))
    }

    fn replace(&mut self, path: &str, value: Value) -> Result<(), String> {
        if path.is_empty() && is_container(&value) {
            *self.root = value;
            return Ok(());
        }
        match parent(self.root, path)? {
            (fields @ Value::Object(_), key) => fields[key] = value,
            (items, key) => *child(items, &key).ok_or_else(|| missing(path))? = value,
        }
        Ok(())
    }

    /// About how long a value is as JSON, unless it would lie too deep at `path`.
    fn measure(&mut self, path: &str, value: &Value) -> Result<usize, String> {
        let size = MAX_DEPTH.checked_sub(steps(path)).and_then(|room| size(value, room));
        let size = size.ok_or_else(|| format!("the result is over {MAX_DEPTH} levels deep"))?;
        self.effort += size;
        Ok(size)
    }
}

fn get<'a>(root: &'a mut Value, path: &str) -> Result<&'a Value, String> {
    match parent(root, path)? {
        (Value::Object(fields), key) => Ok(fields.get(&key).unwrap_or(&Value::Null)),
        (items, key) => Ok(child(items, &key).ok_or_else(|| missing(path))?),
    }
}

/// The object or list that a pointer ends in, and its last step.
fn parent<'a>(root: &'a mut Value, path: &str) -> Result<(&'a mut Value, String), String> {
    let mut steps = path.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
    let mut last = steps.next().ok_or_else(|| format!("`{path}` does not begin with a slash"))?;
    let mut current = root;
    for step in steps {
        current = child(current, &last).ok_or_else(|| missing(path))?;
        last = step;
    }
    if is_container(current) { Ok((current, last)) } else { Err(missing(path)) }
}

fn child<'a>(container: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    match container {
        Value::Array(items) => index(key, items.len()).and_then(|index| items.get_mut(index)),
        other => other.get_mut(key),
    }
}

fn index(key: &str, length: usize) -> Option<usize> {
    let index: isize = key.parse().ok()?;
    usize::try_from(index).ok().or(length.checked_add_signed(index)).filter(|&index| index < length)
}

fn size(value: &Value, room: usize) -> Option<usize> {
    let below = |inner| Some(size(inner, room.checked_sub(1)?)? + 1);
    match value {
        _ if room == 0 && is_container(value) => None,
        Value::Array(items) => items.iter().try_fold(2, |sum, item| Some(sum + below(item)?)),
        Value::Object(fields) => fields
            .iter()
            .try_fold(2, |sum, (name, field)| Some(sum + name.len() + 3 + below(field)?)),
        Value::String(text) => Some(text.len() + 2),
        _ => Some(4),
    }
}

fn is_container(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn steps(path: &str) -> usize {
    path.matches('/').count()
}

fn missing(path: &str) -> String {
    format!("there is nothing at `{path}`")
}
