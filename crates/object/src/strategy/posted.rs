//! What is posted and never stored, such as a review or an eviction.

use serde_json::Value;

use super::{Strategy, Write};
use crate::{Document, Status};

impl Strategy {
    /// A document as an object of the kind, with its defaults. It needs no name, and is not validated.
    pub fn shape(&self, document: Document, write: &mut Write) -> Result<Value, Status> {
        self.accept(document, None, write)
    }
}
