//! go.mod and go.work, which share one syntax.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use typekube_syntax::{Diagnostic, Source, literal};

use crate::walk::normalize;

/// The directives that decide where source is. Others are passed over, so a newer Go's do no harm.
#[derive(Debug, Default)]
pub struct ModFile {
    pub module: String,
    /// The `26` of `go 1.26.0`.
    pub go_minor: u32,
    pub requires: Vec<Version>,
    pub replaces: Vec<Replace>,
    pub uses: Vec<PathBuf>,
    /// Folders that wildcards leave out.
    pub ignores: Vec<String>,
}

/// A module at a version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub path: String,
    pub version: String,
}

#[derive(Clone, Debug)]
pub struct Replace {
    pub path: String,
    /// The one version that is replaced, if not all are.
    pub version: Option<String>,
    pub with: Origin,
}

/// Where a module's source comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Folder(PathBuf),
    Download(Version),
}

impl Version {
    pub fn is_newer_than(&self, other: &Version) -> bool {
        let parse = |version: &str| semver::Version::parse(version.strip_prefix('v')?).ok();
        match (parse(&self.version), parse(&other.version)) {
            (Some(ours), Some(theirs)) => ours.cmp_precedence(&theirs) == Ordering::Greater,
            (ours, _) => ours.is_some(),
        }
    }
}

impl ModFile {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&crate::read(path)?)
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        source.check_line_ends()?;
        let dir = source.path().parent().unwrap_or(Path::new(""));
        let mut file = Self::default();
        let mut block: Option<(Cow<str>, &str)> = None;
        let error = |line: &str, message: &str| {
            let span = source.span_of(line.trim()).unwrap_or_default();
            Diagnostic::error("module-file", message).at(source.locate(span))
        };
        for line in source.text().lines() {
            if line.starts_with("<<<<<<<") {
                return Err(error(line, "this file has a merge conflict marker"));
            }
            let words = words(line).ok_or_else(|| error(line, "this string is malformed"))?;
            let words: Vec<&str> = words.iter().map(Cow::as_ref).collect();
            let added = match (&block, &words[..]) {
                (_, []) | (None, [_, "(", ")"]) => Ok(()),
                (None, [verb, "("]) => {
                    block = Some((Cow::Owned((*verb).to_owned()), line));
                    Ok(())
                }
                (Some(_), [")"]) => {
                    block = None;
                    Ok(())
                }
                (Some((verb, _)), arguments) => file.add(verb, arguments, dir),
                (None, [verb, arguments @ ..]) => file.add(verb, arguments, dir),
            };
            added.map_err(|form| error(line, &format!("expected `{form}`")))?;
        }
        match block {
            Some((_, line)) => Err(error(line, "this `(` is never closed")),
            None => Ok(file),
        }
    }

    /// Takes in one directive, or returns the form that it should have had.
    fn add(&mut self, verb: &str, arguments: &[&str], dir: &Path) -> Result<(), &'static str> {
        match (verb, arguments) {
            ("module", [path]) => self.module = (*path).to_owned(),
            ("module", _) => return Err("module PATH"),
            ("go", [version]) => {
                let minor = version.split(|character: char| !character.is_ascii_digit()).nth(1);
                self.go_minor = minor.and_then(|minor| minor.parse().ok()).ok_or("go 1.N")?;
            }
            ("require", [path, version]) => self.requires.push(module_version(path, version)),
            ("require", _) => return Err("require MODULE VERSION"),
            ("replace", _) => self.replaces.push(
                replacement(arguments, dir)
                    .ok_or("replace MODULE [VERSION] => (MODULE VERSION | FOLDER)")?,
            ),
            ("use", [folder]) => self.uses.push(normalize(&dir.join(folder))),
            ("use", _) => return Err("use FOLDER"),
            ("ignore", [folder]) => self.ignores.push((*folder).to_owned()),
            _ => {}
        }
        Ok(())
    }
}

fn module_version(path: &str, version: &str) -> Version {
    Version { path: path.to_owned(), version: version.to_owned() }
}

fn replacement(arguments: &[&str], dir: &Path) -> Option<Replace> {
    let (path, version, target) = match arguments {
        [path, "=>", target @ ..] => (path, None, target),
        [path, version, "=>", target @ ..] => (path, Some((*version).to_owned()), target),
        _ => return None,
    };
    let with = match target {
        [folder] => Origin::Folder(normalize(&dir.join(folder))),
        [path, version] => Origin::Download(module_version(path, version)),
        _ => return None,
    };
    Some(Replace { path: (*path).to_owned(), version, with })
}

/// The unquoted words and parentheses of a line, up to its comment.
fn words(line: &str) -> Option<Vec<Cow<'_, str>>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let length = match rest.as_bytes()[0] {
            b'"' => literal::quoted_length(rest)?,
            b'`' => rest[1..].find('`')? + 2,
            b'(' | b')' => 1,
            _ => {
                let word =
                    rest.split(|c: char| c.is_whitespace() || c == '(' || c == ')').next()?;
                word.find("//").unwrap_or(word.len())
            }
        };
        let (word, after) = rest.split_at(length);
        words.push(if word.starts_with(['"', '`']) {
            literal::unquote(word)?
        } else {
            word.into()
        });
        rest = after.trim_start();
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<ModFile, String> {
        ModFile::parse(&Source::new("/m/go.mod", text).unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn blocks_quotes_and_comments_are_read() {
        let file = parse(
            "module \"a.io/m\"// c\r\ngo 1.21rc1\nfuture x y\nrequire(\n\tb.io/b v1.0.0 // indirect\n)\n\
             replace b.io/b v1.0.0 => \"../my b\"\nreplace (\n c.io/c => d.io/d v2.0.0\n)",
        )
        .unwrap();
        assert_eq!((file.module.as_str(), file.go_minor), ("a.io/m", 21));
        assert_eq!(file.requires, [module_version("b.io/b", "v1.0.0")]);
        assert_eq!(file.replaces[0].with, Origin::Folder("/my b".into()));
        assert_eq!(file.replaces[1].with, Origin::Download(module_version("d.io/d", "v2.0.0")));
    }

    #[test]
    fn a_malformed_line_is_located() {
        let error = parse("module m\nrequire (\n\tb.io/b\n)").unwrap_err();
        assert_eq!(error, "/m/go.mod:3:2: expected `require MODULE VERSION`");
        assert_eq!(parse("require (\n").unwrap_err(), "/m/go.mod:1:1: this `(` is never closed");
    }

    #[test]
    fn versions_compare_by_number() {
        let newer = |a, b| module_version("m", a).is_newer_than(&module_version("m", b));
        assert!(
            newer("v0.10.0", "v0.9.0") && newer("v1.0.0", "v1.0.0-20260101000000-abcdef012345")
        );
        assert!(!newer("v2.0.0+incompatible", "v2.0.0"));
    }
}
