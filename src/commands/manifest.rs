//! Files of Kubernetes objects, read as `kubectl -f` reads them.

use std::io::Read;
use std::path::Path;

use serde_json::Value;
use typekube_object::decode;
use typekube_syntax::Diagnostic;

/// A stream of YAML documents or of JSON values.
pub struct Manifest {
    /// Without the empty ones, and with the items of each `List` in its place.
    pub documents: Vec<Value>,
    pub is_json: bool,
}

impl Manifest {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut text = String::new();
        let read = match path == Path::new("-") {
            true => std::io::stdin().read_to_string(&mut text),
            false => std::fs::File::open(path).and_then(|mut file| file.read_to_string(&mut text)),
        };
        read.map_err(|cause| Diagnostic::io("read", path, &cause))?;
        let text = text.trim_start_matches('\u{feff}');

        let json: Result<Vec<Value>, _> =
            serde_json::Deserializer::from_str(text).into_iter().collect();
        let is_json = json.is_ok();
        let documents =
            json.or_else(|_| decode::yaml_stream(text.as_bytes())).map_err(|cause| {
                Diagnostic::error("manifest", format!("{}: {cause}", path.display()))
            })?;
        Ok(Self { documents: documents.into_iter().flat_map(open).collect(), is_json })
    }
}

fn open(mut document: Value) -> Vec<Value> {
    let is_list = document["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
    match document.get_mut("items") {
        Some(Value::Array(items)) if is_list => std::mem::take(items),
        _ => Vec::from_iter((!document.is_null()).then_some(document)),
    }
}
