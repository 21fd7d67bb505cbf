//! The query parameters that a struct of options stands for.

use rustc_hash::FxHashSet;
use typekube_api::{Parameter, SchemaType};
use typekube_syntax::{Diagnostic, literal};

use crate::{Basic, Field, Type, prose};

/// One for each field with a JSON name that holds scalars. Embedded structs add theirs.
pub fn parameters(options: Type) -> Result<Vec<Parameter>, Diagnostic> {
    let (mut parameters, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![options]);
    while let Some(ty) = pending.pop() {
        let Type::Struct(own) = ty.underlying()? else { continue };
        if ty.is(crate::META_V1, "TypeMeta") || !seen.insert(ty) {
            continue;
        }
        for field in own.fields() {
            let json = field.json();
            let name = json.as_ref().map_or("", |json| json.name());
            match scalar(&field.ty()?)? {
                None if field.is_embedded() => pending.push(field.ty()?),
                Some(ty) if !matches!(name, "" | "-") => {
                    parameters.push(Parameter {
                        name: name.to_owned(),
                        ty,
                        description: description(&field),
                    });
                }
                _ => {}
            }
        }
    }
    Ok(parameters)
}

/// The type of a scalar, alone or behind a pointer or in a slice.
fn scalar(ty: &Type) -> Result<Option<SchemaType>, Diagnostic> {
    let inner = match ty.underlying()? {
        Type::Pointer(inner) | Type::Slice(inner) => inner.underlying()?,
        other => other,
    };
    Ok(match inner {
        Type::Basic(Basic::Bool) => Some(SchemaType::Boolean),
        Type::Basic(basic) if basic.is_integer() => Some(SchemaType::Integer),
        Type::Basic(basic) if basic.is_float() => Some(SchemaType::Number),
        Type::Basic(_) => Some(SchemaType::String),
        _ => None,
    })
}

/// The server takes this text from the SwaggerDoc method, and not from the schema.
fn description(field: &Field) -> String {
    let source = &field.scope().syntax.source;
    let body = field.syntax.doc.map(|doc| prose::swagger_literal(doc, source)).unwrap_or_default();
    literal::unescape(&body).map(Into::into).unwrap_or_default()
}
