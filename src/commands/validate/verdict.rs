//! Each object through the server's own pipeline, as a create or as an update.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;
use typekube_api::crd::Scope;
use typekube_object::{Strategy, Write};
use typekube_syntax::{Diagnostic, Severity};

use super::kinds::{Kinds, UNKNOWN_KIND};
use super::wording::Subject;
use crate::commands::manifest::{self, Document, Manifest, Object};

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Created,
    Updated,
    Invalid,
    Ignored,
}

pub struct Judge<'a> {
    kinds: &'a Kinds,
    old: HashMap<Identity, Value>,
    ignores_unknown_kinds: bool,
}

/// The group, the plural, the namespace and the name.
type Identity = [String; 4];

impl<'a> Judge<'a> {
    pub fn new(
        kinds: &'a Kinds,
        old: Option<&Path>,
        ignores_unknown_kinds: bool,
    ) -> Result<Self, Diagnostic> {
        let mut judge = Self { kinds, old: HashMap::new(), ignores_unknown_kinds };
        for file in old.map_or(Ok(Vec::new()), |path| manifest::files(path, usize::MAX))? {
            for Object { value, place } in Manifest::read(&file)?.objects()? {
                // No new object of such a kind gets as far as to look for it.
                if let Ok(strategy) = kinds.of(&value, &place) {
                    judge.old.insert(identity(strategy, &value), value);
                }
            }
        }
        Ok(judge)
    }

    /// What became of each of its objects, and why.
    pub fn document(&self, document: &Document) -> (Vec<Outcome>, Vec<Diagnostic>) {
        let mut diagnostics = Vec::new();
        let objects = match document.objects(&mut diagnostics) {
            Ok(objects) => objects,
            Err(error) => return (vec![Outcome::Invalid], vec![error]),
        };
        let has_repeats = !diagnostics.is_empty();
        // The pipeline takes an object for good, and few are needed again.
        let copies = LazyCell::new(|| document.objects(&mut Vec::new()).unwrap_or_default());
        let mut judge = |(index, object)| {
            let again = || copies.get(index).map(|copy: &Object| copy.value.clone());
            let (outcome, mut faults) = self.object(object, again);
            let is_refused =
                has_repeats || faults.iter().any(|fault| fault.severity > Severity::Warning);
            diagnostics.append(&mut faults);
            if is_refused { Outcome::Invalid } else { outcome }
        };
        let outcomes = objects.into_iter().enumerate().map(&mut judge).collect();
        (outcomes, diagnostics)
    }

    fn object(
        &self,
        object: Object,
        again: impl FnOnce() -> Option<Value>,
    ) -> (Outcome, Vec<Diagnostic>) {
        let Object { mut value, place } = object;
        let strategy = match self.kinds.of(&value, &place) {
            Ok(strategy) => strategy,
            Err(error) if error.rule == UNKNOWN_KIND && self.ignores_unknown_kinds => {
                return (Outcome::Ignored, Vec::new());
            }
            Err(error) => return (Outcome::Invalid, vec![error]),
        };
        let subject = Subject::new(&value, &place, strategy, &self.kinds.catalog);
        let identity = identity(strategy, &value);
        let mut write = Write { namespace: &identity[2], ..Write::default() };
        forget_history(&mut value);
        let (outcome, written) = match self.old.get(&identity) {
            None => (Outcome::Created, strategy.create(value.into(), &mut write)),
            Some(old) => {
                let old = stored(strategy, old.clone(), &identity[2]);
                if let Some(metadata) = value["metadata"].as_object_mut() {
                    metadata.insert(
                        "resourceVersion".into(),
                        old["metadata"]["resourceVersion"].clone(),
                    );
                }
                write.name = &identity[3];
                (Outcome::Updated, strategy.update(value.into(), &old, &mut write))
            }
        };
        let mut faults: Vec<_> =
            write.warnings.iter().map(|warning| subject.warning(warning)).collect();
        faults.extend(subject.deprecation());
        if let Err(status) = written {
            faults.extend(subject.refusal(&status, again));
        }
        faults.sort_by_key(|fault| fault.location.as_ref().map(|location| location.span));
        (outcome, faults)
    }
}

/// An object that was saved from a cluster tells of its life there.
pub fn forget_history(object: &mut Value) {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        let history = ["resourceVersion", "uid", "deletionTimestamp", "deletionGracePeriodSeconds"];
        metadata.retain(|name, _| !history.contains(&name.as_str()));
    }
}

fn identity(strategy: &Strategy, object: &Value) -> Identity {
    let metadata = |name| object["metadata"][name].as_str().filter(|text| !text.is_empty());
    let namespace = match strategy.resource().scope {
        Scope::Namespaced => metadata("namespace").unwrap_or("default"),
        Scope::Cluster => "",
    };
    let (group, plural) = strategy.collection();
    [group, plural, namespace, metadata("name").unwrap_or_default()].map(str::to_owned)
}

/// An old object as a server would hold it: with its defaults, and valid or not.
fn stored(strategy: &Strategy, mut old: Value, namespace: &str) -> Value {
    forget_history(&mut old);
    let (mut old, mut write) = (strategy.read(old), Write { namespace, ..Write::default() });
    let status = old.get("status").cloned();
    match strategy.create(old.clone().into(), &mut write) {
        Ok(created) => old = created,
        Err(_) => (strategy.rules().default)(&mut old),
    }
    if let Some(status) = status {
        old["status"] = status;
    }
    if let Some(Value::Object(metadata)) = old.get_mut("metadata") {
        metadata.insert("resourceVersion".into(), "1".into());
    }
    old
}
