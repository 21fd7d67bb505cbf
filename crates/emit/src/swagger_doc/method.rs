//! The Go text of one struct's map and method.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use typekube_syntax::literal;

use super::StructDoc;
use crate::go::{Entry, paddings};

/// The spacing of the generated code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// As gofmt leaves it.
    Gofmt,
    /// As genswaggertypedocs prints it, for the scripts that run gofmt afterwards.
    Unformatted,
}

pub fn estimated_size(doc: &StructDoc) -> usize {
    160 + doc.this.text.len() + doc.fields.iter().map(|field| 48 + field.text.len()).sum::<usize>()
}

pub fn write(out: &mut String, doc: &StructDoc, layout: Layout) {
    let entries = entries(doc);
    if entries.is_empty() {
        return;
    }
    let name = &*doc.this.name;
    let (before_brace, indent, before_func, paddings) = match layout {
        Layout::Gofmt => {
            let measure =
                entries.iter().map(|(key, text)| Entry { key, value_length: Some(text.len() + 2) });
            ("", "\t", "\n", paddings(&measure.collect::<Vec<_>>()))
        }
        Layout::Unformatted => (" ", "\t\t", "", vec![1; entries.len()]),
    };
    out.extend(["var map_", name, " = map[string]string", before_brace, "{\n"]);
    for ((key, text), padding) in entries.iter().zip(paddings) {
        out.extend([indent, key, ":"]);
        out.extend(std::iter::repeat_n(' ', padding));
        out.extend(["\"", text, "\",\n"]);
    }
    out.extend([
        "}\n",
        before_func,
        "func (",
        &receiver(doc),
        ") SwaggerDoc() map[string]string {\n",
    ]);
    out.extend(["\treturn map_", name, "\n}\n\n"]);
}

/// Quoted keys with their texts. Go refuses a repeated key, so the first of its fields keeps it.
fn entries<'a>(doc: &'a StructDoc) -> Vec<(String, &'a str)> {
    let fields = doc.fields.iter().map(|field| (&*field.name, field.text.as_str()));
    let mut seen = FxHashSet::with_capacity_and_hasher(doc.fields.len() + 1, Default::default());
    std::iter::once(("", doc.this.text.as_str()))
        .chain(fields)
        .filter(|(key, text)| !text.is_empty() && seen.insert(*key))
        .map(|(key, text)| (literal::quote(key), text))
        .collect()
}

fn receiver<'a>(doc: &'a StructDoc) -> Cow<'a, str> {
    match doc.type_parameters {
        0 => Cow::Borrowed(&doc.this.name),
        count => format!("{}[{}]", doc.this.name, vec!["_"; count].join(", ")).into(),
    }
}
