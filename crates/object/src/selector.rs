//! Label and field selectors.

use serde_json::Value;

/// Which objects a list or a watch is about. [`crate::Strategy::selector`] makes one.
#[derive(Clone, Debug, Default)]
pub struct Selector {}

impl Selector {
    /// Whether it selects every object, so that none needs to be looked at.
    pub fn is_empty(&self) -> bool {
        true
    }

    /// The only name that it can select, if there is one.
    pub fn name(&self) -> Option<&str> {
        None
    }

    /// Whether it selects an object, given in the strategy's version.
    pub fn matches(&self, _object: &Value) -> bool {
        true
    }
}
