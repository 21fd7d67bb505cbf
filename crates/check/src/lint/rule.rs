//! What a rule is, and finding one by its name.

use std::fmt;

use textwrap::WordSplitter::NoHyphenation;
use typekube_model::did_you_mean;
use typekube_syntax::Diagnostic;

use super::finding::Findings;
use super::subject::{ApiField, ApiType, Definition, Marked};
use super::{conventions, mistakes};

/// One rule. `--explain` and the reference page show its text, and a test runs its examples.
pub struct Rule {
    /// What findings, settings and comments call it.
    pub name: &'static str,
    /// What it finds, in a line.
    pub summary: &'static str,
    /// Why that matters, in Markdown.
    pub explanation: &'static str,
    /// Go that it fires on: declarations, or the fields of a kind's spec.
    pub bad: &'static str,
    /// The same, mended.
    pub good: &'static str,
    pub(super) check: Check,
}

/// What a rule looks at.
pub(super) enum Check {
    /// The diagnostics of its name that reading the markers and deriving the CRDs give.
    Model,
    /// Each field, but for those of a list kind and those without a schema.
    Field(fn(&ApiField, &mut Findings)),
    /// Each field that JSON could hold.
    EveryField(fn(&ApiField, &mut Findings)),
    /// Each type and each field.
    Marked(fn(&Marked, &mut Findings)),
    /// Each type.
    Type(fn(&ApiType, &mut Findings)),
    /// The CRD of each custom kind.
    Crd(fn(&Definition, &mut Findings)),
}

/// The two sorts of rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// The API does not do what its source says.
    Mistakes,
    /// The API works, but not as Kubernetes' own do.
    Conventions,
}

impl Group {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Mistakes, Self::Conventions];

    /// What settings call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mistakes => "mistakes",
            Self::Conventions => "conventions",
        }
    }

    /// Its rules.
    pub fn rules(self) -> &'static [Rule] {
        match self {
            Self::Mistakes => mistakes::RULES,
            Self::Conventions => conventions::RULES,
        }
    }

    pub(super) fn has(self, rule: &str) -> bool {
        self.rules().iter().any(|own| own.name == rule)
    }
}

impl Rule {
    /// Every rule. Where several find fault with one marker, the first speaks.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Group::ALL.into_iter().flat_map(Group::rules)
    }

    /// The rule of a name, or the rules of a group. Hyphens do not count, so kube-api-linter's
    /// names work too.
    pub fn named(name: &str) -> Result<&'static [Self], Diagnostic> {
        let bare = |name: &str| name.replace('-', "");
        if let Some(group) = Group::ALL.into_iter().find(|group| group.name() == name) {
            return Ok(group.rules());
        } else if let Some(rule) = Self::all().find(|rule| bare(rule.name) == bare(name)) {
            return Ok(std::slice::from_ref(rule));
        }
        let names = Self::all().map(|rule| rule.name).chain(Group::ALL.map(Group::name));
        let help =
            did_you_mean(name, names).unwrap_or("`typekube lint --list` shows the rules".into());
        Err(Diagnostic::error("unknown-rule", format!("no rule is called `{name}`")).help(help))
    }
}

/// Its section of the reference, in Markdown.
impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let explanation = textwrap::fill(
            self.explanation,
            textwrap::Options::new(100).word_splitter(NoHyphenation),
        );
        write!(formatter, "### {}\n\n{}.\n\n{explanation}\n", self.name, self.summary)?;
        [("Bad", self.bad), ("Good", self.good)].into_iter().try_for_each(|(heading, code)| {
            write!(formatter, "\n{heading}:\n\n```go\n{}\n```\n", code.trim())
        })
    }
}
