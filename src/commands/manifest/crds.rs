//! The CustomResourceDefinitions of `--crd`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use typekube_syntax::Diagnostic;

use super::{Manifest, Object};

pub const KIND: &str = "CustomResourceDefinition";

/// Those in some files, and directly in some folders. Each path has to hold one.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Object>, Diagnostic> {
    let found: Vec<_> = paths.iter().map(|path| at(path)).collect::<Result<_, _>>()?;
    Ok(found.into_iter().flatten().collect())
}

fn at(path: &Path) -> Result<Vec<Object>, Diagnostic> {
    let files: Vec<_> =
        super::files(path, 1)?.par_iter().map(|file| Manifest::read(file)?.objects()).collect();
    let objects = files.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    let found: Vec<_> = objects.filter(|object| object.value["kind"] == KIND).collect();
    if found.is_empty() {
        return Err(Diagnostic::error("no-crds", format!("{} holds no {KIND}", path.display())));
    }
    Ok(found)
}
