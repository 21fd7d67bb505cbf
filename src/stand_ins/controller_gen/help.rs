//! `-h` and `-w`: the options and the markers, from the tables that parse them.

use std::io::Write;

use clap::Args;
use serde_json::{Value, json};
use typekube_model::markers::arguments::{Arguments, Kind};
use typekube_model::markers::{Definition, Family};
use typekube_syntax::Diagnostic;

use super::options::{DEFINITIONS, Effect};
use crate::output;

/// How often a flag is repeated to ask for JSON.
const JSON_LEVEL: u8 = 4;

/// An option or a marker.
struct Entry {
    category: &'static str,
    name: String,
    targets: Vec<String>,
    arguments: Arguments,
    help: &'static str,
}

/// The flags and the options.
pub fn usage() -> String {
    let mut command = super::Args::augment_args(clap::Command::new("controller-gen"));
    format!("{}\n{}", command.render_help(), as_text(&option_entries(), ""))
}

pub fn options(level: u8) -> Result<(), Diagnostic> {
    show(level, &option_entries(), usage)
}

pub fn markers(families: &[Family], level: u8) -> Result<(), Diagnostic> {
    let mut entries = Vec::new();
    for marker in Definition::all().iter().filter(|marker| families.contains(&marker.family)) {
        let category = match marker.family {
            Family::Object => "object",
            Family::Rbac => "RBAC",
            Family::Webhook => "Webhook",
            _ => "CRD",
        };
        let targets = || marker.targets.iter().map(|target| format!("{target:?}").to_lowercase());
        let (arguments, help) = (marker.arguments, marker.help);
        for name in std::iter::once(marker.name.to_owned()).chain(marker.items_name()) {
            entries.push(Entry { category, name, targets: targets().collect(), arguments, help });
        }
    }
    show(level, &entries, || as_text(&entries, "+"))
}

fn option_entries() -> Vec<Entry> {
    let entries = DEFINITIONS.iter().map(|option| Entry {
        category: match option.effect {
            Effect::Generate(_) => "Generators",
            Effect::Paths => "Input",
            _ => "Output rules; output:GENERATOR:RULE is for one generator",
        },
        name: option.name.to_owned(),
        targets: vec!["package".to_owned()],
        arguments: option.arguments,
        help: option.help,
    });
    entries.collect()
}

/// As upstream does, this keeps standard output for JSON.
fn show(level: u8, entries: &[Entry], text: impl Fn() -> String) -> Result<(), Diagnostic> {
    if level >= JSON_LEVEL {
        return output::print(&format!("{}\n", as_json(entries)));
    }
    // With standard error gone there is no one to tell.
    let _ = std::io::stderr().write_all(text().as_bytes());
    Ok(())
}

fn categories(entries: &[Entry]) -> impl Iterator<Item = (&str, &[Entry])> {
    entries.chunk_by(|a, b| a.category == b.category).map(|group| (group[0].category, group))
}

/// `sign` starts each name. Only markers have one, and only they have places to be written in.
fn as_text(entries: &[Entry], sign: &str) -> String {
    let entry = |Entry { name, targets, arguments, help, .. }: &Entry| {
        let places = if sign.is_empty() { "" } else { &format!("  ({})", targets.join(", ")) };
        format!("  {sign}{name}{}{places}\n      {help}\n", arguments.usage())
    };
    let category = |(name, group): (&str, &[Entry])| {
        format!("{name}:\n{}", group.iter().map(entry).collect::<String>())
    };
    categories(entries).map(category).collect::<Vec<_>>().join("\n")
}

fn as_json(entries: &[Entry]) -> Value {
    let for_target = |entry: &Entry, target: &String| {
        json!({
            "name": entry.name,
            "target": target,
            "category": entry.category,
            "summary": entry.help,
            "fields": fields(entry.arguments),
        })
    };
    let category = |(name, group): (&str, &[Entry])| {
        let markers = group
            .iter()
            .flat_map(|entry| entry.targets.iter().map(move |target| for_target(entry, target)));
        json!({"category": name, "markers": markers.collect::<Value>()})
    };
    categories(entries).map(category).collect()
}

fn fields(arguments: Arguments) -> Vec<Value> {
    let field = |name: &str, kind: Kind, is_optional: bool| {
        let (ty, item) = match kind {
            Kind::Bool => ("bool", None),
            Kind::Int => ("int", None),
            Kind::Number => ("number", None),
            Kind::String => ("string", None),
            Kind::Any => ("any", None),
            Kind::Strings => ("slice", Some("string")),
            Kind::List => ("slice", Some("any")),
        };
        let mut field = json!({"name": name, "type": ty, "optional": is_optional});
        if let Some(item) = item {
            field["itemType"] = json!({"type": item, "optional": false});
        }
        field
    };
    match arguments {
        Arguments::None => Vec::new(),
        Arguments::One(kind) => vec![field("", kind, false)],
        Arguments::Optional(kind) => vec![field("", kind, true)],
        Arguments::Json => vec![field("", Kind::Any, false)],
        Arguments::Text => vec![json!({"name": "", "type": "raw", "optional": false})],
        Arguments::Named(named) => {
            named.iter().map(|one| field(one.name, one.kind, !one.is_required)).collect()
        }
    }
}
