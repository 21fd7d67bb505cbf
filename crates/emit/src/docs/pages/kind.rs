//! What is said of a kind, beside its fields.

use minijinja::{Value, context};
use typekube_api::crd::Scope;
use typekube_api::route::Action;

use super::field;
use crate::docs::site::{Site, TypeId};
use crate::docs::{comment, facts, sample};

/// How Kubernetes' own kinds say when they go.
const LIFECYCLE: &str = "k8s:prerelease-lifecycle-gen:";

pub fn context(site: &Site, id: TypeId) -> Value {
    let (format, resource, ty) = (site.format, site.resources[id], &site.types[id]);
    let codes = |names: &[String]| Value::from_iter(names.iter().map(|name| format.code(name)));
    let siblings = site.resources.iter().zip(&site.types).filter(|(other, _)| {
        let (version, own) = (other.group_version(), resource.group_version());
        other.plural == resource.plural && version.group == own.group && version != own
    });
    let siblings = siblings
        .map(|(other, ty)| format.link(&format.text(&other.group_version().version), &ty.page));
    let columns =
        resource.crd_version().into_iter().flat_map(|version| &version.additional_printer_columns);
    let columns = columns.map(|column| {
        context! {
            name => format.text(&column.name),
            type => format.text(&column.ty),
            path => format.cell_code(&column.json_path),
            description => format.text(&column.description),
            wide => column.priority > 0,
        }
    });
    // A list with `watch=true` has replaced the `/watch/` paths.
    let routes = resource
        .routes()
        .filter(|route| !matches!(route.action, Action::Watch | Action::WatchList));
    let operations = routes.map(|route| {
        context! {
            method => format!("{:?}", route.method).to_uppercase(),
            path => format.cell_code(&route.path()),
            description => format.sentence(&route.description()),
        }
    });
    let text = ty.comment();
    context! {
        api_version => format.text(&resource.group_version().to_string()),
        scope => if resource.scope == Scope::Namespaced { "Namespaced" } else { "Cluster" },
        plural => format.code(&resource.plural),
        short_names => codes(&resource.short_names),
        categories => codes(&resource.categories),
        other_versions => Value::from_iter(siblings),
        deprecation => deprecation(site, id, &text).map(|notice| format.text(&notice)),
        comment => format.comment(&text),
        facts => facts::of(ty.schema, format),
        rules => Value::from_iter(ty.schema.rules.iter().map(|rule| field::rule(rule, "", format))),
        sample => format.code_block("yaml", &sample::manifest(site.catalog, resource, ty.schema)),
        columns => Value::from_iter(columns),
        operations => Value::from_iter(operations),
    }
}

/// The notice for a kind that is deprecated by a marker or by its comment.
pub fn deprecation(site: &Site, id: TypeId, comment: &str) -> Option<String> {
    let version = site.resources[id].crd_version().filter(|version| version.deprecated);
    let marked = version.map(|version| version.deprecation_warning.clone());
    let notice = marked
        .or_else(|| lifecycle(site, id).map(Some))
        .or(comment::is_deprecation(comment).then_some(None))?;
    Some(
        notice.unwrap_or_else(|| {
            format!("Avoid this version of {} in new work.", site.types[id].name)
        }),
    )
}

fn lifecycle(site: &Site, id: TypeId) -> Option<String> {
    let decl = site.types[id].decl?;
    let tags = [decl.tags(), decl.detached_tags()];
    let tag = |wanted: &str| {
        let mut tags = tags.iter().flat_map(|tags| tags.iter());
        tags.find(|(name, _)| name.strip_prefix(LIFECYCLE) == Some(wanted)).map(|(_, value)| value)
    };
    let mut notice = format!("From Kubernetes {}", tag("deprecated")?);
    notice.extend(tag("removed").map(|release| format!(", and not served from {release}")));
    if let Some((version, kind)) = tag("replacement").and_then(|written| written.rsplit_once(',')) {
        notice += &format!(". Use {kind} of {}", version.trim_start_matches(',').replace(',', "/"));
    }
    Some(notice + ".")
}
