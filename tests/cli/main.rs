//! Tests that drive the built command on small Go modules.
#![cfg(test)]

mod genswaggertypedocs;
mod project;
mod swagger_docs;
