//! A CEL expression: parsed, checked, priced and run, with a schema and without.
#![no_main]

use std::sync::LazyLock;

use serde_json::json;
use typekube_api::Schema;
use typekube_cel::{Argument, Expected, Program, Shape, Variable};

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let text = json!({ "type": "string", "maxLength": 10 });
    let properties = json!({
        "name": text,
        "note": { "type": "string" },
        "size": { "type": "integer" },
        "port": { "x-kubernetes-int-or-string": true },
        "sown": { "type": "string", "format": "date" },
        "rows": { "type": "array", "items": { "type": "integer" } },
        "tags": { "type": "array", "maxItems": 5, "items": text, "x-kubernetes-list-type": "set" },
        "labels": { "type": "object", "additionalProperties": text },
    });
    serde_json::from_value(json!({ "type": "object", "properties": properties })).unwrap()
});

libfuzzer_sys::fuzz_target!(|source: &str| {
    let bed = json!({ "name": "kalé", "size": 3, "port": "web", "sown": "2024-03-01",
                      "rows": [1, 2, 3], "tags": ["a", "b"], "labels": { "a": "b" } });
    // The second form lets an expression of any type run.
    for source in [source, &format!("dyn({source})")] {
        for shape in [Some(Shape::of(&SCHEMA)), None] {
            let variable = Variable { name: "self", shape, is_optional: false };
            if let Ok(program) = Program::compile(source, &[variable], Expected::BoolOrDyn) {
                program.run(&[Argument { variable, value: Some(&bed) }]);
                Program::costliest(source, &[variable]);
            }
        }
    }
});
