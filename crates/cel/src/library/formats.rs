//! `format.dns1123Label().validate(…)` and its like.

use typekube_text::url::Url;
use typekube_text::{format, names};

use super::{Code, Library, code};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Format, Optional};
use crate::value::{Heap, Outcome, Value};

pub struct NamedFormat {
    pub name: &'static str,
    /// That of the regular expression which the server would use, by which a check is priced.
    pub pattern_length: u64,
    faults: fn(&str) -> Vec<String>,
}

/// Each format has a function of its own, which takes no argument to tell them apart by.
macro_rules! formats {
    ($($name:literal, $pattern_length:literal, $faults:expr;)*) => {
        [$((concat!("format.", $name), |_, _| {
            Ok(Format(&NamedFormat { name: $name, pattern_length: $pattern_length, faults: $faults }))
        })),*]
    };
}

const FORMATS: [(&str, Code); 13] = formats! {
    "dns1123Label", 30, names::label;
    "dns1123Subdomain", 60, names::subdomain;
    "dns1035Label", 30, names::label_1035;
    "qualifiedName", 60, names::qualified;
    "dns1123LabelPrefix", 30, |text| names::label(&completed(text));
    "dns1123SubdomainPrefix", 60, |text| names::subdomain(&completed(text));
    "dns1035LabelPrefix", 30, |text| names::label_1035(&completed(text));
    "labelValue", 40, names::label_value;
    "uri", 1103, |text| Url::of_request(text).err().into_iter().collect();
    "uuid", 70, |text| unless("uuid", text, "does not match the UUID format");
    "byte", 84, |text| unless("byte", text, "invalid base64");
    "date", 71, |text| unless("date", text, "invalid date");
    "datetime", 71, |text| unless("datetime", text, "invalid datetime");
};

pub fn declare(library: &mut Library) {
    for (name, code) in FORMATS {
        library.function(name, &[], Type::Format, code);
    }
    let find: Code = code!(|heap, [Value::String(name)]| named(heap, name));
    library.function("format.named", &[Type::String], Type::Optional(&Type::Format), find);
    let faults = Type::Optional(&Type::List(&Type::String));
    let check: Code =
        code!(|heap, [Format(format), Value::String(text)]| validate(heap, format, text));
    library
        .method("validate", &[Type::Format, Type::String], faults, check)
        .priced(Price::Validation);
}

fn named<'a>(heap: &'a Heap, name: &str) -> Outcome<'a> {
    let found = FORMATS.iter().find(|(function, _)| function.strip_prefix("format.") == Some(name));
    found.map_or(Ok(Optional(None)), |(_, code)| heap.some(code(heap, &[])?))
}

fn validate<'a>(heap: &'a Heap, format: &NamedFormat, text: &str) -> Outcome<'a> {
    let faults = (format.faults)(text).into_iter().map(|fault| heap.string(fault));
    match &faults.collect::<Outcome<Vec<_>>>()?[..] {
        [] => Ok(Optional(None)),
        faults => heap.some(heap.list(faults, None)?),
    }
}

/// A prefix may end in a dash, for which, and for the character before it, the server puts a letter.
fn completed(prefix: &str) -> String {
    let mut stem = prefix.strip_suffix('-').unwrap_or_default().chars();
    stem.next_back().map_or_else(|| prefix.to_owned(), |_| format!("{}a", stem.as_str()))
}

fn unless(format: &str, text: &str, fault: &str) -> Vec<String> {
    let fits = format::test(format).is_some_and(|test| test(text));
    (!fits).then(|| fault.to_owned()).into_iter().collect()
}
