//! The file that holds `GetOpenAPIDefinitions` and one function for each definition.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use typekube_model::builtin::{Body, DefaultValue, Definition, Deriver, Object, Property, Shape};
use typekube_model::{Named, TypeDecl};
use typekube_syntax::literal::quote;

use super::constraints::{push_bounds, push_extensions, push_items, push_values};
use super::imports::{Imports, last_segment};
use super::is_private;
use crate::generics::with_parameters;
use crate::go::{Elements, Expr, value};

const EMBED: &str = "common.EmbedOpenAPIDefinitionIntoV2Extension";

/// Writes definitions in order, since the order decides the names of imports.
pub struct Writer<'a, 'run> {
    deriver: &'run Deriver<'a>,
    /// The generic structs whose instances have definitions in this file.
    generic: &'run FxHashSet<TypeDecl<'a>>,
    package: &'run str,
    imports: Imports<'run>,
    /// What the current definition refers to: expressions for their names, by their Go paths.
    dependencies: BTreeMap<String, String>,
}

impl<'a: 'run, 'run> Writer<'a, 'run> {
    pub fn new(
        deriver: &'run Deriver<'a>,
        generic: &'run FxHashSet<TypeDecl<'a>>,
        package: &'run str,
    ) -> Self {
        let mut imports = Imports::new(package);
        ["common", "spec"].into_iter().for_each(|name| imports.reserve(name));
        imports.add_reserved("k8s.io/kube-openapi/pkg/common");
        Self { deriver, generic, package, imports, dependencies: BTreeMap::new() }
    }

    pub fn file(mut self, header: &str, definitions: &[Definition<'a>]) -> String {
        let mut index = Elements::default();
        for definition in
            definitions.iter().filter(|definition| !is_private(definition.named.decl.name()))
        {
            index.push(self.name_of(&definition.named), self.call(definition));
        }
        let mut body = "func GetOpenAPIDefinitions(ref common.ReferenceCallback) \
            map[string]common.OpenAPIDefinition {\n\treturn "
            .to_owned();
        index.of("map[string]common.OpenAPIDefinition").write(&mut body, 1);
        body.push_str("\n}\n");
        definitions.iter().for_each(|definition| self.function(&mut body, definition));
        let (package, imports) = (last_segment(self.package), self.imports.declaration());
        body.insert_str(0, &format!("{header}package {package}\n\n{imports}\n"));
        body
    }

    /// The expression that makes a definition.
    fn call(&mut self, Definition { named, body, .. }: &Definition<'a>) -> String {
        match *body {
            Body::Handwritten { has_v2: true, has_v3: true } => {
                format!(
                    "{EMBED}({}, {})",
                    self.method(named, "OpenAPIV3Definition"),
                    self.method(named, "OpenAPIDefinition")
                )
            }
            Body::Handwritten { has_v2: true, .. } => self.method(named, "OpenAPIDefinition"),
            Body::Handwritten { .. } => self.method(named, "OpenAPIV3Definition"),
            _ => format!("{}(ref)", function_name(named)),
        }
    }

    fn function(&mut self, out: &mut String, definition: &Definition<'a>) {
        let named = &definition.named;
        let results = match &definition.body {
            Body::Handwritten { .. } => return,
            Body::Object(object) => vec![self.object_definition(definition, object)],
            Body::Scalar { has_v3: true, .. } => {
                vec![
                    self.method(named, "OpenAPIV3Definition").into(),
                    self.scalar_definition(definition, false),
                ]
            }
            Body::Scalar { has_one_of: true, .. } => {
                vec![
                    self.scalar_definition(definition, true),
                    self.scalar_definition(definition, false),
                ]
            }
            Body::Scalar { .. } => vec![self.scalar_definition(definition, false)],
        };
        self.imports.add_reserved("k8s.io/kube-openapi/pkg/validation/spec");
        out.extend([
            "\nfunc ",
            &function_name(named),
            "(ref common.ReferenceCallback) common.OpenAPIDefinition {\n\treturn ",
        ]);
        if let [v3, v2] = &results[..] {
            out.extend([EMBED, "("]);
            v3.write(out, 1);
            out.push_str(", ");
            v2.write(out, 1);
            out.push(')');
        } else {
            results.iter().for_each(|only| only.write(out, 1));
        }
        out.push_str("\n}\n");
    }

    fn scalar_definition(&mut self, definition: &Definition<'a>, as_one_of: bool) -> Expr<'static> {
        let (named, mut props) = (&definition.named, described(&definition.description));
        match as_one_of {
            true => {
                let types = self.method(named, "OpenAPIV3OneOfTypes");
                props.push("OneOf", format!("common.GenerateOpenAPIV3OneOfSchema({types})"));
            }
            false => props.push("Type", self.method(named, "OpenAPISchemaType")),
        }
        props.push("Format", self.method(named, "OpenAPISchemaFormat"));
        definition
            .constraints
            .iter()
            .for_each(|schema| push_bounds(&mut props, schema, &mut self.imports));
        wrap(definition, props).of("common.OpenAPIDefinition")
    }

    fn object_definition(
        &mut self,
        definition: &Definition<'a>,
        object: &Object<'a>,
    ) -> Expr<'static> {
        let mut props = described(&definition.description).with("Type", "[]string{\"object\"}");
        definition
            .constraints
            .iter()
            .for_each(|schema| push_bounds(&mut props, schema, &mut self.imports));
        self.push_properties(&mut props, object);
        let mut fields = wrap(definition, props);
        let dependencies: Vec<String> =
            std::mem::take(&mut self.dependencies).into_values().collect();
        if !dependencies.is_empty() {
            fields.push("Dependencies", Expr::Wrapped(dependencies.join(", ")));
        }
        fields.of("common.OpenAPIDefinition")
    }

    fn push_properties(
        &mut self,
        props: &mut Elements<'static>,
        Object { properties }: &Object<'a>,
    ) {
        let mut entries = Elements::default();
        properties
            .iter()
            .for_each(|property| entries.push(quote(&property.name), self.property(property)));
        if !entries.is_empty() {
            props.push("Properties", entries.of("map[string]spec.Schema"));
        }
        let required: Vec<_> = properties
            .iter()
            .filter(|property| property.is_required)
            .map(|property| quote(&property.name))
            .collect();
        if !required.is_empty() {
            props.push("Required", format!("[]string{{{}}}", required.join(", ")));
        }
    }

    fn property(&mut self, property: &Property<'a>) -> Expr<'static> {
        let mut fields = Elements::default();
        push_extensions(&mut fields, &property.extensions, &[], property.constraints.as_deref());
        let mut props = described(&property.description);
        match &property.default {
            Some(DefaultValue::Json(json)) => props.push("Default", value(json)),
            Some(DefaultValue::Constant { package, name, .. }) => {
                props.push("Default", self.imports.qualify(package, name))
            }
            None => {}
        }
        property
            .constraints
            .iter()
            .for_each(|schema| push_bounds(&mut props, schema, &mut self.imports));
        self.schema(fields, props, &property.shape).of("")
    }

    /// The `fields` of a `spec.Schema`, and then its `props` with those of a shape.
    fn schema(
        &mut self,
        fields: Elements<'static>,
        mut props: Elements<'static>,
        shape: &Shape<'a>,
    ) -> Elements<'static> {
        match shape {
            Shape::Scalar { ty, format, enum_values } => {
                props.push("Type", format!("[]string{{\"{}\"}}", ty.name()));
                props.push("Format", quote(format));
                if let Some(values) = enum_values {
                    props.push("Enum", value(&values.iter().copied().collect()));
                }
            }
            Shape::List(item) => {
                props.push("Type", "[]string{\"array\"}");
                push_items(&mut props, self.schema(Elements::default(), Elements::default(), item));
            }
            Shape::Map(item) => {
                props.push("Type", "[]string{\"object\"}");
                push_values(
                    &mut props,
                    self.schema(Elements::default(), Elements::default(), item),
                );
            }
            Shape::Reference(named) => {
                let name = self.name_of(named);
                self.refer(&mut props, self.go_path(named), name);
            }
            // No definition has this name, but upstream's file compiles, so its bytes are kept.
            Shape::Anonymous { go_text: Some(text), .. } => {
                self.refer(&mut props, text.clone(), quote(text))
            }
            Shape::Anonymous { object, .. } => {
                props.push("Type", "[]string{\"object\"}");
                self.push_properties(&mut props, object);
            }
            Shape::Any => {}
        }
        fields.with("SchemaProps", props.of("spec.SchemaProps"))
    }

    fn refer(&mut self, props: &mut Elements, go_path: String, name: String) {
        props.push("Ref", format!("ref({name})"));
        self.dependencies.insert(go_path, name);
    }

    /// The expression for the name of a type's definition.
    fn name_of(&mut self, named: &Named<'a>) -> String {
        let decl = named.decl;
        let has_method =
            self.deriver.has_own_model_name(decl) || self.deriver.model_package(decl).is_some();
        let is_visible = !is_private(decl.name()) || decl.package().path() == self.package;
        if has_method && is_visible && !decl.is_generic() {
            self.method(named, "OpenAPIModelName")
        } else {
            quote(&self.go_path(named))
        }
    }

    fn go_path(&self, named: &Named<'a>) -> String {
        let decl = named.decl;
        match decl.is_generic() && !self.generic.contains(&decl) {
            true => format!("{}.{}", decl.package().path(), with_parameters(decl, ",")),
            false => format!("{}.{}", decl.package().path(), named.as_word()),
        }
    }

    /// A call of a method on the type's zero value.
    fn method(&mut self, named: &Named<'a>, method: &str) -> String {
        format!(
            "{}{{}}.{method}()",
            self.imports.qualify(named.decl.package().path(), named.decl.name())
        )
    }
}

fn described(description: &str) -> Elements<'static> {
    let props = Elements::default();
    if description.is_empty() { props } else { props.with("Description", quote(description)) }
}

/// The fields of a `common.OpenAPIDefinition` around its `spec.SchemaProps`.
fn wrap(definition: &Definition, props: Elements<'static>) -> Elements<'static> {
    let mut schema = Elements::default().with("SchemaProps", props.of("spec.SchemaProps"));
    push_extensions(
        &mut schema,
        &definition.extensions,
        &definition.unions,
        definition.constraints.as_deref(),
    );
    Elements::default().with("Schema", schema.of("spec.Schema"))
}

fn function_name(named: &Named) -> String {
    let mut segments: Vec<&str> = named.decl.package().path().rsplit('/').take(4).collect();
    segments.reverse();
    format!(
        "schema_{}_{}",
        segments.join("_").replace('.', "").replace(['-', '~'], "_"),
        named.as_word()
    )
}
