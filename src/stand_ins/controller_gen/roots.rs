//! The packages that `paths` names, in upstream's order. It shows on standard output, and decides
//! which of two packages has the last word.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use typekube_loader::{Loader, Match};
use typekube_model::Package;
use typekube_syntax::{Diagnostic, Severity};

use crate::commands;
use crate::report::Report;

type Root = &'static Package<'static>;

pub fn load(
    paths: &[String],
    tags: &[&str],
    report: &mut Report,
) -> Result<Vec<Root>, Vec<Diagnostic>> {
    let loader = Loader::new(&commands::here()?, Some(tags)).entering_nested_modules();
    let loader: &Loader = Box::leak(Box::new(loader));
    let model = commands::model(loader);
    // Upstream lists all import paths together, and then each folder by itself.
    let (folders, import_paths): (Vec<&str>, Vec<&str>) = (paths.iter().map(String::as_str))
        .chain(paths.is_empty().then_some("."))
        .partition(|path| path.starts_with('.') || Path::new(path).has_root());
    let mut roots = Vec::new();
    for patterns in std::iter::once(&import_paths[..]).chain(folders.chunks(1)) {
        let mut matches = Vec::new();
        for pattern in patterns {
            matches.extend(find(loader, pattern, report)?);
        }
        roots.extend(imports_first(&model.packages(&matches)?));
    }
    let mut seen = HashSet::new();
    roots.retain(|root| seen.insert(root.path()));
    Ok(roots)
}

/// The matches in the order of their folders. A tree without Go files is no error to `go list`.
fn find(
    loader: &'static Loader,
    pattern: &str,
    report: &mut Report,
) -> Result<Vec<Match<'static>>, Diagnostic> {
    let is_tree = pattern.strip_suffix("...").is_some_and(|top| Path::new(top).is_dir());
    let mut matches = match loader.find(&[pattern]) {
        Err(error) if error.rule == "usage" && is_tree => {
            report.push(Diagnostic { severity: Severity::Warning, rule: "no-packages", ..error });
            Vec::new()
        }
        found => found?,
    };
    matches.sort_by_key(|found| found.package.dir());
    Ok(matches)
}

/// Puts each package after those that it imports, as `go list -deps` does.
fn imports_first(packages: &[Root]) -> Vec<Root> {
    let mut unvisited: HashMap<&str, Root> =
        packages.iter().map(|&package| (package.path(), package)).collect();
    let imports = |package: Root| -> BTreeSet<&str> {
        let imports = package.files().flat_map(|file| file.syntax.imports());
        imports.map(|import| import.path.as_str()).collect()
    };
    let mut ordered = Vec::with_capacity(packages.len());
    for package in packages {
        let first = unvisited.remove(package.path()).map(|first| (first, imports(first)));
        let mut trail = Vec::from_iter(first);
        while let Some((_, pending)) = trail.last_mut() {
            match pending.pop_first() {
                Some(path) => {
                    trail.extend(unvisited.remove(path).map(|next| (next, imports(next))))
                }
                None => ordered.extend(trail.pop().map(|(package, _)| package)),
            }
        }
    }
    ordered
}
