//! The protobuf messages of built-in kinds.
//!
//! Only the numbers come from the `protobuf` tags, whose wire types are often wrong.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use typekube_api::Catalog;
use typekube_api::protobuf::{self, Message, Special};
use typekube_syntax::MAX_NESTING;

use super::EXTENSIONS_V1;
use crate::builtin::{definition_name, encoding};
use crate::{Basic, Field, META_V1, Named, Type};

const SPECIAL: [(&str, &str, Special); 8] = [
    (META_V1, "Time", Special::Time),
    (META_V1, "MicroTime", Special::MicroTime),
    (META_V1, "Duration", Special::Duration),
    (META_V1, "FieldsV1", Special::Json),
    ("k8s.io/apimachinery/pkg/api/resource", "Quantity", Special::Quantity),
    ("k8s.io/apimachinery/pkg/runtime", "RawExtension", Special::Json),
    ("k8s.io/apimachinery/pkg/util/intstr", "IntOrString", Special::IntOrString),
    (EXTENSIONS_V1, "JSON", Special::Json),
];

/// Defines the messages of these structs and of all that they reach. A struct with no tags has none.
pub fn define_messages(catalog: &mut Catalog, mut wave: Vec<Named>) {
    let mut seen = FxHashSet::default();
    while !wave.is_empty() {
        wave.retain(|named| seen.insert(named.clone()));
        let derive = |named| {
            let mut reached = Vec::new();
            (definition_name(&named), message(&named, &mut reached), reached)
        };
        let derived: Vec<_> = wave.par_drain(..).map(derive).collect();
        for (name, message, reached) in derived {
            wave.extend(reached);
            if let Some(message) = message.filter(|_| catalog.message(&name).is_none()) {
                catalog.define_message(name, message);
            }
        }
    }
}

fn message<'a>(named: &Named<'a>, reached: &mut Vec<Named<'a>>) -> Option<Message> {
    let Type::Struct(fields) = named.underlying().ok()? else { return None };
    let fields = fields.fields();
    let message: Message = fields.iter().filter_map(|own| field(own, reached)).collect();
    (fields.is_empty() || !message.is_empty()).then_some(message)
}

/// What is wrong with a field's type is reported when its schema is derived.
fn field<'a>(field: &Field<'a>, reached: &mut Vec<Named<'a>>) -> Option<protobuf::Field> {
    let number = field.tag().get("protobuf")?.split(',').nth(1)?.parse().ok()?;
    let json = field.json();
    let name = match json.as_ref().map_or("", |json| json.name()) {
        "-" => return None,
        "" if field.is_embedded() => None,
        "" => Some(field.name().to_owned()),
        name => Some(name.to_owned()),
    };
    let ty = field.ty().ok()?;
    Some(protobuf::Field {
        number,
        name,
        ty: wire_type(&ty, reached, 0)?,
        encoding: encoding(field, &ty),
    })
}

fn wire_type<'a>(
    ty: &Type<'a>,
    reached: &mut Vec<Named<'a>>,
    depth: usize,
) -> Option<protobuf::Type> {
    use protobuf::Type as Wire;
    let mut inner = |ty| (depth < MAX_NESTING).then(|| wire_type(ty, reached, depth + 1))?;
    Some(match &ty.underlying().ok()? {
        Type::Pointer(element) => inner(element)?,
        Type::Slice(item) if matches!(**item, Type::Basic(Basic::Byte | Basic::Uint8)) => {
            Wire::Bytes
        }
        Type::Slice(item) => Wire::List(Box::new(inner(item)?)),
        Type::Map(_, value) => Wire::Map(Box::new(inner(value)?)),
        Type::Basic(Basic::Bool) => Wire::Bool,
        Type::Basic(Basic::String) => Wire::String,
        Type::Basic(Basic::Float32) => Wire::Float,
        Type::Basic(Basic::Float64) => Wire::Double,
        Type::Basic(Basic::Int | Basic::Int64) => Wire::Int64,
        Type::Basic(Basic::Uint | Basic::Uint32 | Basic::Uint64) => Wire::Unsigned,
        Type::Basic(basic) if basic.is_integer() => Wire::Int32,
        Type::Struct(_) => {
            let Type::Named(named) = ty.unaliased().ok()? else { return None };
            if let Some(&(.., special)) =
                SPECIAL.iter().find(|(path, name, _)| named.decl.is(path, name))
            {
                return Some(Wire::Special(special));
            }
            let is_choice = named.decl.package().path() == EXTENSIONS_V1
                && named.decl.name().starts_with("JSONSchemaPropsOr");
            let name = definition_name(&named);
            reached.push(named);
            if is_choice { Wire::Choice(name) } else { Wire::Message(name) }
        }
        _ => return None,
    })
}
