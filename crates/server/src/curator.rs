//! The kinds that a server is given by its process, and not by its clients.

use std::sync::Arc;

use serde_json::Value;
use typekube_api::Catalog;
use typekube_object::Status;

use crate::Given;
use crate::http::State;

/// Changes them, from any thread, before or while the server runs.
pub struct Curator(pub(crate) Arc<State>);

impl Curator {
    /// Lists and serves a CRD object without storing it. One written through the API takes its place.
    pub fn give(&self, definition: Value) -> Result<Given, Status> {
        self.0.registry.give(definition)
    }

    /// Serves another catalog, with the stored CRDs. Of the given ones, those named here stay until
    /// they are given again. No object is touched.
    pub fn replace(&self, catalog: Catalog, given: &[&str]) {
        self.0.registry.replace_catalog(catalog, given);
    }
}
