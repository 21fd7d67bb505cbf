//! A kind as it is served: its names, its verbs and its subresources.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::crd::{self, Crd, Scope};
use crate::plural::client_plural;
use crate::{GroupVersion, GroupVersionKind};

/// A collection of objects in one version of a group.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// What it holds.
    pub kind: Kind,
    /// What listing it returns.
    pub list: Kind,
    /// Its name in paths.
    pub plural: String,
    /// Another name that clients accept.
    pub singular: String,
    /// Abbreviations that clients accept.
    pub short_names: Vec<String>,
    /// Names, such as `all`, that stand for several resources.
    pub categories: Vec<String>,
    /// Whether its objects live in namespaces.
    pub scope: Scope,
    /// What can be done with it.
    pub verbs: BTreeSet<Verb>,
    /// What is served below each object.
    pub subresources: Vec<Subresource>,
    /// Whether a delete is answered with the object, and not a Status.
    pub returns_deleted: bool,
    /// What defines it, unless it is built in.
    pub crd: Option<Arc<Crd>>,
}

/// A kind, and where its schema is.
#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    /// What its objects say that they are.
    pub gvk: GroupVersionKind,
    /// The name of its schema in the catalog.
    pub definition: String,
}

/// What a client can do, in the words of discovery and RBAC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Verb {
    Create,
    Delete,
    DeleteCollection,
    Get,
    List,
    Patch,
    Update,
    Watch,
}

/// A path below an object, such as `status`.
#[derive(Clone, Debug, PartialEq)]
pub struct Subresource {
    /// Its name in paths.
    pub name: String,
    /// What a request holds: in its body if objects are exchanged, else in its query.
    pub kind: Kind,
    /// What can be done with it.
    pub verbs: BTreeSet<Verb>,
    /// What passes over it.
    pub exchange: Exchange,
}

/// What passes over a subresource.
#[derive(Clone, Debug, PartialEq)]
pub enum Exchange {
    /// Objects, and the replies have this definition.
    Objects(String),
    /// Plain text, such as a log.
    Text,
    /// An upgraded connection.
    Stream,
    /// Any request, for this path or one below it, which is passed on.
    Proxy,
}

impl Resource {
    /// A built-in resource with every verb, and the names that its kind suggests.
    pub fn new(kind: Kind, scope: Scope) -> Self {
        let singular = kind.gvk.kind.to_lowercase();
        let list = Kind {
            gvk: kind.gvk.group_version.with_kind(format!("{}List", kind.gvk.kind)),
            definition: format!("{}List", kind.definition),
        };
        Self {
            kind,
            list,
            plural: client_plural(&singular),
            singular,
            short_names: Vec::new(),
            categories: Vec::new(),
            scope,
            verbs: Verb::ALL.into(),
            subresources: Vec::new(),
            returns_deleted: false,
            crd: None,
        }
    }

    /// One version of a custom resource.
    pub fn custom(crd: &Arc<Crd>, version: &crd::Version) -> Self {
        let crd::Spec { group, names, scope, .. } = &crd.spec;
        let group_version = GroupVersion::new(group, &version.name);
        let prefix = group.rsplit('.').collect::<Vec<_>>().join(".");
        let kind = |name: &str| Kind {
            gvk: group_version.with_kind(name),
            definition: format!("{prefix}.{}.{name}", version.name),
        };
        let mut resource = Self::new(kind(&names.kind), *scope);
        if !names.list_kind.is_empty() {
            resource.list = kind(&names.list_kind);
        }
        if !names.singular.is_empty() {
            resource.singular.clone_from(&names.singular);
        }
        if let Some(crd::Subresources { status, scale }) = &version.subresources {
            let status = status.as_ref().map(|_| ("status", resource.kind.clone()));
            let scale = scale.as_ref().map(|_| ("scale", Kind::scale()));
            let editable = |(name, kind)| Subresource::new(name, kind, &Verb::EDIT);
            resource.subresources = status.into_iter().chain(scale).map(editable).collect();
        }
        Self {
            plural: names.plural.clone(),
            short_names: names.short_names.clone(),
            categories: names.categories.clone(),
            crd: Some(Arc::clone(crd)),
            ..resource
        }
    }

    /// Where it is served.
    pub fn group_version(&self) -> &GroupVersion {
        &self.kind.gvk.group_version
    }

    /// Whether a CRD defines it.
    pub fn is_custom(&self) -> bool {
        self.crd.is_some()
    }

    /// Its part of the CRD that defines it.
    pub fn crd_version(&self) -> Option<&crd::Version> {
        let mut versions = self.crd.as_ref()?.spec.versions.iter();
        versions.find(|version| version.name == self.group_version().version)
    }

    /// The warning of a custom resource's deprecated version, which names a better one if there is any.
    pub fn deprecation(&self) -> Option<String> {
        let version = self.crd_version().filter(|version| version.deprecated)?;
        if version.deprecation_warning.is_some() {
            return version.deprecation_warning.clone();
        }
        let (own, kind) = (self.group_version(), &self.kind.gvk.kind);
        let others = self.crd.as_ref()?.spec.versions.iter();
        let others = others.filter(|other| other.served && !other.deprecated);
        let best = others
            .map(|other| GroupVersion::new(&own.group, &other.name))
            .filter(|other| other.preference().cmp(&own.preference()).is_lt())
            .min_by(|a, b| a.preference().cmp(&b.preference()));
        let advice = best.map(|best| format!("; use {best} {kind}")).unwrap_or_default();
        Some(format!("{own} {kind} is deprecated{advice}"))
    }

    /// All that a user may call it, the kind first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = [&self.kind.gvk.kind, &self.singular, &self.plural];
        names.into_iter().chain(&self.short_names).map(String::as_str)
    }
}

impl Kind {
    /// What the `scale` subresource of a custom kind exchanges.
    pub fn scale() -> Self {
        Self {
            gvk: GroupVersion::new("autoscaling", "v1").with_kind("Scale"),
            definition: "io.k8s.api.autoscaling.v1.Scale".to_owned(),
        }
    }
}

impl Verb {
    /// Every verb.
    pub const ALL: [Self; 8] = [
        Self::Create,
        Self::Delete,
        Self::DeleteCollection,
        Self::Get,
        Self::List,
        Self::Patch,
        Self::Update,
        Self::Watch,
    ];

    /// The verbs of a subresource that can be changed, such as `status`.
    pub const EDIT: [Self; 3] = [Self::Get, Self::Patch, Self::Update];
}

impl Subresource {
    /// One that takes and returns objects of one kind.
    pub fn new(name: &str, kind: Kind, verbs: &[Verb]) -> Self {
        let exchange = Exchange::Objects(kind.definition.clone());
        Self { name: name.to_owned(), kind, verbs: verbs.iter().copied().collect(), exchange }
    }

    /// Whether its kind is that of a body, and not of a query.
    pub fn takes_objects(&self) -> bool {
        matches!(self.exchange, Exchange::Objects(_))
    }
}
