//! What every command that derives custom kinds can be told: by a flag, a variable or a file.

use std::path::PathBuf;

use typekube_api::Inflections;
use typekube_model::custom::{self, RECURSIVE_TYPE};
use typekube_model::markers::Family;
use typekube_syntax::Diagnostic;

use crate::report::Report;

#[derive(Clone, Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Follow OpenShift's feature gate markers, with these gates on; the list may be empty
    #[arg(long, value_name = "GATE,…", value_delimiter = ',')]
    pub feature_gates: Option<Vec<String>>,
}

impl Args {
    /// The families of markers that are read.
    pub fn families(&self) -> &'static [Family] {
        match self.feature_gates {
            Some(_) => &[Family::Crd, Family::FeatureGate],
            None => &[Family::Crd],
        }
    }

    pub fn options(&self, report: &mut Report) -> custom::Options {
        let named = |gates: &Vec<String>| {
            let gates = gates.iter().map(|gate| gate.trim());
            gates.filter(|gate| !gate.is_empty()).map(str::to_owned).collect()
        };
        custom::Options {
            feature_gates: self.feature_gates.as_ref().map(named),
            allow_recursion: report.allows(RECURSIVE_TYPE),
            inflections: inflections().map_err(|fault| report.push(fault)).unwrap_or_default(),
            ..custom::Options::default()
        }
    }
}

/// Where controller-gen finds a project's own plurals.
pub fn inflections_path() -> PathBuf {
    std::env::var_os("INFLECT_PATH").unwrap_or("inflections.json".into()).into()
}

/// Like controller-gen, it goes on without a bad file.
fn inflections() -> Result<Inflections, Diagnostic> {
    let path = inflections_path();
    if !path.is_file() {
        return Ok(Inflections::new());
    }
    serde_json::from_str(typekube_loader::read(&path)?.text()).map_err(|cause| {
        Diagnostic::warning("inflections", format!("{} is not used: {cause}", path.display()))
            .help(r#"it holds one object, such as {"repo": "repos"}"#)
    })
}
