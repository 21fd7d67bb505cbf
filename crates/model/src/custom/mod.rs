//! Custom kinds, by controller-gen's rules: one structural schema each, with every type written
//! out where it is used.
//!
//! A use of a named type first becomes `allOf: [the type's schema, the field's markers]`, and so
//! does an inlined struct. `flatten` then merges each `allOf` from the root down. The order of
//! those merges decides the bytes, which is why it is upstream's.

mod ahead;
mod apply;
mod deriver;
mod description;
mod draft;
mod flatten;
mod gates;
mod kinds;
mod known;
mod rules;
mod structs;
mod types;
mod versions;

use typekube_api::Inflections;

pub use description::description;
pub(crate) use kinds::Settings;
pub use kinds::{crds, crds_of, each_crd};

/// The rule of the error for a type that contains itself.
pub const RECURSIVE_TYPE: &str = "recursive-type";

/// What the `crd` generator can be told.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Accept floats.
    pub allow_dangerous_types: bool,
    /// Pass over unexported fields, which otherwise need a `json` tag.
    pub ignore_unexported_fields: bool,
    /// Give an `ObjectMeta` below the root its five usual fields.
    pub embedded_object_meta: bool,
    /// Shorten descriptions to this many bytes.
    pub max_description_length: Option<usize>,
    /// The gates that are on. Without a list, OpenShift's markers are not read.
    pub feature_gates: Option<Vec<String>>,
    /// Write an empty schema where a type contains itself, as upstream does, and no error.
    pub allow_recursion: bool,
    /// The plurals of an `inflections.json`.
    pub inflections: Inflections,
}

#[cfg(test)]
mod tests;
