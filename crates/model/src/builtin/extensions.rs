//! The markers that become `x-kubernetes-…` keys.

use rustc_hash::FxHashSet;
use typekube_syntax::Diagnostic;

use super::deriver::Deriver;
use super::members::{Role, is_switched_off};
use super::{Extension, Union};
use crate::markers::{MarkerId, Tags};
use crate::{Struct, Type};

/// Sorted by the marker's name, which is the order that they are written in.
const KEYS: [(MarkerId, &str); 7] = [
    (MarkerId::ListMapKey, "x-kubernetes-list-map-keys"),
    (MarkerId::ListType, "x-kubernetes-list-type"),
    (MarkerId::MapType, "x-kubernetes-map-type"),
    (MarkerId::PatchMergeKey, "x-kubernetes-patch-merge-key"),
    (MarkerId::PatchStrategy, "x-kubernetes-patch-strategy"),
    (MarkerId::StructType, "x-kubernetes-map-type"),
    (MarkerId::Validations, "x-kubernetes-validations"),
];

/// The extensions of a type or field. Of two with one key, which Go would refuse, the first stays.
pub fn of<'a>(tags: &Tags<'a>) -> Vec<Extension<'a>> {
    let spelt_out =
        tags.values(MarkerId::OpenApiGen).filter(|text| text.starts_with("x-kubernetes-"));
    let spelt_out = spelt_out.filter_map(|text| text.split_once(':'));
    let mut extensions: Vec<_> = spelt_out
        .map(|(name, value)| Extension { name, values: vec![value], is_list: false })
        .collect();
    for (id, name) in KEYS {
        let values: Vec<&str> = tags.values(id).collect();
        if !values.is_empty() {
            extensions.push(Extension {
                name,
                is_list: values.len() > 1 || id == MarkerId::ListMapKey,
                values,
            });
        }
    }
    let mut seen = FxHashSet::default();
    extensions.retain(|extension| seen.insert(extension.name));
    extensions
}

/// A warning for each list or map type that no server knows. It is published all the same.
pub fn unknown_values(tags: &Tags) -> Vec<Diagnostic> {
    const KNOWN: [(MarkerId, &[&str]); 3] = [
        (MarkerId::ListType, &["atomic", "set", "map"]),
        (MarkerId::MapType, &["atomic", "granular"]),
        (MarkerId::StructType, &["atomic", "granular"]),
    ];
    let mut warnings = Vec::new();
    for (id, known) in KNOWN {
        warnings.extend(tags.values(id).filter(|value| !known.contains(value)).map(|value| {
            tags.warning("invalid-marker", value, format!("`{value}` is no `{}`", id.name()))
                .help(format!("there are {}", known.join(", ")))
        }));
    }
    warnings
}

impl<'a> Deriver<'a> {
    /// A `+union` struct's, then those of the structs that it inlines, then its `+unionDeprecated` fields'.
    pub(super) fn unions(&self, tags: &Tags, fields: &Struct<'a>) -> Vec<Union<'a>> {
        self.unions_once(tags, fields, &mut FxHashSet::default())
    }

    fn unions_once(
        &self,
        tags: &Tags,
        fields: &Struct<'a>,
        seen: &mut FxHashSet<Struct<'a>>,
    ) -> Vec<Union<'a>> {
        if seen.len() > typekube_syntax::MAX_NESTING || !seen.insert(fields.clone()) {
            return Vec::new();
        }
        let mut whole = tags.has(MarkerId::Union).then(Union::default);
        let (mut inlined, mut loose) = (Vec::new(), Union::default());
        for field in fields.fields() {
            let field_tags = field.tags();
            match self.role(&field, field.json().as_ref()) {
                Role::Named(name) => {
                    let is_loose = field_tags.has(MarkerId::UnionDeprecated);
                    let is_discriminator = field_tags.has(MarkerId::UnionDiscriminator);
                    match &mut whole {
                        Some(whole) if !is_loose && is_discriminator => {
                            whole.discriminator = Some(name.clone())
                        }
                        Some(whole) if !is_loose => {
                            whole.members.insert(name.clone(), field.name());
                        }
                        _ => {}
                    }
                    if is_discriminator {
                        loose.discriminator = Some(name.clone());
                    }
                    if is_loose && !field_tags.has(MarkerId::Union) {
                        loose.members.insert(name, field.name());
                    }
                }
                // Errors in the type are reported where its fields are read.
                Role::Inlined if !is_switched_off(&field_tags) => {
                    if let Ok(Type::Named(named)) = field.ty().and_then(|ty| ty.unaliased())
                        && let Ok(Type::Struct(inner)) = named.underlying()
                    {
                        inlined.extend(self.unions_once(&self.tags_of(named.decl), &inner, seen));
                    }
                }
                _ => {}
            }
        }
        whole
            .into_iter()
            .chain(inlined)
            .chain(Some(loose).filter(|loose| !loose.members.is_empty()))
            .collect()
    }
}
