//! The report of fields that break Kubernetes' API rules. Projects check it in as a list of exceptions.

use rayon::prelude::*;
use typekube_model::markers::MarkerId;
use typekube_model::{Basic, Field, META_V1, Type, TypeDecl};

use crate::generics::with_parameters;

/// A rule's name, and what gives the Go names of the fields of a struct that break it.
type Rule = (&'static str, for<'a> fn(&[Field<'a>]) -> Vec<&'a str>);

const RULES: [Rule; 6] = [
    ("list_type_missing", list_type_missing),
    ("names_match", |fields| breaking(fields, |field| !has_matching_name(field))),
    ("omitempty_match_case", omitempty_match_case),
    ("streaming_list_type_field_order", list_field_order),
    ("streaming_list_type_json_tags", |fields| {
        breaking(list_fields(fields), |field| !has_list_json_tag(field))
    }),
    ("streaming_list_type_proto_tags", |fields| {
        breaking(list_fields(fields), |field| !has_list_proto_tag(field))
    }),
];

const LIST_FIELDS: [&str; 3] = ["TypeMeta", "ListMeta", "Items"];

pub fn report(structs: &[TypeDecl]) -> String {
    let of_struct = |&decl: &TypeDecl| {
        let Ok(Type::Struct(fields)) = decl.named().underlying() else { return Vec::new() };
        let (fields, path) = (fields.fields(), decl.package().path());
        let broken = RULES
            .iter()
            .flat_map(|(rule, check)| check(&fields).into_iter().map(move |field| (*rule, field)));
        broken
            .map(|(rule, field)| {
                [rule, path, &with_parameters(decl, ","), field].map(str::to_owned)
            })
            .collect()
    };
    let mut violations: Vec<[String; 4]> = structs.par_iter().flat_map_iter(of_struct).collect();
    violations.sort_unstable();
    violations
        .iter()
        .map(|violation| format!("API rule violation: {}\n", violation.join(",")))
        .collect()
}

fn breaking<'a>(fields: &[Field<'a>], breaks: impl Fn(&Field<'a>) -> bool) -> Vec<&'a str> {
    fields.iter().filter(|field| breaks(field)).map(Field::name).collect()
}

fn type_of<'a>(field: &Field<'a>) -> Option<Type<'a>> {
    field.ty().ok()?.unaliased().ok()
}

/// A slice needs `+listType`, but for bytes, and for a list's items, which must not have it.
fn list_type_missing<'a>(fields: &[Field<'a>]) -> Vec<&'a str> {
    let is_list = fields.iter().any(|field| field.name() == "ListMeta");
    breaking(fields, |field| {
        let Some(Type::Slice(item)) = type_of(field) else { return false };
        let is_marked = field.tags().has(MarkerId::ListType);
        let is_bytes =
            matches!(item.unaliased(), Ok(Type::Basic(Basic::Byte | Basic::Uint8 | Basic::Int8)));
        if is_list && field.name() == "Items" { is_marked } else { !is_marked && !is_bytes }
    })
}

fn has_matching_name(field: &Field) -> bool {
    let Some(json) = field.json() else { return false };
    if json.text() == "-" {
        return true;
    }
    let ty = type_of(field);
    if json.name().is_empty() {
        let pointee = match ty.and_then(|ty| ty.underlying().ok()) {
            Some(Type::Pointer(element)) => element.underlying().ok(),
            other => other,
        };
        return matches!(pointee, Some(Type::Struct(_)));
    }
    if ty.is_some_and(|ty| ty.is(META_V1, "ObjectMeta") || ty.is(META_V1, "ListMeta")) {
        return json.name() == "metadata";
    }
    is_camel_case_of(field.name(), json.name())
}

/// Whether `json` is `go` with its first word in lower case, as `httpPort` is for `HTTPPort`.
fn is_camel_case_of(go: &str, json: &str) -> bool {
    let lowered = go.bytes().zip(json.bytes()).take_while(|(go, json)| go != json).count();
    let (go_rest, json_rest) = (&go.as_bytes()[lowered..], &json.as_bytes()[lowered..]);
    go.to_lowercase() == json.to_lowercase()
        && !json.contains(['_', '-'])
        && lowered > 0
        && go.starts_with(|first: char| first.is_ascii_uppercase())
        && go_rest == json_rest
        && (lowered == 1 || go_rest.first().is_none_or(u8::is_ascii_uppercase))
}

fn omitempty_match_case<'a>(fields: &[Field<'a>]) -> Vec<&'a str> {
    let miswritten = |field: &Field<'a>| {
        let json = field.json().filter(|json| json.name() != "-");
        let options = json.iter().flat_map(|json| json.options());
        vec![
            field.name();
            options
                .filter(|option| *option != "omitempty" && option.eq_ignore_ascii_case("omitempty"))
                .count()
        ]
    };
    fields.iter().flat_map(miswritten).collect()
}

/// The fields, if they are exactly those of a list, which the server streams by a fixed layout.
fn list_fields<'f, 'a>(fields: &'f [Field<'a>]) -> &'f [Field<'a>] {
    let is_list = fields.len() == 3
        && LIST_FIELDS.iter().all(|name| fields.iter().any(|field| field.name() == *name));
    if is_list { fields } else { &[] }
}

fn list_field_order<'a>(fields: &[Field<'a>]) -> Vec<&'a str> {
    let places = list_fields(fields).iter().zip(LIST_FIELDS);
    places.filter(|(field, name)| field.name() != *name).map(|(_, name)| name).collect()
}

fn has_list_json_tag(field: &Field) -> bool {
    field.json().is_some_and(|json| match field.name() {
        "TypeMeta" => field.is_embedded() && matches!(json.text(), "" | ",inline"),
        "ListMeta" => json.text() == "metadata,omitempty",
        _ => json.text() == "items",
    })
}

fn has_list_proto_tag(field: &Field) -> bool {
    matches!(
        (field.name(), &*field.tag().get("protobuf").unwrap_or_default()),
        (_, "") | ("ListMeta", "bytes,1,opt,name=metadata") | ("Items", "bytes,2,rep,name=items")
    )
}
