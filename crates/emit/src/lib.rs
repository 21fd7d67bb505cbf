//! The files that typekube generates, one module for each. Nothing here touches the disk.

mod go;
pub mod swagger_doc;
pub mod yaml;
