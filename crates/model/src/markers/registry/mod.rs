//! What a marker's definition says, and finding the one that a line means.

mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::arguments::{Arguments, Parsed};
pub use table::{DEFINITIONS, MarkerId};

pub const VALIDATION_PREFIX: &str = "kubebuilder:validation:";
pub const ITEMS_PREFIX: &str = "kubebuilder:validation:items:";

/// One marker: its name, where it goes, what it takes and what it does.
#[derive(Debug)]
pub struct Definition {
    /// How code refers to it.
    pub id: MarkerId,
    /// Its name, without the `+`.
    pub name: &'static str,
    /// What reads it.
    pub family: Family,
    /// What it can be written on.
    pub targets: &'static [Target],
    /// What follows its name.
    pub arguments: Arguments,
    /// What it does, in a line.
    pub help: &'static str,
}

/// The generator that a marker belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Family {
    Crd,
    /// OpenShift's, read only when feature gates are given.
    FeatureGate,
    Object,
    Rbac,
    Webhook,
    /// Built-in kinds and their schemas.
    OpenApi,
}

/// What a marker can describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Target {
    Package,
    Type,
    Field,
}

/// The definition that a line names.
#[derive(Clone, Copy)]
pub struct Found {
    pub definition: &'static Definition,
    pub is_for_items: bool,
    name_length: usize,
}

impl MarkerId {
    /// Its row of the registry.
    pub fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    /// Whether it says something of a value, and not of a kind or of a field's presence.
    pub fn shapes_schema(self) -> bool {
        let is_constraint =
            (Self::K8sRequired as usize..=Self::StructType as usize).contains(&(self as usize));
        is_constraint
            || matches!(self, Self::GatedEnum | Self::GatedMaxItems | Self::GatedXValidation)
    }

    /// Its name, without the `+`.
    pub fn name(self) -> &'static str {
        self.definition().name
    }
}

impl Definition {
    /// Every marker.
    pub fn all() -> &'static [Definition] {
        DEFINITIONS
    }

    /// The name of its form for the items of a list, if it has one.
    pub fn items_name(&self) -> Option<String> {
        let is_general = self.fits(Target::Type) && self.fits(Target::Field);
        Some(format!(
            "{ITEMS_PREFIX}{}",
            self.name.strip_prefix(VALIDATION_PREFIX).filter(|_| is_general)?
        ))
    }

    /// How it is written, with placeholders and with optional parts in brackets.
    pub fn usage(&self) -> String {
        format!("+{}{}", self.name, self.arguments.usage())
    }

    /// Whether it can be written on a target.
    pub fn fits(&self, target: Target) -> bool {
        self.targets.contains(&target)
    }

    pub(super) fn serves(&self, family: Family, target: Target) -> bool {
        self.family == family && self.fits(target)
    }
}

impl Target {
    pub(super) fn place(self) -> &'static str {
        match self {
            Self::Package => "`package`",
            Self::Type => "a type",
            Self::Field => "a field",
        }
    }
}

impl Found {
    pub fn parse(self, line: &str) -> Result<Parsed, String> {
        let mut after_name = &line[1 + self.name_length..];
        // Kubernetes' declarative validation allows a comment after a number.
        if self.definition.name.starts_with("k8s:m") {
            after_name = after_name.split('#').next().unwrap_or_default().trim_end();
        }
        self.definition.arguments.parse(after_name)
    }
}

/// The marker that a line starting with `+` is. The last word before `=` may be an argument's name.
pub fn look_up(line: &str) -> Option<Found> {
    match line[1..].split_once('=') {
        Some((name, _)) => by_name(name).or_else(|| by_name(name.rsplit_once(':')?.0)),
        None => by_name(&line[1..]),
    }
}

pub fn named(name: &str) -> Option<&'static Definition> {
    by_name(name).map(|found| found.definition)
}

fn by_name(name: &str) -> Option<Found> {
    static BY_NAME: LazyLock<FxHashMap<String, Found>> = LazyLock::new(|| {
        let forms = DEFINITIONS.iter().flat_map(|definition| {
            let names =
                [(Some(definition.name.to_owned()), false), (definition.items_name(), true)];
            names.map(|(name, is_for_items)| {
                name.map(|name| {
                    (name.clone(), Found { definition, is_for_items, name_length: name.len() })
                })
            })
        });
        forms.flatten().collect()
    });
    BY_NAME.get(name).copied()
}
