use std::sync::Arc;

use rustc_hash::FxHashMap;
use typekube_api::{Schema, SchemaType};
use typekube_model::{META_V1, Type};
use typekube_syntax::MAX_NESTING;

use crate::lint::finding::Findings;
use crate::lint::rule::{Check, Rule};
use crate::lint::subject::Definition;

pub const RULE: Rule = Rule {
    name: "pruned-metadata",
    summary: "The server drops all that is in a nested `ObjectMeta`",
    explanation: "Below the root of a kind, `ObjectMeta` becomes an object without fields, so \
        labels and annotations that users put there, as in a pod template, vanish without an \
        error. Declare the fields that you need, or make the CRDs with \
        `--generate-embedded-object-meta` and give `lint` that flag too.",
    bad: r#"
type BedSpec struct {
	Template CropTemplate `json:"template"`
}

type CropTemplate struct {
	metav1.ObjectMeta `json:"metadata"`
}
"#,
    good: r#"
type BedSpec struct {
	Template CropTemplate `json:"template"`
}

type CropTemplate struct {
	Labels map[string]string `json:"labels"`
}
"#,
    check: Check::Crd(check),
};

const HELP: &str = "declare the fields that you need, or use `--generate-embedded-object-meta`";

struct Search<'s, 'r, 'a> {
    definition: &'s Definition<'r, 'a>,
    findings: &'s mut Findings,
    /// What [`Self::below`] gave for each shared node.
    done: FxHashMap<*const Schema, Option<String>>,
}

fn check(definition: &Definition, findings: &mut Findings) {
    let mut search = Search { definition, findings, done: FxHashMap::default() };
    for version in &definition.crd.spec.versions {
        search.below(&version.schema.root, true);
    }
}

impl Search<'_, '_, '_> {
    /// Reports each at the last field of ours on the way to it. It returns the shortest path that has
    /// no such field below this node.
    fn below(&mut self, node: &Arc<Schema>, is_root: bool) -> Option<String> {
        if let Some(known) = self.done.get(&Arc::as_ptr(node)) {
            return known.clone();
        }
        let inner = node.items.iter().chain(node.values());
        let mut unreported = inner.filter_map(|inner| self.below(inner, false)).last();
        for (name, property) in &node.properties {
            if name == "metadata" && (is_root || node.embedded_resource) {
                continue;
            }
            let path = match self.is_bare_metadata(property) {
                true => Some(name.clone()),
                false => self.below(property, false).map(|rest| format!("{name}.{rest}")),
            };
            let Some(path) = path else { continue };
            match self.definition.locate_own(property.origin) {
                Some(at) => drop(self.findings.add(
                    at,
                    format!("the server drops all that is in `{path}`"),
                    HELP,
                )),
                None => unreported = unreported.into_iter().chain([path]).min_by_key(String::len),
            }
        }
        self.done.insert(Arc::as_ptr(node), unreported.clone());
        unreported
    }

    /// A schema does not name its Go type, so that is asked of the field of each empty object.
    fn is_bare_metadata(&self, property: &Schema) -> bool {
        let is_bare = |node: &Schema| {
            node.ty == Some(SchemaType::Object)
                && node.properties.is_empty()
                && node.additional_properties.is_none()
                && !node.preserve_unknown_fields
        };
        let ty = || self.definition.field(property.origin)?.ty().ok();
        property.layers().last().is_some_and(is_bare) && ty().is_some_and(holds_object_meta)
    }
}

fn holds_object_meta(ty: Type) -> bool {
    let layers = std::iter::successors(Some(ty), |outer| match outer {
        Type::Pointer(inner) | Type::Slice(inner) => Some((**inner).clone()),
        Type::Array(_, inner) | Type::Map(_, inner) => Some((**inner).clone()),
        Type::Named(named) => named.definition().ok(),
        _ => None,
    });
    let mut decls = layers.take(MAX_NESTING).filter_map(|ty| Some(ty.as_named()?.decl));
    decls.any(|decl| decl.is(META_V1, "ObjectMeta"))
}
