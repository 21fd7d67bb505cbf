//! The plural that controller-gen gives a kind. Clusters know resources by these names, so the
//! oddities of its library, flect, stay: `repoes`, `dnses`, `octupuses`.

mod client;
mod tables;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tables::{ACRONYMS, ENDINGS, FALSE_PLURALS, NOUNS, SECOND_PLURALS, WHOLE_NOUNS};

pub use client::client_plural;

/// Plurals by their singulars, as an `inflections.json` lists them. They outrank the built-in ones.
pub type Inflections = BTreeMap<String, String>;

/// The resource name of `kind`, in lower case: `networkpolicies` for `NetworkPolicy`.
pub fn plural(kind: &str, inflections: &Inflections) -> String {
    inflect(kind, inflections).to_lowercase()
}

fn inflect(kind: &str, inflections: &Inflections) -> String {
    let listed = |word: &str| {
        let built_in = || nouns().find(|noun| noun.0 == word).map(|noun| noun.1);
        inflections.get(word).map(String::as_str).or_else(built_in)
    };
    let is_plural = |word: &str| {
        let built_in = nouns().map(|noun| noun.1).chain(SECOND_PLURALS.split_whitespace());
        built_in.filter(|plural| !FALSE_PLURALS.contains(plural)).any(|plural| plural == word)
            || inflections.values().any(|plural| plural == word)
    };

    let Some(word) = last_word(kind) else { return String::new() };
    let lower = word.to_lowercase();
    // An acronym that was not written in capitals is not found again, and so appears twice.
    let stem = kind.strip_suffix(&word).unwrap_or(kind);
    if let Some(plural) = listed(kind) {
        return plural.to_owned();
    }
    if is_plural(kind) || is_plural(&lower) {
        return kind.to_owned();
    }
    if let Some(plural) = listed(&lower) {
        return format!("{stem}{plural}");
    }
    for (singular, plural) in pairs(NOUNS).rev().chain(pairs(ENDINGS)) {
        if word.ends_with(plural) {
            return format!("{stem}{word}");
        }
        if let Some(start) = word.strip_suffix(singular) {
            return format!("{stem}{start}{plural}");
        }
    }
    if lower.ends_with('s') { kind.to_owned() } else { format!("{kind}s") }
}

fn nouns() -> impl Iterator<Item = (&'static str, &'static str)> {
    static ALL: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| pairs(NOUNS).chain(pairs(WHOLE_NOUNS)).collect());
    ALL.iter().copied()
}

fn pairs(table: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    table.split_ascii_whitespace().map(|pair| pair.split_once('/').unwrap_or((pair, pair)))
}

/// The last word of an identifier; in capitals if it is a known acronym.
fn last_word(name: &str) -> Option<String> {
    static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| ACRONYMS.split_ascii_whitespace().collect());
    let is_acronym = |word: &str| ALL.iter().any(|acronym| acronym.eq_ignore_ascii_case(word));
    if is_acronym(name) {
        return Some(name.to_uppercase());
    }
    let name = name.trim_end_matches('_');
    let (mut start, mut after_capital) = (0, false);
    for (offset, character) in name.char_indices() {
        let capital = character.is_uppercase();
        if character == '_' || capital && (!after_capital || is_acronym(&name[start..offset])) {
            start = offset;
        }
        after_capital = capital;
    }
    let word = name[start..].trim_start_matches('_');
    (!word.is_empty()).then(|| if is_acronym(word) { word.to_uppercase() } else { word.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_is_inflected() {
        let expected = "NetworkPolicy/networkpolicies SearchIndex/searchindices Person/people \
            Chairman/chairmen Sandbox/sandboxes Repo/repoes DNS/dnses Redis/redis Data/data \
            Endpoints/endpoints IngressClass/ingressclasses ClusterID/clusterids Bed/beds";
        for (kind, resource) in pairs(expected) {
            assert_eq!(plural(kind, &Inflections::new()), resource);
        }
    }

    #[test]
    fn inflections_outrank_the_tables() {
        let inflections = Inflections::from([("repo".into(), "repos".into())]);
        assert_eq!(plural("GitRepo", &inflections), "gitrepos");
    }
}
