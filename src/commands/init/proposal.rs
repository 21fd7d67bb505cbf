//! The sections that a project may want, and the files that it must keep making by other means.

use serde_json::Value;

/// One section under `[generate]`.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub name: &'static str,
    pub packages: Vec<String>,
    pub keys: Vec<(String, Value)>,
    /// What a trial has to say of it.
    pub remark: Option<String>,
}

pub struct Proposal {
    /// The files that it is for, in words.
    pub subject: String,
    /// Ways to make them. The first that makes the same bytes is taken.
    pub drafts: Vec<Draft>,
    pub evidence: Evidence,
}

/// Why a section is proposed, which decides its fate if no draft makes the same bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The tool and its settings are known, so the files are stale or yet to be made.
    /// The nearest is taken.
    Certain,
    /// The same, but the files may be a by-product, such as a release's. It is taken if they exist.
    Incidental,
    /// The settings are a guess. The files are left alone.
    Guessed,
}

#[derive(Default)]
pub struct Findings {
    pub proposals: Vec<Proposal>,
    /// Each names some files, and why they are not listed.
    pub left_alone: Vec<String>,
    /// The files that `generate` would take for orphans.
    pub kept: Vec<String>,
}

impl Draft {
    pub fn new(name: &'static str, packages: &[String]) -> Self {
        Self { name, packages: packages.to_vec(), keys: Vec::new(), remark: None }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.push((key.to_owned(), value.into()));
        self
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.iter().find(|(name, _)| name == key)?.1.as_str()
    }
}

impl Findings {
    pub fn propose(&mut self, subject: impl Into<String>, evidence: Evidence, drafts: Vec<Draft>) {
        if self.proposals.iter().all(|known| known.drafts != drafts) {
            self.proposals.push(Proposal { subject: subject.into(), drafts, evidence });
        }
    }

    /// The project's own ways to make a section, as far as they are known.
    pub fn known(&self, name: &str) -> impl Iterator<Item = &Draft> {
        let certain = self.proposals.iter().filter(|known| known.evidence == Evidence::Certain);
        certain.flat_map(|known| &known.drafts).filter(move |draft| draft.name == name)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.known(name).next().is_some()
    }

    pub fn writes_to(&self, folder: &str) -> bool {
        let mut drafts = self.proposals.iter().flat_map(|proposal| &proposal.drafts);
        drafts.any(|draft| draft.text("out") == Some(folder))
    }

    pub fn leave(&mut self, subject: &str, reason: &str) {
        let line = format!("{subject}: {reason}");
        if !self.left_alone.contains(&line) {
            self.left_alone.push(line);
        }
    }
}
