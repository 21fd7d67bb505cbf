//! All that a custom object is checked for, in the server's order.

use std::sync::Arc;

use serde_json::Value;
use typekube_api::Schema;

use super::correlation::Correlation;
use super::extensions::Faults;
use super::rules::Rulebook;
use super::validate::Validator;
use crate::field::{Fault, FieldError, Path};

/// One version's schema, compiled.
pub struct Judge {
    root: Arc<Schema>,
    validator: Validator,
    rulebook: Rulebook,
}

/// An object, and what it replaces.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub object: &'a Value,
    pub old: Option<&'a Value>,
    /// Whether it was written through the `status` subresource.
    pub is_status: bool,
}

impl Judge {
    pub fn new(root: &Arc<Schema>) -> Self {
        Self {
            root: Arc::clone(root),
            validator: Validator::new(root),
            rulebook: Rulebook::new(root),
        }
    }

    /// Adds the faults against OpenAPI's keywords, but for those in what an update leaves unchanged.
    pub fn check_keywords(&self, case: Case, errors: &mut Vec<FieldError>) {
        let (root, new) = (&*self.root, case.object);
        let past = case.old.map(|old| Correlation { schema: root, new, old });
        if !case.is_status {
            errors.extend(self.validator.validate(root, new, past));
        } else if let Some((schema, status)) = root.properties.get("status").zip(new.get("status"))
        {
            let past = past.and_then(|past| past.field("status"));
            let faults = self.validator.validate(schema, status, past);
            errors.extend(faults.into_iter().map(|fault| fault.below("status")));
        }
    }

    /// Adds the faults against Kubernetes' extensions. `errors` has all that were found before.
    pub fn check_extensions(&self, case: Case, errors: &mut Vec<FieldError>) {
        let Faults { embedded, repeats } = Faults::of(&self.root, case.object, Path::Root);
        if !case.is_status {
            errors.extend(embedded);
        }
        // One repeat anywhere in the old object excuses all in the new.
        let was_clean = |old| Faults::of(&self.root, old, Path::Root).repeats.is_empty();
        if !repeats.is_empty() && case.old.is_none_or(was_clean) {
            errors.extend(repeats);
        }
    }

    /// Adds the broken CEL rules, unless the faults in `errors` leave the object unfit to run them on.
    pub fn check_rules(
        &self,
        case: Case,
        errors: &mut Vec<FieldError>,
        warnings: &mut Vec<String>,
    ) {
        use Fault::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
        let is_blocking = |error: &FieldError| {
            matches!(error.fault, NotSupported | Required | TooLong | TooMany | TypeInvalid)
        };
        if !errors.iter().any(is_blocking) {
            errors.extend(self.rulebook.validate(case.object, case.old, warnings));
        } else if !self.rulebook.is_empty() {
            let detail = "some validation rules were not checked because the object was invalid; \
                          correct the existing errors to complete validation";
            errors.push(FieldError::invalid(Path::Root, (), detail));
        }
    }
}
