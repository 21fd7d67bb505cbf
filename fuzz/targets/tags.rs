//! A struct tag, which must mean the same in both sorts of string literal.
#![no_main]

use typekube_syntax::ast::TypeKind;
use typekube_syntax::{Source, literal, parse};

libfuzzer_sys::fuzz_target!(|tag: &str| {
    let quoted = values(&literal::quote(tag));
    assert!(quoted.is_some());
    if !tag.contains(['`', '\r', '\0', '\u{feff}']) {
        assert_eq!(values(&format!("`{tag}`")), quoted);
    }
});

fn values(literal: &str) -> Option<[Option<String>; 3]> {
    let text = format!("package a\ntype T struct {{ F int {literal} }}");
    let file = parse(&Source::new("a.go", text).ok()?).ok()?;
    let TypeKind::Struct(fields) = &file.types().next()?.1.ty.kind else { return None };
    let tag = file.tag(fields.first()?);
    Some(["json", "protobuf", "patchMergeKey"].map(|key| tag.get(key).map(String::from)))
}
