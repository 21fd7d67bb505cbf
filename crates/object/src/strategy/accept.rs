//! The first step of a write: from a document to an object of the right kind, name and shape. What
//! fails here is a bad request; what fails later is invalid.

use serde_json::{Value, json};

use super::{FieldValidation, Strategy, Write};
use crate::decode::{self, MAX_DEPTH};
use crate::field::{FieldError, Quoted};
use crate::json::{self, text};
use crate::managed::entries::{self, Entry};
use crate::{Document, Manager, Operation, Status, metadata};

impl Strategy {
    /// The refusal of a body that a decoder could not read.
    pub fn undecodable(&self, error: &str) -> Status {
        let kind = &self.resource.kind.gvk.kind;
        Status::bad_request(format_args!(
            "the object provided is unrecognized (must be of type {kind}): {error}"
        ))
    }

    /// The first half of a write: the object that it asks for, with its defaults and its
    /// `managedFields`. For `scale` it is a Scale. This is what mutating admission sees.
    pub fn accept(
        &self,
        document: Document,
        old: Option<&Value>,
        write: &mut Write,
    ) -> Result<Value, Status> {
        let scale = old.filter(|_| write.subresource == "scale").map(|old| self.owned_scale(old));
        let old = scale.as_ref().or(old);
        let manager = match write.manager {
            Some(Manager { name, operation: Operation::Apply { force } }) => {
                return self.merge(document, old, (name, force), write);
            }
            manager => manager.map(|manager| manager.name),
        };
        let former = old.and_then(|old| old["metadata"].get(entries::KEY));
        let (mut object, entries) = match &scale {
            Some(scale) => (self.read_scale(document, scale, write)?, None),
            None => self.read_object(document, former, write)?,
        };
        match manager {
            Some(manager) => {
                let stored = || entries::stored(former.cloned().unwrap_or_default());
                let metadata = &mut object["metadata"];
                if old.is_none() {
                    metadata::revive(metadata);
                }
                if !write.is_patch {
                    metadata::drop_repeated_owners(metadata, &mut write.warnings);
                }
                self.track(&mut object, old, entries.unwrap_or_else(stored), manager, write);
            }
            None => json::copy(
                &mut object["metadata"],
                &old.unwrap_or(&Value::Null)["metadata"],
                entries::KEY,
            ),
        }
        Ok(object)
    }

    /// The object, and apart from it those of its `managedFields` that are to be believed.
    fn read_object(
        &self,
        document: Document,
        former: Option<&Value>,
        write: &mut Write,
    ) -> Result<(Value, Option<Vec<Entry>>), Status> {
        let Document { value: mut object, mut complaints } = document;
        let given = entries::detach(&mut object);
        self.check_kind(&mut object, write)?;
        let mut entries = None;
        match given {
            // A patch brings back what is stored, which needs no second look.
            Some(given) if Some(&given) == former => entries = Some(entries::stored(given)),
            Some(given) if decode::is_deeper_than(&given, entries::MAX_DEPTH) => {
                return Err(self.undecodable("exceeded max depth"));
            }
            // A custom object loses an empty list before anything reads it.
            Some(given) if given == json!([]) && !self.resource.is_custom() => {
                entries = Some(Vec::new())
            }
            Some(given) => object["metadata"][entries::KEY] = given,
            None => {}
        }
        if self.resource.is_custom() {
            decode::settle_numbers(&mut object);
        }
        let outcome = self.conform(&mut object, &mut complaints);
        outcome
            .and_then(|()| write.judge(complaints))
            .map_err(|why| self.unreadable(&object, &why, write))?;

        let entries = entries::detach(&mut object).and_then(entries::given).or(entries);
        let metadata = json::field(&mut object, "metadata");
        json::remove(metadata, "selfLink");
        write.locate(metadata)?;
        (self.rules.default)(&mut object);
        Ok((object, entries.filter(|_| write.subresource.is_empty())))
    }

    /// A built-in kind may go without saying. A custom one may not.
    pub(super) fn check_kind(&self, object: &mut Value, write: &Write) -> Result<(), Status> {
        let (gvk, is_custom) = (&self.resource.kind.gvk, self.resource.is_custom());
        if decode::is_deeper_than(object, MAX_DEPTH) {
            return Err(self.undecodable("exceeded max depth"));
        }
        let is_text = |name| object[name].is_string() || object[name].is_null();
        if !(object.is_object() || object.is_null()) || !is_text("apiVersion") || !is_text("kind") {
            return Err(self.undecodable("couldn't get version/kind"));
        }
        for (name, own) in [("apiVersion", &self.api_version), ("kind", &gvk.kind)] {
            if !is_custom && text(&object[name]).is_empty() {
                *json::field(object, name) = own.as_str().into();
            }
        }
        let (version, kind) = (text(&object["apiVersion"]), text(&object["kind"]));
        if kind.is_empty() {
            Err(self.undecodable("Object 'Kind' is missing"))
        } else if version != self.api_version {
            Err(Status::bad_request(format_args!(
                "the API version in the data ({version}) does not match the expected API version \
                 ({})",
                self.api_version
            )))
        } else if kind == gvk.kind {
            Ok(())
        } else if is_custom {
            let error = FieldError::invalid("kind", kind, format_args!("must be {}", gvk.kind));
            let name = text(&object["metadata"]["name"]);
            Err(Status::invalid(&gvk.group_version.with_kind(kind), name, &[error]))
        } else {
            Err(self.unreadable(object, "it is another kind", write))
        }
    }

    fn unreadable(&self, object: &Value, why: &str, write: &Write) -> Status {
        if write.is_patch {
            let error = FieldError::invalid("patch", object.to_string(), why);
            return Status::invalid_as("", "", "", &[error]);
        }
        let gvk = &self.resource.kind.gvk;
        Status::bad_request(format_args!(
            "{} in version {} cannot be handled as a {}: {why}",
            text(&object["kind"]),
            Quoted(&gvk.group_version.version),
            gvk.kind
        ))
    }
}

impl Write<'_> {
    /// Refuses, warns of or ignores unknown and repeated fields.
    pub(super) fn judge(&mut self, complaints: Vec<String>) -> Result<(), String> {
        match self.field_validation {
            FieldValidation::Strict if !complaints.is_empty() => {
                return Err(format!("strict decoding error: {}", complaints.join(", ")));
            }
            FieldValidation::Warn => self.warnings.extend(complaints),
            _ => {}
        }
        Ok(())
    }

    /// Makes sure that the metadata names the object that the path names.
    pub(super) fn locate(&self, metadata: &mut Value) -> Result<(), Status> {
        match (self.namespace, text(&metadata["namespace"])) {
            ("", _) => drop(json::remove(metadata, "namespace")),
            (wanted, "") => *json::field(metadata, "namespace") = wanted.into(),
            (wanted, given) if wanted == given => {}
            _ => {
                return Err(Status::bad_request(
                    "the namespace of the provided object does not match the namespace sent on \
                     the request",
                ));
            }
        }
        match (self.name, text(&metadata["name"])) {
            (wanted, given) if wanted.is_empty() || wanted == given => Ok(()),
            (wanted, "") => Err(Status::bad_request(format_args!(
                "the name of the object ({wanted} based on URL) was undeterminable: name must be \
                 provided"
            ))),
            (wanted, given) => Err(Status::bad_request(format_args!(
                "the name of the object ({given}) does not match the name on the URL ({wanted})"
            ))),
        }
    }
}
