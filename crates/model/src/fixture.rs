//! Models of a few lines of Go, for tests.

use typekube_loader::Loader;

use crate::{Model, Package};

/// The package `a.io/m/v1`, of these declarations.
pub fn package(declarations: &str) -> &'static Package<'static> {
    module(&[("v1/types.go", &format!("package v1\n{declarations}"))])
}

/// The package `a.io/m/v1` in a module of these files. All are leaked, so that tests need no lifetimes.
pub fn module(files: &[(&str, &str)]) -> &'static Package<'static> {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), &[("go.mod", "module a.io/m\ngo 1.26")]);
    write(root.path(), files);
    let loader: &Loader = Box::leak(Box::new(Loader::new(root.path(), None)));
    let model: &Model = Box::leak(Box::new(Model::new(loader)));
    // The module and what it imports are read now, while the folder exists.
    let packages = model.packages(&loader.find(&["./..."]).unwrap()).unwrap();
    let package = packages.into_iter().find(|package| package.path() == "a.io/m/v1").unwrap();
    for import in package.files().flat_map(|file| file.syntax.imports()) {
        package.import(&import.path).ok();
    }
    package
}

/// Writes files below a folder.
pub fn write(root: &std::path::Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
}
