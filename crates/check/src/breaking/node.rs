//! All that a schema says of one value, through references and `allOf`.

use indexmap::IndexSet;
use typekube_api::{Catalog, Origin, Schema, SchemaType};

/// A value has to fit each of the parts.
#[derive(Clone)]
pub struct Node<'a> {
    pub catalog: &'a Catalog,
    pub parts: Vec<&'a Schema>,
    /// Its own line, or else the nearest one above it.
    pub origin: Origin,
    pub is_custom: bool,
}

impl<'a> Node<'a> {
    pub fn root(catalog: &'a Catalog, schema: &'a Schema, is_custom: bool) -> Self {
        Self { catalog, parts: Vec::new(), origin: Origin::default(), is_custom }.child([schema])
    }

    /// The definition that it refers to, by its name.
    pub fn definition(&self) -> Option<&'a str> {
        self.find(|part| part.reference.as_deref())
    }

    /// The line of the struct that has its fields.
    pub fn declaration(&self) -> Origin {
        let target = self.definition().and_then(|name| self.catalog.definition(name));
        target.map_or(self.origin, |target| target.origin)
    }

    pub fn field_names(&self) -> IndexSet<&'a str> {
        self.parts.iter().flat_map(|part| part.properties.keys()).map(String::as_str).collect()
    }

    pub fn required(&self) -> IndexSet<&'a str> {
        self.parts.iter().flat_map(|part| &part.required).map(String::as_str).collect()
    }

    pub fn field(&self, name: &str) -> Self {
        self.child(
            self.parts.iter().filter_map(|part| part.properties.get(name)).map(|field| &**field),
        )
    }

    /// A list's items or a map's values. It has no parts if there are none.
    pub fn element(&self) -> Self {
        let elements = self.parts.iter().filter_map(|part| part.items.as_ref().or(part.values()));
        self.child(elements.map(|element| &**element))
    }

    pub fn find<T>(&self, keyword: impl Fn(&'a Schema) -> Option<T>) -> Option<T> {
        self.parts.iter().find_map(|part| keyword(part))
    }

    pub fn has(&self, keyword: impl Fn(&Schema) -> bool) -> bool {
        self.parts.iter().any(|part| keyword(part))
    }

    /// The values of a keyword that is text.
    pub fn texts(&self, keyword: fn(&Schema) -> &String) -> Vec<&'a str> {
        self.parts
            .iter()
            .map(|part| keyword(part).as_str())
            .filter(|text| !text.is_empty())
            .collect()
    }

    pub fn default(&self) -> Option<&'a serde_json::Value> {
        self.find(|part| part.applied_default(self.is_custom))
    }

    pub fn types(&self) -> Vec<SchemaType> {
        self.find(|part| Some(part.types()).filter(|types| !types.is_empty())).unwrap_or_default()
    }

    fn child(&self, schemas: impl IntoIterator<Item = &'a Schema>) -> Self {
        let mut parts: Vec<&Schema> = schemas.into_iter().collect();
        let origin = parts.iter().map(|part| part.origin).find(|origin| origin.0.is_some());
        let targets =
            parts.iter().filter_map(|part| self.catalog.definition(part.reference.as_ref()?));
        parts.extend(targets.map(|target| &**target).collect::<Vec<_>>());
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(&part.all_of);
            next += 1;
        }
        Self { parts, origin: origin.unwrap_or(self.origin), ..*self }
    }
}
