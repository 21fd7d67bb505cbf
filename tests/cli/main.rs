//! Tests that drive the built command on small Go modules.
#![cfg(test)]

mod controller_gen;
mod deepcopy;
mod genswaggertypedocs;
mod link;
mod project;
mod swagger_docs;
mod warnings;
