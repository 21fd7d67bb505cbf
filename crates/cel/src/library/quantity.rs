//! Quantities, such as `500m` and `1Gi`.

use std::cmp::Ordering;

use typekube_text::Quantity;

use super::{Code, Library, code, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Double, Int, String};
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

const IT: Type = Type::Quantity;

pub fn declare(library: &mut Library) {
    let parse: Code = code!(|heap, [String(text)]| {
        Ok(Value::Quantity { amount: heap.keep(text.parse()?), is_sum: false })
    });
    let is_one: Code = code!(|_, [String(text)]| truth(text.parse::<Quantity>().is_ok()));
    library.function("quantity", &[Type::String], IT, parse).priced(Price::Parsing(1));
    library.function("isQuantity", &[Type::String], Type::Bool, is_one).priced(Price::Parsing(1));
    library.function(
        "sign",
        &[IT],
        Type::Int,
        code!(|_, [it]| Ok(Int(order(&[it, Int(0)])? as i64))),
    );
    let whole: Code =
        code!(|_, [it]| amount(it)?.to_i64().map(Int).ok_or("cannot convert value to integer"));
    library.method("asInteger", &[IT], Type::Int, whole);
    library.method(
        "isInteger",
        &[IT],
        Type::Bool,
        code!(|_, [it]| truth(amount(it)?.to_i64().is_some())),
    );
    library.method(
        "asApproximateFloat",
        &[IT],
        Type::Double,
        code!(|_, [it]| Ok(Double(amount(it)?.approximate()))),
    );
    for other in [IT, Type::Int] {
        library.method(
            "add",
            &[IT, other],
            IT,
            code!(|heap, [it, more]| sum(heap, it, amount(more)?)),
        );
        library.method(
            "sub",
            &[IT, other],
            IT,
            code!(|heap, [it, less]| sum(heap, it, -amount(less)?)),
        );
    }
    // Versions are ordered by the same methods.
    for pair in [[IT; 2], [Type::Semver; 2]] {
        library.method("isLessThan", &pair, Type::Bool, |_, pair| truth(order(pair)?.is_lt()));
        library.method("isGreaterThan", &pair, Type::Bool, |_, pair| truth(order(pair)?.is_gt()));
        library.method("compareTo", &pair, Type::Int, |_, pair| Ok(Int(order(pair)? as i64)));
    }
}

fn amount(value: Value) -> Outcome<'static, Quantity> {
    match value {
        Value::Quantity { amount, .. } => Ok(*amount),
        Int(number) => Ok(number.into()),
        _ => Err(NO_OVERLOAD),
    }
}

fn order(pair: &[Value]) -> Outcome<'static, Ordering> {
    match *pair {
        [Value::Semver(one), Value::Semver(other)] => Ok(one.compare(other)),
        [one, other] => Ok(amount(one)?.compare(amount(other)?)),
        _ => Err(NO_OVERLOAD),
    }
}

fn sum<'a>(heap: &'a Heap, one: Value, other: Quantity) -> Outcome<'a> {
    Ok(Value::Quantity { amount: heap.keep(amount(one)? + other), is_sum: true })
}
