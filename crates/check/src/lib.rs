//! Judging an API before it ships. Each check returns its findings and prints nothing.

pub mod breaking;
pub mod lint;
