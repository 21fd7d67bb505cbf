//! The last step of a write: all that is invalid in the object, in one refusal.

use serde_json::Value;

use super::{Form, Strategy, Write};
use crate::custom::{Case, Judge};
use crate::field::Path;
use crate::json::text;
use crate::{Status, crd, metadata, names};

impl Strategy {
    /// The field for which an object is a bad request, if it is one for a value's type.
    pub fn unreadable_field(&self, mut object: Value) -> Option<String> {
        match &self.form {
            Form::BuiltIn { catalog, ty } => self.compiled(catalog, ty).misfit(object, Path::Root),
            Form::Custom { metadata, .. } => {
                metadata.misfit(object.get_mut("metadata")?.take(), Path::new("metadata"))
            }
        }
    }

    pub(super) fn validate(
        &self,
        object: &Value,
        old: Option<&Value>,
        write: &mut Write,
    ) -> Result<(), Status> {
        let (metadata, gvk, mut errors) =
            (&object["metadata"], &self.resource.kind.gvk, Vec::new());
        // A name that exists is not judged again.
        let syntax = if old.is_some() { names::path_segment } else { self.rules.name };
        metadata::validate(metadata, syntax, Path::new("metadata"), &mut errors);
        if let Some(old) = old {
            metadata::validate_change(metadata, &old["metadata"], &mut errors);
        }
        match &self.form {
            Form::BuiltIn { .. } => {
                if !crd::is_definition(gvk) {
                    metadata::refuse_bare_finalizers(metadata, &mut errors);
                }
                // Another subresource, such as `resize`, is there to change what is otherwise fixed.
                if !write.is_to_status() {
                    let old = old.filter(|_| matches!(write.subresource, "" | "scale"));
                    (self.rules.validate)(object, old, &mut errors);
                }
                if crd::is_definition(gvk) && errors.is_empty() {
                    write.warnings.extend(crd::warnings(object, old));
                }
            }
            Form::Custom { root, judge, .. } => {
                let judge = judge.get_or_init(|| Judge::new(root));
                let case = Case { object, old, is_status: write.is_to_status() };
                judge.check_keywords(case, &mut errors);
                self.validate_replicas(object, &mut errors);
                judge.check_extensions(case, &mut errors);
                judge.check_rules(case, &mut errors, &mut write.warnings);
                if errors.is_empty() {
                    let old = old.map_or(&Value::Null, |old| &old["metadata"]);
                    metadata::warn_of_bare_finalizers(metadata, old, &mut write.warnings);
                }
            }
        }
        match errors.is_empty() {
            true => Ok(()),
            false => Err(Status::invalid(gvk, text(&metadata["name"]), &errors)),
        }
    }
}
