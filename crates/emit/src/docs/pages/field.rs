//! What is said of one field.

use minijinja::{Value, context};
use serde_json::Value as Json;
use typekube_api::{Rule, Schema};
use typekube_model::Constant;

use crate::docs::format::slug;
use crate::docs::site::{Field, Site, Type, TypeId};
use crate::docs::{Format, comment, demand, facts};

/// The context of `field`, and the first sentence of its comment as plain text.
pub fn context(site: &Site, id: TypeId, field: &Field) -> (Value, String) {
    let (format, owner) = (site.format, &site.types[id]);
    let element = field.element.map(|element| &site.types[element]);
    let mut text = field.comment();
    if let Some(element) = element.filter(|_| text.is_empty()) {
        text = element.comment().into();
    }
    let (mut facts, mut rules, mut allowed) = (Vec::new(), Vec::new(), &[][..]);
    let mut subject = "";
    for layer in field.schema.layers() {
        for schema in [layer].into_iter().chain(site.target(layer)) {
            facts.extend(facts::of(schema, format).iter().map(|fact| match subject {
                "" => fact.clone(),
                _ => format!("{subject}{}{}", fact[..1].to_lowercase(), &fact[1..]),
            }));
            rules.extend(schema.rules.iter().map(|each| rule(each, subject, format)));
            allowed = if allowed.is_empty() { &schema.enum_values } else { allowed };
        }
        subject = if layer.items.is_some() { "Each item: " } else { "Each value: " };
    }
    let fixed = site.resources.get(id).and_then(|resource| match field.name {
        "apiVersion" => Some(resource.group_version().to_string()),
        "kind" => Some(resource.kind.gvk.kind.clone()),
        _ => None,
    });
    let is_required =
        fixed.is_some() || owner.schema.required.iter().any(|name| name == field.name);
    facts.extend(fixed.map(|value| format!("Always {}.", format.code(&value))));
    let constants = declared(element);
    let values = allowed.iter().map(|allowed| {
        let named = constants.iter().filter(|(value, _)| value == allowed);
        let comments = named.map(|(_, constant)| constant_comment(*constant));
        value(allowed, &comments.max_by_key(String::len).unwrap_or_default(), format)
    });
    let default = field.schema.applied_default(owner.is_custom);
    let sentence = comment::first_sentence(&text);
    let context = context! {
        name => format.code(field.name),
        anchor => format!("{}.{}", owner.anchor, slug(field.name)),
        type => type_name(site, field),
        required => is_required,
        deprecated => comment::is_deprecation(&text),
        default => default.map(|default| format.code(&facts::value(default))),
        summary => format.sentence(&sentence),
        comment => format.comment(&text),
        facts,
        rules,
        values => Value::from_iter(values),
    };
    (context, sentence)
}

pub fn rule(rule: &Rule, subject: &str, format: Format) -> Value {
    let expression = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
    context! {
        message => format!("{subject}{}", demand::sentence(rule, format)),
        expression => format.code(&expression),
    }
}

/// The values that a type's constants have, whether or not a schema insists on them.
pub fn constants(ty: &Type, format: Format) -> Value {
    let mut constants = declared(Some(ty));
    let mut seen = rustc_hash::FxHashSet::default();
    constants.retain(|(value, constant)| {
        typekube_syntax::is_exported(constant.name()) && seen.insert(value.to_string())
    });
    constants
        .iter()
        .map(|(json, constant)| value(json, &constant_comment(*constant), format))
        .collect()
}

pub fn json_type(schema: &Schema) -> String {
    let types: Vec<&str> = schema.types().into_iter().map(|ty| ty.name()).collect();
    match (&types[..], schema.format.as_str()) {
        ([], _) => "any".to_owned(),
        (["integer"], width @ ("int32" | "int64")) => width.to_owned(),
        _ => types.join(" or "),
    }
}

/// Such as `list of Crop`, or `Cadence (string)`.
fn type_name(site: &Site, field: &Field) -> String {
    let layer = |schema: &Schema| match field.element {
        _ if schema.items.is_some() => "list of ".to_owned(),
        _ if schema.values().is_some() => "map of ".to_owned(),
        None => json_type(schema),
        Some(id) => {
            let link = site.format.link(&site.format.text(&site.types[id].name), &site.address(id));
            match json_type(site.target(schema).unwrap_or(schema)).as_str() {
                "object" => link,
                json => format!("{link} ({json})"),
            }
        }
    };
    field.schema.layers().map(layer).collect()
}

fn value(json: &Json, comment: &str, format: Format) -> Value {
    let comment = format.comment(comment);
    // In Markdown, a comment that opens with a list or code cannot share the value's line.
    let is_prose = comment.starts_with(char::is_alphabetic);
    context! { value => format.code(&facts::value(json)), comment, is_prose }
}

fn declared<'go>(ty: Option<&Type<'_, 'go>>) -> Vec<(Json, Constant<'go>)> {
    let decl = ty.filter(|ty| ty.fields.is_empty()).and_then(|ty| ty.decl);
    let constants = decl.into_iter().flat_map(|decl| decl.package().constants_of(decl));
    // A type that writes its own JSON has constants that no manifest holds.
    let is_text = ty.is_some_and(|ty| json_type(ty.schema) == "string");
    let values =
        constants.filter_map(|&constant| Some((constant.value().ok()?.to_json(), constant)));
    values.filter(|(value, _)| value.is_string() == is_text).collect()
}

/// Without the Go name that it starts with, which no manifest has.
fn constant_comment(constant: Constant) -> String {
    let lines = own_lines(constant);
    let lines = lines.iter().copied().take_while(|line| !line.starts_with("---"));
    let lines =
        lines.filter(|line| !line.trim_start().starts_with('+') && !line.starts_with("TODO"));
    let text = lines.collect::<Vec<_>>().join("\n");
    let rest = text.strip_prefix(constant.name()).filter(|rest| rest.starts_with([' ', ':']));
    rest.map_or(&*text, |rest| rest.trim_start_matches([' ', ':', '-'])).trim_end().to_owned()
}

/// The comment above it, or else the one that trails it. One that trails the line above is not its.
fn own_lines(constant: Constant<'_>) -> Vec<&str> {
    let (syntax, name) = (constant.scope.syntax, constant.location().span.start());
    let (source, next) =
        (&syntax.source, syntax.comments.partition_point(|it| it.span.start() < name));
    let line = source.line_at(name);
    let above = syntax.comments[..next].last().filter(|group| {
        let (start, end) = (group.span.start(), group.span.end());
        let is_alone = || source.text()[source.line_at(start).start()..start].trim().is_empty();
        line.start().checked_sub(1).is_some_and(|at| end > source.line_at(at).start()) && is_alone()
    });
    let trailing = syntax.comments.get(next).filter(|group| group.span.start() < line.end());
    above.or(trailing).map(|group| group.lines(source).to_vec()).unwrap_or_default()
}
