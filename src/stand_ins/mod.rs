//! Commands that take an upstream tool's arguments and give its output and exit codes.

pub mod controller_gen;
pub mod envtest;
pub mod genswaggertypedocs;
pub mod openapi_gen;
pub mod role;
