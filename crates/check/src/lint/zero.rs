//! Whether a field's schema accepts Go's zero value, which decides how the field must be declared.

use serde_json::Value;
use typekube_model::markers::{Family, Marker, MarkerId as Id};
use typekube_model::{Basic, META_V1, Struct, Type};
use typekube_syntax::MAX_NESTING;

use super::finding::Findings;
use super::subject::ApiField;
use super::types::{Member, Resolved, Types};

/// Formats that no empty string has.
const STRICT_FORMATS: [&str; 12] = [
    "cidr",
    "date",
    "date-time",
    "datetime",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "mac",
    "uri",
    "uuid",
];

#[derive(Clone, Copy, PartialEq)]
enum Zero {
    Valid,
    Invalid,
    /// It is written as `null`, as an unset pointer is.
    Null,
    Unknown,
}

/// What a struct's zero value is written as.
#[derive(Clone, Copy)]
pub struct StructZero {
    has_valid_fields: bool,
    properties: usize,
}

/// Checks that a client can both leave the field out and send each value that is valid.
pub fn check_declaration(field: &ApiField, findings: &mut Findings) {
    if field.field.is_embedded() || field.json.is_none() || field.is_inline() {
        return;
    }
    let (zero, underlying) = (of(field.types, field, &field.value, 0), &field.value.underlying);
    let can_be_nil = matches!(underlying, Type::Slice(_) | Type::Map(..) | Type::Pointer(_));
    let least = field.marker_or_types(&[Id::MinItems, Id::MinProperties]);
    let means_to_be_empty = least.is_some_and(|least| least.value == 0);
    let mut add = |problem: &str, help: &str| {
        findings.add(field.location(), format!("{field} {problem}"), help);
    };
    match (zero, field.is_pointer()) {
        (Zero::Valid, false) if !can_be_nil => {
            let help = match bound_for(underlying) {
                Some(bound) => {
                    format!("make it a pointer, or rule the zero value out with `{bound}`")
                }
                None => "make it a pointer".to_owned(),
            };
            add("is no pointer, so its zero value cannot be told from an unset field", &help);
        }
        (Zero::Valid, true) if can_be_nil && !means_to_be_empty => add(
            "needs no pointer, since its type can be nil",
            "drop the `*`; if an empty value means something, say so with a minimum of 0",
        ),
        (Zero::Invalid, true) => {
            add("needs no pointer, since its zero value is not valid", "drop the `*`")
        }
        _ => {}
    }
    let is_struct = matches!(underlying, Type::Struct(_) | Type::Named(_));
    let option = match zero {
        Zero::Invalid if is_struct => "omitzero",
        Zero::Null if !field.is_pointer() => "omitzero",
        _ => "omitempty",
    };
    // Either option leaves a nil pointer out, and `omitzero` leaves out any zero value.
    if !field.has_option("omitzero")
        && !(field.has_option("omitempty") && (option == "omitempty" || field.is_pointer()))
    {
        add(
            &format!("is sent even when it is unset, for want of `{option}`"),
            &format!("add `{option}` to its `json` tag"),
        );
    }
}

fn bound_for(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Basic(Basic::Bool) => None,
        Type::Basic(Basic::String) => Some("+kubebuilder:validation:MinLength=1"),
        Type::Basic(_) => Some("+kubebuilder:validation:Minimum=1"),
        Type::Struct(_) => Some("+kubebuilder:validation:MinProperties=1"),
        _ => None,
    }
}

fn of<'a>(types: &Types<'a>, member: &Member<'a>, value: &Resolved<'a>, depth: usize) -> Zero {
    let markers =
        || member.markers.iter().chain(value.markers()).filter(|marker| !marker.is_for_items);
    let refuses = |refuses: &dyn Fn(&Marker) -> bool| match markers().any(refuses) {
        true => Zero::Invalid,
        false => Zero::Valid,
    };
    let is_set = |id| markers().any(|marker| marker.id == id && marker.value == true);
    match &value.underlying {
        Type::Basic(Basic::Bool) => Zero::Valid,
        Type::Basic(Basic::String) if is_enum_without_empty(value) => Zero::Invalid,
        Type::Basic(Basic::String) => refuses(&refuses_empty_string),
        _ if value.is_bytes() => refuses(&refuses_empty_string),
        Type::Basic(_) => refuses(&|marker| match (marker.id, marker.value.as_f64()) {
            (Id::Minimum | Id::K8sMinimum, Some(least)) => {
                least > 0.0 || least == 0.0 && is_set(Id::ExclusiveMinimum)
            }
            (Id::Maximum | Id::K8sMaximum, Some(most)) => {
                most < 0.0 || most == 0.0 && is_set(Id::ExclusiveMaximum)
            }
            _ => is_enum_without(marker, &0.into()),
        }),
        Type::Slice(_) => refuses(&|marker| asks_for_over(marker, Id::MinItems, 0)),
        Type::Map(..) => refuses(&|marker| asks_for_over(marker, Id::MinProperties, 0)),
        Type::Struct(fields) if depth < MAX_NESTING => match of_struct(types, fields, depth) {
            StructZero { has_valid_fields: false, .. } => Zero::Invalid,
            StructZero { properties, .. } => refuses(&|marker| {
                asks_for_over(marker, Id::MinProperties, properties)
                    || properties == 0 && matches!(marker.id, Id::ExactlyOneOf | Id::AtLeastOneOf)
            }),
        },
        Type::Named(named) => match (named.decl.package().path(), named.decl.name()) {
            (META_V1, "Time" | "MicroTime") | (_, "RawExtension" | "JSON" | "RawMessage") => {
                Zero::Null
            }
            (META_V1, "Duration") | (_, "Quantity" | "IntOrString") => Zero::Valid,
            _ => Zero::Unknown,
        },
        _ => Zero::Unknown,
    }
}

fn of_struct<'a>(types: &Types<'a>, fields: &Struct<'a>, depth: usize) -> StructZero {
    types.zeros.get(fields, || {
        let mut zero = StructZero { has_valid_fields: true, properties: 0 };
        for member in types.properties(fields) {
            let is_omitted = member.has_option("omitempty") || member.has_option("omitzero");
            zero.properties += usize::from(!is_omitted);
            zero.has_valid_fields &= match is_omitted || member.is_pointer() {
                true => !member.is_marked_required(),
                false => of(types, member, &types.resolve(&member.ty), depth + 1) != Zero::Invalid,
            };
        }
        zero
    })
}

fn refuses_empty_string(marker: &Marker) -> bool {
    match (marker.id, marker.value.as_str()) {
        (Id::Format, Some(format)) => STRICT_FORMATS.contains(&format),
        (Id::Pattern, Some(pattern)) => needs_a_character(pattern),
        _ => asks_for_over(marker, Id::MinLength, 0) || is_enum_without(marker, &"".into()),
    }
}

fn needs_a_character(pattern: &str) -> bool {
    regex_syntax::parse(pattern).is_ok_and(|parsed| parsed.properties().minimum_len() != Some(0))
}

fn asks_for_over(marker: &Marker, id: Id, count: usize) -> bool {
    marker.id == id && marker.value.as_u64().is_some_and(|least| least > count as u64)
}

fn is_enum_without(marker: &Marker, zero: &Value) -> bool {
    marker.id == Id::Enum && marker.value.as_array().is_some_and(|values| !values.contains(zero))
}

/// Whether the values are a type's constants, and none of them is empty.
fn is_enum_without_empty(value: &Resolved) -> bool {
    value.names.iter().any(|name| {
        let decl = name.decl;
        let mut values = std::iter::once(decl).flat_map(|decl| decl.package().constants_of(decl));
        (name.markers.has(Id::K8sEnum) || decl.markers(Family::OpenApi).has(Id::OpenApiEnum))
            && values.all(|constant| constant.value().is_ok_and(|it| it.as_str() != Some("")))
    })
}
