//! A server's refusals and warnings as diagnostics, each at its field.

use std::cell::LazyCell;

use serde_json::Value;
use typekube_api::Catalog;
use typekube_object::{Cause, Status, Strategy};
use typekube_syntax::Diagnostic;

use super::advice;
use crate::commands::manifest::Place;

/// How many of an object's faults are shown. Finding the line of each costs as much as its map is long.
const MOST_CAUSES: usize = 100;
/// The field of a cause that has none.
const NO_FIELD: &str = "<nil>";
const SERVER_WARNING: &str = "server-warning";

/// The object that they are about.
pub struct Subject<'a> {
    name: String,
    place: &'a Place,
    strategy: &'a Strategy,
    catalog: &'a Catalog,
}

impl<'a> Subject<'a> {
    pub fn new(
        object: &Value,
        place: &'a Place,
        strategy: &'a Strategy,
        catalog: &'a Catalog,
    ) -> Self {
        let name = object["metadata"]["name"].as_str().unwrap_or_default().to_owned();
        Self { name, place, strategy, catalog }
    }

    /// `object` gives it again, as it was written.
    pub fn refusal(
        &self,
        status: &Status,
        object: impl FnOnce() -> Option<Value>,
    ) -> Vec<Diagnostic> {
        let object = LazyCell::new(|| object().unwrap_or_default());
        let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
        if causes.is_empty() {
            let field = self.strategy.unreadable_field(object.clone());
            return vec![self.invalid(&status.message, &field.unwrap_or_default())];
        }
        let diagnostic = |cause @ Cause { field, message, .. }: &Cause| {
            if field == NO_FIELD {
                // A fault of several fields at once may quote a path.
                return self.invalid(
                    message,
                    message.strip_prefix(r#"Invalid value: "": "#).unwrap_or_default(),
                );
            }
            let is_of_labels =
                [".labels", ".matchLabels", ".annotations"].iter().any(|end| field.ends_with(end));
            let entry = is_of_labels.then(|| self.culprit(cause, &object)).flatten();
            self.invalid(&format!("{field}: {message}"), entry.as_ref().unwrap_or(field))
        };
        let (remarks, causes): (Vec<_>, Vec<_>) = causes.iter().partition(|cause| {
            cause.field == NO_FIELD && cause.message.contains("rules were not checked")
        });
        let mut diagnostics: Vec<_> =
            causes.into_iter().take(MOST_CAUSES).map(diagnostic).collect();
        if let Some(last) = diagnostics.last_mut().filter(|_| !remarks.is_empty()) {
            last.help
                .get_or_insert("the object's CEL rules are checked once this is mended".into());
        }
        diagnostics
    }

    pub fn deprecation(&self) -> Option<Diagnostic> {
        let text = self.strategy.resource().deprecation()?;
        Some(self.at(Diagnostic::warning(SERVER_WARNING, text), "apiVersion"))
    }

    /// kubectl asks for strict decoding, so an unknown field is an error.
    pub fn warning(&self, text: &str) -> Diagnostic {
        if !text.starts_with("unknown field ") {
            let field = text.split_once(": ").map_or("", |(field, _)| field);
            return self.at(Diagnostic::warning(SERVER_WARNING, text), field);
        }
        let error = self.at(Diagnostic::error("unknown-field", text), text);
        let advise = |steps: Vec<_>| {
            advice::for_unknown_field(self.catalog, self.strategy.resource(), &steps)
        };
        match self.place.steps(text).and_then(advise) {
            Some(help) => error.help(help),
            None => error,
        }
    }

    fn invalid(&self, message: &str, path: &str) -> Diagnostic {
        let error = self.at(Diagnostic::error("invalid", message), path);
        match advice::for_wrong_type(message) {
            Some(help) => error.help(help),
            None => error,
        }
    }

    fn at(&self, diagnostic: Diagnostic, path: &str) -> Diagnostic {
        let about = format!("in the {} {:?}", self.strategy.resource().kind.gvk.kind, self.name);
        self.place.point(diagnostic.note(about), path)
    }

    /// A fault of a label is given as one of all the labels, with the key or value in quotes.
    fn culprit(&self, cause: &Cause, object: &Value) -> Option<String> {
        let (quoted, _) = cause.message.strip_prefix("Invalid value: \"")?.split_once("\": ")?;
        let steps = self.place.steps(&cause.field)?;
        let labels = steps.into_iter().try_fold(object, |parent, step| parent.get(step?))?;
        let (key, _) =
            labels.as_object()?.iter().find(|(key, value)| *key == quoted || *value == quoted)?;
        Some(format!("{}[{key}]", cause.field))
    }
}
