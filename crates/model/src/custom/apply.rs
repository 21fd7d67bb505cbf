//! What each marker does to a schema.

use serde_json::{Value, json};
use typekube_api::SchemaType::{self, Array, Integer, Number, Object};
use typekube_api::{ListType, Rule, Schema};
use typekube_syntax::Diagnostic;

use super::deriver::Deriver;
use super::draft::Draft;
use super::rules;
use crate::markers::{Marker, MarkerId as Id, Markers};
use crate::{Basic, Package, Type, TypeDecl};

impl<'a> Deriver<'a, '_> {
    /// Applies the markers of a field, or of the type `decl`.
    pub(super) fn apply(
        &mut self,
        draft: &mut Draft,
        markers: &Markers<'a>,
        package: &'a Package<'a>,
        decl: Option<TypeDecl<'a>>,
    ) {
        let mut ordered: Vec<&Marker> =
            markers.iter().filter(|marker| marker.id.shapes_schema()).collect();
        ordered.sort_by_key(|marker| (marker.is_for_items, rank(marker.id)));
        for marker in ordered {
            if matches!(marker.id, Id::GatedEnum | Id::GatedMaxItems | Id::GatedXValidation)
                && !self.applies(marker)
            {
                continue;
            }
            let actual = draft.ty();
            let outcome =
                match if marker.is_for_items { draft.items_mut() } else { Some(&mut *draft) } {
                    None => Err(misfit(marker, &[Array], actual)),
                    Some(draft) if marker.id == Id::K8sEnum => {
                        self.constants_as_enum(&mut draft.own, marker, decl).map(|()| None)
                    }
                    Some(draft) => check_fit(marker, draft)
                        .and_then(|()| set(marker, draft))
                        .map(|()| clash(marker, draft)),
                };
            if let Ok(Some(diagnostic)) | Err(diagnostic) = outcome {
                self.report(package, diagnostic);
            }
        }
    }

    fn constants_as_enum(
        &mut self,
        schema: &mut Schema,
        marker: &Marker,
        decl: Option<TypeDecl<'a>>,
    ) -> Result<(), Diagnostic> {
        let is_string = |decl: &TypeDecl| {
            decl.named().underlying().is_ok_and(|ty| ty == Type::Basic(Basic::String))
        };
        let decl = decl
            .filter(is_string)
            .ok_or_else(|| marker.error("`+k8s:enum` is for a string type"))?;
        let mut values = Vec::new();
        for constant in decl.package().constants_of(decl) {
            if constant.is_string_literal() {
                values.push(constant.value()?.to_json());
            } else {
                let message = format!(
                    "`{}` is left out of the enum `{}`, as it is no plain string",
                    constant.name(),
                    decl.name()
                );
                let help = format!("write it as `{} {} = \"…\"`", constant.name(), decl.name());
                self.report(
                    decl.package(),
                    Diagnostic::warning("dropped-enum-value", message)
                        .at(constant.location())
                        .help(help),
                );
            }
        }
        if values.is_empty() {
            return Err(
                marker.error(format!("`{}` has no constant that is a plain string", decl.name()))
            );
        }
        // Upstream sorts the JSON text, in which these three are escapes.
        values.sort_by_cached_key(|value| {
            value
                .to_string()
                .replace('<', "\\u003c")
                .replace('>', "\\u003e")
                .replace('&', "\\u0026")
        });
        (schema.ty, schema.enum_values) = (Some(SchemaType::String), values);
        Ok(())
    }
}

/// Markers of a lower rank go first, since others depend on them. Within a rank, source order holds.
fn rank(id: Id) -> u8 {
    match id {
        Id::GatedXValidation => 0,
        Id::Type | Id::XIntOrString | Id::ListType | Id::K8sListType | Id::Default => 1,
        Id::AtMostOneOf => 3,
        Id::ExactlyOneOf => 4,
        Id::AtLeastOneOf => 5,
        _ => 2,
    }
}

fn check_fit(marker: &Marker, draft: &Draft) -> Result<(), Diagnostic> {
    let actual = draft.ty();
    let fits: &[SchemaType] = match marker.id {
        Id::Minimum | Id::Maximum | Id::K8sMinimum | Id::K8sMaximum | Id::MultipleOf
            if actual == Some(Integer) =>
        {
            let is_whole = marker.value.as_f64().is_some_and(|bound| bound.fract() == 0.0);
            return is_whole
                .then_some(())
                .ok_or_else(|| marker.error("an integer needs a whole number here"));
        }
        Id::Minimum | Id::Maximum | Id::K8sMinimum | Id::K8sMaximum | Id::MultipleOf => {
            &[Integer, Number]
        }
        Id::ExclusiveMinimum | Id::ExclusiveMaximum => &[Integer, Number],
        Id::MinLength | Id::MaxLength | Id::Pattern if !draft.is_int_or_string() => {
            &[SchemaType::String]
        }
        Id::MinItems | Id::MaxItems | Id::K8sMaxItems | Id::GatedMaxItems | Id::UniqueItems => {
            &[Array]
        }
        Id::ListType | Id::ListMapKey | Id::K8sListType | Id::K8sListMapKey => &[Array],
        Id::MinProperties | Id::MaxProperties | Id::MapType => &[Object],
        Id::StructType if draft.own.ty.is_some() => &[Object],
        _ => return Ok(()),
    };
    if actual.is_some_and(|actual| fits.contains(&actual)) {
        Ok(())
    } else {
        Err(misfit(marker, fits, actual))
    }
}

fn misfit(marker: &Marker, fits: &[SchemaType], actual: Option<SchemaType>) -> Diagnostic {
    let fits = fits.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(" or ");
    let (actual_name, help) = match actual {
        Some(Array) if marker.id.definition().items_name().is_some() => {
            ("array", "for its items, use the `items:` form of the marker")
        }
        Some(actual) => (actual.name(), "remove the marker, or change the type"),
        None => ("no fixed type", "give it one with `+kubebuilder:validation:Type`"),
    };
    marker
        .error(format!("this marker is for a value of type {fits}, and this one has {actual_name}"))
        .help(help)
}

fn set(marker: &Marker, Draft { own, target, .. }: &mut Draft) -> Result<(), Diagnostic> {
    let named = target.as_ref().map(|target| &target.flat);
    match marker.id {
        Id::Type if marker.value == "" => own.ty = None,
        Id::Type => {
            let marked = marker.parse()?;
            if let Some(declared) =
                named.and_then(|named| named.ty).filter(|&declared| Some(declared) != marked)
            {
                let error =
                    marker.error(format!("the Go type's own schema has type {}", declared.name()));
                return Err(error
                    .help("add `+kubebuilder:validation:Schemaless`, or mark the Go type itself"));
            }
            own.ty = marked;
        }
        Id::Format => own.format = marker.parse()?,
        Id::Enum => own.enum_values = marker.parse()?,
        Id::GatedEnum => {
            own.enum_values = marker.value["enum"].as_array().cloned().unwrap_or_default()
        }
        Id::Nullable => own.nullable = true,
        Id::Default if marker.value.is_null() => {}
        Id::KubebuilderDefault if own.ty == Some(Array) && marker.value == json!({}) => {
            own.default = Some(json!([]))
        }
        Id::Default | Id::KubebuilderDefault => own.default = Some(marker.value.clone()),
        Id::Example => own.example = Some(marker.value.clone()),
        Id::Title => own.title = marker.parse()?,
        Id::ExternalDocs => {
            let url = marker.value["url"].as_str().unwrap_or_default();
            if !url.starts_with('/') && !url.contains(':') {
                return Err(marker
                    .error(format!("`{url}` is no URL"))
                    .help("start it with `https://`"));
            }
            own.external_docs = marker.parse()?;
        }
        Id::Minimum | Id::K8sMinimum => own.minimum = marker.parse()?,
        Id::Maximum | Id::K8sMaximum => own.maximum = marker.parse()?,
        Id::ExclusiveMinimum => own.exclusive_minimum = marker.parse()?,
        Id::ExclusiveMaximum => own.exclusive_maximum = marker.parse()?,
        Id::MultipleOf => own.multiple_of = marker.parse()?,
        Id::MinLength => own.min_length = marker.parse()?,
        Id::MaxLength => own.max_length = marker.parse()?,
        Id::Pattern => own.pattern = marker.parse()?,
        Id::MinItems => own.min_items = marker.parse()?,
        Id::MaxItems | Id::K8sMaxItems => own.max_items = marker.parse()?,
        Id::GatedMaxItems => own.max_items = marker.value["maxItems"].as_i64(),
        Id::UniqueItems => own.unique_items = marker.parse()?,
        Id::MinProperties => own.min_properties = marker.parse()?,
        Id::MaxProperties => own.max_properties = marker.parse()?,
        Id::K8sRequired => match own.ty {
            Some(SchemaType::String) => own.min_length = own.min_length.or(Some(1)),
            Some(Array) => own.min_items = own.min_items.or(Some(1)),
            ty if ty == Some(Object) || named.is_some() => {
                own.min_properties = own.min_properties.or(Some(1))
            }
            _ => {}
        },
        Id::XValidation | Id::GatedXValidation => own.rules.push(rule(marker)?),
        Id::K8sImmutable => own.rules.push(rules::immutable(marker.origin())),
        Id::AtMostOneOf | Id::ExactlyOneOf | Id::AtLeastOneOf => {
            let fields: Vec<&str> = marker.parse()?;
            own.rules.extend(
                (!fields.is_empty()).then(|| rules::one_of(marker.id, &fields, marker.origin())),
            );
        }
        Id::XIntOrString => own.int_or_string = true,
        Id::XEmbeddedResource | Id::EmbeddedResource => own.embedded_resource = true,
        Id::PreserveUnknownFields | Id::XPreserveUnknownFields => {
            own.preserve_unknown_fields = true
        }
        Id::ListType | Id::K8sListType => own.list_type = marker.parse()?,
        Id::ListMapKey | Id::K8sListMapKey => {
            if own.list_type.or(named.and_then(|named| named.list_type)) != Some(ListType::Map) {
                return Err(marker.error("only a map list has keys").help("add `+listType=map`"));
            }
            let key: String = marker.parse()?;
            if !own.list_map_keys.contains(&key) {
                own.list_map_keys.push(key);
            }
        }
        Id::MapType | Id::StructType => own.map_type = marker.parse()?,
        _ => {}
    }
    Ok(())
}

fn rule(marker: &Marker) -> Result<Rule, Diagnostic> {
    let mut marker = marker.clone();
    if marker.value["reason"] == "" {
        marker.value["reason"] = Value::Null;
    }
    Ok(Rule { origin: marker.origin(), ..marker.parse()? })
}

/// A warning if the named type that a marker is beside says the same kind of thing.
fn clash(marker: &Marker, draft: &Draft) -> Option<Diagnostic> {
    let (own, named) = (&draft.own, &draft.target.as_ref()?.flat);
    let keyword = match marker.id {
        Id::Enum | Id::GatedEnum if !named.enum_values.is_empty() => {
            let warning = Diagnostic::warning(
                "shadowed-enum",
                "this enum is dropped, because the Go type has one too",
            );
            return Some(
                warning
                    .at(marker.location())
                    .help("keep one of them, or use a type of its own here"),
            );
        }
        Id::Minimum | Id::K8sMinimum if named.minimum.is_some() => "minimum",
        Id::Maximum | Id::K8sMaximum if named.maximum.is_some() => "maximum",
        Id::MultipleOf if named.multiple_of.is_some() => "multipleOf",
        Id::MinLength if named.min_length.is_some() => "minLength",
        Id::MaxLength if named.max_length.is_some() => "maxLength",
        Id::MinItems if named.min_items.is_some() => "minItems",
        Id::MaxItems | Id::K8sMaxItems | Id::GatedMaxItems if named.max_items.is_some() => {
            "maxItems"
        }
        Id::MinProperties
            if named.min_properties.is_some() && named.min_properties != own.min_properties =>
        {
            "minProperties"
        }
        Id::MaxProperties
            if named.max_properties.is_some() && named.max_properties != own.max_properties =>
        {
            "maxProperties"
        }
        _ => return None,
    };
    let message = format!(
        "the Go type has a `{keyword}` too, so both go under `allOf`, where CEL's cost estimate misses them"
    );
    Some(
        Diagnostic::warning("hidden-bound", message).at(marker.location()).help("keep one of them"),
    )
}
