//! A Go type to its shape in JSON.

use typekube_api::SchemaType;
use typekube_syntax::{Diagnostic, MAX_NESTING};

use super::Shape;
use super::deriver::{Deriver, Errors};
use super::members::too_deep;
use crate::{Basic, Field, Type};

impl<'a> Deriver<'a> {
    /// The shape of `ty`, which is the type of `field` or a part of it.
    pub(super) fn shape(
        &self,
        ty: &Type<'a>,
        field: &Field<'a>,
        errors: &mut Errors,
        depth: usize,
    ) -> Result<Shape<'a>, Diagnostic> {
        if depth > MAX_NESTING {
            return Err(too_deep(field));
        }
        let plain = plain(ty)?;
        if let Some((kind, format)) = scalar(&plain) {
            let enum_values = self.enum_of(ty)?.map(|found| found.values.clone());
            return Ok(Shape::Scalar { ty: kind, format, enum_values });
        }
        let unsupported = |message: String, help: &str| {
            Err(Diagnostic::error("unsupported-type", message).at(field.type_location()).help(help))
        };
        let mut inner = |ty| self.shape(ty, field, errors, depth + 1).map(Box::new);
        match &plain {
            Type::Slice(item) | Type::Array(_, item) => Ok(Shape::List(inner(item)?)),
            Type::Map(key, value) if self::plain(key)? == Type::Basic(Basic::String) => {
                Ok(Shape::Map(inner(value)?))
            }
            Type::Map(key, _) => unsupported(
                format!("this map's keys are `{key}`, not strings"),
                "use a string type, or a list",
            ),
            Type::Any | Type::Interface { .. } => Ok(Shape::Any),
            Type::Named(named) if matches!(named.underlying()?, Type::Struct(_)) => {
                Ok(Shape::Reference(named.clone()))
            }
            Type::Named(_) => Ok(Shape::Any),
            Type::Struct(fields) => {
                let object = self.object(fields, field.scope().package, errors, depth + 1);
                Ok(Shape::Anonymous { object, go_text: go_text(&plain) })
            }
            _ => unsupported(
                format!("JSON cannot hold a `{plain}`"),
                "tag the field `json:\"-\"`, or change its type",
            ),
        }
    }
}

/// A type without its pointers, and without the names of all but structs and interfaces.
pub fn plain<'a>(ty: &Type<'a>) -> Result<Type<'a>, Diagnostic> {
    let mut current = ty.pointee().unaliased()?;
    for _ in 0..MAX_NESTING {
        current = match current.underlying()? {
            Type::Struct(_) | Type::Any | Type::Interface { .. } => return Ok(current),
            Type::Pointer(element) => element.pointee().unaliased()?,
            other => return Ok(other),
        };
    }
    current.as_named().map_or(Ok(current.clone()), |named| Err(named.decl.endless()))
}

/// The type and format of a [`plain`] type that needs no more than those.
pub fn scalar(plain: &Type) -> Option<(SchemaType, &'static str)> {
    use Basic::*;
    Some(match plain {
        Type::Basic(Bool) => (SchemaType::Boolean, ""),
        Type::Basic(String) => (SchemaType::String, ""),
        Type::Basic(Int8 | Uint8 | Byte) => (SchemaType::Integer, "byte"),
        Type::Basic(Int | Uint | Int16 | Uint16 | Int32 | Rune) => (SchemaType::Integer, "int32"),
        Type::Basic(Uint32 | Int64 | Uint64) => (SchemaType::Integer, "int64"),
        Type::Basic(Float32) => (SchemaType::Number, "float"),
        Type::Basic(Float64) => (SchemaType::Number, "double"),
        Type::Slice(item) if **item == Type::Basic(Byte) => (SchemaType::String, "byte"),
        Type::Interface { is_empty: true } => (SchemaType::Object, ""),
        Type::Named(named) if named.decl.is("time", "Time") => (SchemaType::String, "date-time"),
        _ => return None,
    })
}

/// A type as go/types prints it, unless that has quotes in it or is more than data.
fn go_text(ty: &Type) -> Option<String> {
    Some(match ty {
        Type::Named(named) if named.arguments.is_empty() => {
            format!("{}.{named}", named.decl.package().path())
        }
        Type::Pointer(element) => format!("*{}", go_text(element)?),
        Type::Slice(element) => format!("[]{}", go_text(element)?),
        Type::Array(length, element) => format!("[{}]{}", (*length)?, go_text(element)?),
        Type::Map(key, value) => format!("map[{}]{}", go_text(key)?, go_text(value)?),
        Type::Struct(fields) => {
            let line = |field: &Field| {
                let ty = go_text(&field.ty().ok().filter(|_| field.syntax.tag.is_none())?)?;
                Some(if field.is_embedded() { ty } else { format!("{} {ty}", field.name()) })
            };
            format!(
                "struct{{{}}}",
                fields.fields().iter().map(line).collect::<Option<Vec<_>>>()?.join("; ")
            )
        }
        Type::Basic(_) | Type::Any | Type::Interface { is_empty: true } => ty.to_string(),
        _ => return None,
    })
}
