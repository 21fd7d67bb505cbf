//! The files that typekube generates, one module for each. Nothing here touches the disk.

pub mod crd;
pub mod deepcopy;
pub mod docs;
pub mod explain;
mod generics;
mod go;
pub mod json_schema;
pub mod openapi_gen;
pub mod rbac;
pub mod swagger_doc;
pub mod webhook;

pub use typekube_yaml as yaml;
