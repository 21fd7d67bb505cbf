//! One difference, and the places that have it.

use std::fmt;

use typekube_api::{GroupVersion, Origin};

use super::Rule;

/// A difference between the old API and the new.
#[derive(Debug)]
pub struct Change {
    /// How it breaks clients, unless it is safe.
    pub rule: Option<Rule>,
    /// What happened, as the rest of a sentence about the place. It is valid Markdown.
    pub what: String,
    /// Those in alpha versions come last.
    pub places: Vec<Place>,
    /// The line in the old API, if it has one.
    pub old: Origin,
    /// The line in the new API. For what was removed, that of its parent.
    pub new: Origin,
}

/// A version, one of its kinds, or a field of that. It displays as a waiver names it.
#[derive(Clone, Debug)]
pub struct Place {
    /// The version.
    pub version: GroupVersion,
    /// Such as `Bed.spec.crops[].row`, or empty for the whole version.
    pub path: String,
}

impl Change {
    pub(super) fn is_removal(&self) -> bool {
        self.rule == Some(Rule::RemovedField)
    }
}

impl Place {
    /// Whether its version makes no promise.
    pub fn is_alpha(&self) -> bool {
        self.version.is_alpha()
    }

    /// The last step of its path.
    pub(super) fn last_name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// What a sentence calls it, in Markdown.
    pub fn subject(&self) -> String {
        match self.path.as_str() {
            "" => code(&self.version),
            path => format!("{} in {}", code(path), code(&self.version)),
        }
    }

    pub(super) fn is_in_status(&self) -> bool {
        self.path.split('.').nth(1) == Some("status")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.path.is_empty() { "" } else { " " };
        write!(formatter, "{}{space}{}", self.version, self.path)
    }
}

/// The changes of one place, as the checks find them.
pub struct Found<'a> {
    pub changes: &'a mut Vec<Change>,
    pub version: &'a GroupVersion,
    pub path: &'a str,
    pub old: Origin,
    pub new: Origin,
}

impl Found<'_> {
    /// That of another place in the same version, with its old and its new line.
    pub fn at<'b>(&'b mut self, path: &'b str, old: Origin, new: Origin) -> Found<'b> {
        Found { changes: self.changes, version: self.version, path, old, new }
    }

    pub fn breaks(&mut self, rule: Rule, what: impl Into<String>) {
        self.add(Some(rule), what);
    }

    pub fn safe(&mut self, what: impl Into<String>) {
        self.add(None, what);
    }

    pub fn add(&mut self, rule: Option<Rule>, what: impl Into<String>) {
        let places = vec![Place { version: self.version.clone(), path: self.path.to_owned() }];
        self.changes.push(Change { rule, what: what.into(), places, old: self.old, new: self.new });
    }
}

/// A user's text in backticks, which it cannot end.
pub fn code(text: impl fmt::Display) -> String {
    format!(
        "`{}`",
        text.to_string().replace('`', r"\x60").replace('\n', r"\n").replace('\r', r"\r")
    )
}

/// Several of those.
pub fn codes(texts: impl IntoIterator<Item = impl fmt::Display>) -> String {
    texts.into_iter().map(code).collect::<Vec<_>>().join(", ")
}

/// The items of one list that another lacks.
pub fn missing<'a, T: Eq + std::hash::Hash>(from: &'a [T], among: &[T]) -> Vec<&'a T> {
    let among: rustc_hash::FxHashSet<&T> = among.iter().collect();
    from.iter().filter(|item| !among.contains(item)).collect()
}
