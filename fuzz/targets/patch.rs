//! A JSON, merge or strategic patch of a Pod, and then the checks of the result.
#![no_main]

use serde_json::json;
use typekube_fuzz::{CORE, PODS};
use typekube_object::Write;
use typekube_object::patch::{Patch, Type};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for ty in [Type::Json, Type::Merge, Type::Strategic] {
        let Ok(patch) = Patch::parse(ty, body) else { continue };
        let env = json!([{ "name": "A", "value": "1" }, { "name": "B" }]);
        let pod = json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": { "name": "a", "namespace": "a", "finalizers": ["a.io/a", "a.io/b"] },
            "spec": {
                "containers": [
                    { "name": "web", "image": "a", "env": env, "ports": [{ "containerPort": 80 }] },
                    { "name": "log", "image": "b", "args": ["a", "b"] },
                ],
                "volumes": [{ "name": "data", "emptyDir": {} }],
            },
        });
        if let Ok((patched, _)) = patch.explain(pod, &CORE, &PODS.resource().kind.definition) {
            let _ = PODS.create(patched, &mut Write::default());
        }
    }
});
