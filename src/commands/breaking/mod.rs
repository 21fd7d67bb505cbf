//! `typekube breaking`: what an API's clients would suffer from its changes.

mod baseline;
mod changelog;
mod git;
mod release;
mod waivers;

use typekube_check::breaking::{self, Change, Place, Rule};
use typekube_syntax::{Diagnostic, Severity};

use super::api::{self, Api};
use crate::cli::Outcome;
use crate::config::Config;
use crate::output;
use crate::report::{Report, shown_line};
use baseline::Baseline;
pub use waivers::Settings;
use waivers::Waivers;

/// How many of a change's other places are named.
const SHOWN_PLACES: usize = 3;

/// Find the changes that would break an API's clients
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  typekube breaking --against origin/main\n  \
                        typekube breaking --against @v1.2.0 ./api/...\n  \
                        typekube breaking --against ./released/crds --changelog")]
pub struct Args {
    #[command(flatten)]
    api: api::Args,

    /// The old API: a git revision, [MODULE]@VERSION, or a folder or file of CRDs
    #[arg(long, value_name = "REV")]
    against: String,

    /// List all changes in Markdown, the safe ones too, and do not fail for any
    #[arg(long)]
    changelog: bool,
}

impl Args {
    pub fn run(&self, report: &mut Report) -> Outcome {
        if !self.changelog {
            report.make_result();
        }
        let config = Config::find(&super::here()?)?;
        let mut waivers = Waivers::new(&config)?;
        let loader = super::loader(Some(api::TAGS))?;
        let matches = loader.find(&self.api.patterns)?;
        let mut new = self.api.load_quietly(loader, &matches)?;
        let old = Baseline::load(&self.against, &self.api, &matches)?;
        baseline::add_protobuf(&mut new);
        match [&old.api, &new].map(|api| api.catalog.resources().next().is_some()) {
            [false, false] => return Err(self.api.no_kinds().into()),
            [false, true] => report.push(Diagnostic::warning(
                "no-kinds",
                format!("`{}` has no kinds in these packages, so nothing can break", self.against),
            )),
            _ => {}
        }

        let changes = breaking::compare(&old.api.catalog, &new.catalog);
        if self.changelog {
            return Ok(output::print(&changelog::markdown(&changes, &mut waivers))?);
        }
        for (change, rule) in changes.iter().filter_map(|change| Some((change, change.rule?))) {
            let places = change.places.iter().filter(|place| waivers.reason(rule, place).is_none());
            report.extend(finding(change, rule, &places.collect::<Vec<_>>(), &old, &new));
        }
        report.extend(waivers.unused());
        Ok(())
    }
}

/// The diagnostic for the places of a change that are not waived, if there are any.
fn finding(
    change: &Change,
    rule: Rule,
    places: &[&Place],
    old: &Baseline,
    new: &Api,
) -> Option<Diagnostic> {
    let (first, others) = places.split_first()?;
    let mut notes = vec![format!("it breaks {}", rule.whom(first))];
    if !others.is_empty() {
        let named: Vec<String> =
            others.iter().take(SHOWN_PLACES).map(|place| place.subject()).collect();
        let more = others.len() - named.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        notes.push(format!("the same goes for {}{more}", named.join(", ")));
    }
    let mut location = new.model.locate(change.new);
    if location.is_none() {
        location = old.locate(change.old);
        notes.extend(location.as_ref().map(|_| format!("the line is that of `{}`", old.name)));
    } else if let Some(was) = old.locate(change.old).filter(|_| rule == Rule::RemovedField) {
        notes.push(format!("it was at {}", shown_line(&was)));
    }
    let severity = if first.is_alpha() { Severity::Warning } else { Severity::Error };
    let diagnostic =
        Diagnostic::new(severity, rule.name(), format!("{} {}", first.subject(), change.what));
    let help = match first.is_alpha() {
        true => "an alpha version may change, but its users will want to know".to_owned(),
        false => {
            format!("if that is meant, add to typekube.toml:\n{}", waivers::example(rule, places))
        }
    };
    Some(Diagnostic { location, ..diagnostic.note(notes.join("\n")).help(help) })
}
