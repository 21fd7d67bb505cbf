//! Other views of objects: tables, and metadata alone.

mod json_path;

use serde_json::{Value, json};
use typekube_api::{Resource, crd};

use crate::json::text;
use crate::rules::Column;
use crate::time;
use json_path::JsonPath;

/// How much of its object a row carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Include {
    None,
    #[default]
    Metadata,
    Object,
}

/// An object as a PartialObjectMetadata of `meta.k8s.io/v1`, or of another `version`.
pub fn partial_metadata(object: &Value, version: &str) -> Value {
    json!({
        "kind": "PartialObjectMetadata",
        "apiVersion": format!("meta.k8s.io/{version}"),
        "metadata": object["metadata"],
    })
}

/// The columns of a resource's table.
pub(crate) struct Layout {
    columns: Vec<(Value, Source)>,
}

/// Where a column's cells come from.
enum Source {
    Function(fn(&Value) -> Value),
    /// A path, if it parses, and the column's type.
    Path(Option<JsonPath>, String),
}

const NAME: Column = Column {
    name: "Name",
    ty: "string",
    priority: 0,
    cell: |object| object["metadata"]["name"].clone(),
};
const AGE: Column = Column {
    name: "Age",
    ty: "date",
    priority: 0,
    cell: |object| time::age(text(&object["metadata"]["creationTimestamp"])).into(),
};
const CREATED_AT: Column = Column {
    name: "Created At",
    cell: |object| object["metadata"]["creationTimestamp"].clone(),
    ..AGE
};

impl Layout {
    pub(crate) fn new(resource: &Resource, own: &[Column]) -> Self {
        let declared =
            resource.crd_version().map(|version| &version.additional_printer_columns[..]);
        let fixed = match (declared, own) {
            (Some([]), _) => &[NAME, AGE][..],
            (Some(_), _) => &[NAME],
            (None, []) => &[NAME, CREATED_AT],
            (None, own) => own,
        };
        let fixed = fixed.iter().map(|&Column { name, ty, priority, cell }| {
            let format = if name == NAME.name { "name" } else { "" };
            (heading(name, ty, format, "", priority), Source::Function(cell))
        });
        let declared = declared.unwrap_or_default().iter().map(|column| {
            let crd::Column { name, ty, json_path, description, format, priority } = column;
            let description = match description.as_str() {
                "" => {
                    &format!("Custom resource definition column (in JSONPath format): {json_path}")
                }
                _ => description,
            };
            let source = Source::Path(JsonPath::parse(json_path), ty.clone());
            (heading(name, ty, format, description, *priority), source)
        });
        Self { columns: fixed.chain(declared).collect() }
    }

    pub(crate) fn table<'a>(
        self,
        objects: impl IntoIterator<Item = &'a Value>,
        include: Include,
        version: &str,
    ) -> Value {
        let row = |object| {
            let cells = self.columns.iter().map(|(_, source)| source.cell(object)).collect();
            let carried = match include {
                Include::None => Value::Null,
                Include::Metadata => partial_metadata(object, version),
                Include::Object => object.clone(),
            };
            Value::from_iter([("cells", cells), ("object", carried)])
        };
        let mut table = json!({ "kind": "Table", "apiVersion": format!("meta.k8s.io/{version}"), "metadata": {} });
        table["rows"] = objects.into_iter().map(row).collect();
        table["columnDefinitions"] = self.columns.into_iter().map(|(heading, _)| heading).collect();
        table
    }
}

fn heading(name: &str, ty: &str, format: &str, description: &str, priority: i32) -> Value {
    json!({ "name": name, "type": ty, "format": format, "description": description, "priority": priority })
}

impl Source {
    /// Of several values the first is shown, and one of the wrong type is not.
    fn cell(&self, object: &Value) -> Value {
        let (path, ty) = match self {
            Self::Function(cell) => return cell(object),
            Self::Path(path, ty) => (path, ty.as_str()),
        };
        match (ty, path.as_ref().and_then(|path| path.first(object))) {
            ("string", Some(value @ Value::String(_)))
            | ("boolean", Some(value @ Value::Bool(_)))
            | ("number", Some(value @ Value::Number(_))) => value.clone(),
            ("string", Some(Value::Null)) => "<no value>".into(),
            ("string", Some(other)) => other.to_string().into(),
            ("integer", Some(value)) => {
                value.as_i64().or(value.as_f64().map(|float| float as i64)).into()
            }
            ("date", Some(Value::String(text))) => time::age(text).into(),
            _ => Value::Null,
        }
    }
}
