//! What a Kubernetes-style API is, whether it came from Go types or from a CRD. Nothing here knows Go.

mod catalog;
pub mod crd;
mod envelope;
mod gvk;
pub mod known;
mod meta;
pub mod openapi;
mod origin;
mod plural;
pub mod protobuf;
mod release;
mod resource;
pub mod route;
mod schema;

pub use catalog::{Catalog, Parameter};
pub use gvk::{GroupVersion, GroupVersionKind};
pub use meta::Meta;
pub use origin::Origin;
pub use plural::{Inflections, plural};
pub use release::Release;
pub use resource::{Exchange, Kind, Resource, Subresource, Verb};
pub use schema::{
    Additional, Encoding, ExternalDocs, ListType, MapType, Reason, Rule, Schema, SchemaType,
};

#[cfg(test)]
mod tests;
