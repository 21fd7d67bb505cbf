//! Tests that drive the built command on small Go modules.
#![cfg(test)]

mod breaking;
mod controller_gen;
mod crd_command;
mod deepcopy;
mod docs;
mod envtest;
mod explain;
mod generate;
mod genswaggertypedocs;
mod init;
mod json_schema;
mod kinds;
mod line_ends;
mod link;
mod lint;
mod markers_page;
mod message_formats;
mod openapi;
mod openapi_gen;
mod patch;
mod project;
mod serve;
mod surroundings;
mod swagger_docs;
mod validate;
mod warnings;
