//! A route as OpenAPI names and describes it.

use serde_json::{Map, Value, json};

use crate::route::{Action, Body, ENCODINGS, Method, Route, Target};
use crate::{Catalog, GroupVersion, GroupVersionKind, Meta, SchemaType};

pub struct Operation<'a> {
    pub path: String,
    method: Method,
    id: String,
    tag: String,
    description: String,
    /// Discovery has none.
    subject: Option<(Action, &'a GroupVersionKind)>,
    pub inputs: Vec<Input<'a>>,
    pub body: Option<Body>,
    pub reply: Option<String>,
    codes: &'static [u16],
    pub consumes: &'static [&'static str],
    pub produces: &'static [&'static str],
}

/// A parameter in the path or the query.
#[derive(Clone, Copy, PartialEq)]
pub struct Input<'a> {
    name: &'a str,
    is_in_path: bool,
    pub ty: SchemaType,
    description: &'a str,
}

impl<'a> Operation<'a> {
    pub fn of(route: &Route<'a>, catalog: &'a Catalog) -> Self {
        let version = route.resource.group_version();
        Self {
            path: route.path(),
            method: route.method,
            id: id(route),
            tag: tag(version),
            description: route.description(),
            subject: Some((route.action, route.gvk())),
            inputs: inputs(route, catalog),
            body: route.body(),
            reply: route.reply(),
            codes: route.codes(),
            consumes: route.consumes(),
            produces: route.produces(),
        }
    }

    /// Listing the resources of a version.
    pub fn discovery(version: &GroupVersion) -> Self {
        Self {
            path: version.path() + "/",
            method: Method::Get,
            id: format!("get{}APIResources", id_part(version)),
            tag: tag(version),
            description: format!("Lists the resources of {version}."),
            subject: None,
            inputs: Vec::new(),
            body: None,
            reply: Some(Meta::APIResourceList.definition()),
            codes: &[200],
            consumes: ENCODINGS,
            produces: ENCODINGS,
        }
    }

    pub fn method(&self) -> String {
        format!("{:?}", self.method).to_lowercase()
    }

    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        self.body.iter().map(|body| &*body.definition).chain(self.reply.as_deref())
    }

    /// The keys that both versions of OpenAPI have. A success holds `content` under `key`.
    pub fn common(&self, key: &str, content: &Value) -> Map<String, Value> {
        let successes = self
            .codes
            .iter()
            .map(|&code| (code, json!({ "description": reason(code), key: content })));
        let responses = successes.chain([(401, json!({ "description": reason(401) }))]);
        let subject = self.subject.into_iter().flat_map(|(action, gvk)| {
            let action = format!("{action:?}").to_lowercase();
            [
                ("x-kubernetes-action", json!(action)),
                ("x-kubernetes-group-version-kind", json!(gvk)),
            ]
        });
        let keys = [
            ("operationId", json!(self.id)),
            ("tags", json!([self.tag])),
            ("description", json!(self.description)),
            ("responses", responses.map(|(code, response)| (code.to_string(), response)).collect()),
        ];
        keys.into_iter().chain(subject).map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

impl Input<'_> {
    /// The keys that both versions of OpenAPI have.
    pub fn common(&self) -> Value {
        let mut input =
            json!({ "name": self.name, "in": if self.is_in_path { "path" } else { "query" } });
        if !self.description.is_empty() {
            input["description"] = self.description.into();
        }
        if self.is_in_path {
            input["required"] = true.into();
        }
        input
    }
}

fn inputs<'a>(route: &Route, catalog: &'a Catalog) -> Vec<Input<'a>> {
    let fixed = [
        (route.is_namespaced(), "namespace", true, "The namespace to act in."),
        (route.is_named(), "name", true, "The object's name."),
        (route.target == Target::Below, "path", true, "The path to pass the request on to."),
        (route.action != Action::Connect, "pretty", false, "Set to `true` for an indented reply."),
    ];
    let fixed = fixed.into_iter().filter(|(applies, ..)| *applies);
    let fixed = fixed.map(|(_, name, is_in_path, description)| Input {
        name,
        is_in_path,
        ty: SchemaType::String,
        description,
    });
    let query = route.query(catalog).into_iter().map(|parameter| Input {
        name: &parameter.name,
        is_in_path: false,
        ty: parameter.ty,
        description: &parameter.description,
    });
    let mut inputs: Vec<Input> = fixed.chain(query).collect();
    inputs.sort_by_key(|input| (input.name, !input.is_in_path));
    inputs.dedup_by_key(|input| (input.name, input.is_in_path));
    inputs
}

/// Generated clients name their methods by it, so it is the server's to the letter.
fn id(route: &Route) -> String {
    let method = format!("{:?}", route.method);
    let (verb, before, after) = match route.action {
        Action::List => ("list", "", ""),
        Action::Post => ("create", "", ""),
        Action::DeleteCollection => ("delete", "Collection", ""),
        Action::Get => ("read", "", ""),
        Action::Put => ("replace", "", ""),
        Action::Patch => ("patch", "", ""),
        Action::Delete => ("delete", "", ""),
        Action::WatchList => ("watch", "", "List"),
        Action::Watch => ("watch", "", ""),
        Action::Connect => ("connect", method.as_str(), ""),
    };
    let target = match route.target {
        Target::AllNamespaces => "ForAllNamespaces",
        Target::Below => "WithPath",
        Target::Collection | Target::Item => "",
    };
    let version = id_part(route.resource.group_version());
    let scope = if route.is_namespaced() { "Namespaced" } else { "" };
    let kind = camel_case(&route.resource.kind.gvk.kind, true);
    let below = route.subresource.map(|below| camel_case(&below.name, true)).unwrap_or_default();
    [verb, &version, before, scope, &kind, &below, after, target].concat()
}

fn id_part(version: &GroupVersion) -> String {
    camel_case(short_group(version), true) + &camel_case(&version.version, true)
}

fn tag(version: &GroupVersion) -> String {
    format!("{}_{}", camel_case(short_group(version), false), camel_case(&version.version, false))
}

fn short_group(version: &GroupVersion) -> &str {
    match version.group.as_str() {
        "" => "core",
        group => group.strip_suffix(".k8s.io").unwrap_or(group),
    }
}

/// Drops what an identifier cannot hold, a leading digit too, and starts a new word there.
fn camel_case(text: &str, mut starts_word: bool) -> String {
    let mut words = String::new();
    for (at, letter) in text.char_indices() {
        let is_kept = letter.is_alphabetic() || letter == '_' || at > 0 && letter.is_numeric();
        if is_kept {
            words.push(if starts_word { letter.to_ascii_uppercase() } else { letter });
        }
        starts_word = !is_kept;
    }
    words
}

fn reason(code: u16) -> &'static str {
    match code {
        201 => "Created",
        202 => "Accepted",
        401 => "Unauthorized",
        _ => "OK",
    }
}
