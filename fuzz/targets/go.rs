//! A Go file, with its comments.
#![no_main]

use typekube_fuzz::check_location;
use typekube_syntax::{Source, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Source::new("a.go", bytes).and_then(|source| parse(&source)) {
        Ok(file) => {
            assert!(file.comments.is_sorted_by(|a, b| a.span.end() <= b.span.start()));
            for group in &file.comments {
                group.text(&file.source);
            }
            file.is_generated();
            file.methods().for_each(drop);
        }
        Err(diagnostic) => check_location(&diagnostic),
    }
});
