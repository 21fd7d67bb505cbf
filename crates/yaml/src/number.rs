//! Numbers, as they come out of being written as JSON, read as YAML and written again.

use std::fmt::Write;

use serde_json::Number;
use typekube_text::Float;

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
    write!(out, "{}", Float(float))
}
