//! One of Go's regular expressions, which must pass the quick check if it compiles.
#![no_main]

use typekube_text::pattern;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let checked = pattern::check(text);
    if let Ok(regex) = pattern::compile(text) {
        assert_eq!(checked, Ok(()));
        regex.is_match(text);
    }
});
