//! The `[lint]` section of typekube.toml.

use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;
use typekube_check::lint::Rule;
use typekube_syntax::Diagnostic;

use crate::config::Config;

const DEFAULT_BASELINE: &str = "typekube-baseline.txt";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Rules and groups. Without the key, all are on.
    enable: Option<Vec<Spanned<String>>>,
    disable: Vec<Spanned<String>>,
    baseline: Option<PathBuf>,
}

/// The rules that are on, in their own order. A rule that is named outranks its group.
pub fn rules(config: &Config) -> Result<Vec<&'static Rule>, Vec<Diagnostic>> {
    let Settings { enable, disable, .. } = &config.lint;
    let enabled = enable.iter().flatten().map(|name| (name, true));
    let (mut choices, mut errors) = (Vec::new(), Vec::new());
    for (name, is_on) in enabled.chain(disable.iter().map(|name| (name, false))) {
        match Rule::named(name.get_ref()) {
            Ok(rules) => choices.push((rules, is_on)),
            Err(error) => errors.push(config.at(name, error)),
        }
    }
    choices.sort_by_key(|(rules, _)| rules.len() == 1);
    let is_on = |rule: &&Rule| {
        let last = choices.iter().rfind(|(rules, _)| rules.iter().any(|it| it.name == rule.name));
        last.map_or(enable.is_none(), |&(_, is_on)| is_on)
    };
    if errors.is_empty() { Ok(Rule::all().filter(is_on).collect()) } else { Err(errors) }
}

/// Where the accepted findings are, and whether the user has said so.
pub fn baseline(config: &Config) -> (PathBuf, bool) {
    match &config.lint.baseline {
        Some(path) => (config.dir.join(path), true),
        None => (config.dir.join(DEFAULT_BASELINE), false),
    }
}
