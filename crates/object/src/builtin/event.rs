//! Events. Those of `events.k8s.io` are stored as the core ones that they are another view of.

use serde_json::Value;

use super::cells::{field, plain, since, text, wide};
use crate::json::Json;
use crate::names;
use crate::rules::{Column, Conversion, Rules};

/// Each field's name in `events.k8s.io` and in the core group, where they differ.
const RENAMED: [(&str, &str); 7] = [
    ("/regarding", "/involvedObject"),
    ("/note", "/message"),
    ("/reportingController", "/reportingComponent"),
    ("/deprecatedSource", "/source"),
    ("/deprecatedFirstTimestamp", "/firstTimestamp"),
    ("/deprecatedLastTimestamp", "/lastTimestamp"),
    ("/deprecatedCount", "/count"),
];

const COLUMNS: &[Column] = &[
    text("Last Seen", |event| {
        since(first_of(
            event,
            &["/series/lastObservedTime", "/lastTimestamp", "/firstTimestamp", "/eventTime"],
        ))
        .into()
    }),
    text("Type", |event| event.text("/type").into()),
    text("Reason", |event| event.text("/reason").into()),
    text("Object", |event| {
        let object = get(event, "/involvedObject");
        joined_if_both(&object.text("/kind").to_lowercase(), "/", object.text("/name"))
    }),
    wide("Subobject", |event| get(event, "/involvedObject").text("/fieldPath").into()),
    wide("Source", |event| {
        let source = get(event, "/source");
        let either =
            |own: &Value, pointer| plain(if own.is_null() { get(event, pointer) } else { own });
        joined_if_both(
            &either(&source["component"], "/reportingComponent"),
            ", ",
            &either(&source["host"], "/reportingInstance"),
        )
    }),
    text("Message", |event| get(event, "/message").text("").trim().into()),
    wide("First Seen", |event| since(first_of(event, &["/firstTimestamp", "/eventTime"])).into()),
    wide("Count", |event| {
        first_of(event, &["/series/count", "/count"]).as_i64().unwrap_or(1).into()
    }),
    wide("Name", |event| event.text("/metadata/name").into()),
];

pub const CORE: Rules = Rules {
    name: names::path_segment,
    creates_on_update: true,
    columns: COLUMNS,
    fields: &[
        field("involvedObject.kind", "/involvedObject/kind"),
        field("involvedObject.namespace", "/involvedObject/namespace"),
        field("involvedObject.name", "/involvedObject/name"),
        field("involvedObject.uid", "/involvedObject/uid"),
        field("involvedObject.apiVersion", "/involvedObject/apiVersion"),
        field("involvedObject.resourceVersion", "/involvedObject/resourceVersion"),
        field("involvedObject.fieldPath", "/involvedObject/fieldPath"),
        field("reason", "/reason"),
        field("reportingComponent", "/reportingComponent"),
        field("source", "/source/component"),
        field("type", "/type"),
    ],
    ..Rules::PLAIN
};

pub const EVENTS: Rules = Rules {
    fields: &[
        field("regarding.kind", "/regarding/kind"),
        field("regarding.namespace", "/regarding/namespace"),
        field("regarding.name", "/regarding/name"),
        field("regarding.uid", "/regarding/uid"),
        field("regarding.apiVersion", "/regarding/apiVersion"),
        field("regarding.resourceVersion", "/regarding/resourceVersion"),
        field("regarding.fieldPath", "/regarding/fieldPath"),
        field("reason", "/reason"),
        field("reportingController", "/reportingController"),
        field("type", "/type"),
    ],
    conversion: Some(Conversion {
        group: "",
        version: "v1",
        to_stored: |event, _| RENAMED.iter().for_each(|(own, core)| rename(event, own, core)),
        from_stored: |event| RENAMED.iter().for_each(|(own, core)| rename(event, core, own)),
    }),
    ..CORE
};

fn rename(event: &mut Value, from: &str, to: &str) {
    let value = event.remove(from);
    event.set_if_any(to, value);
}

/// A field, by its core name, of an event of either group.
fn get<'a>(event: &'a Value, core: &str) -> &'a Value {
    let own = RENAMED.iter().find(|(own, name)| *name == core && event.has(own));
    event.at(own.map_or(core, |(own, _)| own))
}

fn first_of<'a>(event: &'a Value, pointers: &[&str]) -> &'a Value {
    pointers
        .iter()
        .map(|pointer| get(event, pointer))
        .find(|value| !value.is_null())
        .unwrap_or(&Value::Null)
}

fn joined_if_both(first: &str, separator: &str, second: &str) -> Value {
    if second.is_empty() { first.into() } else { format!("{first}{separator}{second}").into() }
}
