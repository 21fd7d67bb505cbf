//! The parts of timestamps and durations.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use typekube_text::Quoted;

use super::{Code, Library, code};
use crate::types::Type;
use crate::value::Value::{Duration, Int};
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

pub fn declare(library: &mut Library) {
    let of_timestamps: [(_, Code); 10] = [
        ("getFullYear", |heap, it| Ok(Int(clock(heap, it)?.year().into()))),
        ("getMonth", |heap, it| Ok(Int((clock(heap, it)?.month() - 1).into()))),
        ("getDayOfYear", |heap, it| Ok(Int((clock(heap, it)?.day_of_year() - 1).into()))),
        ("getDayOfMonth", |heap, it| Ok(Int((clock(heap, it)?.day() - 1).into()))),
        ("getDate", |heap, it| Ok(Int(clock(heap, it)?.day().into()))),
        ("getDayOfWeek", |heap, it| {
            Ok(Int(clock(heap, it)?.weekday().to_sunday_zero_offset().into()))
        }),
        ("getHours", |heap, it| Ok(Int(clock(heap, it)?.hour().into()))),
        ("getMinutes", |heap, it| Ok(Int(clock(heap, it)?.minute().into()))),
        ("getSeconds", |heap, it| Ok(Int(clock(heap, it)?.second().into()))),
        ("getMilliseconds", |heap, it| Ok(Int(clock(heap, it)?.millisecond().into()))),
    ];
    for (name, code) in of_timestamps {
        library.method(name, &[Type::Timestamp], Type::Int, code);
        library.method(name, &[Type::Timestamp, Type::String], Type::Int, code);
    }
    let of_durations: [(_, Code); 4] = [
        ("getHours", code!(|_, [Duration(length)]| Ok(Int(length / 3_600_000_000_000)))),
        ("getMinutes", code!(|_, [Duration(length)]| Ok(Int(length / 60_000_000_000)))),
        ("getSeconds", code!(|_, [Duration(length)]| Ok(Int(length / 1_000_000_000)))),
        ("getMilliseconds", code!(|_, [Duration(length)]| Ok(Int(length / 1_000_000)))),
    ];
    for (name, code) in of_durations {
        library.method(name, &[Type::Duration], Type::Int, code);
    }
}

/// A timestamp in UTC, at an offset such as `-08:00`, or in a zone that this machine knows.
fn clock<'a>(heap: &'a Heap, arguments: &[Value<'a>]) -> Outcome<'a, DateTime> {
    let (time, zone) = match *arguments {
        [Value::Timestamp(time)] | [Value::Timestamp(time), Value::String("" | "UTC")] => {
            return Ok(time.clock(0));
        }
        [Value::Timestamp(time), Value::String(zone)] => (time, zone),
        _ => return Err(NO_OVERLOAD),
    };
    if let Some((hours, minutes)) = zone.split_once(':') {
        let number = |text: &str| match text.parse::<i32>() {
            Ok(number) => Ok(i64::from(number)),
            Err(_) => {
                heap.fail(format_args!("strconv.Atoi: parsing {}: invalid syntax", Quoted(text)))
            }
        };
        let sign = if zone.starts_with('-') { -1 } else { 1 };
        return Ok(time.clock(number(hours)? * 3600 + sign * number(minutes)? * 60));
    }
    let Some(rules) = TimeZone::get(zone).ok().filter(|it| it.iana_name() == Some(zone)) else {
        return heap.fail(format_args!("unknown time zone {zone}"));
    };
    let instant = jiff::Timestamp::from_second(time.seconds).unwrap_or(jiff::Timestamp::MAX);
    Ok(time.clock(rules.to_offset(instant).seconds().into()))
}
