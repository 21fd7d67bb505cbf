//! A field's schema, seen through references, lists and maps.

use typekube_api::{Catalog, Resource, Schema, SchemaType};

/// A kind, or a field somewhere in it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    catalog: &'a Catalog,
    pub name: &'a str,
    pub schema: &'a Schema,
    pub is_required: bool,
    pub is_custom: bool,
    /// For the kind itself, which no reference leads to.
    own_definition: Option<&'a str>,
}

impl<'a> Node<'a> {
    pub fn root(catalog: &'a Catalog, resource: &'a Resource) -> Option<Self> {
        Some(Self {
            catalog,
            name: &resource.kind.gvk.kind,
            schema: catalog.definition(&resource.kind.definition)?,
            is_required: false,
            is_custom: resource.is_custom(),
            own_definition: Some(&resource.kind.definition),
        })
    }

    /// The field's schema, then that of its items or values, and so on inwards.
    pub fn layers(&self) -> impl Iterator<Item = &'a Schema> + use<'a> {
        self.schema.layers()
    }

    /// The definition that a schema refers to.
    pub fn target(&self, schema: &Schema) -> Option<&'a Schema> {
        self.catalog.definition(schema.reference.as_ref()?).map(|target| &**target)
    }

    /// The name of the definition that declares its fields.
    pub fn definition(&self) -> Option<&'a str> {
        self.own_definition.or(self.element().reference.as_deref())
    }

    /// Its fields, or those of its elements.
    pub fn fields(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (catalog, element) = (self.catalog, self.element());
        let is_custom = self.is_custom && element.reference.is_none();
        let object = self.target(element).unwrap_or(element);
        let mut fields: Vec<_> = object.properties.iter().collect();
        fields.sort_by_key(|(name, _)| *name);
        fields.into_iter().map(move |(name, schema)| {
            let is_required = object.required.contains(name);
            Self { catalog, name, schema, is_required, is_custom, own_definition: None }
        })
    }

    /// What the field says of itself, and then what its type does.
    pub fn descriptions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let schemas = self.layers().chain(self.target(self.element()));
        let mut texts: Vec<&str> = schemas.map(|schema| schema.description.as_str()).collect();
        texts.retain(|text| !text.is_empty());
        texts.dedup();
        texts.into_iter()
    }

    /// A name, the type, and whether it is required.
    pub fn heading(&self, name: &str) -> String {
        format!(
            "{name} <{}>{}",
            self.type_name(),
            if self.is_required { " -required-" } else { "" }
        )
    }

    /// The type as Go would write it: `[]Container`, `map[string]string`.
    pub fn type_name(&self) -> String {
        self.layers().map(layer_name).collect()
    }

    fn element(&self) -> &'a Schema {
        self.layers().last().unwrap_or(self.schema)
    }
}

fn layer_name(schema: &Schema) -> String {
    let types: Vec<&str> = schema.types().into_iter().map(SchemaType::name).collect();
    match &schema.reference {
        Some(name) => name.rsplit('.').next().unwrap_or(name).to_owned(),
        None if schema.items.is_some() => "[]".to_owned(),
        None if schema.values().is_some() => "map[string]".to_owned(),
        None if types.is_empty() => "any".to_owned(),
        None => types.join(" or "),
    }
}
