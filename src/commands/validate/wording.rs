//! A server's refusals and warnings as diagnostics, each at its field.

use serde_json::Value;
use typekube_api::{Catalog, Meta, Schema};
use typekube_model::suggest;
use typekube_object::{Cause, Status, Strategy};
use typekube_syntax::Diagnostic;

use crate::commands::manifest::{Place, Step};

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
        let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
        if causes.is_empty() {
            let field = object().and_then(|object| self.strategy.unreadable_field(object));
            return vec![
                self.at(Diagnostic::error("invalid", &status.message), &field.unwrap_or_default()),
            ];
        }
        let diagnostic = |Cause { field, message, .. }: &Cause| match field.as_str() {
            // A fault of several fields at once may quote a path.
            "<nil>" => {
                let path = message.strip_prefix(r#"Invalid value: "": "#).unwrap_or_default();
                self.at(Diagnostic::error("invalid", message), path)
            }
            _ => self.at(Diagnostic::error("invalid", format!("{field}: {message}")), field),
        };
        let is_remark = |cause: &&Cause| {
            cause.field == "<nil>" && cause.message.contains("rules were not checked")
        };
        let mut diagnostics: Vec<_> =
            causes.iter().filter(|cause| !is_remark(cause)).map(diagnostic).collect();
        if let Some(last) =
            diagnostics.last_mut().filter(|_| causes.iter().any(|cause| is_remark(&cause)))
        {
            last.help = Some("the object's CEL rules are checked once this is mended".into());
        }
        diagnostics
    }

    /// kubectl asks for strict decoding, so an unknown field is an error.
    pub fn warning(&self, text: &str) -> Diagnostic {
        if !text.starts_with("unknown field ") {
            let field = text.split_once(": ").map_or("", |(field, _)| field);
            return self.at(Diagnostic::warning("server-warning", text), field);
        }
        let error = self.at(Diagnostic::error("unknown-field", text), text);
        match self.place.steps(text).and_then(|steps| self.intended(&steps)) {
            Some(close) => error.help(format!("did you mean `{close}`?")),
            None => error,
        }
    }

    fn at(&self, diagnostic: Diagnostic, path: &str) -> Diagnostic {
        let about = format!("in the {} {:?}", self.strategy.resource().kind.gvk.kind, self.name);
        self.place.point(diagnostic.note(about), path)
    }

    /// The field that the last step is a misspelling of.
    fn intended(&self, steps: &[Step]) -> Option<&'a str> {
        let (resource, (written, way)) = (self.strategy.resource(), steps.split_last()?);
        let root = resource.crd_version().map(|version| &version.schema.root);
        let mut schema = &**root.or_else(|| self.catalog.definition(&resource.kind.definition))?;
        for (depth, step) in way.iter().enumerate() {
            let child = match step {
                Some("metadata") if depth == 0 || schema.embedded_resource => {
                    self.catalog.definition(&Meta::ObjectMeta.definition())
                }
                Some(name) => schema.properties.get(*name).or(schema.values()),
                None => schema.items.as_ref(),
            };
            schema = self.resolved(child?)?;
        }
        suggest((*written)?, schema.properties.keys().map(String::as_str))
    }

    fn resolved(&self, schema: &'a Schema) -> Option<&'a Schema> {
        schema
            .reference
            .as_ref()
            .map_or(Some(schema), |name| self.catalog.definition(name).map(|found| &**found))
    }
}
