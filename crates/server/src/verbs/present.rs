//! Objects, lists and events in the view and the encoding that a client asked for.

use std::sync::Arc;

use serde_json::{Value, json};
use typekube_object::table::{self, Include};
use typekube_object::{Reason, Status};

use crate::api::Served;
use crate::encoded::write_json;
use crate::http::media::{Encoding, View};
use crate::http::query::Query;
use crate::http::reply::{self, Reply};
use crate::registry::Object;
use crate::store::Record;

#[derive(Clone)]
pub struct Presenter {
    pub served: Arc<Served>,
    pub encoding: Encoding,
    view: View,
    include: Include,
}

impl Presenter {
    pub fn new(
        served: &Arc<Served>,
        encoding: Encoding,
        view: View,
        query: &Query,
    ) -> Result<Self, Status> {
        let include = match query.text("includeObject") {
            "None" => Include::None,
            "Object" => Include::Object,
            other if matches!(view, View::Table(_)) && !matches!(other, "" | "Metadata") => {
                return Err(Status::bad_request(format_args!(
                    "Unable to convert to Table as requested: includeObject: Invalid value: \
                     {other:?}: must be 'Metadata', 'Object', 'None', or empty"
                )));
            }
            _ => Include::Metadata,
        };
        Ok(Self { served: Arc::clone(served), encoding, view, include })
    }

    pub fn object(&self, code: u16, object: Object) -> Result<Reply, Status> {
        if let View::MetadataList(_) = self.view {
            return Err(self.wrong_view("PartialObjectMetadataList", "not a list"));
        }
        let mut out = Vec::new();
        self.write(object, true, &mut out)?;
        Ok(reply::json(code, out, self.encoding))
    }

    /// Appends one object, in JSON. A watch sends a table's columns only once.
    pub fn write(
        &self,
        object: Object,
        with_columns: bool,
        out: &mut Vec<u8>,
    ) -> Result<(), Status> {
        let shown = match (self.view, object) {
            (View::Whole, Object::Stored(record)) => return self.served.copy(&record, true, out),
            (View::Whole, Object::Loose(value)) => value,
            (View::Metadata(version) | View::MetadataList(version), object) => {
                table::partial_metadata(&object.into_value(&self.served)?, version)
            }
            (View::Table(version), object) => {
                let object = object.into_value(&self.served)?;
                let mut table = self.served.strategy.table([&object], self.include, version);
                table["metadata"] =
                    json!({ "resourceVersion": object["metadata"]["resourceVersion"] });
                if !with_columns {
                    table["columnDefinitions"] = Value::Null;
                }
                table
            }
        };
        write_json(out, &shown);
        Ok(())
    }

    /// An object with nothing but this metadata.
    pub fn bookmark(&self, metadata: Value) -> Value {
        let gvk = &self.served.resource().kind.gvk;
        let mut object = json!({ "kind": gvk.kind, "apiVersion": gvk.group_version.to_string() });
        object["metadata"] = metadata;
        match self.view {
            View::Whole => object,
            View::Metadata(version) | View::MetadataList(version) => {
                table::partial_metadata(&object, version)
            }
            View::Table(version) => {
                let mut table = self.served.strategy.table([], self.include, version);
                table["metadata"] = object["metadata"].take();
                table
            }
        }
    }

    pub fn list(&self, mut metadata: Value, records: &[Record]) -> Result<Reply, Status> {
        let mut list = match self.view {
            View::Whole => {
                if self.served.resource().is_custom() && metadata.get("continue").is_none() {
                    metadata["continue"] = "".into();
                }
                return Ok(reply::json(200, self.copy_list(&metadata, records)?, self.encoding));
            }
            View::Metadata(_) => return Err(self.wrong_view("PartialObjectMetadata", "a list")),
            View::MetadataList(version) => {
                let item = |Record { revision, object }: &Record| {
                    Ok(table::partial_metadata(&object.decode_metadata(*revision)?, version))
                };
                let mut list = json!({
                    "kind": "PartialObjectMetadataList",
                    "apiVersion": format!("meta.k8s.io/{version}"),
                });
                list["items"] = records.iter().map(item).collect::<Result<_, Status>>()?;
                list
            }
            View::Table(version) => {
                let objects = records.iter().map(|record| self.served.read(record));
                self.served.strategy.table(
                    &objects.collect::<Result<Vec<_>, _>>()?,
                    self.include,
                    version,
                )
            }
        };
        list["metadata"] = metadata;
        Ok(reply::value(200, &list, self.encoding))
    }

    fn copy_list(&self, metadata: &Value, records: &[Record]) -> Result<Vec<u8>, Status> {
        /// Room for what is added to the stored bytes.
        const SLACK: usize = 256;
        let resource = self.served.resource();
        let size: usize =
            records.iter().map(|record| record.object.bytes().len() + SLACK / 4).sum();
        let mut out = Vec::with_capacity(size + SLACK);
        let (kind, version) =
            (json!(resource.list.gvk.kind), json!(resource.group_version().to_string()));
        let head =
            format!(r#"{{"kind":{kind},"apiVersion":{version},"metadata":{metadata},"items":["#);
        out.extend(head.as_bytes());
        for (index, record) in records.iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            // The items of a built-in list do not repeat their kind.
            self.served.copy(record, resource.is_custom(), &mut out)?;
        }
        out.extend(b"]}");
        Ok(out)
    }

    fn wrong_view(&self, asked: &str, found: &str) -> Status {
        let kind = &self.served.resource().kind.gvk.kind;
        let message =
            format!("you requested {asked}, but the requested object is {found} ({kind})");
        Status::new(Reason::NotAcceptable, message)
    }
}
