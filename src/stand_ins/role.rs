//! The stand-in that the binary is, when it runs under another name than its own.

use std::ffi::OsString;
use std::path::Path;

/// The upstream tools that have a stand-in. Each is also a subcommand.
pub const NAMES: &[&str] =
    &["controller-gen", "etcd", "genswaggertypedocs", "kube-apiserver", "openapi-gen"];

/// The command line, with a stand-in's name moved from the program to the subcommand.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if let Some((name, _)) = arguments.first().and_then(|program| role(program.as_ref())) {
        arguments.splice(..1, ["typekube".into(), name.into()]);
    }
    arguments
}

/// The `v0.22.0` of `controller-gen-v0.22.0`: from the name that was run, or that a link led to.
pub fn version() -> Option<String> {
    let version_in = |program: &Path| {
        let (_, suffix) = role(program)?;
        let number = suffix.strip_prefix('v')?;
        number.starts_with(|first: char| first.is_ascii_digit()).then(|| suffix.to_owned())
    };
    version_in(std::env::args_os().next()?.as_ref())
        .or_else(|| version_in(&std::env::current_exe().ok()?.canonicalize().ok()?))
}

/// Splits a program's file name into a stand-in's name and what follows it after `-` or `_`.
fn role(program: &Path) -> Option<(&'static str, &str)> {
    let file = program.file_name()?.to_str()?;
    let file = file.strip_suffix(".exe").unwrap_or(file);
    NAMES.iter().find_map(|&name| match file.strip_prefix(name)? {
        "" => Some((name, "")),
        rest => Some((name, rest.strip_prefix(['-', '_'])?)),
    })
}
