//! The names that openapi-gen gives to imports, which go by first use.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use typekube_syntax::literal::quote;

#[rustfmt::skip]
const KEYWORDS: [&str; 25] = [
    "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "for",
    "func", "go", "goto", "if", "import", "interface", "map", "package", "range", "return", "select",
    "struct", "switch", "type", "var",
];

pub struct Imports<'a> {
    /// The path of the package that is being written.
    local: &'a str,
    names: BTreeMap<&'a str, String>,
    taken: FxHashSet<String>,
}

impl<'a> Imports<'a> {
    pub fn new(local: &'a str) -> Self {
        // `ref` is a parameter of every function, so it would hide a package.
        let taken = [last_segment(local), "ref"].map(str::to_owned).into_iter().collect();
        Self { local, names: BTreeMap::new(), taken }
    }

    /// Sets a name aside for a package that the fixed parts of the file spell out.
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// Imports a package under a name that was [reserved](Self::reserve).
    pub fn add_reserved(&mut self, path: &'a str) {
        self.names.insert(path, last_segment(path).to_owned());
    }

    /// How the file refers to `name` of the package at `path`.
    pub fn qualify(&mut self, path: &'a str, name: &str) -> String {
        if path == self.local {
            return name.to_owned();
        }
        let package = self.names.entry(path).or_insert_with(|| {
            let free = free_name(path, &self.taken);
            self.taken.insert(free.clone());
            free
        });
        format!("{package}.{name}")
    }

    /// The import declaration. As goimports has it, the standard library is a group of its own.
    pub fn declaration(&self) -> String {
        let has_host = |path: &str| path.split('/').next().is_some_and(|first| first.contains('.'));
        let group = |hosted: bool| -> String {
            let imports = self.names.iter().filter(|(path, _)| has_host(path) == hosted);
            imports.map(|(path, name)| format!("\t{name} {}\n", quote(path))).collect()
        };
        let groups: Vec<String> =
            [group(false), group(true)].into_iter().filter(|group| !group.is_empty()).collect();
        format!("import (\n{})\n", groups.join("\n"))
    }
}

pub fn last_segment(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// The shortest run of final segments that is free.
fn free_name(path: &str, taken: &FxHashSet<String>) -> String {
    let mut name = String::new();
    // Past its first segment, which upstream never gets beyond, a name grows by underscores.
    for segment in path
        .rsplit('/')
        .map(|segment| segment.replace(['_', '.', '-'], ""))
        .chain(std::iter::repeat("_".into()))
    {
        name.insert_str(0, &segment);
        let is_invalid = KEYWORDS.contains(&name.as_str())
            || name.starts_with(|first: char| first.is_ascii_digit());
        let candidate = if is_invalid { format!("_{name}") } else { name.clone() };
        if !candidate.is_empty() && !taken.contains(&candidate) {
            return candidate;
        }
    }
    name
}
