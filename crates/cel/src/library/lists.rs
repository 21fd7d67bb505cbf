//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use super::operators::add;
use super::{A, Code, Library, code, position, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Double, Duration, Int, List, Uint};
use crate::value::{self, Heap, NO_OVERLOAD, Outcome, Value, compare, equal};

const LIST: Type = Type::List(&A);

pub fn declare(library: &mut Library) {
    let mut traversal = |name, parameters: &[_], result, code: Code| {
        library.method(name, parameters, result, code).priced(Price::Traversal);
    };
    let ordered = {
        use Type::*;
        &[Int, Uint, Double, Bool, Duration, Timestamp, String, Bytes]
    };
    for item in ordered {
        let list = [Type::List(item)];
        traversal("isSorted", &list, Type::Bool, code!(|_, [List(list)]| is_sorted(list)));
        traversal("min", &list, *item, code!(|_, [List(list)]| extreme(list, Ordering::Less)));
        traversal("max", &list, *item, code!(|_, [List(list)]| extreme(list, Ordering::Greater)));
    }
    let sums: [(_, Code); 4] = [
        (&Type::Int, code!(|heap, [List(list)]| sum(heap, list, Int(0)))),
        (&Type::Uint, code!(|heap, [List(list)]| sum(heap, list, Uint(0)))),
        (&Type::Double, code!(|heap, [List(list)]| sum(heap, list, Double(0.0)))),
        (&Type::Duration, code!(|heap, [List(list)]| sum(heap, list, Duration(0)))),
    ];
    for (item, code) in sums {
        traversal("sum", &[Type::List(item)], *item, code);
    }
    traversal(
        "indexOf",
        &[LIST, A],
        Type::Int,
        code!(|_, [List(list), it]| position(places(list, it).next())),
    );
    traversal(
        "lastIndexOf",
        &[LIST, A],
        Type::Int,
        code!(|_, [List(list), it]| position(places(list, it).last())),
    );

    let sets: [(_, _, Code); 3] = [
        ("sets.contains", 1, code!(|_, [List(one), List(other)]| truth(includes(one, other)?))),
        (
            "sets.equivalent",
            2,
            code!(|_, [List(one), List(other)]| truth(
                includes(one, other)? && includes(other, one)?
            )),
        ),
        ("sets.intersects", 1, code!(|_, [List(one), List(other)]| truth(intersects(one, other)))),
    ];
    for (name, passes, code) in sets {
        library.function(name, &[LIST, LIST], Type::Bool, code).priced(Price::Pairing(passes));
    }
}

/// Each item, which must have an order.
fn ordered<'a>(list: value::List<'a>) -> impl Iterator<Item = Outcome<'a>> {
    list.items()
        .map(|item| if compare(item?, item?) == Err(NO_OVERLOAD) { Err(NO_OVERLOAD) } else { item })
}

fn is_sorted<'a>(list: value::List<'a>) -> Outcome<'a> {
    for (before, after) in ordered(list).zip(ordered(list).skip(1)) {
        if compare(before?, after?) == Ok(Ordering::Greater) {
            return truth(false);
        }
    }
    truth(true)
}

fn extreme<'a>(list: value::List<'a>, wanted: Ordering) -> Outcome<'a> {
    let better = |best: Outcome<'a>, item: Outcome<'a>| {
        let (best, item) = (best?, item?);
        Ok(if compare(item, best) == Ok(wanted) { item } else { best })
    };
    let empty =
        if wanted.is_lt() { "min called on empty list" } else { "max called on empty list" };
    ordered(list).reduce(better).unwrap_or(Err(empty))
}

fn sum<'a>(heap: &'a Heap, list: value::List<'a>, zero: Value<'a>) -> Outcome<'a> {
    list.items().try_fold(zero, |sum, item| add(heap, &[sum, item?]))
}

fn places<'a>(list: value::List<'a>, wanted: Value<'a>) -> impl Iterator<Item = usize> {
    let is_it = move |item: Outcome<'a>| item.and_then(|item| equal(item, wanted)) == Ok(true);
    list.items().enumerate().filter(move |&(_, item)| is_it(item)).map(|(index, _)| index)
}

fn includes<'a>(list: value::List<'a>, part: value::List<'a>) -> Outcome<'a, bool> {
    part.items()
        .map(|item| list.contains(item?))
        .find(|found| *found != Ok(true))
        .unwrap_or(Ok(true))
}

fn intersects<'a>(one: value::List<'a>, other: value::List<'a>) -> bool {
    one.items().flatten().any(|item| other.contains(item) == Ok(true))
}
