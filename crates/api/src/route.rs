//! The route table: which requests a resource answers, and what each takes and returns.

use crate::crd::Scope;
use crate::{Catalog, Exchange, GroupVersionKind, Meta, Parameter, Resource, Subresource, Verb};

/// One method on one path.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Route<'a> {
    pub resource: &'a Resource,
    pub subresource: Option<&'a Subresource>,
    pub method: Method,
    pub target: Target,
    pub action: Action,
}

/// An HTTP method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Method {
    Get,
    Head,
    Options,
    Post,
    Put,
    Patch,
    Delete,
}

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The objects of a namespace, or all of a cluster-scoped resource.
    Collection,
    /// All objects of a namespaced resource.
    AllNamespaces,
    /// One object, or a subresource of it.
    Item,
    /// Any path below a subresource.
    Below,
}

/// What a route does. In lower case it is the operation's `x-kubernetes-action`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    List,
    Post,
    DeleteCollection,
    Get,
    Put,
    Patch,
    Delete,
    WatchList,
    Watch,
    Connect,
}

/// The body that a route takes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub definition: String,
    pub is_required: bool,
}

/// The routes that each verb opens on a resource.
const ROUTES: [(Verb, Method, Target, Action); 11] = [
    (Verb::List, Method::Get, Target::Collection, Action::List),
    (Verb::List, Method::Get, Target::AllNamespaces, Action::List),
    (Verb::Create, Method::Post, Target::Collection, Action::Post),
    (Verb::DeleteCollection, Method::Delete, Target::Collection, Action::DeleteCollection),
    (Verb::Get, Method::Get, Target::Item, Action::Get),
    (Verb::Update, Method::Put, Target::Item, Action::Put),
    (Verb::Patch, Method::Patch, Target::Item, Action::Patch),
    (Verb::Delete, Method::Delete, Target::Item, Action::Delete),
    (Verb::Watch, Method::Get, Target::Collection, Action::WatchList),
    (Verb::Watch, Method::Get, Target::AllNamespaces, Action::WatchList),
    (Verb::Watch, Method::Get, Target::Item, Action::Watch),
];

/// The same for a subresource. A connection keeps the method and has an action of its own.
const SUBRESOURCE_ROUTES: [(Verb, Method, Action); 5] = [
    (Verb::Get, Method::Get, Action::Get),
    (Verb::Create, Method::Post, Action::Post),
    (Verb::Update, Method::Put, Action::Put),
    (Verb::Patch, Method::Patch, Action::Patch),
    (Verb::Delete, Method::Delete, Action::Delete),
];

const ANY: &str = "*/*";
const JSON: &str = "application/json";
const YAML: &str = "application/yaml";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";
const JSON_STREAM: &str = "application/json;stream=watch";
const PROTOBUF_STREAM: &str = "application/vnd.kubernetes.protobuf;stream=watch";
const JSON_PATCH: &str = "application/json-patch+json";
const MERGE_PATCH: &str = "application/merge-patch+json";
const STRATEGIC_PATCH: &str = "application/strategic-merge-patch+json";
const APPLY_PATCH: &str = "application/apply-patch+yaml";

/// The media types of a built-in object.
pub(crate) const ENCODINGS: &[&str] = &[JSON, YAML, PROTOBUF];

impl Resource {
    /// Every route of the resource and of its subresources.
    pub fn routes(&self) -> impl Iterator<Item = Route<'_>> {
        let own = ROUTES.into_iter().filter(|&(verb, _, target, _)| {
            self.verbs.contains(&verb)
                && (target != Target::AllNamespaces || self.scope == Scope::Namespaced)
                // The `/watch/` paths are older than custom resources, which have `?watch` alone.
                && !(verb == Verb::Watch && self.is_custom())
        });
        let own = own.map(|(_, method, target, action)| Route {
            resource: self,
            subresource: None,
            method,
            target,
            action,
        });
        own.chain(self.subresources.iter().flat_map(|subresource| self.routes_of(subresource)))
    }

    fn routes_of<'a>(&'a self, subresource: &'a Subresource) -> Vec<Route<'a>> {
        let route = |method, target, action| Route {
            resource: self,
            subresource: Some(subresource),
            method,
            target,
            action,
        };
        let rows =
            SUBRESOURCE_ROUTES.into_iter().filter(|(verb, ..)| subresource.verbs.contains(verb));
        match subresource.exchange {
            Exchange::Objects(_) | Exchange::Text => {
                rows.map(|(_, method, action)| route(method, Target::Item, action)).collect()
            }
            Exchange::Stream => {
                rows.map(|(_, method, _)| route(method, Target::Item, Action::Connect)).collect()
            }
            Exchange::Proxy => {
                let methods =
                    rows.map(|(_, method, _)| method).chain([Method::Head, Method::Options]);
                let both = |method| {
                    [Target::Item, Target::Below]
                        .map(|target| route(method, target, Action::Connect))
                };
                methods.flat_map(both).collect()
            }
        }
    }
}

impl<'a> Route<'a> {
    /// The path, with `{namespace}`, `{name}` and `{path}` for what varies.
    pub fn path(&self) -> String {
        let segments = [
            matches!(self.action, Action::Watch | Action::WatchList).then_some("watch"),
            self.is_namespaced().then_some("namespaces/{namespace}"),
            Some(self.resource.plural.as_str()),
            self.is_named().then_some("{name}"),
            self.subresource.map(|subresource| subresource.name.as_str()),
            (self.target == Target::Below).then_some("{path}"),
        ];
        let root = self.resource.group_version().path();
        segments.into_iter().flatten().fold(root, |path, segment| path + "/" + segment)
    }

    /// What it does, as a sentence in Markdown.
    pub fn description(&self) -> String {
        let kind = &self.resource.kind.gvk.kind;
        let what = match (self.subresource, self.target) {
            (Some(below), _) => format!("the `{}` subresource of one {kind}", below.name),
            (None, Target::AllNamespaces) => format!("{kind} objects in every namespace"),
            (None, Target::Collection) if self.action != Action::Post => format!("{kind} objects"),
            (None, _) => format!("one {kind}"),
        };
        match self.action {
            Action::List => format!("Lists {what}, or follows their changes."),
            Action::Post if self.subresource.is_some() => format!("Posts to {what}."),
            Action::Post => format!("Creates {what}."),
            Action::DeleteCollection => format!("Deletes the selected {what}."),
            Action::Get => format!("Returns {what}."),
            Action::Put => format!("Replaces {what}."),
            Action::Patch => format!("Changes part of {what}."),
            Action::Delete => format!("Deletes {what}."),
            Action::Watch | Action::WatchList => {
                format!("Follows the changes of {what}. A list with `watch=true` is the newer way.")
            }
            Action::Connect => format!("Connects to {what}."),
        }
    }

    /// Whether the path names a namespace.
    pub fn is_namespaced(&self) -> bool {
        self.resource.scope == Scope::Namespaced && self.target != Target::AllNamespaces
    }

    /// Whether the path names an object.
    pub fn is_named(&self) -> bool {
        matches!(self.target, Target::Item | Target::Below)
    }

    /// The kind that the route is published under.
    pub(crate) fn gvk(&self) -> &'a GroupVersionKind {
        match self.subresource {
            Some(below) if below.exchange != Exchange::Text && !self.resource.is_custom() => {
                &below.kind.gvk
            }
            _ => &self.resource.kind.gvk,
        }
    }

    /// The query parameters that come from types of options.
    pub(crate) fn query<'c>(&self, catalog: &'c Catalog) -> Vec<&'c Parameter> {
        if let Some(below) = self.subresource.filter(|below| !below.takes_objects()) {
            return catalog.options(&below.kind.definition).iter().collect();
        }
        let of = |options: Meta| catalog.options(&options.definition()).iter();
        match (self.action, self.resource.is_custom()) {
            (Action::List | Action::Watch | Action::WatchList, _)
            | (Action::DeleteCollection, true) => of(Meta::ListOptions).collect(),
            (Action::DeleteCollection, false) => {
                let selects = |parameter: &&Parameter| {
                    !matches!(&*parameter.name, "watch" | "allowWatchBookmarks")
                };
                of(Meta::DeleteOptions).chain(of(Meta::ListOptions).filter(selects)).collect()
            }
            (Action::Get, true) => of(Meta::GetOptions).collect(),
            (Action::Get, false) | (Action::Connect, _) => Vec::new(),
            (Action::Post, _) => of(Meta::CreateOptions).collect(),
            (Action::Put, _) => of(Meta::UpdateOptions).collect(),
            (Action::Patch, _) => of(Meta::PatchOptions).collect(),
            (Action::Delete, _) => of(Meta::DeleteOptions).collect(),
        }
    }

    /// What a request holds.
    pub(crate) fn body(&self) -> Option<Body> {
        let kind = self.subresource.map_or(&self.resource.kind, |below| &below.kind);
        let (definition, is_required) = match self.action {
            Action::Post | Action::Put => (kind.definition.clone(), true),
            Action::Patch => (Meta::Patch.definition(), true),
            Action::DeleteCollection if self.resource.is_custom() => return None,
            Action::Delete | Action::DeleteCollection => (Meta::DeleteOptions.definition(), false),
            _ => return None,
        };
        Some(Body { definition, is_required })
    }

    /// The definition of what a success returns, or `None` if that is no object.
    pub(crate) fn reply(&self) -> Option<String> {
        let Resource { kind, list, returns_deleted, .. } = self.resource;
        Some(match (self.subresource.map(|below| &below.exchange), self.action) {
            (Some(Exchange::Objects(definition)), _) => definition.clone(),
            (Some(_), _) => return None,
            (None, Action::List) => list.definition.clone(),
            (None, Action::Watch | Action::WatchList) => Meta::WatchEvent.definition(),
            (None, Action::Delete) if *returns_deleted => kind.definition.clone(),
            (None, Action::Delete | Action::DeleteCollection) => Meta::Status.definition(),
            (None, _) => kind.definition.clone(),
        })
    }

    /// The status codes of a success.
    pub(crate) fn codes(&self) -> &'static [u16] {
        match self.action {
            Action::Post => &[200, 201, 202],
            Action::Patch if self.resource.is_custom() => &[200],
            Action::Put | Action::Patch => &[200, 201],
            Action::Delete => &[200, 202],
            _ => &[200],
        }
    }

    /// The media types of a request's body.
    pub fn consumes(&self) -> &'static [&'static str] {
        match (self.action, self.resource.is_custom()) {
            (Action::Patch, false) => &[JSON_PATCH, MERGE_PATCH, STRATEGIC_PATCH, APPLY_PATCH],
            (Action::Patch, true) => &[JSON_PATCH, MERGE_PATCH, APPLY_PATCH],
            (_, false) => &[ANY],
            (_, true) => &[JSON, YAML],
        }
    }

    /// The media types of a reply.
    pub fn produces(&self) -> &'static [&'static str] {
        match self.action {
            _ if self.resource.is_custom() => &[JSON, YAML],
            Action::Connect => &[ANY],
            Action::List | Action::Watch | Action::WatchList => {
                &[JSON, YAML, PROTOBUF, JSON_STREAM, PROTOBUF_STREAM]
            }
            _ if self.reply().is_none() => &["text/plain", JSON, YAML, PROTOBUF],
            _ => ENCODINGS,
        }
    }
}
