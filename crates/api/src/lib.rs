//! What a Kubernetes-style API is, whether it came from Go types or from a CRD. Nothing here knows Go.

pub mod crd;
mod origin;
mod plural;
mod schema;

pub use origin::Origin;
pub use plural::{Inflections, plural};
pub use schema::{Additional, ExternalDocs, ListType, MapType, Reason, Rule, Schema, SchemaType};
