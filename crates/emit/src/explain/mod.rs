//! What a kind or one of its fields is, as text for a terminal.

mod constraints;
mod node;

use std::fmt::Write;

use typekube_api::{Catalog, Origin, Resource};
use typekube_model::did_you_mean;
use typekube_syntax::Diagnostic;

use node::Node;

const WIDTH: usize = 80;

/// What to explain.
pub struct Question<'a> {
    /// A kind by any of its names, then field names, joined by dots.
    pub path: &'a str,
    /// `GROUP/VERSION` or `VERSION`. With none, the most stable is taken.
    pub api_version: Option<&'a str>,
    /// Whether to list the fields at every depth, without their descriptions.
    pub is_recursive: bool,
}

/// The answer. `locate` gives the file and line of an origin.
pub fn explain(
    catalog: &Catalog,
    question: &Question,
    locate: impl Fn(Origin) -> Option<String>,
) -> Result<String, Diagnostic> {
    let mut names = question.path.trim_end_matches('.').split('.');
    let mut versions = versions_of(catalog, names.next().unwrap_or_default())?;
    let resource = versions.remove(chosen(&versions, question.api_version)?);
    let kind = &resource.kind.gvk.kind;
    let root = Node::root(catalog, resource).ok_or_else(|| unknown_kind(catalog, kind))?;
    let (mut node, mut path) = (root, kind.clone());
    for name in names {
        node = node
            .fields()
            .find(|field| field.name == name)
            .ok_or_else(|| unknown_field(&node, &path, name))?;
        path = format!("{path}.{name}");
    }

    let others: Vec<String> =
        versions.iter().map(|other| other.group_version().to_string()).collect();
    let facts = [
        ("KIND", Some(kind.clone())),
        ("VERSION", Some(resource.group_version().to_string())),
        ("ALSO IN", (!others.is_empty()).then(|| others.join(", "))),
        ("FIELD", path.split_once('.').map(|(_, fields)| node.heading(fields))),
        ("SOURCE", locate(node.schema.origin)),
    ];
    let mut text = String::new();
    for (label, fact) in facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))) {
        let _ = writeln!(text, "{:9}{fact}", format!("{label}:"));
    }
    let descriptions: Vec<String> = node.descriptions().map(|each| wrapped(each, "  ")).collect();
    section(&mut text, "DESCRIPTION", &descriptions.join("\n"));
    let constraints: String =
        constraints::of(&node).iter().map(|line| format!("  {line}\n")).collect();
    section(&mut text, "CONSTRAINTS", &constraints);
    let mut fields = String::new();
    match question.is_recursive {
        true => tree(&mut fields, &node, &mut Vec::new()),
        false => fields = node.fields().map(|field| summary(&field)).collect::<Vec<_>>().join("\n"),
    }
    section(&mut text, "FIELDS", &fields);
    Ok(text)
}

/// The resources that go by a name, the most stable first.
fn versions_of<'a>(catalog: &'a Catalog, name: &str) -> Result<Vec<&'a Resource>, Diagnostic> {
    let is_called =
        |resource: &&Resource| resource.names().any(|own| own.eq_ignore_ascii_case(name));
    let mut found: Vec<&Resource> =
        catalog.resources().map(|resource| &**resource).filter(is_called).collect();
    found.sort_by_key(|&resource| resource.group_version().preference());
    if found.is_empty() { Err(unknown_kind(catalog, name)) } else { Ok(found) }
}

fn chosen(versions: &[&Resource], wanted: Option<&str>) -> Result<usize, Diagnostic> {
    let Some(wanted) = wanted else { return Ok(0) };
    let names: Vec<String> = versions.iter().map(|each| each.group_version().to_string()).collect();
    let in_any_group = || versions.iter().position(|each| each.group_version().version == wanted);
    names.iter().position(|name| name == wanted).or_else(in_any_group).ok_or_else(|| {
        Diagnostic::error("unknown-version", format!("the kind is not in `{wanted}`"))
            .help(format!("it is in {}", names.join(", ")))
    })
}

fn unknown_kind(catalog: &Catalog, name: &str) -> Diagnostic {
    let help = did_you_mean(name, catalog.resources().flat_map(|resource| resource.names()))
        .unwrap_or("name the package that declares it, such as `k8s.io/api/apps/v1`".into());
    Diagnostic::error("unknown-kind", format!("no kind is called `{name}`")).help(help)
}

fn unknown_field(parent: &Node, path: &str, name: &str) -> Diagnostic {
    let names: Vec<&str> = parent.fields().map(|field| field.name).collect();
    let help = match did_you_mean(name, names.iter().copied()) {
        Some(help) => help,
        None if names.is_empty() => format!("its type is {}", parent.type_name()),
        None => format!("it has {}", names.join(", ")),
    };
    Diagnostic::error("unknown-field", format!("{path} has no field `{name}`")).help(help)
}

fn section(text: &mut String, title: &str, body: &str) {
    if !body.is_empty() {
        let _ = write!(text, "\n{title}:\n{body}");
    }
}

fn summary(field: &Node) -> String {
    let description = field.descriptions().next().map(|text| wrapped(text, "    "));
    format!("  {}\n{}", field.heading(field.name), description.unwrap_or_default())
}

/// `open` holds the definitions that are being listed, at which a recursive type stops.
fn tree<'a>(text: &mut String, node: &Node<'a>, open: &mut Vec<Option<&'a str>>) {
    open.push(node.definition());
    for field in node.fields() {
        let repeats = field.definition().is_some() && open.contains(&field.definition());
        let note = if repeats { " (recursive)" } else { "" };
        let _ = writeln!(text, "{}{}{note}", "  ".repeat(open.len()), field.heading(field.name));
        if !repeats {
            tree(text, &field, open);
        }
    }
    open.pop();
}

fn wrapped(text: &str, indent: &str) -> String {
    // Links stay whole, so that they can be followed.
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(indent)
        .subsequent_indent(indent)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
