//! The Go text of one struct's map and method.

use std::borrow::Cow;
use std::ops::Range;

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
    let (keys, texts) = entries(doc);
    if texts.is_empty() {
        return;
    }
    let entries: Vec<Entry> = texts
        .iter()
        .map(|(key, text)| Entry { key: &keys[key.clone()], value_length: Some(text.len() + 2) })
        .collect();
    let (before_brace, indent, before_func, paddings) = match layout {
        Layout::Gofmt => ("", "\t", "\n", paddings(&entries)),
        Layout::Unformatted => (" ", "\t\t", "", vec![1; entries.len()]),
    };
    let name = &*doc.this.name;
    out.extend(["var map_", name, " = map[string]string", before_brace, "{\n"]);
    for ((entry, (_, text)), padding) in entries.iter().zip(&texts).zip(paddings) {
        out.extend([indent, entry.key, ":"]);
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

/// All the quoted keys in one string, and each one's place in it with its text. Go refuses a
/// repeated key, so the first of its fields keeps it.
fn entries<'a>(doc: &'a StructDoc) -> (String, Vec<(Range<usize>, &'a str)>) {
    let count = doc.fields.len() + 1;
    let (mut keys, mut texts) = (String::with_capacity(24 * count), Vec::with_capacity(count));
    let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
    let fields = doc.fields.iter().map(|field| (&*field.name, field.text.as_str()));
    for (key, text) in std::iter::once(("", doc.this.text.as_str())).chain(fields) {
        if !text.is_empty() && seen.insert(key) {
            let start = keys.len();
            literal::push_quoted(&mut keys, key);
            texts.push((start..keys.len(), text));
        }
    }
    (keys, texts)
}

fn receiver<'a>(doc: &'a StructDoc) -> Cow<'a, str> {
    match doc.type_parameters {
        0 => Cow::Borrowed(&doc.this.name),
        count => format!("{}[{}]", doc.this.name, vec!["_"; count].join(", ")).into(),
    }
}
