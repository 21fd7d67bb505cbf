//! The three patches that say how to change an object, as opposed to what it should be.

mod error;
mod json;
mod merge;
mod strategic;

use serde_json::{Map, Value};
use typekube_api::Catalog;

use crate::{Document, decode};

pub use error::Error;
pub use strategic::{ListMerge, ListStrategy};

/// The language that a patch is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// RFC 6902: a list of operations.
    Json,
    /// RFC 7386: objects merge, and lists are replaced.
    Merge,
    /// A merge patch in which lists merge as their fields' tags say. Only built-in kinds take it.
    Strategic,
}

impl Type {
    /// The Content-Type that it is sent with.
    fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json-patch+json",
            Self::Merge => "application/merge-patch+json",
            Self::Strategic => "application/strategic-merge-patch+json",
        }
    }

    /// The type that is sent with a Content-Type, given without its parameters.
    pub fn of_media_type(media_type: &str) -> Option<Self> {
        let all = [Self::Json, Self::Merge, Self::Strategic];
        all.into_iter().find(|ty| ty.media_type() == media_type)
    }
}

/// A patch that is well formed. It can be applied again, should the object change meanwhile.
#[derive(Clone, Debug)]
pub struct Patch {
    body: Body,
    complaints: Vec<String>,
}

#[derive(Clone, Debug)]
enum Body {
    Json(Vec<json::Operation>),
    Merge(Map<String, Value>),
    Strategic(Map<String, Value>),
}

impl Patch {
    /// Reads the body of a request.
    pub fn parse(ty: Type, body: &[u8]) -> Result<Self, Error> {
        Self::new(ty, decode::json(body).map_err(|cause| Error::undecodable(ty, cause))?)
    }

    /// Takes a patch that is already decoded.
    pub fn new(ty: Type, Document { value, mut complaints }: Document) -> Result<Self, Error> {
        let body = match (ty, value) {
            (Type::Json, value) => Body::Json(json::parse(value, &mut complaints)?),
            (Type::Merge, Value::Object(fields)) => Body::Merge(fields),
            (Type::Merge, Value::Null) => {
                return Err(Error::Malformed("Invalid JSON Patch".into()));
            }
            (Type::Strategic, Value::Object(fields)) => Body::Strategic(fields),
            (Type::Strategic, Value::Null) => Body::Strategic(Map::new()),
            (_, other) => {
                let cause =
                    error::cannot_unmarshal(&other, "value of type map[string]interface {}");
                return Err(Error::undecodable(ty, cause));
            }
        };
        Ok(Self { body, complaints })
    }

    /// The patched object, which no schema has checked yet. `definition` names its schema.
    pub fn apply(
        &self,
        object: Value,
        catalog: &Catalog,
        definition: &str,
    ) -> Result<Document, Error> {
        self.run(object, catalog, definition, None)
    }

    /// The same, and what a strategic patch did with each list that it met.
    pub fn explain(
        &self,
        object: Value,
        catalog: &Catalog,
        definition: &str,
    ) -> Result<(Document, Vec<ListMerge>), Error> {
        let mut lists = Vec::new();
        Ok((self.run(object, catalog, definition, Some(&mut lists))?, lists))
    }

    fn run(
        &self,
        mut value: Value,
        catalog: &Catalog,
        definition: &str,
        lists: Option<&mut Vec<ListMerge>>,
    ) -> Result<Document, Error> {
        match &self.body {
            Body::Json(operations) => json::apply(&mut value, operations)?,
            Body::Merge(patch) => merge::apply(&mut value, patch),
            Body::Strategic(patch) => {
                strategic::apply(&mut value, patch.clone(), catalog, definition, lists)?
            }
        }
        Ok(Document { value, complaints: self.complaints.clone() })
    }
}

#[cfg(test)]
mod tests;
