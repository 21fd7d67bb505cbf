use serde::Serialize;
use std::cmp::Reverse;
use std::io;
use typekube_api::Schema;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "crd-too-large",
    summary: "A CRD is too large for `kubectl apply`",
    explanation: "Client-side apply keeps a copy of an object in its annotations, which may hold \
        256 KiB. The finding names the heaviest parts. Share fewer large types, install with \
        `kubectl apply --server-side`, or make the CRDs with `--max-desc-len` and give `lint` \
        that flag too.",
    bad: r#"
Sower   corev1.PodSpec `json:"sower"`
Waterer corev1.PodSpec `json:"waterer"`
"#,
    good: r#"
SowerImage   string `json:"sowerImage"`
WatererImage string `json:"watererImage"`
"#,
    check: Check::Crd(check),
};

/// The most that an object's annotations may hold.
const LIMIT: usize = 256 << 10;

/// What the copy has besides the [`typekube_api::crd::Crd`]: its own key, `apiVersion`, `kind` and
/// the generator's stamp, which is also counted as an annotation itself.
const ENVELOPE: usize = 232;

const PARTS_SHOWN: usize = 5;

fn check(definition: &Definition, findings: &mut Findings) {
    let (crd, mut parts) = (definition.crd, Vec::new());
    let total = size(crd) + ENVELOPE;
    if total <= LIMIT {
        return;
    }
    for version in &crd.spec.versions {
        let root = &version.schema.root;
        split(version.name.clone(), root, size(root), &mut parts);
    }
    parts.sort_by_key(|&(_, size)| Reverse(size));
    let parts = parts.iter().take(PARTS_SHOWN);
    let parts: String =
        parts.map(|(path, size)| format!("\n{:>5} KiB  {path}", size >> 10)).collect();
    let mut versions: Vec<_> = crd.spec.versions.iter().collect();
    versions.sort_by_key(|version| !version.storage);
    if let Some(at) = versions.iter().find_map(|it| definition.locate_own(it.schema.root.origin)) {
        let message =
            format!("the CRD of `{}` is too large for `kubectl apply`", crd.spec.names.kind);
        let help = "shorten descriptions with `--max-desc-len`, or apply it with `--server-side`";
        let (total, limit) = (total.div_ceil(1024), LIMIT >> 10);
        findings.add(at, message, help).note(format!(
            "it has {total} KiB, of {limit} allowed; the heaviest parts are:{parts}"
        ));
    }
}

/// Goes down to the fields whose weight is spread over their own, and not in one or two of them.
fn split(path: String, mut node: &Schema, weight: usize, parts: &mut Vec<(String, usize)>) {
    while let Some(inner) = node.items.as_ref().or(node.values()) {
        node = inner;
    }
    let fields: Vec<_> = node.properties.iter().map(|(name, it)| (name, it, size(it))).collect();
    let is_top = path.matches('.').count() < 2 && !fields.is_empty();
    if !is_top && fields.iter().all(|&(_, _, own)| own < weight / 2) {
        return parts.push((path, weight));
    }
    for (name, field, weight) in fields {
        split(format!("{path}.{name}"), field, weight, parts);
    }
}

/// The length of a value's JSON as Go writes it, with `<`, `>` and `&` as escapes.
fn size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len() + 5 * memchr::memchr3_iter(b'<', b'>', b'&', bytes).count();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    // Neither a schema nor the counter can fail.
    let _ = serde_json::to_writer(io::BufWriter::new(&mut counter), value);
    counter.0
}
