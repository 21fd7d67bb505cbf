//! Label and field selectors.

mod fields;
mod labels;
mod structured;

use serde_json::Value;
use typekube_api::Resource;

use crate::rules::Field;
pub use labels::spell;
pub use structured::LabelSelector;

/// Which objects a list or a watch is about. [`crate::Strategy::selector`] makes one.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    labels: Vec<labels::Requirement>,
    fields: Vec<fields::Term>,
}

impl Selector {
    pub(crate) fn new(
        labels: &str,
        fields: &str,
        resource: &Resource,
        own: &[Field],
    ) -> Result<Self, String> {
        Ok(Self { labels: labels::parse(labels)?, fields: fields::parse(fields, resource, own)? })
    }

    /// Whether it selects every object, so that none needs to be looked at.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.fields.is_empty()
    }

    /// The only name that it can select, if there is one.
    pub fn name(&self) -> Option<&str> {
        self.fields.iter().find_map(fields::Term::name)
    }

    /// Whether it looks at nothing but an object's `metadata`.
    pub fn needs_only_metadata(&self) -> bool {
        self.fields.iter().all(fields::Term::is_of_metadata)
    }

    /// Whether it selects an object, given in the strategy's version.
    pub fn matches(&self, object: &Value) -> bool {
        let labels = &object["metadata"]["labels"];
        self.labels.iter().all(|requirement| requirement.matches(labels))
            && self.fields.iter().all(|term| term.matches(object))
    }
}
