//! The packages that controller-gen's `paths` names, in its order. That shows on standard output,
//! and decides which of two packages has the last word.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use typekube_loader::{Loader, Match};
use typekube_model::{Model, Package};
use typekube_syntax::Diagnostic;

pub type Root = &'static Package<'static>;

/// What the paths match, in the lists that upstream sorts one by one.
pub fn lists(
    loader: &'static Loader,
    paths: &[String],
) -> Result<Vec<Vec<Match<'static>>>, Diagnostic> {
    // Upstream lists all import paths together, then each folder by itself, then nested modules.
    let (folders, import_paths): (Vec<&str>, Vec<&str>) = (paths.iter().map(String::as_str))
        .chain(paths.is_empty().then_some("."))
        .partition(|path| path.starts_with('.') || Path::new(path).has_root());
    let mut lists = vec![Vec::new()];
    for pattern in import_paths {
        lists[0].extend(find(loader, pattern)?);
    }
    for pattern in &folders {
        lists.push(find(loader, pattern)?);
    }
    for module in folders.iter().filter_map(|pattern| top_of_tree(pattern)).flat_map(modules_below)
    {
        let mut matches = find(loader, &module.join("...").to_string_lossy())?;
        // CI jobs often keep the module cache inside the project.
        matches.retain(|found| !found.package.in_module_cache());
        lists.push(matches);
    }
    Ok(lists)
}

/// Parses the packages, and gives each once.
pub fn load(
    model: &'static Model<'static>,
    lists: &[Vec<Match<'static>>],
) -> Result<Vec<Root>, Vec<Diagnostic>> {
    let (mut roots, mut seen) = (Vec::new(), HashSet::new());
    for matches in lists {
        roots.extend(imports_first(&model.packages(matches)?));
    }
    roots.retain(|root| seen.insert(root.path()));
    Ok(roots)
}

/// For patterns that found no API by Go's rules: the advice to name a module that they stop at.
pub fn nested_module_advice(patterns: &[String]) -> Option<String> {
    let nested = patterns.iter().filter_map(|it| top_of_tree(it)).flat_map(modules_below);
    let module =
        nested.min_by_key(|module| !module.ends_with("api") && !module.ends_with("apis"))?;
    Some(format!("`...` does not enter a nested module; name it, as in `{}/...`", module.display()))
}

/// The matches in the order of their folders. A tree without Go files is no error to `go list`.
fn find(loader: &'static Loader, pattern: &str) -> Result<Vec<Match<'static>>, Diagnostic> {
    let mut matches = match loader.find(&[pattern]) {
        Err(error) if error.rule == "usage" && top_of_tree(pattern).is_some() => Vec::new(),
        found => found?,
    };
    matches.sort_by_key(|found| found.package.dir());
    Ok(matches)
}

/// The `./api` of `./api/...`, if that folder exists.
fn top_of_tree(pattern: &str) -> Option<&Path> {
    let path = Path::new(pattern);
    path.parent().filter(|top| path.ends_with("...") && top.is_dir())
}

/// Every folder below `dir` that has a go.mod. Unlike Go, upstream also looks for them in `testdata`,
/// `vendor` and hidden folders.
fn modules_below(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter(|entry| entry.file_name() != ".git")
        .map(|entry| entry.path())
        .collect();
    folders.sort();
    let with_nested = |folder: PathBuf| {
        let nested = modules_below(&folder);
        folder.join("go.mod").is_file().then_some(folder).into_iter().chain(nested)
    };
    folders.into_par_iter().flat_map_iter(with_nested).collect()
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
