//! A protobuf body, as each core kind that it may be.
#![no_main]

use typekube_fuzz::CORE;
use typekube_object::protobuf;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for resource in CORE.resources() {
        let _ = protobuf::decode(body, &CORE, &resource.kind.definition);
    }
});
