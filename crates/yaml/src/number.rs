//! Numbers, as they come out of being written as JSON, read as YAML and written again.

use std::fmt::{Display, LowerExp, Write};

use serde_json::Number;

pub fn write(out: &mut String, number: &Number) {
    let _ = match number.as_f64().filter(|_| number.is_f64()) {
        Some(float) => write_float(out, float),
        None => write!(out, "{number}"),
    };
}

fn write_float(out: &mut String, float: f64) -> std::fmt::Result {
    let decimal = float.to_string();
    // JSON does not mark a whole float, so it comes back as an integer if 64 bits hold it.
    if let Ok(whole) = decimal.parse::<i128>()
        && (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&whole)
    {
        return write!(out, "{whole}");
    }
    out.write_str(&shortest(float))
}

/// Go's `g` format, with the fewest digits that tell the number from its neighbours.
pub fn shortest(float: impl Display + LowerExp) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if !(-4..6).contains(&exponent) => {
            format!("{digits}e{exponent:+03}")
        }
        _ => float.to_string(),
    }
}
