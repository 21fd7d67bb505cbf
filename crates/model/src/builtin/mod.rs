//! Schemas of built-in kinds, by openapi-gen's rules: each struct is a definition, and definitions
//! refer to each other.
//!
//! A [`Deriver`] makes the [`Definition`] of one struct. That keeps what a schema cannot, such as
//! the name of a constant, for the code that openapi-gen writes. [`Definitions`] turns all that a
//! kind reaches into schemas.

mod default;
mod definition;
mod deriver;
mod enums;
mod extensions;
mod members;
mod methods;
mod name;
mod property;
mod schemas;
mod shape;
mod validation;

pub use definition::{Body, DefaultValue, Definition, Extension, Object, Property, Shape, Union};
pub use deriver::Deriver;
pub(crate) use name::definition_name;
pub(crate) use property::encoding;
pub use schemas::Definitions;

#[cfg(test)]
mod tests;
