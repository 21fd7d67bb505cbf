//! Commands that take an upstream tool's arguments and give its output and exit codes.

pub mod genswaggertypedocs;
