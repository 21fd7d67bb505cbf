//! A field to its [`Property`].

use typekube_api::{Encoding, Schema, SchemaType};
use typekube_syntax::Diagnostic;

use super::deriver::{Deriver, Errors, description};
use super::members::Member;
use super::{Property, Shape, extensions, validation};
use crate::markers::{MarkerId, Tags};
use crate::{Field, Type};

impl<'a> Deriver<'a> {
    pub(super) fn property(
        &self,
        member: &Member<'a>,
        inner: &mut Errors,
        depth: usize,
    ) -> Result<Property<'a>, Diagnostic> {
        let Member { field, tags, json, .. } = member;
        let ty = field.ty()?;
        check_patch_tags(field, tags)?;
        let omits_empty = json.as_ref().is_some_and(|json| json.has("omitempty"));
        let enum_lines =
            self.enum_of(&ty)?.map(|values| &values.description[..]).unwrap_or_default();
        let mut property = Property {
            name: member.name.clone(),
            is_required: is_required(tags, omits_empty)?,
            description: description(tags.lines(), enum_lines),
            default: None,
            constraints: validation::constraints(tags, &ty)?,
            extensions: extensions::of(tags),
            shape: Shape::Scalar { ty: SchemaType::String, format: "", enum_values: None },
            origin: field.origin(),
            encoding: encoding(field, &ty),
        };
        if json.as_ref().is_some_and(|json| json.options().next() == Some("string")) {
            // Bounds are about the number, which is now in quotes. Rules stay.
            let rules = property
                .constraints
                .take()
                .map(|constraints| constraints.rules)
                .filter(|rules| !rules.is_empty());
            property.constraints =
                rules.map(|rules| Box::new(Schema { rules, ..Default::default() }));
            return Ok(property);
        }
        property.shape = self.shape(&ty, field, inner, depth)?;
        property.default = self.default(member, &ty, omits_empty)?;
        Ok(property)
    }
}

/// What a field's type and `json` tag say of its empty values.
pub(crate) fn encoding(field: &Field, ty: &Type) -> Encoding {
    let json = field.json();
    let has = |option| json.as_ref().is_some_and(|json| json.has(option));
    Encoding {
        is_pointer: matches!(ty.underlying(), Ok(Type::Pointer(_))),
        omits_empty: has("omitempty"),
        omits_zero: has("omitzero"),
    }
}

fn is_required(tags: &Tags, omits_empty: bool) -> Result<bool, Diagnostic> {
    match (tags.values(MarkerId::Required).next(), tags.has(MarkerId::Optional)) {
        (Some(required), true) => Err(tags
            .error(required, "this field is both `+optional` and `+required`")
            .help("keep one")),
        (Some(_), false) => Ok(true),
        (None, is_optional) => Ok(!is_optional && !omits_empty),
    }
}

/// The server merges by the struct tag and kubectl by the marker, so they must agree.
fn check_patch_tags(field: &Field, tags: &Tags) -> Result<(), Diagnostic> {
    for id in [MarkerId::PatchMergeKey, MarkerId::PatchStrategy] {
        let (name, marked) = (id.name(), tags.single(id)?.unwrap_or_default());
        let tagged = field.tag().get(name).unwrap_or_default();
        if marked != tagged {
            let value = if tagged.is_empty() { marked } else { &tagged };
            return Err(Diagnostic::error(
                "invalid-marker",
                format!("the `{name}` marker and struct tag differ"),
            )
            .at(field.location())
            .help(format!("give the field both `// +{name}={value}` and `{name}:\"{value}\"`")));
        }
    }
    Ok(())
}
