//! The functions that are named after types.

use typekube_text::format;

use super::{A, Code, Library, code};
use crate::cost::Price;
use crate::types::Type;
use crate::value::{self, Heap, Outcome, Value};

const SECOND: i64 = 1_000_000_000;

pub fn declare(library: &mut Library) {
    use Type::*;
    library.function("dyn", &[A], Dyn, code!(|_, [value]| Ok(value)));
    library.function(
        "type",
        &[A],
        Meta(Some(&A)),
        code!(|_, [it]| Ok(Value::Type(it.ty().name()))),
    );
    let texts = [String, Bool, Bytes, Double, Duration, Int, Timestamp, Uint, Ip, Cidr];
    let conversions: [(_, _, &[_], Code); 8] = [
        ("bool", Bool, &[Bool, String], code!(|heap, [it]| convert(heap, it, Bool))),
        ("bytes", Bytes, &[Bytes, String], code!(|heap, [it]| convert(heap, it, Bytes))),
        (
            "double",
            Double,
            &[Double, Int, String, Uint],
            code!(|heap, [it]| convert(heap, it, Double)),
        ),
        (
            "duration",
            Duration,
            &[Duration, Int, String],
            code!(|heap, [it]| convert(heap, it, Duration)),
        ),
        (
            "int",
            Int,
            &[Int, Double, Duration, String, Timestamp, Uint],
            code!(|heap, [it]| convert(heap, it, Int)),
        ),
        ("string", String, &texts, code!(|heap, [it]| convert(heap, it, String))),
        (
            "timestamp",
            Timestamp,
            &[Timestamp, Int, String],
            code!(|heap, [it]| convert(heap, it, Timestamp)),
        ),
        ("uint", Uint, &[Uint, Double, Int, String], code!(|heap, [it]| convert(heap, it, Uint))),
    ];
    for (name, to, sources, code) in conversions {
        for &from in sources {
            library.function(name, &[from], to, code).priced(match (from, to) {
                (String, Bytes) => Price::ToBytes,
                (Bytes, String) => Price::ToText,
                _ => Price::Unit,
            });
        }
    }
}

pub fn convert<'a>(heap: &'a Heap, value: Value<'a>, to: Type) -> Outcome<'a> {
    use Value::{Bytes, Double, Duration, Int, String, Timestamp, Uint};
    let converted = match (value, to) {
        _ if value.ty().name() == to.name() => Some(value),
        (String(text), _) => parse(text, to)?,
        (Uint(number), Type::Int) => Some(Int(number.try_into().or(Err("integer overflow"))?)),
        (Int(number), Type::Uint) => {
            Some(Uint(number.try_into().or(Err("unsigned integer overflow"))?))
        }
        (Double(number), Type::Int) if number.abs() < i64::MAX as f64 => Some(Int(number as i64)),
        (Double(_), Type::Int) => return Err("integer overflow"),
        (Double(number), Type::Uint) if (0.0..u64::MAX as f64).contains(&number) => {
            Some(Uint(number as u64))
        }
        (Double(_), Type::Uint) => return Err("unsigned integer overflow"),
        (Int(number), Type::Double) => Some(Double(number as f64)),
        (Uint(number), Type::Double) => Some(Double(number as f64)),
        (Duration(length), Type::Int) => Some(Int(length)),
        (Timestamp(time), Type::Int) => Some(Int(time.seconds)),
        (Int(seconds), Type::Timestamp) => Some(Timestamp(
            value::Timestamp::default().plus(i128::from(seconds) * i128::from(SECOND))?,
        )),
        (Bytes(bytes), Type::String) => Some(String(
            str::from_utf8(bytes).or(Err("invalid UTF-8 in bytes, cannot convert to string"))?,
        )),
        (Duration(length), Type::String) => {
            let seconds = (length / SECOND) as f64 + (length % SECOND) as f64 / SECOND as f64;
            Some(heap.string(format_args!("{seconds}s"))?)
        }
        (Timestamp(time), Type::String) => Some(heap.string(time)?),
        (_, Type::String) => Some(heap.string(value)?),
        _ => None,
    };
    let (from, to) = (value.ty().name(), to.name());
    converted.map_or_else(
        || heap.fail(format_args!("type conversion error from '{from}' to '{to}'")),
        Ok,
    )
}

fn parse<'a>(text: &'a str, to: Type) -> Outcome<'a, Option<Value<'a>>> {
    Ok(match to {
        Type::Bool => match text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(Value::Bool(true)),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(Value::Bool(false)),
            _ => None,
        },
        Type::Bytes => Some(Value::Bytes(text.as_bytes())),
        Type::Double => {
            let overflows = |number: &f64| {
                number.is_infinite() && text.contains(|it: char| it.is_ascii_digit())
            };
            text.parse().ok().filter(|number| !overflows(number)).map(Value::Double)
        }
        Type::Duration => format::go_duration(text).map(Value::Duration),
        Type::Int => text.parse().ok().map(Value::Int),
        Type::Timestamp => value::Timestamp::parse(text)
            .map(|time| time.plus(0))
            .transpose()?
            .map(Value::Timestamp),
        Type::Uint => text.parse().ok().filter(|_| !text.starts_with('+')).map(Value::Uint),
        _ => None,
    })
}
