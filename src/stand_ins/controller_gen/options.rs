//! controller-gen's options: generators, output rules and paths, written as markers are.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use typekube_model::did_you_mean;
use typekube_model::markers::Family;
use typekube_model::markers::arguments::{Argument, Arguments, Kind, optional, required};
use typekube_syntax::Diagnostic;

use super::destination::Destination;

#[derive(Clone, Copy, PartialEq)]
pub enum Generator {
    Crd,
    Object,
    Rbac,
    Webhook,
}

/// What an option does.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Generate(Generator),
    Paths,
    Directory,
    Artifacts,
    Stdout,
    Nowhere,
}

/// One option.
pub struct Definition {
    pub name: &'static str,
    pub effect: Effect,
    pub arguments: Arguments,
    pub help: &'static str,
}

const HEADER_FILE: Argument = optional("headerFile", Kind::String);
const YEAR: Argument = optional("year", Kind::String);

pub const DEFINITIONS: &[Definition] = &[
    Definition {
        name: "crd",
        effect: Effect::Generate(Generator::Crd),
        arguments: Arguments::Named(&[
            optional("allowDangerousTypes", Kind::Bool),
            optional("crdVersions", Kind::Strings),
            optional("deprecatedV1beta1CompatibilityPreserveUnknownFields", Kind::Bool),
            optional("generateEmbeddedObjectMeta", Kind::Bool),
            optional("ignoreUnexportedFields", Kind::Bool),
            optional("maxDescLen", Kind::Int),
            optional("omitToolVersion", Kind::Bool),
            HEADER_FILE,
            YEAR,
        ]),
        help: "Writes a CustomResourceDefinition for each kind.",
    },
    Definition {
        name: "object",
        effect: Effect::Generate(Generator::Object),
        arguments: Arguments::Named(&[HEADER_FILE, YEAR]),
        help: "Writes the deepcopy methods of each package.",
    },
    Definition {
        name: "rbac",
        effect: Effect::Generate(Generator::Rbac),
        arguments: Arguments::Named(&[
            required("roleName", Kind::String),
            optional("fileName", Kind::String),
            HEADER_FILE,
            YEAR,
        ]),
        help: "Writes the roles that the rbac markers ask for.",
    },
    Definition {
        name: "webhook",
        effect: Effect::Generate(Generator::Webhook),
        arguments: Arguments::Named(&[HEADER_FILE, YEAR]),
        help: "Writes the admission webhook configurations.",
    },
    Definition {
        name: "paths",
        effect: Effect::Paths,
        arguments: Arguments::One(Kind::Strings),
        help: "The packages to read, as patterns. The default is the current folder.",
    },
    Definition {
        name: "output:artifacts",
        effect: Effect::Artifacts,
        arguments: Arguments::Named(&[
            required("config", Kind::String),
            optional("code", Kind::String),
        ]),
        help: "YAML goes to `config`, and Go to `code` or beside its package.",
    },
    Definition {
        name: "output:dir",
        effect: Effect::Directory,
        arguments: Arguments::One(Kind::String),
        help: "All files go to this folder.",
    },
    Definition {
        name: "output:stdout",
        effect: Effect::Stdout,
        arguments: Arguments::None,
        help: "All files go to standard output.",
    },
    Definition {
        name: "output:none",
        effect: Effect::Nowhere,
        arguments: Arguments::None,
        help: "Nothing is written.",
    },
];

/// Upstream's other generators.
pub const UNSUPPORTED: [&str; 2] = ["applyconfiguration", "schemapatch"];

/// What a command line asks for.
pub struct Invocation {
    pub jobs: Vec<Job>,
    pub paths: Vec<String>,
}

/// One generator to run.
pub struct Job {
    pub name: &'static str,
    pub generator: Generator,
    /// An object of its options.
    pub arguments: Value,
    pub destination: Destination,
}

impl Generator {
    pub fn family(self) -> Family {
        match self {
            Self::Crd => Family::Crd,
            Self::Object => Family::Object,
            Self::Rbac => Family::Rbac,
            Self::Webhook => Family::Webhook,
        }
    }
}

impl Job {
    /// Those of its options that `T` has fields for.
    pub fn options<'de, T: Deserialize<'de>>(&'de self) -> Result<T, Diagnostic> {
        T::deserialize(&self.arguments)
            .map_err(|cause| Diagnostic::usage(format!("in `{}`: {cause}", self.name)))
    }
}

impl Invocation {
    pub fn parse(options: &[String]) -> Result<Self, Diagnostic> {
        let (mut jobs, mut paths, mut rules) = (Vec::<Job>::new(), Vec::new(), Vec::new());
        for option in options {
            let (generator, option) = split_generator(option.strip_prefix('+').unwrap_or(option));
            let (&Definition { name, effect, .. }, value) = parse(&option)?;
            let folder = |value: &Value| value.as_str().map(PathBuf::from).unwrap_or_default();
            let destination = match effect {
                Effect::Generate(_) if jobs.iter().any(|job| job.name == name) => {
                    return Err(Diagnostic::usage(format!("`{name}` is named twice")));
                }
                Effect::Generate(generator) => {
                    let config = Path::new("config").join(name);
                    let destination = Destination::Folders { config, code: None };
                    jobs.push(Job { name, generator, arguments: value, destination });
                    continue;
                }
                Effect::Paths => {
                    paths.extend(Vec::<String>::deserialize(value).unwrap_or_default());
                    continue;
                }
                Effect::Directory => {
                    Destination::Folders { config: folder(&value), code: Some(folder(&value)) }
                }
                Effect::Artifacts => {
                    let code = Some(folder(&value["code"])).filter(|code| code != Path::new(""));
                    Destination::Folders { config: folder(&value["config"]), code }
                }
                Effect::Stdout => Destination::Stdout,
                Effect::Nowhere => Destination::Nowhere,
            };
            rules.push((generator, destination));
        }

        // A generator's own rule outranks the general one, and a later rule an earlier one.
        rules.sort_by_key(|(generator, _)| generator.is_some());
        for (generator, destination) in rules {
            if let Some(name) = generator.filter(|&name| jobs.iter().all(|job| job.name != name)) {
                let message = format!("there is an output rule for `{name}`, which is not run");
                return Err(Diagnostic::usage(message));
            }
            for job in jobs.iter_mut().filter(|job| generator.is_none_or(|name| name == job.name)) {
                job.destination = destination.clone();
            }
        }
        Ok(Self { jobs, paths })
    }
}

/// Takes the `crd` out of `output:crd:dir=…`.
fn split_generator(option: &str) -> (Option<&str>, String) {
    let is_generator = |name: &str| {
        UNSUPPORTED.contains(&name)
            || named(name).is_some_and(|found| matches!(found.effect, Effect::Generate(_)))
    };
    match option.strip_prefix("output:").and_then(|rest| rest.split_once(':')) {
        Some((name, rule)) if is_generator(name) => (Some(name), format!("output:{rule}")),
        _ => (None, option.to_owned()),
    }
}

fn parse(option: &str) -> Result<(&'static Definition, Value), Diagnostic> {
    let name = option.split('=').next().unwrap_or_default();
    // The last word before `=` may be an argument's name.
    let stem = name.rsplit_once(':').filter(|_| name != option).map_or(name, |(stem, _)| stem);
    let definition = named(name).or_else(|| named(stem)).ok_or_else(|| unknown(name, stem))?;
    match definition.arguments.parse(&option[definition.name.len()..]) {
        Ok(parsed) => Ok((definition, parsed.value)),
        Err(cause) => Err(Diagnostic::usage(format!("in `{option}`: {cause}")).help(format!(
            "the form is `{}{}`",
            definition.name,
            definition.arguments.usage()
        ))),
    }
}

fn named(name: &str) -> Option<&'static Definition> {
    DEFINITIONS.iter().find(|definition| definition.name == name)
}

fn unknown(name: &str, stem: &str) -> Diagnostic {
    if UNSUPPORTED.contains(&stem) {
        return Diagnostic::usage(format!("typekube does not support the `{stem}` generator"))
            .help("run controller-gen itself for that one, and leave it out here");
    }
    let names = || DEFINITIONS.iter().map(|definition| definition.name);
    let help = did_you_mean(name, names()).or_else(|| did_you_mean(stem, names()));
    let help = help.unwrap_or_else(|| "`-h` lists the options".to_owned());
    Diagnostic::usage(format!("no option is called `{name}`")).help(help)
}
