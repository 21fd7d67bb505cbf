//! A YAML document, whose errors and outline must point into it, and the writer on its value.
#![no_main]

use typekube_object::decode::MAX_DEPTH;
use typekube_yaml::read::{Outline, first_document};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match first_document(text, MAX_DEPTH) {
        Ok(document) => typekube_yaml::write(&mut String::new(), &document.value),
        Err(error) => assert!(text.is_char_boundary(error.at)),
    }
    check_spans(&Outline::of(text), text);
});

fn check_spans(outline: &Outline, text: &str) {
    assert!(text.get(outline.span.clone()).is_some());
    outline.children.iter().for_each(|child| check_spans(child, text));
}
