//! An object as it is stored: JSON laid out so that a reply can be made by copying it.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde_json::{Value, json};
use typekube_object::Status;

use crate::store::Revision;

const METADATA: &[u8] = br#""metadata":{"#;

/// JSON that opens with `kind`, `apiVersion` and `metadata`. It has no resourceVersion, which is not
/// known until the write is ordered.
#[derive(Debug)]
pub struct Encoded {
    bytes: Box<[u8]>,
    /// The last [`Reader`] that was found to show it just as it is stored.
    verbatim_for: AtomicU64,
}

/// Stands for one way of reading objects: one version of one schema.
#[derive(Clone, Copy)]
pub struct Reader(u64);

impl Reader {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Encoded {
    pub fn new(object: &Value) -> Arc<Self> {
        let members = |value| Value::as_object(value).into_iter().flatten();
        let mut out = Vec::with_capacity(2048);
        out.push(b'{');
        for key in ["kind", "apiVersion"] {
            write_member(&mut out, key, &object[key]);
        }
        out.push(b',');
        out.extend(METADATA);
        for (key, value) in
            members(&object["metadata"]).filter(|(key, _)| *key != "resourceVersion")
        {
            write_member(&mut out, key, value);
        }
        out.push(b'}');
        for (key, value) in members(object) {
            if !matches!(key.as_str(), "kind" | "apiVersion" | "metadata") {
                write_member(&mut out, key, value);
            }
        }
        out.push(b'}');
        Self::from_bytes(&out)
    }

    /// What [`Self::bytes`] once gave.
    pub fn from_bytes(bytes: &[u8]) -> Arc<Self> {
        Arc::new(Self { bytes: bytes.into(), verbatim_for: AtomicU64::new(0) })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it has this `apiVersion`, which needs no escapes.
    pub fn is_in(&self, api_version: &str) -> bool {
        self.bytes[..self.metadata_at()].ends_with(format!(r#""{api_version}","#).as_bytes())
    }

    pub fn is_verbatim_for(&self, reader: Reader) -> bool {
        self.verbatim_for.load(Ordering::Relaxed) == reader.0
    }

    pub fn mark_verbatim_for(&self, reader: Reader) {
        self.verbatim_for.store(reader.0, Ordering::Relaxed);
    }

    /// The object, with a resourceVersion.
    pub fn decode(&self, revision: Revision) -> Result<Value, Status> {
        Ok(with_revision(parse(&self.bytes)?, revision))
    }

    /// The same with nothing but its metadata. The rest is not read.
    pub fn decode_metadata(&self, revision: Revision) -> Result<Value, Status> {
        let start = self.metadata_at() + METADATA.len() - 1;
        let mut object = json!({});
        object["metadata"] = parse(self.bytes.get(start..).unwrap_or_default())?;
        Ok(with_revision(object, revision))
    }

    /// Appends the object with a resourceVersion, and with or without its kind and version.
    pub fn copy(&self, revision: Revision, with_kind: bool, out: &mut Vec<u8>) {
        let (kind, rest) = self.bytes.split_at(self.metadata_at());
        let rest = rest.get(METADATA.len()..).unwrap_or_default();
        out.extend(if with_kind { kind } else { b"{" });
        out.extend(METADATA);
        let _ = write!(out, r#""resourceVersion":"{revision}""#);
        if !rest.starts_with(b"}") {
            out.push(b',');
        }
        out.extend(rest);
    }

    /// A string before it cannot hold the same bytes, as its quotes would be escaped.
    fn metadata_at(&self) -> usize {
        self.bytes.windows(METADATA.len()).position(|window| window == METADATA).unwrap_or(0)
    }
}

/// Appends JSON. Neither a vector nor a value can fail.
pub fn write_json(out: &mut Vec<u8>, value: &Value) {
    let _ = serde_json::to_writer(out, value);
}

fn write_member(out: &mut Vec<u8>, key: &str, value: &Value) {
    if !out.ends_with(b"{") {
        out.push(b',');
    }
    let _ = serde_json::to_writer(&mut *out, key);
    out.push(b':');
    write_json(out, value);
}

/// Reads one value and ignores what follows. Its depth was bounded when it was accepted.
pub fn parse(bytes: &[u8]) -> Result<Value, Status> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    reader.disable_recursion_limit();
    Value::deserialize(&mut reader).map_err(Status::internal)
}

fn with_revision(mut object: Value, revision: Revision) -> Value {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.insert("resourceVersion".to_owned(), revision.to_string().into());
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_the_object_at_another_revision() {
        let object = |revision: &str| {
            let metadata = json!({ "name": "a", "resourceVersion": revision });
            json!({ "apiVersion": "v1", "data": { "metadata": {} }, "kind": "Bed", "metadata": metadata })
        };
        let (encoded, mut copy) = (Encoded::new(&object("3")), Vec::new());
        encoded.copy(7, true, &mut copy);
        assert_eq!(parse(&copy), Ok(object("7")));
        assert_eq!(encoded.decode(7), Ok(object("7")));
        assert_eq!(encoded.decode_metadata(7), Ok(json!({ "metadata": object("7")["metadata"] })));
    }
}
