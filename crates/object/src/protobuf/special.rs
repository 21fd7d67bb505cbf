//! The types that write their own protobuf and JSON.

use jiff::Timestamp;
use serde_json::Value;
use typekube_api::protobuf::Special;

use super::wire::{Fields, Raw};
use crate::decode;

pub fn decode(special: Special, parts: &[Raw]) -> Result<Value, String> {
    let fields = Fields::read(parts)?;
    Ok(match special {
        Special::Time | Special::MicroTime
            if parts.iter().all(|part| matches!(part, Raw::Bytes([]))) =>
        {
            Value::Null
        }
        Special::Time => format!("{:.0}", time(fields.integer(1)?, 0)?).into(),
        Special::MicroTime => {
            format!("{:.6}", time(fields.integer(1)?, fields.integer(2)?)?).into()
        }
        Special::Duration => duration(fields.integer(1)?).into(),
        Special::Quantity if fields.all(1).is_empty() => "0".into(),
        Special::Quantity => fields.text(1)?.into(),
        Special::IntOrString if fields.integer(1)? == 0 => (fields.integer(2)? as i32).into(),
        Special::IntOrString => fields.text(3)?.into(),
        Special::Json => match fields.bytes(1)? {
            [] => Value::Null,
            text => decode::json(text)?.value,
        },
    })
}

fn time(seconds: i64, nanoseconds: i64) -> Result<Timestamp, String> {
    Timestamp::new(seconds, nanoseconds as i32).map_err(|cause| cause.to_string())
}

/// As Go writes it: `1h0m2.5s`, or `300ms`.
fn duration(nanoseconds: i64) -> String {
    const SECOND: u64 = 1_000_000_000;
    let decimal = |amount: u64, digits: usize| {
        let unit = 10_u64.pow(digits as u32);
        let text = format!("{}.{:0digits$}", amount / unit, amount % unit);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let (sign, length) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let (minutes, seconds) = (length / (60 * SECOND), decimal(length % (60 * SECOND), 9));
    match length {
        1..1_000 => format!("{sign}{length}ns"),
        1_000..1_000_000 => format!("{sign}{}µs", decimal(length, 3)),
        1_000_000..SECOND => format!("{sign}{}ms", decimal(length, 6)),
        _ if minutes == 0 => format!("{sign}{seconds}s"),
        _ if minutes < 60 => format!("{sign}{minutes}m{seconds}s"),
        _ => format!("{sign}{}h{}m{seconds}s", minutes / 60, minutes % 60),
    }
}
