//! From a catalog's definitions to a [`Type`].

use rustc_hash::FxHashMap;
use serde_json::Value;
use typekube_api::{Catalog, Encoding, Schema, SchemaType};

use super::{Id, Node, Presence, Scalar, Struct, Type};

impl Type {
    /// The type of a definition. One that the catalog lacks allows any value.
    pub fn new(catalog: &Catalog, definition: &str) -> Self {
        let mut compiler = Compiler { catalog, nodes: Vec::new(), ids: FxHashMap::default() };
        compiler.definition(definition);
        Self { nodes: compiler.nodes }
    }
}

struct Compiler<'a> {
    catalog: &'a Catalog,
    nodes: Vec<Node>,
    ids: FxHashMap<String, Id>,
}

impl Compiler<'_> {
    fn definition(&mut self, name: &str) -> Id {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        // Its place is taken first, because it may refer to itself.
        let id = self.push(Node::Any);
        self.ids.insert(name.to_owned(), id);
        let (package, own) = name.rsplit_once('.').unwrap_or(("", name));
        let is_meta = package.starts_with("io.k8s.apimachinery.");
        self.nodes[id] = match (own, self.catalog.definition(name)) {
            ("Time", _) if is_meta => Node::Scalar(Scalar::Time),
            ("MicroTime", _) if is_meta => Node::Scalar(Scalar::MicroTime),
            ("Quantity", _) if is_meta => Node::Scalar(Scalar::Quantity),
            ("IntOrString", _) if is_meta => Node::Scalar(Scalar::IntOrString),
            ("RawExtension" | "FieldsV1", _) if is_meta => Node::Any,
            ("JSONSchemaPropsOrArray" | "JSONSchemaPropsOrBool", _) => {
                Node::StructOrAny(self.definition(&format!("{package}.JSONSchemaProps")))
            }
            (_, Some(schema)) => {
                let package = package.rsplit('.').next().unwrap_or_default();
                self.node(schema, format!("{package}.{own}"))
            }
            (_, None) => Node::Any,
        };
        id
    }

    fn child(&mut self, schema: &Schema) -> Id {
        match &schema.reference {
            Some(name) => self.definition(name),
            None => {
                let node = self.node(schema, String::new());
                self.push(node)
            }
        }
    }

    fn node(&mut self, schema: &Schema, name: String) -> Node {
        let Some(ty) = schema.ty.filter(|_| schema.one_of.is_empty()) else { return Node::Any };
        match (ty, schema.format.as_str()) {
            (SchemaType::Boolean, _) => Node::Scalar(Scalar::Bool),
            (SchemaType::Integer, "int32") => Node::Scalar(Scalar::Int32),
            (SchemaType::Integer, _) => Node::Scalar(Scalar::Int64),
            (SchemaType::Number, _) => Node::Scalar(Scalar::Float),
            (SchemaType::String, "byte") => Node::Scalar(Scalar::Bytes),
            (SchemaType::String, _) => Node::Scalar(Scalar::String),
            (SchemaType::Array, _) => {
                schema.items.as_ref().map_or(Node::Any, |item| Node::List(self.child(item)))
            }
            (SchemaType::Object, _) => match schema.values() {
                Some(values) => Node::Map(self.child(values)),
                None => Node::Struct(self.fields(schema, name)),
            },
        }
    }

    fn fields(&mut self, schema: &Schema, name: String) -> Struct {
        let mut known = Struct { name, fields: FxHashMap::default(), implied: Vec::new() };
        for (name, field) in &schema.properties {
            let presence = presence(field);
            known.fields.insert(name.clone(), (self.child(field), presence));
            let is_sent = matches!(presence, Presence::Always | Presence::OrNull);
            let initial = field.applied_default(false).cloned().or(is_sent.then_some(Value::Null));
            known.implied.extend(initial.map(|initial| (name.clone(), initial)));
        }
        known
    }

    fn push(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}

fn presence(field: &Schema) -> Presence {
    let Encoding { is_pointer, omits_empty, omits_zero } = field.encoding;
    // To `omitempty`, no struct is empty.
    let is_struct = field.reference.is_some() || !field.properties.is_empty();
    match is_pointer {
        true if omits_empty || omits_zero => Presence::IfSet,
        true => Presence::OrNull,
        false if omits_zero || (omits_empty && !is_struct) => Presence::IfNotEmpty,
        false => Presence::Always,
    }
}
