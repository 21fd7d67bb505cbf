//! What an API server does to one object, given its schema. Nothing here knows Go or HTTP.
//!
//! A body becomes a [`Document`] in [`decode`]. The [`Strategy`] of its resource then turns that into
//! the object to store, or refuses it with a [`Status`].

mod builtin;
pub mod crd;
mod custom;
pub mod decode;
pub mod field;
mod json;
mod managed;
mod match_condition;
mod metadata;
pub mod patch;
pub mod protobuf;
pub mod rules;
mod selector;
mod status;
mod strategy;
pub mod table;
pub mod time;
mod typed;
mod versions;

pub use decode::Document;
pub use managed::{Manager, Operation};
pub use match_condition::MatchCondition;
pub use selector::{LabelSelector, Selector};
pub use status::{Cause, Details, Reason, Status};
pub use strategy::{FieldValidation, Strategy, Write};
pub use typekube_text::names;

#[cfg(test)]
mod tests;
