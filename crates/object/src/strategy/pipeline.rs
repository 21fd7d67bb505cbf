//! Create and update: accept the document, set what the server decides, then validate. A caller
//! with admission to do calls the two halves itself.

use serde_json::Value;

use super::{Form, Strategy, Write};
use crate::field::FieldError;
use crate::json::{self, text};
use crate::managed::entries;
use crate::{Document, Operation, Reason, Status, crd, metadata};

impl Strategy {
    /// The object that a create makes, complete but for its resourceVersion. A name is generated if
    /// need be; should that be taken, call again.
    pub fn create(&self, document: Document, write: &mut Write) -> Result<Value, Status> {
        self.complete(self.accept(document, None, write)?, None, write)
    }

    /// The object that an update of `old`, or of one of its subresources, makes. A stale
    /// resourceVersion or uid is refused. The result has the resourceVersion of `old`, and equals it
    /// if nothing changed. For `scale` the document is a Scale, and the result the whole object.
    pub fn update(
        &self,
        document: Document,
        old: &Value,
        write: &mut Write,
    ) -> Result<Value, Status> {
        self.complete(self.accept(document, Some(old), write)?, Some(old), write)
    }

    /// The second half of a write: from what [`Self::accept`] gave to the valid object to store.
    pub fn complete(
        &self,
        accepted: Value,
        old: Option<&Value>,
        write: &mut Write,
    ) -> Result<Value, Status> {
        let mut object = match old {
            None => self.complete_new(accepted, write),
            Some(old) if write.subresource == "scale" => {
                self.complete_change(self.scaled(accepted, old, write)?, old, write)
            }
            Some(old) => self.complete_change(accepted, old, write),
        }?;
        let is_applied =
            write.manager.is_some_and(|manager| manager.operation != Operation::Update);
        if is_applied && self.resource.is_custom() {
            self.conform(&mut object, &mut Vec::new()).map_err(Status::internal)?;
        }
        Ok(object)
    }

    fn complete_new(&self, mut object: Value, write: &mut Write) -> Result<Value, Status> {
        let metadata = &mut object["metadata"];
        metadata::initialize(metadata);
        if self.resource.is_custom() || !self.rules.generation.is_empty() {
            metadata["generation"] = 1.into();
        }
        let version = json::remove(metadata, "resourceVersion");
        if self.has_status() && !self.rules.keeps_first_status {
            json::remove(&mut object, "status");
        }
        self.prepare(&mut object, None, write)?;
        self.validate(&object, None, write)?;
        // It is the storage that refuses one upstream.
        if let Some(version) = version.as_ref().filter(|_| write.is_dry_run) {
            object["metadata"]["resourceVersion"] = version.clone();
        } else if version
            .is_some_and(|version| text(&version).parse().is_ok_and(|number: u64| number > 0))
            && write.name.is_empty()
        {
            let message = "resourceVersion should not be set on objects to be created";
            return Err(Status::new(Reason::Unknown, message));
        }
        Ok(object)
    }

    fn complete_change(
        &self,
        mut object: Value,
        old: &Value,
        write: &mut Write,
    ) -> Result<Value, Status> {
        self.check_preconditions(&object["metadata"], &old["metadata"], write)?;
        metadata::inherit(&mut object["metadata"], &old["metadata"]);
        if write.is_to_status() {
            object = self.with_status_of(object, old);
        } else {
            if self.has_status() {
                json::copy(&mut object, old, "status");
            }
            self.prepare(&mut object, Some(old), write)?;
            if self.is_new_generation(&object, old) {
                let generation = old["metadata"]["generation"].as_i64().unwrap_or_default();
                object["metadata"]["generation"] = generation.saturating_add(1).into();
            }
        }
        self.validate(&object, Some(old), write)?;
        entries::ignore_times(&mut object, old);
        Ok(object)
    }

    fn has_status(&self) -> bool {
        self.resource.subresources.iter().any(|below| below.name == "status")
    }

    fn check_preconditions(
        &self,
        metadata: &Value,
        old: &Value,
        write: &Write,
    ) -> Result<(), Status> {
        let (resource, name) = (&*self.resource, text(&old["name"]));
        let (uid, old_uid) = (text(&metadata["uid"]), text(&old["uid"]));
        // A patch that changes the uid is invalid instead.
        if !uid.is_empty() && uid != old_uid && !write.is_patch {
            let why = format!(
                "Precondition failed: UID in precondition: {uid}, UID in object meta: {old_uid}"
            );
            return Err(Status::conflict(resource, name, why));
        }
        match text(&metadata["resourceVersion"]) {
            "" | "0" if self.rules.needs_resource_version => {
                let detail = "must be specified for an update";
                let error = FieldError::invalid("metadata.resourceVersion", 0, detail);
                let group = &resource.group_version().group;
                Err(Status::invalid_as(group, &resource.plural, name, &[error]))
            }
            "" | "0" => Ok(()),
            version if old["resourceVersion"] == version => Ok(()),
            _ => Err(Status::stale(resource, name)),
        }
    }

    /// The old object with a new status. Most built-in kinds take new metadata too.
    fn with_status_of(&self, mut given: Value, old: &Value) -> Value {
        let mut object = old.clone();
        json::copy(&mut object, &given, "status");
        if !self.resource.is_custom() && !crd::is_definition(&self.resource.kind.gvk) {
            object["metadata"] = given["metadata"].take();
            for name in self.rules.fixed_for_status {
                json::copy(&mut object["metadata"], &old["metadata"], name);
            }
        } else if let Some(managers) = entries::detach(&mut given) {
            object["metadata"][entries::KEY] = managers;
        } else {
            entries::detach(&mut object);
        }
        object
    }

    fn prepare(
        &self,
        object: &mut Value,
        old: Option<&Value>,
        write: &mut Write,
    ) -> Result<(), Status> {
        metadata::drop_repeated_owners(&mut object["metadata"], &mut write.warnings);
        (self.rules.prepare)(object, old, write)?;
        match &self.form {
            // So that a hook need not know which zeros Go sends.
            Form::BuiltIn { .. } => self.conform(object, &mut Vec::new()).map_err(Status::internal),
            // The status that was cleared may have a default.
            Form::Custom { root, .. } if object.get("status").is_none() => {
                crate::custom::default(root, object).map_err(Status::bad_request)
            }
            Form::Custom { .. } => Ok(()),
        }
    }

    fn is_new_generation(&self, object: &Value, old: &Value) -> bool {
        if self.resource.is_custom() {
            let content = |object| json::entries(object).filter(|(name, _)| *name != "metadata");
            return !content(object).eq(content(old));
        }
        self.rules.generation.iter().any(|part| object.pointer(part) != old.pointer(part))
    }
}

impl Write<'_> {
    /// A CertificateSigningRequest's approval is a part of its status.
    pub(super) fn is_to_status(&self) -> bool {
        matches!(self.subresource, "status" | "approval")
    }
}
