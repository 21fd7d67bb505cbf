//! From a schema's node back to the type or field that it stands for.

use rustc_hash::FxHashMap;
use typekube_api::Origin;

use super::{Field, Model, TypeDecl};

/// The types and fields of the packages that a model had read when this was made.
#[derive(Default)]
pub struct Origins<'a> {
    types: FxHashMap<Option<[u32; 3]>, TypeDecl<'a>>,
    fields: FxHashMap<Option<[u32; 3]>, Field<'a>>,
}

impl<'a> Origins<'a> {
    /// Indexes what the model holds, and loads nothing.
    pub fn new(model: &'a Model<'a>) -> Self {
        let mut origins = Self::default();
        let keys = model.packages.keys_cloned();
        for decl in keys.iter().filter_map(|key| model.packages.get(key)).flat_map(|p| p.types()) {
            origins.types.insert(decl.origin().0, decl);
            let mut structs = Vec::from_iter(decl.own_struct());
            while let Some(declared) = structs.pop() {
                for field in declared.fields() {
                    structs.extend(field.own_struct());
                    origins.fields.insert(field.origin().0, field);
                }
            }
        }
        origins
    }

    /// The type that is declared at an origin.
    pub fn decl(&self, origin: Origin) -> Option<TypeDecl<'a>> {
        self.types.get(&origin.0).copied()
    }

    /// The field that is declared at an origin.
    pub fn field(&self, origin: Origin) -> Option<&Field<'a>> {
        self.fields.get(&origin.0)
    }
}
