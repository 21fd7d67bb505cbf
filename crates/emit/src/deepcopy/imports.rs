//! How a deepcopy file names other packages and their types.

use std::collections::BTreeMap;

use typekube_model::{Package, Type};

/// The imports that a package's file has needed so far.
pub struct Imports<'a> {
    package: &'a Package<'a>,
    by_path: BTreeMap<&'a str, Import<'a>>,
}

struct Import<'a> {
    alias: String,
    /// The name in the package's own clause.
    name: &'a str,
}

impl<'a> Imports<'a> {
    pub fn new(package: &'a Package<'a>) -> Self {
        Self { package, by_path: BTreeMap::new() }
    }

    /// How the file writes a type. Most literals of structs, interfaces and functions have no name.
    pub fn spell(&mut self, ty: &Type<'a>) -> Option<String> {
        Some(match ty {
            Type::Basic(basic) => basic.name().to_owned(),
            Type::Parameter(name) => (*name).to_owned(),
            Type::Any => "any".to_owned(),
            Type::Pointer(element) => format!("*{}", self.spell(element)?),
            Type::Slice(element) => format!("[]{}", self.spell(element)?),
            Type::Array(length, element) => format!("[{}]{}", (*length)?, self.spell(element)?),
            Type::Map(key, value) => format!("map[{}]{}", self.spell(key)?, self.spell(value)?),
            Type::Struct(fields) if fields.fields().is_empty() => "struct{}".to_owned(),
            Type::Named(named) => {
                let (package, mut text) = (named.decl.package(), named.decl.name().to_owned());
                if package != self.package {
                    text = format!("{}.{text}", self.alias(package.path(), package.name()));
                }
                if !named.arguments.is_empty() {
                    let arguments = named.arguments.iter().map(|argument| self.spell(argument));
                    text = format!("{text}[{}]", arguments.collect::<Option<Vec<_>>>()?.join(", "));
                }
                text
            }
            Type::Struct(_) | Type::Interface { .. } | Type::Function | Type::Channel => {
                return None;
            }
        })
    }

    /// What the file calls the package `name` at `path`. The source's own aliases play no part.
    pub fn alias(&mut self, path: &'a str, name: &'a str) -> &str {
        let alias = if self.by_path.contains_key(path) { String::new() } else { self.free(path) };
        &self.by_path.entry(path).or_insert(Import { alias, name }).alias
    }

    /// The path's last element, with earlier ones put in front until no other package has the name.
    fn free(&self, path: &str) -> String {
        let is_taken = |alias: &str| {
            alias.is_empty()
                || alias == self.package.name()
                || self.by_path.values().any(|import| import.alias == alias)
        };
        let (mut alias, mut rest) = (String::new(), path);
        while is_taken(&alias) {
            let (before, element) = rest.rsplit_once('/').unwrap_or(("", rest));
            // Upstream marks running out of elements one step early, so `time` becomes `timex`.
            if before.is_empty() {
                alias.push('x');
            } else {
                rest = before;
            }
            let word = element.trim_start_matches(char::is_numeric);
            alias.insert_str(0, &word.replace(|c: char| !c.is_alphanumeric(), "_"));
        }
        alias
    }

    /// Writes the import declaration, which is there even when it is empty.
    pub fn write(&self, out: &mut String) {
        out.push_str(if self.by_path.is_empty() { "import (" } else { "import (\n" });
        for (&path, Import { alias, name }) in &self.by_path {
            let mut imported = self.package.files().flat_map(|file| file.syntax.imports());
            out.push('\t');
            // Upstream knows a package's name only if the source imports it too.
            if alias != name || !imported.any(|import| import.path == path) {
                out.extend([alias, " "]);
            }
            out.extend(["\"", path, "\"\n"]);
        }
        out.push_str(")\n");
    }
}
