//! Which files belong to a build: suffixes such as `_linux.go`, and `//go:build` lines.

use std::sync::Arc;

use typekube_syntax::{Diagnostic, MAX_NESTING, Source};

use crate::environment::Environment;

/// The minor version of the Go whose release tags are set, unless go.mod asks for a later one.
const GO_MINOR: u32 = 26;

#[rustfmt::skip]
const UNIX_SYSTEMS: &[&str] = &[
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "linux",
    "netbsd", "openbsd", "solaris",
];
const OTHER_SYSTEMS: &[&str] = &["js", "nacl", "plan9", "wasip1", "windows", "zos"];
#[rustfmt::skip]
const ARCHITECTURES: &[&str] = &[
    "386", "amd64", "amd64p32", "arm", "armbe", "arm64", "arm64be", "loong64", "mips",
    "mipsle", "mips64", "mips64le", "mips64p32", "mips64p32le", "ppc", "ppc64", "ppc64le", "riscv",
    "riscv64", "s390", "s390x", "sparc", "sparc64", "wasm",
];
/// Systems that also take the files of the one they descend from.
const ANCESTORS: [(&str, &str); 3] =
    [("android", "linux"), ("illumos", "solaris"), ("ios", "darwin")];

/// The tags that are set.
pub struct Target {
    tags: Vec<String>,
}

impl Target {
    pub fn new(environment: &Environment, tags: Option<&[&str]>) -> Self {
        let system = environment.get("GOOS").unwrap_or(match std::env::consts::OS {
            "macos" => "darwin",
            other => other,
        });
        let architecture = environment.get("GOARCH").unwrap_or(match std::env::consts::ARCH {
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            "x86" => "386",
            "powerpc64" => "ppc64le",
            "loongarch64" => "loong64",
            other => other,
        });
        let mut set = vec![system, architecture, "gc"];
        set.extend(
            ANCESTORS.iter().filter(|(child, _)| *child == system).map(|(_, parent)| parent),
        );
        set.extend(UNIX_SYSTEMS.contains(&system).then_some("unix"));
        set.extend((environment.get("CGO_ENABLED") != Some("0")).then_some("cgo"));
        match tags {
            Some(tags) => set.extend(tags),
            None => {
                set.extend(environment.flag("tags").into_iter().flat_map(|tags| tags.split(',')))
            }
        }
        Self { tags: set.into_iter().map(str::to_owned).collect() }
    }

    /// Whether a Go file of this name can be part of a package.
    pub fn admits_name(&self, file_name: &str) -> bool {
        if file_name.starts_with(['_', '.']) || file_name.ends_with("_test.go") {
            return false;
        }
        let stem = file_name.split('.').next().unwrap_or_default();
        let Some((_, suffixes)) = stem.split_once('_') else { return true };
        let mut words = suffixes.rsplit('_');
        let is_system = |word| UNIX_SYSTEMS.contains(&word) || OTHER_SYSTEMS.contains(&word);
        match (words.next(), words.next()) {
            (Some(last), Some(system)) if ARCHITECTURES.contains(&last) && is_system(system) => {
                self.has(system) && self.has(last)
            }
            (Some(last), _) if is_system(last) || ARCHITECTURES.contains(&last) => self.has(last),
            _ => true,
        }
    }

    /// Whether the file's constraint holds, in a module whose go.mod says `go 1.MINOR`.
    pub fn admits(&self, source: &Arc<Source>, module_minor: u32) -> Result<bool, Diagnostic> {
        let is_set = |tag: &str| match tag
            .strip_prefix("go1.")
            .and_then(|minor| minor.parse::<u32>().ok())
        {
            Some(minor) => minor <= GO_MINOR.max(module_minor),
            None => self.has(tag),
        };
        let header = Header::of(source.text());
        let malformed = |line: &str, message: &str| {
            let span = source.span_of(line).unwrap_or_default();
            Diagnostic::error("build-constraint", message).at(source.locate(span))
        };
        match header.go_build[..] {
            [] => Ok(header.plus_build.iter().all(|line| plus_build_holds(line, &is_set))),
            [line] => Expression { rest: line, is_set: &is_set }.whole().ok_or_else(|| {
                malformed(line, "this build constraint does not parse")
                    .help("join tags with `&&`, `||`, `!` and parentheses")
            }),
            [_, second, ..] => Err(malformed(second, "a file has at most one `//go:build` line")),
        }
    }

    fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|set| set == tag)
    }
}

/// The constraints above a package clause, less their prefixes.
#[derive(Default)]
struct Header<'a> {
    go_build: Vec<&'a str>,
    plus_build: Vec<&'a str>,
}

impl<'a> Header<'a> {
    fn of(text: &'a str) -> Self {
        let mut header = Self::default();
        // The old form counts only in the opening run of line comments, before a blank line.
        let (mut confirmed, mut in_opening_run) = (0, true);
        let mut rest = text;
        while !rest.is_empty() {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            let line = line.trim();
            if let Some(comment) = line.strip_prefix("//") {
                header.go_build.extend(argument_of("go:build", comment));
                header.plus_build.extend(argument_of("+build", comment.trim_start()));
                rest = after;
            } else if line.is_empty() {
                if in_opening_run {
                    confirmed = header.plus_build.len();
                }
                rest = after;
            } else {
                in_opening_run = false;
                rest = after_block_comments(rest).unwrap_or_default();
            }
        }
        header.plus_build.truncate(confirmed);
        header
    }
}

/// The text after the block comments that `text` starts with, if it starts with one.
fn after_block_comments(text: &str) -> Option<&str> {
    let after_one = |text| Some(str::trim_start(text).strip_prefix("/*")?.split_once("*/")?.1);
    std::iter::successors(after_one(text), |&rest| after_one(rest)).last()
}

fn argument_of<'a>(directive: &str, comment: &'a str) -> Option<&'a str> {
    let argument = comment.strip_prefix(directive)?;
    (argument.is_empty() || argument.starts_with([' ', '\t'])).then(|| argument.trim())
}

/// Spaces mean "or", and commas "and".
fn plus_build_holds(line: &str, is_set: &dyn Fn(&str) -> bool) -> bool {
    let holds =
        |term: &str| term.strip_prefix('!').map_or_else(|| is_set(term), |tag| !is_set(tag));
    line.split_whitespace().any(|option| option.split(',').all(holds))
}

/// A `//go:build` expression, evaluated as it is read. `None` means that it is malformed.
struct Expression<'a> {
    rest: &'a str,
    is_set: &'a dyn Fn(&str) -> bool,
}

impl Expression<'_> {
    fn whole(mut self) -> Option<bool> {
        self.any(0).filter(|_| self.rest.is_empty())
    }

    fn any(&mut self, depth: usize) -> Option<bool> {
        let mut holds = self.all(depth)?;
        while self.eat("||") {
            holds |= self.all(depth)?;
        }
        Some(holds)
    }

    fn all(&mut self, depth: usize) -> Option<bool> {
        let mut holds = self.term(depth)?;
        while self.eat("&&") {
            holds &= self.term(depth)?;
        }
        Some(holds)
    }

    fn term(&mut self, depth: usize) -> Option<bool> {
        let is_negated = self.eat("!");
        if depth < MAX_NESTING && self.eat("(") {
            let holds = self.any(depth + 1)?;
            return self.eat(")").then_some(holds != is_negated);
        }
        let after =
            self.rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        let tag = &self.rest[..self.rest.len() - after.len()];
        self.rest = after.trim_start();
        (!tag.is_empty()).then(|| (self.is_set)(tag) != is_negated)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linux() -> Target {
        let variables = [("GOOS", "linux"), ("GOARCH", "arm64"), ("GOFLAGS", "-mod=mod -tags=a,b")];
        Target::new(&variables.into_iter().map(|(k, v)| (k.into(), v.into())).collect(), None)
    }

    fn admits(text: &str) -> Result<bool, String> {
        linux().admits(&Source::new("a.go", text).unwrap(), 0).map_err(|error| error.to_string())
    }

    #[test]
    fn suffixes_choose_files() {
        for name in ["a_linux.go", "a_linux_arm64.go", "windows.go", "a_unix.go", "a_windows_x.go"]
        {
            assert!(linux().admits_name(name), "{name}");
        }
        for name in ["a_windows.go", "a_linux_amd64.go", "a_amd64.pb.go", "a_test.go", "_a.go"] {
            assert!(!linux().admits_name(name), "{name}");
        }
    }

    #[test]
    fn expressions_follow_precedence() {
        assert_eq!(admits("//go:build windows && a || !(b && !unix)\npackage p"), Ok(true));
        assert_eq!(admits("/* c */\n//go:build windows && (a || b)\r\npackage p"), Ok(false));
        assert_eq!(admits("//go:build go1.26 && !go1.99\npackage p"), Ok(true));
    }

    #[test]
    fn the_old_form_needs_a_blank_line_and_yields_to_the_new() {
        assert_eq!(admits("// +build a,!b windows\n\npackage p"), Ok(false));
        assert_eq!(admits("// +build ignore\npackage p"), Ok(true));
        assert_eq!(admits("//go:build a\n// +build ignore\n\npackage p"), Ok(true));
    }

    #[test]
    fn a_constraint_counts_only_in_a_line_comment_above_the_package() {
        assert_eq!(admits("/*\n//go:build ignore\n*/\npackage p\n//go:build ignore"), Ok(true));
    }

    #[test]
    fn a_malformed_constraint_is_located() {
        let error = admits("//go:build a &&\npackage p").unwrap_err();
        assert_eq!(error, "a.go:1:12: this build constraint does not parse");
        assert!(admits(&format!("//go:build {}", "(".repeat(100_000))).is_err());
    }
}
