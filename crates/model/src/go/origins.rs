//! From a schema's node back to the type or field that it stands for.

use rustc_hash::FxHashMap;
use typekube_api::Origin;

use super::{Field, Model, Package, TypeDecl};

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
        for decl in model.packages_read().flat_map(|package| package.types()) {
            origins.types.insert(decl.origin().0, decl);
            origins.fields.extend(fields_in(decl).into_iter().map(|it| (it.origin().0, it)));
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

impl<'a> Model<'a> {
    /// The field that is declared at an origin, for a caller that asks too seldom for [`Origins`].
    pub fn field_at(&'a self, origin: Origin) -> Option<Field<'a>> {
        let above = self.packages_read().filter_map(|package| package.type_above(origin));
        let owner = above.max_by_key(|decl| decl.origin().0)?;
        fields_in(owner).into_iter().find(|field| field.origin().0 == origin.0)
    }

    fn packages_read(&'a self) -> impl Iterator<Item = &'a Package<'a>> {
        let keys = self.packages.keys_cloned().into_iter();
        keys.filter_map(|key| self.packages.get(&key))
    }
}

/// The fields of a declaration, and of the structs that are written out in it.
fn fields_in(decl: TypeDecl) -> Vec<Field> {
    let (mut found, mut structs) = (Vec::new(), Vec::from_iter(decl.own_struct()));
    while let Some(declared) = structs.pop() {
        // `A, B struct{…}` would double the work at each level.
        for line in declared.fields().chunk_by(|a, b| a.syntax.span == b.syntax.span) {
            structs.extend(line[0].own_struct());
            found.extend_from_slice(line);
        }
    }
    found
}
