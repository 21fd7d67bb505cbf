//! Files of Kubernetes objects, read as `kubectl -f` reads them.

pub mod crds;
mod place;

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;
use typekube_object::decode::{self, MAX_DEPTH};
use typekube_syntax::{Diagnostic, MAX_FILE_SIZE, Source, Span};
use typekube_yaml::read;

pub use place::{Page, Place, Step};

/// A stream of YAML documents or of JSON values, split and not yet parsed.
pub struct Manifest {
    pub documents: Vec<Document>,
    pub is_json: bool,
}

/// The text of one of them.
pub struct Document {
    source: Arc<Source>,
    range: Range<usize>,
    is_json: bool,
}

/// A document, or an item of one that is a `List`.
pub struct Object {
    pub value: Value,
    pub place: Place,
}

impl Manifest {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let source =
            if path == Path::new("-") { standard_input()? } else { typekube_loader::read(path)? };
        let json = json_values(source.text());
        let is_json = json.is_some();
        let ranges = json.map_or_else(|| yaml_documents(&source), Ok)?;
        let document = |range| Document { source: Arc::clone(&source), range, is_json };
        Ok(Self { documents: ranges.into_iter().map(document).collect(), is_json })
    }

    /// Of repeated keys, the last counts.
    pub fn objects(&self) -> Result<Vec<Object>, Diagnostic> {
        let objects = self.documents.iter().map(|document| document.objects(&mut Vec::new()));
        Ok(objects.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

impl Document {
    pub fn text(&self) -> &str {
        &self.source.text()[self.range.clone()]
    }

    /// None if it is empty. Each repeated key is added to `repeats`.
    pub fn objects(&self, repeats: &mut Vec<Diagnostic>) -> Result<Vec<Object>, Diagnostic> {
        let page = Page::new(&self.source, self.range.clone());
        let repeated = |message: String| {
            Diagnostic::error("duplicate-key", message).help("remove one of the two")
        };
        let mut value = if self.is_json {
            let read = decode::json(self.text().as_bytes());
            let decode::Document { value, complaints } =
                read.map_err(|why| self.unreadable(why, 0))?;
            let root = page.root();
            repeats.extend(
                complaints.into_iter().map(|what| root.point(repeated(what.clone()), &what)),
            );
            value
        } else {
            let read::Document { value, repeats: keys } =
                read::first_document(self.text(), MAX_DEPTH)
                    .map_err(|error| self.unreadable(error.message, error.at))?;
            let located = |(key, span)| {
                repeated(format!("key {key:?} already set in map")).at(page.locate(span))
            };
            repeats.extend(keys.into_iter().map(located));
            value
        };
        // kubectl writes the object out again before it sends it.
        decode::settle_numbers(&mut value);
        let kind = value["kind"].as_str().unwrap_or_default().to_owned();
        let version = value["apiVersion"].clone();
        let (Some(item_kind), Some(Value::Array(items))) =
            (kind.strip_suffix("List"), value.get_mut("items"))
        else {
            return Ok(Vec::from_iter(
                (!value.is_null()).then(|| Object { value, place: page.root() }),
            ));
        };
        let object = |(index, mut value): (usize, Value)| {
            // A server's lists of built-in kinds name the kind once.
            if !item_kind.is_empty() && value.is_object() && value["kind"].is_null() {
                (value["kind"], value["apiVersion"]) = (item_kind.into(), version.clone());
            }
            Object { value, place: page.item(index) }
        };
        Ok(std::mem::take(items).into_iter().enumerate().map(object).collect())
    }

    fn unreadable(&self, message: String, at: usize) -> Diagnostic {
        let at = self.range.start + at;
        let error =
            Diagnostic::error("manifest", message).at(self.source.locate(Span::new(at, at)));
        let line = self.source.slice(self.source.line_at(at));
        match line[..line.len() - line.trim_start().len()].contains('\t') {
            true => error.help("YAML is indented with spaces, and this line has a tab"),
            false => error,
        }
    }
}

/// The files of a folder, or a path that is none. Hidden files and folders are passed over, and so
/// is kustomize's own file, which kubebuilder puts among the samples.
pub fn files(path: &Path, max_depth: usize) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let walk = walkdir::WalkDir::new(path).max_depth(max_depth).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    }) {
        let file = entry.map_err(|cause| Diagnostic::io("read", path, &cause.into()))?.into_path();
        let is_kustomization = file.file_stem().is_some_and(|stem| stem == "kustomization");
        files.extend((is_manifest(&file) && !is_kustomization && !file.is_dir()).then_some(file));
    }
    Ok(files)
}

/// By its name.
pub fn is_manifest(file: &Path) -> bool {
    file.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
}

fn standard_input() -> Result<Arc<Source>, Diagnostic> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        crate::progress::stop();
    }
    let (name, mut bytes) = (Path::new("<stdin>"), Vec::new());
    let read = std::io::stdin().take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Diagnostic::io("read", name, &cause))?;
    Source::new(name, bytes)
}

/// `None` unless it is all JSON, which YAML in flow style is not.
fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    text.trim_start().strip_prefix('{')?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut ranges: Vec<Range<usize>> = Vec::new();
    while let Some(value) = values.next() {
        value.ok()?;
        ranges.push(ranges.last().map_or(0, |last| last.end)..values.byte_offset());
    }
    Some(ranges)
}

/// kubectl cuts at each line that begins with `---`, before any parser sees the text.
fn yaml_documents(source: &Arc<Source>) -> Result<Vec<Range<usize>>, Diagnostic> {
    let (text, mut ranges, mut start) = (source.text(), Vec::new(), 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), "---") {
        if at > 0 && text.as_bytes()[at - 1] != b'\n' {
            continue;
        }
        let rest = text[at + 3..].split('\n').next().unwrap_or_default();
        if !rest.trim().is_empty() && !rest.trim().starts_with('#') {
            let error =
                Diagnostic::error("manifest", "only a comment may follow `---` on its line");
            return Err(error.at(source.locate(Span::new(at, at + 3))));
        }
        ranges.push(start..at);
        start = at + 3 + rest.len();
    }
    ranges.push(start..text.len());
    Ok(ranges)
}
