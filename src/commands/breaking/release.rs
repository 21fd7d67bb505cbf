//! Naming the packages of a module's release.

use std::path::Path;

use typekube_loader::{Match, is_folder, normalize};
use typekube_syntax::Diagnostic;

/// The same packages at a version of their own module, or of another if `module` names one.
pub fn at_version(
    pattern: &str,
    module: &str,
    version: &str,
    here: &Path,
    matches: &[Match],
) -> Result<String, Diagnostic> {
    let roots = matches.iter().filter_map(|Match { package, .. }| {
        let (depth, root) = package.dirs_to_root().enumerate().last()?;
        Some((package.import_path().rsplitn(depth + 1, '/').last()?, root))
    });
    let (folder, import_path) =
        (normalize(&here.join(pattern)), pattern.split('@').next().unwrap_or(pattern));
    let below = roots.filter_map(|(own, root)| {
        let rest = match is_folder(pattern) {
            true => folder.strip_prefix(root),
            false => Path::new(import_path).strip_prefix(own),
        };
        Some((own, rest.ok()?))
    });
    let path = match below.max_by_key(|(own, _)| own.len()) {
        Some((own, rest)) => {
            let segments = rest.iter().map(|segment| segment.to_string_lossy());
            segments
                .fold(if module.is_empty() { own } else { module }.to_owned(), |path, segment| {
                    path + "/" + &segment
                })
        }
        None if is_folder(pattern) => {
            return Err(Diagnostic::usage(format!("`{pattern}` is not within one module")));
        }
        None => import_path.to_owned(),
    };
    Ok(format!("{path}@{version}"))
}

/// Whether it can stand before `@`: nothing, or a path that starts with a host.
pub fn is_module(path: &str) -> bool {
    path.is_empty() || path.split('/').next().is_some_and(|host| host.contains('.'))
}

pub fn is_release(name: &str) -> bool {
    let numbers = name
        .strip_prefix('v')
        .filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
    numbers.is_some_and(|numbers| numbers.matches('.').count() >= 2)
}
