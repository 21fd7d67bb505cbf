//! The `[generate]` section of typekube.toml.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::sections::{self, Section};

pub type Patterns = Spanned<Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// For the sections that name none.
    pub packages: Option<Patterns>,
    /// Files and folders that are never orphans.
    pub keep: Vec<PathBuf>,
    swagger_docs: Tables<sections::SwaggerDocs>,
    deepcopy: Tables<sections::Deepcopy>,
    crd: Tables<sections::Crd>,
    rbac: Tables<sections::Rbac>,
    webhook: Tables<sections::Webhook>,
    openapi_gen: Tables<sections::OpenApiGen>,
    openapi: Tables<sections::OpenApi>,
    json_schema: Tables<sections::JsonSchema>,
    docs: Tables<sections::Docs>,
}

impl Settings {
    /// Each section, and what it is said to be doing while it runs.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &dyn Section)> {
        (self.swagger_docs.each("making SwaggerDoc methods"))
            .chain(self.deepcopy.each("making deepcopy methods"))
            .chain(self.crd.each("making CRDs"))
            .chain(self.rbac.each("making roles"))
            .chain(self.webhook.each("making webhook configurations"))
            .chain(self.openapi_gen.each("making OpenAPI definitions"))
            .chain(self.openapi.each("making OpenAPI documents"))
            .chain(self.json_schema.each("making JSON Schemas"))
            .chain(self.docs.each("making reference pages"))
    }
}

/// One `[table]`, or any number of `[[table]]`. An untagged enum would lose the place of an error.
struct Tables<T>(Vec<T>);

impl<T: Section> Tables<T> {
    fn each(&self, task: &'static str) -> impl Iterator<Item = (&'static str, &dyn Section)> {
        self.0.iter().map(move |section| (task, section as &dyn Section))
    }
}

impl<T> Default for Tables<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tables<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany(PhantomData)).map(Self)
    }
}

struct OneOrMany<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a section, such as `[generate.crd]`")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Vec<T>, A::Error> {
        Ok(vec![T::deserialize(MapAccessDeserializer::new(table))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tables: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(tables))
    }
}
