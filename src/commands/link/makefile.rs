//! The version of controller-gen that a project's Makefile asks for.

use std::path::Path;

use typekube_syntax::Diagnostic;

const VARIABLE: &str = "CONTROLLER_TOOLS_VERSION";

/// The version that `make` would use in the first of `dirs` whose Makefile sets one.
pub fn pinned_version(dirs: &[&Path]) -> Result<Option<String>, Diagnostic> {
    let inherited = std::env::var(VARIABLE).ok();
    for path in dirs.iter().map(|dir| dir.join("Makefile")).filter(|path| path.is_file()) {
        let source = typekube_loader::read_lines(&path)?;
        match assigned(source.text(), inherited.as_deref()) {
            Some(version) if super::is_file_name(version) => return Ok(Some(version.to_owned())),
            Some(expression) => {
                let message = format!("{} computes {VARIABLE} as `{expression}`", path.display());
                return Err(Diagnostic::usage(message)
                    .help("give its value with `--controller-tools-version`"));
            }
            None => {}
        }
    }
    Ok(inherited)
}

/// The variable's last value. `?=` yields to an earlier one, and to the environment's.
fn assigned<'a>(makefile: &'a str, inherited: Option<&'a str>) -> Option<&'a str> {
    let mut value = inherited;
    for line in makefile.lines() {
        let line = line.split_once('#').map_or(line, |(code, _)| code);
        let Some((left, right)) = line.split_once('=') else { continue };
        let name = left.trim_end_matches(['?', ':', '!']).split_whitespace().next_back();
        if name == Some(VARIABLE) && (value.is_none() || !left.ends_with('?')) {
            value = Some(right.trim());
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::assigned;

    #[test]
    fn assignments_rank_as_in_make() {
        let default = "CONTROLLER_TOOLS_VERSION ?= v0.22.0 # pinned\n";
        assert_eq!(assigned(default, None), Some("v0.22.0"));
        assert_eq!(assigned(default, Some("v0.19.0")), Some("v0.19.0"));
        let fixed = format!("export CONTROLLER_TOOLS_VERSION:=v0.20.1\n{default}");
        assert_eq!(assigned(&fixed, Some("v0.19.0")), Some("v0.20.1"));
        assert_eq!(assigned("# CONTROLLER_TOOLS_VERSION = v1\nOTHER = v2\n", None), None);
    }
}
