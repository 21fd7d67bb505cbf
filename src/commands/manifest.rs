//! Files of Kubernetes objects, read as `kubectl -f` reads them.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;
use typekube_object::decode;
use typekube_syntax::Diagnostic;

pub const CRD: &str = "CustomResourceDefinition";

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
            false => fs::File::open(path).and_then(|mut file| file.read_to_string(&mut text)),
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

/// The CRDs of a file or a folder, each with its file. There must be one.
pub fn crds(path: &Path) -> Result<Vec<(PathBuf, Value)>, Diagnostic> {
    let mut found = Vec::new();
    for file in files(path)? {
        let objects = Manifest::read(&file)?.documents.into_iter();
        found.extend(objects.filter(|object| object["kind"] == CRD).map(|crd| (file.clone(), crd)));
    }
    if found.is_empty() {
        return Err(Diagnostic::error("no-crds", format!("{} holds no {CRD}", path.display())));
    }
    Ok(found)
}

/// A file, or the manifests directly in a folder.
fn files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| Diagnostic::io("read", path, &cause))?;
    files.retain(|file| {
        file.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
    });
    files.sort();
    Ok(files)
}

fn open(mut document: Value) -> Vec<Value> {
    let is_list = document["kind"].as_str().is_some_and(|kind| kind.ends_with("List"));
    match document.get_mut("items") {
        Some(Value::Array(items)) if is_list => std::mem::take(items),
        _ => Vec::from_iter((!document.is_null()).then_some(document)),
    }
}
