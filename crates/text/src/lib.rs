//! The small syntaxes that Kubernetes keeps in strings, which schemas and CEL rules both read.

pub mod address;
pub mod format;
pub mod names;
pub mod pattern;
mod print;
mod quantity;
pub mod url;

pub use print::{Float, Quoted};
pub use quantity::Quantity;
