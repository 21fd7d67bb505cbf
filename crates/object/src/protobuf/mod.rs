//! Protobuf bodies, which kubectl and controller-runtime send for built-in kinds.

mod special;
mod wire;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use typekube_api::Catalog;
use typekube_api::protobuf::{Field, Special, Type};

use crate::decode::{Document, settle_numbers};
use wire::{Fields, Raw};

const MAGIC: &[u8] = b"k8s\0";

/// In messages. Each makes at most two levels of JSON, which may have 127.
const MAX_DEPTH: usize = 63;

/// The JSON that the client would have sent instead. `definition` names the type that is expected.
/// [`crate::Strategy::undecodable`] makes a status of the error.
pub fn decode(body: &[u8], catalog: &Catalog, definition: &str) -> Result<Document, String> {
    let envelope = match body.strip_prefix(MAGIC) {
        None if body.is_empty() => return Err("empty data".to_owned()),
        None => {
            let expected = "expected prefix [107 56 115 0]";
            return Err(format!(
                "provided data does not appear to be a protobuf message, {expected}"
            ));
        }
        Some([]) => return Err("empty body".to_owned()),
        Some(envelope) => Fields::read(&[Raw::Bytes(envelope)])?,
    };
    let type_meta = Fields::read(&envelope.all(1))?;
    let (api_version, kind) = (type_meta.text(1)?, type_meta.text(2)?);
    if !kind.is_empty() && definition.rsplit('.').next() != Some(&kind) {
        return Err(format!("the body is a {kind}"));
    }
    let mut object =
        Decoder { catalog }.message(definition, &[Raw::Bytes(envelope.bytes(2)?)], 0)?;
    let given = [("apiVersion", api_version), ("kind", kind)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty());
    object.extend(given.map(|(name, text)| (name.to_owned(), text.into())));
    Ok(Value::from(object).into())
}

struct Decoder<'a> {
    catalog: &'a Catalog,
}

impl Decoder<'_> {
    fn message(
        &self,
        name: &str,
        parts: &[Raw],
        depth: usize,
    ) -> Result<Map<String, Value>, String> {
        let mut object = Map::new();
        for (field, value) in self.fields(name, parts, depth)? {
            match (&field.name, value) {
                (None, Value::Object(inlined)) => object.extend(inlined),
                (Some(name), value) if !is_omitted(field, &value) => {
                    drop(object.insert(name.clone(), value))
                }
                _ => {}
            }
        }
        Ok(object)
    }

    /// Those that were sent. Unknown ones are passed over, as in any protobuf.
    fn fields(
        &self,
        name: &str,
        parts: &[Raw],
        depth: usize,
    ) -> Result<Vec<(&Field, Value)>, String> {
        if depth == MAX_DEPTH {
            return Err(format!("proto: messages are nested over {MAX_DEPTH} deep"));
        }
        let message =
            self.catalog.message(name).ok_or_else(|| format!("{name} has no protobuf form"))?;
        let sent = Fields::read(parts)?;
        let present = message.iter().map(|field| (field, sent.all(field.number)));
        (present.filter(|(_, parts)| !parts.is_empty()))
            .map(|(field, parts)| Ok((field, self.value(&field.ty, &parts, depth + 1)?)))
            .collect()
    }

    /// The value of all the occurrences of one field.
    fn value(&self, ty: &Type, parts: &[Raw], depth: usize) -> Result<Value, String> {
        let last = parts.last().copied();
        let varint = || last.map_or(Ok(0), Raw::varint);
        let bytes = || last.map_or(Ok(&[][..]), Raw::bytes);
        Ok(match ty {
            Type::Bool => (varint()? != 0).into(),
            Type::Int32 => (varint()? as i32).into(),
            Type::Int64 => varint()?.cast_signed().into(),
            Type::Unsigned => varint()?.into(),
            Type::Float | Type::Double => float(last)?,
            Type::String => String::from_utf8_lossy(bytes()?).into(),
            Type::Bytes => BASE64_STANDARD.encode(bytes()?).into(),
            Type::List(item) => {
                let items = unpacked(item, parts)?.into_iter();
                items.map(|part| self.element(item, &[part], depth)).collect::<Result<_, _>>()?
            }
            Type::Map(value) => {
                let entry = |part: &Raw| {
                    let entry = Fields::read(&[*part])?;
                    Ok((entry.text(1)?, self.element(value, &entry.all(2), depth)?))
                };
                parts.iter().map(entry).collect::<Result<Map<_, _>, String>>()?.into()
            }
            Type::Message(name) => self.message(name, parts, depth)?.into(),
            Type::Special(special) => special::decode(*special, parts)?,
            Type::Choice(name) => {
                self.fields(name, parts, depth)?.pop().map(|(_, value)| value).unwrap_or_default()
            }
        })
    }

    /// Protobuf has no list or map in a list or map, so Kubernetes wraps the inner one in a message.
    fn element(&self, ty: &Type, parts: &[Raw], depth: usize) -> Result<Value, String> {
        match ty {
            Type::List(_) | Type::Map(_) => self.value(ty, &Fields::read(parts)?.all(1), depth),
            _ => self.value(ty, parts, depth),
        }
    }
}

/// A list's items, of which numbers may come packed together.
fn unpacked<'a>(item: &Type, parts: &[Raw<'a>]) -> Result<Vec<Raw<'a>>, String> {
    let read: fn(&mut &[u8]) -> Result<Raw<'a>, String> = match item {
        Type::Bool | Type::Int32 | Type::Int64 | Type::Unsigned => {
            |rest| wire::varint(rest).map(Raw::Varint)
        }
        Type::Float => |rest| wire::fixed(rest).map(Raw::Fixed32),
        Type::Double => |rest| wire::fixed(rest).map(Raw::Fixed64),
        _ => return Ok(parts.to_vec()),
    };
    let mut items = Vec::new();
    for &part in parts {
        let Raw::Bytes(mut rest) = part else {
            items.push(part);
            continue;
        };
        while !rest.is_empty() {
            items.push(read(&mut rest)?);
        }
    }
    Ok(items)
}

/// Go writes a whole number without a point.
fn float(raw: Option<Raw>) -> Result<Value, String> {
    let number: f64 = match raw {
        None => 0.0,
        Some(Raw::Fixed32(bytes)) => f32::from_le_bytes(bytes).into(),
        Some(Raw::Fixed64(bytes)) => f64::from_le_bytes(bytes),
        Some(other) => return Err(other.misplaced()),
    };
    let mut value = Value::from(number);
    settle_numbers(&mut value);
    Ok(value)
}

fn is_omitted(field: &Field, value: &Value) -> bool {
    let Field { ty, encoding, .. } = field;
    let is_zero = value == "" || value == false || value == 0;
    match ty {
        _ if encoding.is_pointer => false,
        Type::Special(Special::Time | Special::MicroTime | Special::Json) => {
            encoding.omits_zero && value.is_null()
        }
        Type::Message(_) => encoding.omits_zero && value.as_object().is_some_and(Map::is_empty),
        Type::Special(_) | Type::Choice(_) => false,
        _ => (encoding.omits_empty || encoding.omits_zero) && is_zero,
    }
}

#[cfg(test)]
mod tests;
