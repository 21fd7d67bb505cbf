//! The `+genclient` markers, which say how a built-in kind is served.

use std::collections::BTreeSet;

use typekube_api::Verb;
use typekube_api::crd::Scope;
use typekube_syntax::Diagnostic;

use crate::markers::{Definition, MarkerId, Tags};
use crate::{TypeDecl, did_you_mean};

/// The markers' words for verbs. Those for the status, and for applying, open no route of the
/// resource itself.
const VERBS: [(&str, Option<Verb>); 11] = [
    ("create", Some(Verb::Create)),
    ("update", Some(Verb::Update)),
    ("delete", Some(Verb::Delete)),
    ("deleteCollection", Some(Verb::DeleteCollection)),
    ("get", Some(Verb::Get)),
    ("list", Some(Verb::List)),
    ("watch", Some(Verb::Watch)),
    ("patch", Some(Verb::Patch)),
    ("updateStatus", None),
    ("apply", None),
    ("applyStatus", None),
];

/// What the markers of one kind say.
pub struct Client<'a> {
    pub scope: Scope,
    pub plural: Option<&'a str>,
    pub verbs: BTreeSet<Verb>,
    /// Whether a `Status` field is a subresource.
    pub updates_status: bool,
    pub calls: Vec<Call<'a>>,
}

/// A `+genclient:method`.
#[derive(Clone)]
pub struct Call<'a> {
    pub verb: Verb,
    pub subresource: Option<&'a str>,
    /// The names of types, with their import path unless they are of the same package.
    pub input: Option<&'a str>,
    pub result: Option<&'a str>,
    /// The comment that it is in.
    pub tags: Tags<'a>,
}

/// Whether a type says that it is served.
pub fn is_marked(decl: TypeDecl) -> bool {
    comments(decl).iter().any(|tags| tags.has(MarkerId::GenClient))
}

fn comments(decl: TypeDecl) -> [Tags; 2] {
    [decl.detached_tags(), decl.tags()]
}

impl<'a> Client<'a> {
    /// Reads the markers, and passes over those that it reports.
    pub fn read(decl: TypeDecl<'a>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut words: BTreeSet<&str> = VERBS.iter().map(|(word, _)| *word).collect();
        let (mut scope, mut plural, mut calls) = (Scope::Namespaced, None, Vec::new());
        for tags in comments(decl) {
            for (name, value) in tags.iter() {
                let (name, value) = (name.trim_end(), value.trim_end());
                let mut listed = || listed_verbs(&tags, value, errors);
                match Definition::all()
                    .iter()
                    .find(|known| known.name == name)
                    .map(|known| known.id)
                {
                    Some(MarkerId::NonNamespaced) => scope = Scope::Cluster,
                    Some(MarkerId::ResourceName) => {
                        plural = Some(value).filter(|name| !name.is_empty())
                    }
                    Some(MarkerId::NoVerbs) => words.clear(),
                    Some(MarkerId::NoStatus) => words.retain(|word| *word != "updateStatus"),
                    Some(MarkerId::ReadOnly) => {
                        words.retain(|word| matches!(*word, "get" | "list" | "watch"))
                    }
                    Some(MarkerId::OnlyVerbs) => words = &words & &listed(),
                    Some(MarkerId::SkipVerbs) => words = &words - &listed(),
                    Some(MarkerId::ClientMethod) => match Call::parse(&tags, value) {
                        Ok(call) => calls.push(call),
                        Err(error) => errors.push(error),
                    },
                    None if name.starts_with("genclient:") => {
                        let known = Definition::all().iter().map(|known| known.name);
                        errors.push(unknown(
                            &tags,
                            "marker",
                            name,
                            known.filter(|name| name.starts_with("genclient:")),
                        ));
                    }
                    _ => {}
                }
            }
        }
        let verbs =
            VERBS.iter().filter(|(word, _)| words.contains(word)).filter_map(|(_, verb)| *verb);
        Self {
            scope,
            plural,
            verbs: verbs.collect(),
            updates_status: words.contains("updateStatus"),
            calls,
        }
    }
}

impl<'a> Call<'a> {
    fn parse(tags: &Tags<'a>, value: &'a str) -> Result<Self, Diagnostic> {
        const KEYS: [&str; 4] = ["verb", "subresource", "input", "result"];
        let mut values = [None; KEYS.len()];
        // The first part names a Go method, which is nothing to the API.
        for argument in value.split(',').skip(1) {
            let (key, value) = argument.split_once('=').unwrap_or((argument, ""));
            let (key, value) = (key.trim(), value.trim());
            let index = KEYS.iter().position(|known| *known == key);
            let index = index.ok_or_else(|| unknown(tags, "argument", key, KEYS))?;
            values[index] = Some(value).filter(|value| !value.is_empty());
        }
        let [verb, subresource, input, result] = values;
        let verb = match verb.ok_or_else(|| tags.error(value, "the method has no `verb=`"))? {
            "apply" => Verb::Patch,
            word => {
                let known = || VERBS.iter().filter_map(|&(word, verb)| Some((word, verb?)));
                let found = known().find(|(known, _)| *known == word);
                found.ok_or_else(|| unknown(tags, "verb", word, known().map(|(word, _)| word)))?.1
            }
        };
        Ok(Self { verb, subresource, input, result, tags: tags.clone() })
    }
}

fn listed_verbs<'a>(tags: &Tags, list: &'a str, errors: &mut Vec<Diagnostic>) -> BTreeSet<&'a str> {
    let known = VERBS.map(|(word, _)| word);
    let listed = list.split(',').map(str::trim);
    let strange = listed.clone().filter(|word| !known.contains(word));
    errors.extend(strange.map(|word| unknown(tags, "verb", word, known)));
    listed.collect()
}

fn unknown<'k>(
    tags: &Tags,
    what: &str,
    written: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Diagnostic {
    let known: Vec<&str> = known.into_iter().collect();
    let help = did_you_mean(written, known.iter().copied())
        .unwrap_or_else(|| format!("there are {}", known.join(", ")));
    tags.error(written, format!("no {what} is called `{written}`")).help(help)
}
