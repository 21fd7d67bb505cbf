//! A label selector, and a field selector.
#![no_main]

use serde_json::json;
use typekube_fuzz::PODS;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let pod = json!({ "metadata": { "name": "a", "labels": { "x": "a", "size": "3" } } });
    for selector in [PODS.selector(text, ""), PODS.selector("", text)].into_iter().flatten() {
        assert!(selector.matches(&pod) || !selector.is_empty());
    }
});
