//! A go.mod, and the same text as a go.work. Nothing is resolved, so nothing is downloaded.
#![no_main]

use typekube_fuzz::{check_location, folder};
use typekube_loader::Loader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["go.mod", "go.work"] {
        let module = folder(&[(name, bytes)]);
        if let Err(diagnostic) = Loader::new(module.path(), None).is_in_module() {
            check_location(&diagnostic);
        }
    }
});
