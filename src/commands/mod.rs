//! typekube's own commands, one module each.

pub mod swagger_docs;

use std::path::Path;

use typekube_loader::Loader;
use typekube_syntax::Diagnostic;

/// A loader for the current folder. It lives until the process ends, which frees the syntax trees
/// faster than dropping them would.
pub fn loader(tags: Option<&[&str]>) -> Result<&'static Loader, Diagnostic> {
    let here =
        std::env::current_dir().map_err(|cause| Diagnostic::io("read", Path::new("."), &cause))?;
    Ok(Box::leak(Box::new(Loader::new(&here, tags))))
}
