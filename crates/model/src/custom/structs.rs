//! A struct to an object's schema.

use std::sync::Arc;

use typekube_api::{Schema, SchemaType};
use typekube_syntax::{Diagnostic, is_exported};

use super::deriver::{Deriver, Site};
use super::description::description;
use super::draft::Draft;
use super::rules;
use crate::markers::{MarkerId, Markers};
use crate::{Field, JsonTag, Struct, Type, TypeDecl};

const ONE_OF: [MarkerId; 3] =
    [MarkerId::AtMostOneOf, MarkerId::ExactlyOneOf, MarkerId::AtLeastOneOf];

impl<'a> Deriver<'a, '_> {
    /// `declared` is the struct's own declaration and markers, unless it is anonymous.
    pub(super) fn object(
        &mut self,
        fields: &Struct<'a>,
        declared: Option<(TypeDecl<'a>, &Markers<'a>)>,
    ) -> Schema {
        let mut schema = Schema::of(SchemaType::Object);
        for field in fields.fields() {
            let (package, json) = (field.scope().package, field.json());
            let owner = declared.map_or("struct", |(decl, _)| decl.name());
            self.path.push((owner, field.clone()));
            let markers = self.markers(package, |family| field.markers(family));
            let is_ignored = self.options.ignore_unexported_fields
                && !field.is_embedded()
                && !is_exported(field.name());
            let is_hidden = is_ignored || json.as_ref().is_some_and(|json| json.text() == "-");
            if !is_hidden && self.is_switched_on(&markers) {
                let added = json
                    .ok_or_else(|| field.missing_tag())
                    .and_then(|json| self.add_field(&mut schema, &field, &json, &markers));
                if let Err(error) = added {
                    self.report(package, error);
                }
            }
            self.path.pop();
        }
        schema.required.sort_unstable();
        if let Some((decl, markers)) = declared {
            check_one_of(&schema, markers).for_each(|error| self.report(decl.package(), error));
        }
        schema
    }

    fn add_field(
        &mut self,
        object: &mut Schema,
        field: &Field<'a>,
        json: &JsonTag,
        markers: &Markers<'a>,
    ) -> Result<(), Diagnostic> {
        let site = Site { package: field.scope().package, location: field.type_location() };
        let mut draft = if markers.has(MarkerId::Schemaless) {
            Draft::default()
        } else {
            let ty = field.ty()?;
            if holds_raw_json(&ty) && markers.iter().all(|marker| marker.id != MarkerId::Type) {
                let message =
                    "`json.RawMessage` is any JSON, not the base64 that its bytes suggest";
                return Err(Diagnostic::error("unsupported-type", message)
                    .at(site.location)
                    .help("use apiextensionsv1.JSON, or mark the field `+kubebuilder:validation:Schemaless`"));
            }
            self.draft(&ty, &site)?
        };
        draft.own.description =
            description(field.scope(), field.syntax.doc, self.options.max_description_length);
        draft.own.origin = field.origin();
        self.apply(&mut draft, markers, site.package, None);

        let (name, is_inline) = (json.name(), json.name().is_empty() || json.has("inline"));
        let is_required = field.is_required(json, markers);
        if is_required {
            object.required.push(name.to_owned());
        }
        if is_inline {
            object.all_of.push(draft.finish());
            return Ok(());
        }
        // The field's own rule does not run when the field is removed.
        let immutable = markers.get(MarkerId::K8sImmutable).filter(|_| !is_required);
        object.rules.extend(immutable.map(|marker| rules::stays_set(name, marker.origin())));
        object.properties.insert(name.to_owned(), Arc::new(draft.finish()));
        Ok(())
    }
}

fn holds_raw_json(ty: &Type) -> bool {
    match ty {
        Type::Pointer(inner) | Type::Slice(inner) | Type::Map(_, inner) => holds_raw_json(inner),
        _ => ty.as_named().is_some_and(|named| named.decl.is("encoding/json", "RawMessage")),
    }
}

/// Whether markers make a field required or optional. kubebuilder's outrank the short ones.
fn marked_presence(markers: &Markers) -> Option<bool> {
    let by_rank = [
        (MarkerId::KubebuilderOptional, false),
        (MarkerId::KubebuilderRequired, true),
        (MarkerId::Optional, false),
        (MarkerId::K8sOptional, false),
        (MarkerId::Required, true),
        (MarkerId::K8sRequired, true),
    ];
    by_rank.into_iter().find(|(id, _)| markers.has(*id)).map(|(_, is_required)| is_required)
}

impl Field<'_> {
    /// Whether a CRD requires it, given its tag and its markers.
    pub fn is_required(&self, json: &JsonTag, markers: &Markers) -> bool {
        marked_presence(markers).unwrap_or_else(|| {
            !json.name().is_empty()
                && !["inline", "omitempty", "omitzero"].iter().any(|option| json.has(option))
                && !self.scope().package.fields_are_optional()
        })
    }

    /// The error for its having no `json` tag.
    pub fn missing_tag(&self) -> Diagnostic {
        let help = match self.is_embedded() {
            true => "add `json:\",inline\"`, or a name",
            false => "add `json:\"name\"`, or `json:\"-\"` to leave it out",
        };
        Diagnostic::error("missing-tag", format!("field `{}` has no `json` tag", self.name()))
            .at(self.location())
            .help(help)
    }
}

fn check_one_of<'run>(
    object: &'run Schema,
    markers: &'run Markers,
) -> impl Iterator<Item = Diagnostic> {
    markers.iter().filter(|marker| ONE_OF.contains(&marker.id)).filter_map(|marker| {
        marker.parse::<Vec<&str>>().ok()?.into_iter().find_map(|name| {
            if name.contains('.') {
                return Some(marker.error(format!(
                    "`{name}` is nested, and this marker takes the struct's own fields"
                )));
            }
            let error = marker.error(format!("`{name}` is required, so it is no choice"));
            object
                .required
                .iter()
                .any(|required| required == name)
                .then(|| error.help("make the field optional, with `omitempty`"))
        })
    })
}
