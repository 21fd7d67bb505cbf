//! What an API server would refuse a generated CRD for, at the Go line that caused it.

use typekube_api::crd::Crd;
use typekube_model::Model;
use typekube_object::crd::{Objection, UnboundedField, review};
use typekube_syntax::Diagnostic;

/// They are warnings, since controller-gen writes such a CRD too.
pub fn of(crd: &Crd, model: &Model) -> Vec<Diagnostic> {
    let warning = |Objection { error, origin, unbounded }| {
        // The rest of the path differs for each use of a type, and one warning is enough.
        let keyword = error.field.rsplit_once("].").map_or(&*error.field, |(_, keyword)| keyword);
        let why = if error.detail.is_empty() { error.body() } else { error.detail.clone() };
        let help = unbounded.as_ref().map(bound);
        // The server's own advice is to bound everything.
        let why = why.split_once(" (try ").filter(|_| help.is_some()).map_or(&*why, |(why, _)| why);
        let message = format!("an API server refuses this `{keyword}`: {}", why.trim_start());
        let warning = Diagnostic::warning("invalid-crd", message)
            .note(format!("in {}, at {}", crd.metadata.name, error.field));
        let warning = Diagnostic { location: model.locate(origin), ..warning };
        help.into_iter().fold(warning, Diagnostic::help)
    };
    review(crd).into_iter().map(warning).collect()
}

fn bound(UnboundedField { path, keyword, .. }: &UnboundedField) -> String {
    let marker = keyword.replacen('m', "M", 1);
    match path.ends_with("[*]") {
        true => {
            format!("`{path}` has no bound; give its type `{marker}`, or its list `items:{marker}`")
        }
        false => format!("`{path}` has no bound; give it a `{marker}` marker"),
    }
}
