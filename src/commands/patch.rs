//! `typekube patch`: what a server would make of a patch, done to a file.

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::Value;
use typekube_api::Catalog;
use typekube_object::patch::{self, ListMerge, ListStrategy, Patch};
use typekube_object::{Document, decode};
use typekube_syntax::Diagnostic;

use super::api;
use super::manifest::Manifest;
use crate::cli::Outcome;
use crate::output;
use crate::report::Report;

/// Print the objects of a file with a patch applied, as an API server applies it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  typekube patch -f web.yaml --explain \\\n    \
    -p '{spec: {template: {spec: {containers: [{name: web, image: web:2}]}}}}'")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// The objects, in YAML or JSON; `-` is standard input. The file is not changed
    #[arg(short, long, value_name = "FILE")]
    filename: PathBuf,

    /// The patch, in YAML or JSON
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    patch: String,

    /// The patch's language
    #[arg(long = "type", value_enum, value_name = "TYPE", default_value_t = Type::Strategic)]
    ty: Type,

    /// Say on standard error which strategy and key each list merged by
    #[arg(long)]
    explain: bool,

    /// How to print the objects [default: as the file has them]
    #[arg(short, long, value_enum, value_name = "FORMAT")]
    output: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Type {
    /// Lists merge as the Go types' tags say; for built-in kinds
    Strategic,
    /// RFC 7386: objects merge, and lists are replaced
    Merge,
    /// RFC 6902: a list of operations
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Yaml,
    Json,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        let patch = self.read_patch()?;
        let manifest = Manifest::read(&self.filename)?;
        let objects: Vec<_> = manifest.objects()?.into_iter().map(|object| object.value).collect();
        self.check(&objects)?;
        // The other two need no types, and so no module.
        let catalog =
            (self.ty == Type::Strategic).then(|| self.api.load_served(report)).transpose()?;
        let catalog = catalog.map(|served| served.catalog).unwrap_or_default();

        let mut patched = Vec::new();
        for object in objects {
            let name = name_of(&object);
            let definition =
                if self.ty == Type::Strategic { definition(&catalog, &object)? } else { "" };
            let (document, lists) =
                patch.explain(object, &catalog, definition).map_err(|cause| {
                    Diagnostic::error(
                        "patch",
                        format!("the patch does not apply to {name}: {cause}"),
                    )
                })?;
            if self.explain {
                anstream::eprint!("{name}:\n{}", self.explanation(&lists));
            }
            patched.push(document.value);
        }
        let text =
            match self.output.unwrap_or(if manifest.is_json { Format::Json } else { Format::Yaml })
            {
                Format::Json => patched.iter().map(output::json).collect(),
                Format::Yaml => patched.iter().map(yaml).collect::<Vec<_>>().join("---\n"),
            };
        Ok(output::print(&text)?)
    }

    fn read_patch(&self) -> Result<Patch, Diagnostic> {
        let (ty, shape) = match self.ty {
            Type::Strategic => {
                (patch::Type::Strategic, "an object; for a list of operations, add `--type json`")
            }
            Type::Merge => (patch::Type::Merge, "an object"),
            Type::Json => {
                (patch::Type::Json, "a list of operations, each with an `op` and a `path`")
            }
        };
        let refused = |cause| Diagnostic::error("patch", format!("cannot read the patch: {cause}"));
        Patch::new(ty, parse(&self.patch).map_err(refused)?)
            .map_err(|cause| refused(cause.to_string()).help(format!("it must be {shape}")))
    }

    fn check(&self, objects: &[Value]) -> Result<(), Diagnostic> {
        let cause = match objects {
            [] => "there is no object",
            _ if objects.iter().all(Value::is_object) => return Ok(()),
            _ => "a document is not an object",
        };
        Err(Diagnostic::error("manifest", format!("{}: {cause}", self.filename.display())))
    }

    fn explanation(&self, lists: &[ListMerge]) -> String {
        let line = |ListMerge { path, strategy }: &ListMerge| {
            let what = match strategy {
                ListStrategy::Added => "added; the object had no such list",
                ListStrategy::Replaced => "replaced; its field has no merge strategy",
                ListStrategy::ReplacedOnRequest => "replaced, as $patch asks",
                ListStrategy::MergedByKey(key) => &format!("merged by key `{key}`"),
                ListStrategy::MergedAsSet => "merged as a set",
                ListStrategy::Subtracted => "reduced by $deleteFromPrimitiveList",
                ListStrategy::Ordered => "sorted by $setElementOrder",
            };
            format!("  {path}: {what}\n")
        };
        match self.ty {
            Type::Merge => "  a merge patch replaces each list that it has\n".to_owned(),
            Type::Json => "  a JSON patch merges no list; it edits them by index\n".to_owned(),
            Type::Strategic if lists.is_empty() => "  no list was merged\n".to_owned(),
            Type::Strategic => lists.iter().map(line).collect(),
        }
    }
}

/// The name of the schema that a strategic patch of an object follows.
fn definition<'a>(catalog: &'a Catalog, object: &Value) -> Result<&'a str, Diagnostic> {
    let (Some(version), Some(kind)) = (object["apiVersion"].as_str(), object["kind"].as_str())
    else {
        return Err(Diagnostic::error("manifest", "an object lacks its `apiVersion` or `kind`"));
    };
    let mut resources = catalog.resources().filter(|resource| resource.kind.gvk.kind == kind);
    match resources.find(|resource| resource.group_version().to_string() == version) {
        Some(resource) if !resource.is_custom() => Ok(&resource.kind.definition),
        Some(_) => {
            let message = format!("{kind} is a custom kind, and those take no strategic patch");
            Err(Diagnostic::error("patch", message).help("add `--type merge`"))
        }
        None => {
            let message = format!("there is no kind {kind} in {version}");
            let help = "name its package, such as `k8s.io/api/apps/v1@v0.34.3`, or add \
                `--type merge`, which needs no types";
            Err(Diagnostic::error("unknown-kind", message).help(help))
        }
    }
}

fn parse(text: &str) -> Result<Document, String> {
    decode::json(text.as_bytes()).or_else(|_| decode::yaml(text.as_bytes()))
}

fn yaml(object: &Value) -> String {
    let mut text = String::new();
    typekube_yaml::write(&mut text, object);
    text
}

fn name_of(object: &Value) -> String {
    let kind = object["kind"].as_str().unwrap_or("object");
    object["metadata"]["name"]
        .as_str()
        .map_or_else(|| kind.to_owned(), |name| format!("{kind} {name}"))
}
