//! Whether a schema is structural: it has a type at every node, and its alternatives only
//! constrain what the rest declares.

use std::collections::HashMap;

use typekube_api::SchemaType::{Array, Integer, Object, String as Text};
use typekube_api::{Additional, Schema};

use super::{each_branch, need_type, type_name};
use crate::crd::check::Errors;
use crate::custom::pattern;
use crate::field::{FieldError, Path};

pub fn check(root: &Schema, path: Path, errors: &mut Errors) {
    let mut check = Check { errors: Vec::new(), patterns: HashMap::new() };
    check.node(root, Place::Root, path);
    each_branch(root, path, |branch, at| check.is_declared(branch, at, Some(root), path));
    check.errors.sort_by_cached_key(ToString::to_string);
    errors.append(&mut check.errors);
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    Field,
    Item,
}

struct Check {
    errors: Errors,
    /// What is wrong with each. A type's pattern recurs wherever the type does.
    patterns: HashMap<String, Option<String>>,
}

impl Check {
    fn node(&mut self, schema: &Schema, place: Place, path: Path) {
        for (name, property) in &schema.properties {
            self.node(property, Place::Field, path.child("properties").key(name));
        }
        if let Some(values) = schema.values() {
            self.node(values, Place::Field, path.child("additionalProperties"));
        }
        match &schema.items {
            Some(item) => self.node(item, Place::Item, path.child("items")),
            None if schema.ty == Some(Array) => self.require(path, "items", "must be specified"),
            None => {}
        }
        self.ty(schema, place, path);
        if schema.embedded_resource || place == Place::Root {
            self.resource(schema, place, path);
        }
        self.constraints(schema, true, path);
    }

    fn ty(&mut self, schema: &Schema, place: Place, path: Path) {
        if schema.embedded_resource {
            let why = "x-kubernetes-embedded-resource is true";
            need_type(schema, Object, path, why, &mut self.errors);
        } else if schema.ty.is_none() && !schema.int_or_string && !schema.preserve_unknown_fields {
            let detail = match place {
                Place::Root => "must not be empty at the root",
                Place::Field => "must not be empty for specified object fields",
                Place::Item => "must not be empty for specified array items",
            };
            self.require(path, "type", detail);
        }
        if let Some(ty) = schema.ty.filter(|&ty| ty != Object && place == Place::Root) {
            self.errors.push(FieldError::invalid(
                path.child("type"),
                ty,
                "must be object at the root",
            ));
        }
        for (name, is_set) in [
            ("x-kubernetes-preserve-unknown-fields", schema.preserve_unknown_fields),
            ("x-kubernetes-embedded-resource", schema.embedded_resource),
        ] {
            if is_set && schema.int_or_string {
                let detail = "must be false if x-kubernetes-int-or-string is true";
                self.errors.push(FieldError::invalid(path.child(name), true, detail));
            }
        }
    }

    /// The object itself, or one that is embedded in it.
    fn resource(&mut self, schema: &Schema, place: Place, path: Path) {
        let properties = path.child("properties");
        for (name, wanted) in [("apiVersion", Text), ("kind", Text), ("metadata", Object)] {
            if let Some(other) = schema.properties.get(name).filter(|one| one.ty != Some(wanted)) {
                let (at, detail) = (properties.key(name), format!("must be {}", wanted.name()));
                self.errors.push(FieldError::invalid(at.child("type"), type_name(other), detail));
            }
        }
        let is_map = schema.additional_properties.is_some();
        if place == Place::Root {
            if is_map {
                self.forbid(path, "additionalProperties", "must not be used at the root");
            }
            if schema.properties.get("metadata").is_some_and(|own| says_more_than_names(own)) {
                let detail = "must not specify anything other than name and generateName, but metadata is implicitly specified";
                self.errors.push(FieldError::forbidden(properties.key("metadata"), detail));
            }
        }
        if schema.embedded_resource && is_map {
            let detail = "must not be used if x-kubernetes-embedded-resource is set";
            self.forbid(path, "additionalProperties", detail);
        }
        if schema.embedded_resource
            && !schema.preserve_unknown_fields
            && schema.properties.is_empty()
        {
            let detail = "must not be empty if x-kubernetes-embedded-resource is true without x-kubernetes-preserve-unknown-fields";
            self.require(path, "properties", detail);
        }
    }

    /// The pattern and the alternatives. The one choice of type that there is, integer or string,
    /// may stand in a declaration or in the first of its `allOf`.
    fn constraints(&mut self, schema: &Schema, may_choose_type: bool, path: Path) {
        let is_choice = may_choose_type
            && matches!(&schema.any_of[..], [one, two] if *one == Schema::of(Integer) && *two == Schema::of(Text));
        each_branch(schema, path, |branch, at| {
            let is_among =
                |branches: &[Schema]| branches.iter().any(|one| std::ptr::eq(one, branch));
            if !(is_choice && is_among(&schema.any_of)) {
                let is_first = is_among(schema.all_of.get(..1).unwrap_or_default());
                self.branch(branch, may_choose_type && is_first, at);
            }
        });
        let source = &schema.pattern;
        if source.is_empty() {
            return;
        } else if !self.patterns.contains_key(source) {
            self.patterns.insert(source.clone(), pattern::check(source).err());
        }
        if let Some(Some(why)) = self.patterns.get(source) {
            let detail = format!("must be a valid regular expression, but isn't: {why}");
            self.errors.push(FieldError::invalid(path.child("pattern"), source, detail));
        }
    }

    fn branch(&mut self, schema: &Schema, may_choose_type: bool, path: Path) {
        self.constraints(schema, may_choose_type, path);
        if let Some(item) = &schema.items {
            self.branch(item, false, path.child("items"));
        }
        for (name, property) in &schema.properties {
            self.branch(property, false, path.child("properties").key(name));
        }
        let is_map =
            !matches!(schema.additional_properties, None | Some(Additional::Allowed(false)));
        for (is_set, name, unset) in [
            (schema.ty.is_some(), "type", "empty"),
            (is_map, "additionalProperties", "undefined"),
            (schema.default.is_some(), "default", "undefined"),
            (!schema.title.is_empty(), "title", "empty"),
            (!schema.description.is_empty(), "description", "empty"),
            (schema.nullable, "nullable", "false"),
            (schema.preserve_unknown_fields, "x-kubernetes-preserve-unknown-fields", "false"),
            (schema.embedded_resource, "x-kubernetes-embedded-resource", "false"),
            (schema.int_or_string, "x-kubernetes-int-or-string", "false"),
            (!schema.list_map_keys.is_empty(), "x-kubernetes-list-map-keys", "empty"),
            (schema.list_type.is_some(), "x-kubernetes-list-type", "undefined"),
            (schema.map_type.is_some(), "x-kubernetes-map-type", "undefined"),
            (!schema.rules.is_empty(), "x-kubernetes-validations", "empty"),
        ] {
            if is_set {
                self.forbid(path, name, &format!("must be {unset} to be structural"));
            }
        }
        if schema.properties.contains_key("metadata") {
            self.forbid(path, "properties[metadata]", "must not be specified in a nested context");
        }
    }

    /// A field that an alternative constrains has to be declared outside it too. The server asks
    /// this of the root's alternatives alone.
    fn is_declared(&mut self, branch: &Schema, at: Path, declared: Option<&Schema>, path: Path) {
        let Some(schema) = declared else {
            let detail = format_args!("because it is defined in {at}");
            return self.errors.push(FieldError::required(path, detail));
        };
        each_branch(branch, at, |inner, at| self.is_declared(inner, at, declared, path));
        if let Some(item) = &branch.items {
            self.is_declared(item, at.child("items"), schema.items.as_deref(), path.child("items"));
        }
        let (at, path) = (at.child("properties"), path.child("properties"));
        for (name, property) in &branch.properties {
            let declared = schema.properties.get(name).map(|one| &**one);
            self.is_declared(property, at.key(name), declared, path.key(name));
        }
    }

    fn require(&mut self, path: Path, keyword: &str, detail: &str) {
        self.errors.push(FieldError::required(path.child(keyword), detail));
    }

    fn forbid(&mut self, path: Path, keyword: &str, detail: &str) {
        self.errors.push(FieldError::forbidden(path.child(keyword), detail));
    }
}

/// Its type and its default are judged elsewhere.
fn says_more_than_names(metadata: &Schema) -> bool {
    let mut rest =
        Schema { ty: None, default: None, example: None, external_docs: None, ..metadata.clone() };
    rest.properties.retain(|name, _| name != "name" && name != "generateName");
    rest != Schema::default()
}
