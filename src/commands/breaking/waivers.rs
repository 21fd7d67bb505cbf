//! The `[breaking]` section of typekube.toml: findings that are accepted, each for a reason.

use serde::Deserialize;
use toml::Spanned;
use typekube_check::breaking::{Place, Rule};
use typekube_model::did_you_mean;
use typekube_syntax::Diagnostic;

use crate::config::Config;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    waive: Vec<Waiver>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Waiver {
    rule: Spanned<String>,
    /// A place, in which one `*` stands for any text.
    at: Spanned<String>,
    reason: Spanned<String>,
}

pub struct Waivers<'a> {
    config: &'a Config,
    /// Each with whether it has been used.
    all: Vec<(&'a Waiver, bool)>,
}

impl<'a> Waivers<'a> {
    pub fn new(config: &'a Config) -> Result<Self, Diagnostic> {
        let names = || Rule::ALL.iter().map(|rule| rule.name());
        for Waiver { rule, reason, .. } in &config.breaking.waive {
            if !names().any(|name| name == rule.get_ref()) {
                let help = did_you_mean(rule.get_ref(), names()).unwrap_or_else(|| {
                    format!("the rules are {}", names().collect::<Vec<_>>().join(", "))
                });
                let error =
                    Diagnostic::error("config", format!("no rule is called `{}`", rule.get_ref()));
                return Err(config.at(rule, error.help(help)));
            } else if reason.get_ref().trim().is_empty() {
                let error = Diagnostic::error("config", "a waiver needs a reason");
                return Err(config
                    .at(reason, error.help("say why the change does no harm, or is worth it")));
            }
        }
        Ok(Self {
            config,
            all: config.breaking.waive.iter().map(|waiver| (waiver, false)).collect(),
        })
    }

    /// Why a finding is accepted at a place, if it is.
    pub fn reason(&mut self, rule: Rule, place: &Place) -> Option<&'a str> {
        let (place, mut reason) = (place.to_string(), None);
        for (waiver, is_used) in &mut self.all {
            if waiver.rule.get_ref() == rule.name() && matches(waiver.at.get_ref(), &place) {
                *is_used = true;
                reason = reason.or(Some(waiver.reason.get_ref().as_str()));
            }
        }
        reason
    }

    pub fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        self.all.iter().filter(|(_, is_used)| !is_used).map(|(waiver, _)| {
            let warning = Diagnostic::warning("unused-waiver", "this waiver matches no finding");
            self.config.at(&waiver.at, warning.help("delete it if its change has been released"))
        })
    }
}

/// The waiver for some places: the one itself, or the end that all their paths share.
pub fn example(rule: Rule, places: &[&Place]) -> String {
    let names: Vec<String> = places.iter().map(ToString::to_string).collect();
    let first = names.first().map_or("", String::as_str);
    let mut ends = first.match_indices(['.', ' ']).map(|(at, _)| &first[at..]);
    let at = match names.len() {
        1 => first.to_owned(),
        _ => format!(
            "*{}",
            ends.find(|end| names.iter().all(|name| name.ends_with(end))).unwrap_or("")
        ),
    };
    format!(
        "[[breaking.waive]]\nrule = \"{}\"\nat = {}\nreason = \"\"",
        rule.name(),
        serde_json::Value::from(at)
    )
}

fn matches(pattern: &str, place: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => place.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == place,
    }
}
