//! A Go type to its schema.

use std::sync::Arc;

use typekube_api::{Additional, Schema, SchemaType};
use typekube_syntax::Diagnostic;

use super::deriver::{Derived, Deriver, Site};
use super::description::description;
use super::draft::Draft;
use super::known;
use crate::markers::{Family, MarkerId};
use crate::{Basic, Named, Type, TypeDecl};

impl<'a> Deriver<'a, '_> {
    pub(super) fn draft_here(
        &mut self,
        ty: &Type<'a>,
        site: &Site<'a>,
    ) -> Result<Draft, Diagnostic> {
        let unsupported = |message: String, help: &str| {
            Err(Diagnostic::error("unsupported-type", message).at(site.location.clone()).help(help))
        };
        let mut draft: Draft = match ty {
            Type::Basic(basic) if basic.is_float() && !self.options.allow_dangerous_types => {
                let help = "use a string, an integer or resource.Quantity, or set the option `allowDangerousTypes`";
                return unsupported(
                    "floats do not pass through every client unchanged".into(),
                    help,
                );
            }
            Type::Basic(basic) => match scalar(*basic) {
                Some(schema) => schema.into(),
                None => {
                    return unsupported(format!("JSON cannot hold a `{ty}`"), "use two numbers");
                }
            },
            Type::Named(named) => self.reference(named, site)?,
            Type::Pointer(element) => self.draft(element, site)?,
            Type::Slice(item) if **item == Type::Basic(Basic::Byte) => {
                Schema { format: "byte".into(), ..Schema::of(SchemaType::String) }.into()
            }
            Type::Slice(item) | Type::Array(_, item) => Draft {
                items: Some(Box::new(self.draft(item, site)?)),
                ..Schema::of(SchemaType::Array).into()
            },
            Type::Map(key, _)
                if key.underlying()? != Type::Basic(Basic::String)
                    && !marshals(key, "MarshalText") =>
            {
                return unsupported(
                    format!("this map's keys are `{key}`, not strings"),
                    "use a string type, or one with `MarshalText`",
                );
            }
            Type::Map(_, value) => {
                let values = Additional::Schema(Arc::new(self.draft(value, site)?.finish()));
                Schema { additional_properties: Some(values), ..Schema::of(SchemaType::Object) }
                    .into()
            }
            Type::Struct(fields) => self.object(fields, None).into(),
            Type::Any | Type::Interface { .. } => {
                let help = "use a concrete type, or apiextensionsv1.JSON for any value";
                return unsupported("an interface has no schema".into(), help);
            }
            _ => {
                return unsupported(
                    format!("JSON cannot hold a `{ty}`"),
                    "tag the field `json:\"-\"`, or change its type",
                );
            }
        };
        draft.own.origin =
            draft.target.as_ref().map_or(draft.own.origin, |target| target.schema.origin);
        Ok(draft)
    }

    /// A use of a named type. How much of the type shows on the draft itself decides what
    /// `+k8s:required` and `default={}` come to, so it is exactly as much as upstream sees.
    fn reference(&mut self, written: &Named<'a>, site: &Site<'a>) -> Result<Draft, Diagnostic> {
        let is_local = written.decl.package() == site.package;
        let named = match written.definition() {
            Ok(Type::Named(aliased)) if is_local && written.decl.spec.is_alias => {
                self.warn_of_dropped_markers(written.decl, &aliased);
                aliased
            }
            _ => written.clone(),
        };
        let Derived { target, outline, .. } = self.derived(&named, site)?;
        let mut own = Schema::default();
        // A known type's definition may be in a package that nothing else needs.
        match known::schema(named.decl, self.options)
            .is_none()
            .then(|| named.underlying())
            .transpose()?
        {
            Some(Type::Basic(_)) if is_local && named.decl.package() == site.package => {
                (own.ty, own.format) = outline
            }
            Some(Type::Slice(_)) => own.ty = target.flat.ty.or(Some(SchemaType::Array)),
            Some(Type::Map(..)) => own.ty = target.flat.ty.or(Some(SchemaType::Object)),
            _ => {}
        }
        Ok(Draft { own, target: Some(target), items: None })
    }

    /// The schema of a declaration, with its markers.
    pub(super) fn declared(&mut self, named: &Named<'a>) -> Draft {
        let (decl, ty) = (named.decl, Type::Named(named.clone()));
        let markers = self.markers(decl.package(), |family| decl.markers(family));
        let site = Site { package: decl.package(), location: decl.scope.locate(decl.spec.ty.span) };
        // A type that marshals itself gets no description.
        let marshals_json = marshals(&ty, "MarshalJSON");
        let has_type = markers.all(MarkerId::Type).last().is_some_and(|marker| marker.value != "");
        let draft = if marshals_json && (has_type || markers.has(MarkerId::K8sEnum)) {
            Ok(Draft::default())
        } else if !marshals_json && marshals(&ty, "MarshalText") {
            Ok(Schema::of(SchemaType::String).into())
        } else if decl.is("time", "Time") {
            let error = Diagnostic::error("unsupported-type", "`time.Time` has no schema")
                .at(decl.location());
            Err(error.help("use metav1.Time"))
        } else {
            let draft = named.definition().and_then(|definition| match &definition {
                Type::Struct(fields) => Ok(self.object(fields, Some((decl, &markers))).into()),
                _ => self.draft(&definition, &site),
            });
            let description =
                description(decl.scope, decl.doc(), self.options.max_description_length);
            draft.map(|draft| Draft { own: Schema { description, ..draft.own }, ..draft })
        };
        draft.map_err(|error| self.report(site.package, error)).map_or_else(
            |()| Draft::default(),
            |mut draft| {
                draft.own.origin = decl.origin();
                self.apply(&mut draft, &markers, site.package, Some(decl));
                draft
            },
        )
    }

    fn warn_of_dropped_markers(&mut self, alias: TypeDecl<'a>, aliased: &Named<'a>) {
        for marker in alias.markers(Family::Crd).iter().filter(|marker| marker.id.shapes_schema()) {
            let message =
                format!("`+{}` has no effect on an alias of a named type", marker.id.name());
            let help = format!(
                "move it to `{aliased}` or to the field, or drop the `=` to declare a new type"
            );
            self.report(
                alias.package(),
                Diagnostic::warning("misplaced-marker", message).at(marker.location()).help(help),
            );
        }
    }
}

fn scalar(basic: Basic) -> Option<Schema> {
    let (ty, format) = match basic {
        Basic::Bool => (SchemaType::Boolean, ""),
        Basic::String => (SchemaType::String, ""),
        Basic::Int32 | Basic::Uint32 | Basic::Rune => (SchemaType::Integer, "int32"),
        Basic::Int64 | Basic::Uint64 => (SchemaType::Integer, "int64"),
        _ if basic.is_integer() => (SchemaType::Integer, ""),
        _ if basic.is_float() => (SchemaType::Number, ""),
        _ => return None,
    };
    Some(Schema { format: format.into(), ..Schema::of(ty) })
}

/// Whether a type has a method of this name that returns bytes and an error.
fn marshals(ty: &Type, method: &str) -> bool {
    ty.find_method(method).is_some_and(|method| {
        method.syntax.parameters.is_empty()
            && matches!(method.results().as_deref(), Ok([Type::Slice(_), Type::Interface { .. }]))
    })
}
