//! The kinds, the types that they reach, and the page and anchor of each.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use typekube_api::{Catalog, Resource, Schema};
use typekube_model::custom::description;
use typekube_model::{self as go, META_V1, Origins, TypeDecl};

use super::format::{Format, slug};

/// A place in [`Site::types`].
pub type TypeId = usize;

pub struct Site<'a, 'go> {
    pub catalog: &'a Catalog,
    pub format: Format,
    /// By group, the most stable version first, and then by name.
    pub resources: Vec<&'a Resource>,
    /// The kinds, in the order of their resources, and then all that they reach.
    pub types: Vec<Type<'a, 'go>>,
}

/// A kind, a struct, or any other type that has a name.
pub struct Type<'a, 'go> {
    pub name: String,
    pub decl: Option<TypeDecl<'go>>,
    /// Its Go package. An anonymous struct has that of its parent.
    pub package: &'go str,
    /// Its definition, or else the schema of its first use.
    pub schema: &'a Schema,
    /// Whether it is written out in a custom kind's schema.
    pub is_custom: bool,
    pub fields: Vec<Field<'a, 'go>>,
    /// The types that have a field of it.
    pub users: BTreeSet<TypeId>,
    /// The name of its file, with the extension.
    pub page: String,
    pub anchor: String,
}

pub struct Field<'a, 'go> {
    pub name: &'a str,
    pub schema: &'a Schema,
    pub go: Option<go::Field<'go>>,
    /// Its type, or that of the innermost elements of a list or map.
    pub element: Option<TypeId>,
}

/// What makes two uses the same type.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a, 'go> {
    Definition(&'a str),
    /// With the number of its fields, which markers on a use can change.
    Declared(TypeDecl<'go>, usize),
}

impl<'a, 'go> Site<'a, 'go> {
    pub fn new(catalog: &'a Catalog, origins: &Origins<'go>, format: Format) -> Self {
        let mut resources: Vec<&Resource> = catalog.resources().map(|each| &**each).collect();
        resources.retain(|resource| catalog.definition(&resource.kind.definition).is_some());
        resources.sort_by_key(|&resource| {
            let version = resource.group_version();
            (&version.group, version.preference(), &resource.singular)
        });
        let (mut types, mut known) = (Vec::new(), FxHashMap::default());
        for resource in &resources {
            let Some(schema) = catalog.definition(&resource.kind.definition) else { continue };
            known.insert(Identity::Definition(&resource.kind.definition), types.len());
            let name = resource.kind.gvk.kind.clone();
            types.push(Type::new(name, origins.decl(schema.origin), schema, resource.is_custom()));
        }
        let mut site = Self { catalog, format, resources, types };
        let mut next = 0;
        while let Some(&Type { schema, .. }) = site.types.get(next) {
            for (name, schema) in &schema.properties {
                let mut field = Field {
                    name,
                    schema,
                    go: origins.field(schema.origin).cloned(),
                    element: None,
                };
                field.element = site.element(next, &field, origins, &mut known);
                site.types[next].fields.push(field);
            }
            next += 1;
        }
        site.place();
        site
    }

    /// The definition that a schema refers to.
    pub fn target(&self, schema: &Schema) -> Option<&'a Schema> {
        self.catalog.definition(schema.reference.as_ref()?).map(|target| &**target)
    }

    /// The link to a type's entry.
    pub fn address(&self, id: TypeId) -> String {
        let Type { page, anchor, .. } = &self.types[id];
        if id < self.resources.len() { page.clone() } else { format!("{page}#{anchor}") }
    }

    /// Finds or adds the type of a field's values.
    fn element(
        &mut self,
        parent: TypeId,
        field: &Field<'a, 'go>,
        origins: &Origins<'go>,
        known: &mut FxHashMap<Identity<'a, 'go>, TypeId>,
    ) -> Option<TypeId> {
        let innermost = field.schema.layers().last()?;
        let schema = self.target(innermost).unwrap_or(innermost);
        let (named, size) = (field.named_element(), schema.properties.len());
        let decl = named
            .as_ref()
            .map(|named| named.decl)
            .or_else(|| origins.decl(schema.origin).filter(|_| innermost.reference.is_some()));
        let identity = match (&innermost.reference, decl) {
            (Some(definition), _) if size > 0 => Some(Identity::Definition(definition)),
            (_, Some(decl)) if !decl.is_generic() => Some(Identity::Declared(decl, size)),
            _ if size > 0 => None,
            _ => return None,
        };
        let new = self.types.len();
        let id = identity.map_or(new, |identity| *known.entry(identity).or_insert(new));
        if id == new {
            let owner = &self.types[parent];
            let name =
                named.map(|named| named.to_string()).or(decl.map(|decl| decl.name().to_owned()));
            let name = name.unwrap_or_else(|| format!("{}.{}", owner.name, field.name));
            let mut ty =
                Type::new(name, decl, schema, owner.is_custom && innermost.reference.is_none());
            ty.package = decl.map_or(owner.package, |_| ty.package);
            self.types.push(ty);
        }
        self.types[id].users.insert(parent);
        Some(id)
    }

    /// Gives each type its page and anchor. Markdown has no tree, so there a kind's page also
    /// holds the types of its package that no other kind reaches.
    fn place(&mut self) {
        let (extension, mut taken) = (self.format.extension(), FxHashSet::default());
        let owners = self.sole_kinds();
        for (id, owner) in owners.into_iter().enumerate() {
            let ty = &self.types[id];
            let owner = owner.filter(|&kind| {
                self.format == Format::Markdown && self.types[kind].package == ty.package
            });
            let page = match (self.resources.get(id), owner) {
                (Some(resource), _) => {
                    let version = resource.group_version();
                    let name = [&resource.plural, &version.version, &version.group]
                        .map(String::as_str)
                        .join(".");
                    format!("{}.{extension}", dotted(name.trim_end_matches('.')))
                }
                (None, Some(kind)) => self.types[kind].page.clone(),
                (None, None) => {
                    format!("types_{}.{extension}", dotted(&ty.package.replace('/', "_")))
                }
            };
            let name = slug(&ty.name.replace('.', "-"));
            let mut anchor = name.clone();
            for number in 2.. {
                if taken.insert((page.clone(), anchor.to_lowercase())) {
                    break;
                }
                anchor = format!("{name}-{number}");
            }
            (self.types[id].page, self.types[id].anchor) = (page, anchor);
        }
    }

    /// For each type, the kind that reaches it, unless several do.
    fn sole_kinds(&self) -> Vec<Option<TypeId>> {
        let kinds = self.resources.len();
        // Not reached yet, reached by one, or reached by several.
        let mut found: Vec<Option<Option<TypeId>>> = vec![None; self.types.len()];
        for kind in 0..kinds {
            let mut pending = vec![kind];
            while let Some(id) = pending.pop() {
                match found[id] {
                    None => found[id] = Some(Some(kind)),
                    Some(Some(other)) if other != kind => found[id] = Some(None),
                    Some(_) => continue,
                }
                let elements = self.types[id].fields.iter().filter_map(|field| field.element);
                pending.extend(elements.filter(|&element| element >= kinds));
            }
        }
        found.into_iter().map(Option::flatten).collect()
    }
}

impl<'a, 'go> Type<'a, 'go> {
    fn new(name: String, decl: Option<TypeDecl<'go>>, schema: &'a Schema, is_custom: bool) -> Self {
        let package = decl.map_or("", |decl| decl.package().path());
        let (fields, users, page, anchor) = Default::default();
        Self { name, decl, package, schema, is_custom, fields, users, page, anchor }
    }

    pub fn comment(&self) -> String {
        self.decl.map(|decl| description(decl.scope, decl.doc(), None)).unwrap_or_default()
    }

    /// The standard metadata is the same in every kind, so it is linked and not unfolded.
    pub fn is_standard_metadata(&self) -> bool {
        !self.is_custom && self.decl.is_some_and(|decl| decl.is(META_V1, "ObjectMeta"))
    }
}

impl<'a, 'go> Field<'a, 'go> {
    /// Its own comment. A built-in kind's description is reflowed, which would ruin its lists.
    pub fn comment(&self) -> Cow<'a, str> {
        match &self.go {
            Some(field) => description(field.scope(), field.syntax.doc, None).into(),
            None => self.schema.description.as_str().into(),
        }
    }

    /// Follows the Go type through as many lists and maps as the schema has.
    fn named_element(&self) -> Option<go::Named<'go>> {
        let mut ty = self.go.as_ref()?.ty().ok()?;
        for _ in self.schema.layers().skip(1) {
            ty = match ty.pointee().underlying().ok()?.pointee() {
                go::Type::Slice(inner) | go::Type::Array(_, inner) | go::Type::Map(_, inner) => {
                    (**inner).clone()
                }
                _ => return None,
            };
        }
        ty.pointee().unaliased().ok()?.pointee().as_named().cloned()
    }
}

fn dotted(name: &str) -> String {
    name.split('.').map(slug).collect::<Vec<_>>().join(".")
}
