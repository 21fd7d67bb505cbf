//! Values that may be absent.

use super::{A, B, Code, Library, code, planned, truth};
use crate::types::Type;
use crate::value::Value::{
    Bool, Bytes, Double, Duration, Int, List, Map, Null, Optional, String, Timestamp, Uint,
};
use crate::value::{self, Heap, Outcome, Value};

const MAYBE: Type = Type::Optional(&A);
const LIST: Type = Type::List(&A);
const MAP: Type = Type::Map(&A, &B);

pub fn declare(library: &mut Library) {
    let nonzero: Code =
        code!(|heap, [it]| if is_zero(it) { Ok(Optional(None)) } else { heap.some(it) });
    let value: Code = code!(|_, [Optional(it)]| it.copied().ok_or("optional.none() dereference"));
    let unwrap: Code = code!(|heap, [List(list)]| present(heap, list));
    library.function("optional.of", &[A], MAYBE, code!(|heap, [it]| heap.some(it)));
    library.function("optional.ofNonZeroValue", &[A], MAYBE, nonzero);
    library.function("optional.none", &[], MAYBE, |_, _| Ok(Optional(None)));
    library.function("optional.unwrap", &[Type::List(&MAYBE)], LIST, unwrap);
    library.method("unwrapOpt", &[Type::List(&MAYBE)], LIST, unwrap);
    library.method("value", &[MAYBE], A, value);
    library.method(
        "hasValue",
        &[MAYBE],
        Type::Bool,
        code!(|_, [Optional(it)]| truth(it.is_some())),
    );
    library.method("or", &[MAYBE, MAYBE], MAYBE, planned);
    library.method("orValue", &[MAYBE, A], A, planned);
    library.method("first", &[LIST], MAYBE, code!(|heap, [List(list)]| item(heap, list, 0)));
    library.method(
        "last",
        &[LIST],
        MAYBE,
        code!(|heap, [List(it)]| item(heap, it, it.len().wrapping_sub(1))),
    );
    library.function("_[?_]", &[LIST, Type::Int], MAYBE, planned);
    library.function("_[?_]", &[MAP, A], Type::Optional(&B), planned);
    for name in ["_[?_]", "_[_]"] {
        library.function(name, &[Type::Optional(&LIST), Type::Int], MAYBE, planned);
        library.function(name, &[Type::Optional(&MAP), A], Type::Optional(&B), planned);
    }
}

fn item<'a>(heap: &'a Heap, list: value::List<'a>, index: usize) -> Outcome<'a> {
    list.get(index).map_or(Ok(Optional(None)), |item| heap.some(item?))
}

fn present<'a>(heap: &'a Heap, list: value::List<'a>) -> Outcome<'a> {
    let mut values = Vec::new();
    for item in list.items() {
        match item? {
            Optional(value) => values.extend(value),
            other => return heap.fail(format_args!("value {other} is not optional")),
        }
    }
    heap.list(&values, None)
}

/// The server never takes one of the object's lists or maps for zero.
fn is_zero(value: Value) -> bool {
    match value {
        Null | Bool(false) | Int(0) | Uint(0) | Double(0.0) | Duration(0) | String("")
        | Bytes([]) => true,
        Timestamp(time) => time.since_epoch() == -62_135_596_800_000_000_000,
        List(list) => list.schema().is_none() && list.len() == 0,
        Map(value::Map::Stored(_, reader)) if reader.shape.is_some() => false,
        Map(map) => map.len() == 0,
        _ => false,
    }
}
