//! From a kind's schema to its topology.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typekube_api::{Additional, Catalog, ListType, MapType, Meta, Schema, SchemaType};

use super::{DEDUCED, Fields, Id, List, Node, OPAQUE, Scalar, Topology};

impl Topology {
    /// That of a definition in a catalog.
    pub fn built_in(catalog: &Catalog, definition: &str) -> Self {
        let mut compiler = Compiler::new(catalog);
        Self { root: compiler.definition(definition, None), nodes: compiler.nodes }
    }

    /// That of a CRD's schema. The catalog has the meta types.
    pub fn custom(catalog: &Catalog, schema: &Schema) -> Self {
        let mut compiler = Compiler::new(catalog);
        let node = compiler.node(schema, false, true);
        Self { root: compiler.push(node), nodes: compiler.nodes }
    }
}

struct Compiler<'a> {
    catalog: &'a Catalog,
    nodes: Vec<Node>,
    /// By name and by whether it is atomic, which a field may decide for its type.
    definitions: FxHashMap<(String, Option<bool>), Id>,
}

impl<'a> Compiler<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let any = |others| Node {
            scalar: Some(Scalar::Any),
            list: Some(List { item: OPAQUE, is_atomic: true, keys: Vec::new() }),
            fields: Some(Fields {
                named: FxHashMap::default(),
                others: Some(others),
                is_atomic: others == OPAQUE,
            }),
        };
        Self { catalog, nodes: vec![any(OPAQUE), any(DEDUCED)], definitions: FxHashMap::default() }
    }

    fn definition(&mut self, name: &str, is_atomic: Option<bool>) -> Id {
        let Some(schema) = self.catalog.definition(name) else { return DEDUCED };
        match name.strip_prefix("io.k8s.apimachinery.pkg.") {
            Some("runtime.RawExtension") => return OPAQUE,
            Some("api.resource.Quantity") => return self.scalar(Scalar::Any),
            _ => {}
        }
        if let Some(&id) = self.definitions.get(&(name.to_owned(), is_atomic)) {
            return id;
        }
        // Its place is taken first, because it may refer to itself.
        let id = self.push(Node::default());
        self.definitions.insert((name.to_owned(), is_atomic), id);
        self.nodes[id] = self.node(schema, false, false);
        if let Some((fields, is_atomic)) = self.nodes[id].fields.as_mut().zip(is_atomic) {
            fields.is_atomic = is_atomic;
        }
        id
    }

    fn child(&mut self, schema: &Schema, is_open: bool) -> Id {
        if let Some(name) = &schema.reference {
            return self.definition(name, schema.map_type.map(|ty| ty == MapType::Atomic));
        }
        let node = self.node(schema, is_open, schema.embedded_resource);
        self.push(node)
    }

    /// Unlike pruning, ownership takes all that lies below a node with unknown fields to be open.
    fn node(&mut self, schema: &Schema, is_open: bool, is_resource: bool) -> Node {
        let is_open = is_open || schema.preserve_unknown_fields;
        let ty = schema.ty.filter(|_| schema.types().len() == 1);
        let may_be = |wanted| ty.is_none_or(|ty| ty == wanted);
        let scalar = match ty {
            Some(SchemaType::Array | SchemaType::Object) => None,
            Some(SchemaType::Boolean) => Some(Scalar::Boolean),
            Some(SchemaType::Integer | SchemaType::Number) => Some(Scalar::Number),
            Some(SchemaType::String) if matches!(&*schema.format, "" | "byte") => {
                Some(Scalar::String)
            }
            Some(SchemaType::String) | None => Some(Scalar::Any),
        };
        Node {
            scalar,
            list: may_be(SchemaType::Array).then(|| self.list(schema, is_open)),
            fields: may_be(SchemaType::Object).then(|| self.fields(schema, is_open, is_resource)),
        }
    }

    fn list(&mut self, schema: &Schema, is_open: bool) -> List {
        let merges = schema.patch_strategy.split(',').any(|strategy| strategy == "merge");
        let (is_atomic, keys) = match schema.list_type {
            Some(ListType::Map) => (false, &schema.list_map_keys[..]),
            None if merges && !schema.patch_merge_key.is_empty() => {
                (false, std::slice::from_ref(&schema.patch_merge_key))
            }
            ty => (ty.map_or(!merges, |ty| ty == ListType::Atomic), &[][..]),
        };
        let resolve = |item: &'_ Arc<Schema>| match &item.reference {
            Some(name) => self.catalog.definition(name).cloned(),
            None => Some(Arc::clone(item)),
        };
        let item = schema.items.as_ref().and_then(resolve);
        let default = |key: &String| item.as_ref()?.properties.get(key)?.default.clone();
        let keys = keys.iter().map(|key| (key.clone(), default(key))).collect();
        List {
            item: schema.items.as_ref().map_or(OPAQUE, |item| self.child(item, is_open)),
            is_atomic,
            keys,
        }
    }

    fn fields(&mut self, schema: &Schema, is_open: bool, is_resource: bool) -> Fields {
        let properties = schema.properties.iter();
        let mut named: FxHashMap<_, _> =
            properties.map(|(name, field)| (name.clone(), self.child(field, is_open))).collect();
        if is_resource {
            let text = self.scalar(Scalar::String);
            let metadata = self.definition(&Meta::ObjectMeta.definition(), None);
            let standard = [("apiVersion", text), ("kind", text), ("metadata", metadata)];
            named.extend(standard.map(|(name, id)| (name.to_owned(), id)));
        }
        let others = match &schema.additional_properties {
            Some(Additional::Schema(values)) => Some(self.child(values, is_open)),
            Some(Additional::Allowed(is_allowed)) => is_allowed.then_some(DEDUCED),
            None => (is_open || named.is_empty()).then_some(DEDUCED),
        };
        Fields { named, others, is_atomic: schema.map_type == Some(MapType::Atomic) }
    }

    fn scalar(&mut self, scalar: Scalar) -> Id {
        self.push(Node { scalar: Some(scalar), ..Node::default() })
    }

    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}
