//! Logic, comparison, arithmetic, indexing and `size`.

use std::cmp::Ordering;

use super::{A, B, Code, Library, code, planned, truth, unsupported};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Bool, Bytes, Double, Duration, Int, List, Map, String, Timestamp, Uint};
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value, compare, equal};

const OVERFLOW: &str = "integer overflow";
const UNSIGNED_OVERFLOW: &str = "unsigned integer overflow";
const NUMBERS: [Type; 3] = [Type::Double, Type::Int, Type::Uint];

pub fn declare(library: &mut Library) {
    use Type::{Bool, Bytes, Int, List, Map, String};
    library.function("_?_:_", &[Bool, A, A], A, planned).priced(Price::Choice);
    library.function("_&&_", &[Bool, Bool], Bool, planned).priced(Price::Logic);
    library.function("_||_", &[Bool, Bool], Bool, planned).priced(Price::Logic);
    library.function("!_", &[Bool], Bool, code!(|_, [Value::Bool(it)]| truth(!it))).unguarded();
    library.function("@not_strictly_false", &[Bool], Bool, planned);
    library.function("cel.@mapInsert", &[Map(&A, &B), A, B], Map(&A, &B), planned);
    library.function("cel.@mapInsert", &[Map(&A, &B), Map(&A, &B)], Map(&A, &B), planned);
    library.function("_[_]", &[List(&A), Int], A, planned).priced(Price::Index);
    library.function("_[_]", &[Map(&A, &B), A], B, planned).priced(Price::Index);
    library.function("@in", &[A, List(&A)], Bool, is_in).priced(Price::Membership).unguarded();
    library.function("@in", &[A, Map(&A, &B)], Bool, is_in).unguarded();
    for ty in [Bytes, List(&A), Map(&A, &B), String] {
        library.function("size", &[ty], Int, size).unguarded();
        library.method("size", &[ty], Int, size).unguarded();
    }
    declare_comparisons(library);
    declare_arithmetic(library);
}

fn declare_comparisons(library: &mut Library) {
    use Type::{Bool, Bytes, Duration, Int, String, Timestamp, Uint};
    let equals: Code = code!(|_, [one, other]| truth(equal(one, other)?));
    let differs: Code = code!(|_, [one, other]| truth(equal(one, other) != Ok(true)));
    library.function("_==_", &[A, A], Bool, equals).priced(Price::Equality).unguarded();
    library.function("_!=_", &[A, A], Bool, differs).priced(Price::Comparison).unguarded();
    let orders: [(_, Code); 4] = [
        ("_<_", |heap, pair| truth(order(heap, "_<_", pair)?.is_lt())),
        ("_<=_", |heap, pair| truth(order(heap, "_<=_", pair)?.is_le())),
        ("_>_", |heap, pair| truth(order(heap, "_>_", pair)?.is_gt())),
        ("_>=_", |heap, pair| truth(order(heap, "_>=_", pair)?.is_ge())),
    ];
    for (name, code) in orders {
        let numbers =
            [Int, Uint, Type::Double].into_iter().flat_map(|one| NUMBERS.map(|other| [one, other]));
        for pair in numbers.chain([Bool, Timestamp, Duration].map(|ty| [ty, ty])) {
            library.function(name, &pair, Bool, code).unguarded();
        }
        for ty in [String, Bytes] {
            library.function(name, &[ty, ty], Bool, code).priced(Price::Comparison).unguarded();
        }
    }
}

fn declare_arithmetic(library: &mut Library) {
    use Type::{Bytes, Double, Duration, Int, List, String, Timestamp, Uint};
    let mut declare = |name, code: Code, [one, other, result]: [Type<'static>; 3]| {
        let price = match one {
            Bytes | String => Price::Concatenation,
            List(_) => Price::ListConcatenation,
            _ => Price::Unit,
        };
        library.function(name, &[one, other], result, code).priced(price).unguarded();
    };
    for ty in [Bytes, Double, Duration, Int, List(&A), String, Uint] {
        declare("_+_", add, [ty; 3]);
    }
    declare("_+_", add, [Duration, Timestamp, Timestamp]);
    declare("_+_", add, [Timestamp, Duration, Timestamp]);
    declare("_-_", subtract, [Duration; 3]);
    declare("_-_", subtract, [Timestamp, Duration, Timestamp]);
    declare("_-_", subtract, [Timestamp, Timestamp, Duration]);
    for ty in NUMBERS {
        declare("_-_", subtract, [ty; 3]);
        declare("_*_", multiply, [ty; 3]);
        declare("_/_", divide, [ty; 3]);
    }
    declare("_%_", remainder, [Int; 3]);
    declare("_%_", remainder, [Uint; 3]);
    for ty in [Double, Int] {
        library.function("-_", &[ty], ty, negate).unguarded();
    }
}

fn is_in<'a>(_: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [item, List(list)] => truth(list.contains(item)?),
        [key, Map(map)] => truth(map.find(key).transpose()?.is_some()),
        _ => Err(NO_OVERLOAD),
    }
}

fn size<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match operands.first().and_then(|value| value.length()) {
        Some(length) => Ok(Int(length as i64)),
        None => unsupported(heap, "size", operands),
    }
}

fn order<'a>(heap: &'a Heap, name: &str, operands: &[Value<'a>]) -> Outcome<'a, Ordering> {
    match *operands {
        [
            one @ (Bool(_) | Int(_) | Uint(_) | Double(_) | String(_) | Bytes(_) | Duration(_)
            | Timestamp(_)),
            other,
        ] => compare(one, other),
        _ => unsupported(heap, name, operands).map(|_| Ordering::Equal),
    }
}

pub fn add<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(one), Int(other)] => one.checked_add(other).map(Int).ok_or(OVERFLOW),
        [Uint(one), Uint(other)] => one.checked_add(other).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        [Double(one), Double(other)] => Ok(Double(one + other)),
        [String(one), String(other)] => heap.text(&[one, other].concat()).map(String),
        [Bytes(one), Bytes(other)] => heap.bytes(&[one, other].concat()),
        [List(one), List(other)] => one.joined(other, heap),
        [Duration(one), Duration(other)] => one.checked_add(other).map(Duration).ok_or(OVERFLOW),
        [Timestamp(time), Duration(length)] | [Duration(length), Timestamp(time)] => {
            time.plus(length.into()).map(Timestamp)
        }
        [Bytes(_) | List(_), _] => Err(NO_OVERLOAD),
        _ => mismatched(heap, "_+_", operands),
    }
}

fn subtract<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(one), Int(other)] => one.checked_sub(other).map(Int).ok_or(OVERFLOW),
        [Uint(one), Uint(other)] => one.checked_sub(other).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        [Double(one), Double(other)] => Ok(Double(one - other)),
        [Duration(one), Duration(other)] => one.checked_sub(other).map(Duration).ok_or(OVERFLOW),
        [Timestamp(time), Duration(length)] => time.plus(-i128::from(length)).map(Timestamp),
        [Timestamp(one), Timestamp(other)] => {
            (one.since_epoch() - other.since_epoch()).try_into().map(Duration).or(Err(OVERFLOW))
        }
        _ => mismatched(heap, "_-_", operands),
    }
}

fn multiply<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(one), Int(other)] => one.checked_mul(other).map(Int).ok_or(OVERFLOW),
        [Uint(one), Uint(other)] => one.checked_mul(other).map(Uint).ok_or(UNSIGNED_OVERFLOW),
        [Double(one), Double(other)] => Ok(Double(one * other)),
        _ => mismatched(heap, "_*_", operands),
    }
}

fn divide<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(_), Int(0)] | [Uint(_), Uint(0)] => Err("division by zero"),
        [Int(one), Int(other)] => one.checked_div(other).map(Int).ok_or(OVERFLOW),
        [Uint(one), Uint(other)] => Ok(Uint(one / other)),
        [Double(one), Double(other)] => Ok(Double(one / other)),
        _ => mismatched(heap, "_/_", operands),
    }
}

fn remainder<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(_), Int(0)] | [Uint(_), Uint(0)] => Err("modulus by zero"),
        [Int(one), Int(other)] => one.checked_rem(other).map(Int).ok_or(OVERFLOW),
        [Uint(one), Uint(other)] => Ok(Uint(one % other)),
        [Double(_), _] => unsupported(heap, "_%_", operands),
        _ => mismatched(heap, "_%_", operands),
    }
}

fn negate<'a>(heap: &'a Heap, operands: &[Value<'a>]) -> Outcome<'a> {
    match *operands {
        [Int(number)] => number.checked_neg().map(Int).ok_or(OVERFLOW),
        [Double(number)] => Ok(Double(-number)),
        [Duration(length)] => length.checked_neg().map(Duration).ok_or(OVERFLOW),
        [Bool(_)] => Err(NO_OVERLOAD),
        _ => unsupported(heap, "-_", operands),
    }
}

fn mismatched<'a>(heap: &'a Heap, name: &str, operands: &[Value<'a>]) -> Outcome<'a> {
    match operands {
        [Int(_) | Uint(_) | Double(_), _] => Err(NO_OVERLOAD),
        _ => unsupported(heap, name, operands),
    }
}
