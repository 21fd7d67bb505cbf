//! The sections under `[generate]`: their keys, and the generator that each one calls.

mod go;
mod header;
mod job;
mod manifests;
mod schemas;

use std::path::Path;

use typekube_syntax::Diagnostic;

use crate::output::Output;
pub use go::{Deepcopy, OpenApiGen, SwaggerDocs};
pub use job::Job;
pub use manifests::{Crd, Rbac, Webhook};
pub use schemas::{Docs, JsonSchema, OpenApi};

type Made = Result<Vec<Output>, Vec<Diagnostic>>;

pub trait Section {
    /// Makes its files, and tells the job of those like them that exist.
    fn make(&self, job: &mut Job) -> Made;

    /// The file or folder that it reads besides Go source.
    fn input(&self) -> Option<&Path> {
        None
    }
}
