//! Reference pages: one for each kind, one for the other types of each Go package, and an index.
//!
//! [`site`] finds what there is to show, and [`pages`] hands it to the templates. A field is
//! rendered once, however many paths lead to it.

mod comment;
mod demand;
mod facts;
mod format;
mod pages;
mod sample;
mod site;
mod templates;
#[cfg(test)]
mod tests;
mod tree;

use std::mem::ManuallyDrop;
use std::sync::Arc;

use typekube_api::Catalog;
use typekube_model::{Model, Origins};
use typekube_syntax::{Diagnostic, Source};

pub use format::Format;

/// The name and text of each file. An override stands in for the template that has its file's name.
pub fn pages<'a>(
    catalog: &Catalog,
    model: &'a Model<'a>,
    format: Format,
    overrides: &[Arc<Source>],
) -> Result<Vec<(String, String)>, Diagnostic> {
    let (templates, site) = rayon::join(
        || templates::Templates::new(format, overrides),
        || site::Site::new(catalog, &Origins::new(model), format),
    );
    // The exit frees it faster.
    pages::all(&ManuallyDrop::new(site), &templates?)
}
